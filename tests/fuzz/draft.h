/* A random kernel as lines, with the spans that can be taken out without making it ill-defined. */
#ifndef HEDDLE_FUZZ_DRAFT_H
#define HEDDLE_FUZZ_DRAFT_H

#include "case.h"
#include "support/arena.h"

typedef enum {
#define STATEMENT(name, text, weight, families, level) CONSTRUCT_##name,
#define DETAIL(name, text) CONSTRUCT_##name,
#include "constructs.def"
#undef STATEMENT
#undef DETAIL
    CONSTRUCT_COUNT
} Construct;

typedef struct {
    const char *text;
    uint32_t function; /* 0 outside any */
    uint32_t depth;
    bool removed;
} FuzzLine;

typedef struct {
    uint32_t first, end;
    const char *defines; /* if set, it goes exactly when no other line has this word */
} FuzzSpan;

typedef struct {
    Arena *arena;
    FuzzLaunch launch;
    LIST(FuzzLine) lines;
    LIST(FuzzSpan) spans; /* inner ones first */
    uint32_t counts[CONSTRUCT_COUNT];
} FuzzDraft;

/* The caller destroys its arena. */
FuzzDraft fuzz_generate(uint64_t seed, unsigned statements); /* 0: a random size */

/* Drops unused definitions, and joins the lines that are left. */
void fuzz_draft_finish(FuzzDraft *draft, FuzzCase *test);

/* Leaves in `test` the smallest case found for which `still_fails` holds. */
void fuzz_shrink(FuzzDraft *draft, FuzzCase *test, bool (*still_fails)(void *), void *context);

#endif

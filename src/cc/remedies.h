/*
 * Remedies for source that nvcc accepts and clang does not. They are tried only after clang has
 * refused the file, so code that compiles is never touched; the user's files never change.
 */
#ifndef HEDDLE_CC_REMEDIES_H
#define HEDDLE_CC_REMEDIES_H

#include "cc/source.h"

/* Rewrites every `<< <`, `>> >` and braced launch size. */
void remedies_mend_launches(Arena *arena, Source *source);

/* For a function that device code lacks: marks the definitions of that name that have no qualifier.
 */
void remedies_define_for_device(Arena *arena, Source *source, const char *name);

/* One of clang's errors, and the earlier declaration that a note points to. */
typedef struct {
    const char *text;
    Source *source; /* NULL for a system header */
    int64_t token;
    Source *note_source;
    int64_t note_token;
    bool is_reached; /* clang names a caller, so it checked the function only because it is used */
} Complaint;

/* Edits the source if the complaint is one that nvcc would not have made. */
void remedies_answer(Arena *arena, const Complaint *complaint);

#endif

/*
 * Remedies for source that nvcc accepts and clang does not. They are tried only after clang has
 * refused the file, so code that compiles is never touched; the user's files never change.
 */
#ifndef HEDDLE_CC_REMEDIES_H
#define HEDDLE_CC_REMEDIES_H

#include "cc/source.h"

/* Rewrites every `<< <`, `>> >` and braced launch size. */
void remedies_mend_launches(Arena *arena, Source *source);

/*
 * One of clang's errors, and the earlier declaration that a note points to. A candidate that an
 * error lists is a complaint too, whose note points back at the error.
 */
typedef struct {
    const char *text;
    Source *source; /* NULL for a system header */
    int64_t token;
    Source *note_source;
    int64_t note_token;
    Source *macro_source; /* where it is spelled, if in one of the user's macros */
    int64_t macro_token;
    bool is_reached; /* clang names a caller, so it checked the function only because it is used */
} Complaint;

/* In the warning about a function that is declared for one side and again for the other. */
#define REMEDIES_REDECLARED "function overloads are not supported by NVCC"

#define REMEDIES_GUIDE "deduction guides may only be annotated"

/* Edits the source if the complaint is one that nvcc would not have made. */
void remedies_answer(Arena *arena, const Complaint *complaint);

#endif

/*
 * Remedies for source that nvcc accepts and clang does not. They are tried only after clang has
 * refused the file, so code that compiles is never touched; the user's files never change.
 */
#ifndef HEDDLE_CC_REMEDIES_H
#define HEDDLE_CC_REMEDIES_H

#include "cc/source.h"

/* Rewrites every `<< <`, `>> >` and braced launch size. */
void remedies_mend_launches(Arena *arena, Source *source);

/* One of clang's errors, and the first note that goes with it. */
typedef struct {
    const char *text;
    Source *source; /* NULL for a system header */
    int64_t token;
    Source *note_source;
    int64_t note_token;
} Complaint;

/* Edits the source if the complaint is one that nvcc would not have made. */
void remedies_answer(Arena *arena, const Complaint *complaint);

#endif

/*
 * The puppet: the host thread that gdb sees in device code. It walks the mirror (support/mirror.h)
 * in the place of one CUDA thread. The caller waits while it moves, and so does the kernel.
 */
#ifndef HEDDLE_TOOLS_DEBUG_PUPPET_H
#define HEDDLE_TOOLS_DEBUG_PUPPET_H

#include "support/mirror.h"

/* A call of one of the user's functions. */
typedef struct {
    const MirrorFunction *function;
    uint64_t variables;
    const char *site;
} Frame;

/* Gives it this stack, outermost first, and sends it to `place` in the last frame's site. */
void puppet_become(const Frame *frames, uint32_t depth, unsigned place);

/* The same with MIRROR_REST, where the script stops it. The depth may be 0. */
void puppet_answer(const Frame *frames, uint32_t depth);

/* These two move it as the CPU would, which is what gdb's steps rely on. */
void puppet_advance(const Frame *frames, uint32_t depth); /* as deep as before, or one more */
void puppet_return(const char *exit, uint64_t result);

/* Whether gdb awaits it in one of its frames, as in a `next`, `step`, `until` or `finish`. */
bool puppet_is_awaited(const Frame *frames, uint32_t depth);

#endif

/* The CPU that code is made for. */
#ifndef HEDDLE_JIT_TARGET_H
#define HEDDLE_JIT_TARGET_H

#include "support/diagnostic.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *flags[8]; /* for clang; the last is NULL */
    uint32_t register_bits;
    uint32_t identity[12]; /* differs between CPUs for which the flags mean different things */
} JitTarget;

/* This CPU, or the level that HEDDLE_TARGET names if this CPU has it. */
bool jit_find_target(JitTarget *target, Diagnostic *why);

/*
 * If this object file has an instruction that LLVM is known to get wrong, changes the flags so that
 * it cannot arise, and returns true.
 */
bool jit_avoid_faults(JitTarget *target, const char *object, size_t size);

#endif

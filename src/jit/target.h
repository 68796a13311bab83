/* The CPU that code is made for. */
#ifndef HEDDLE_JIT_TARGET_H
#define HEDDLE_JIT_TARGET_H

#include "support/diagnostic.h"

#include <stdint.h>

typedef struct {
    const char *flags[8]; /* for clang; the last is NULL */
    uint32_t register_bits;
    uint32_t identity[12]; /* differs between CPUs for which the flags mean different things */
} JitTarget;

/* This CPU, or the level that HEDDLE_TARGET names if this CPU has it. */
bool jit_find_target(JitTarget *target, Diagnostic *why);

#endif

/* Vector code for a kernel: from the disk cache, or through the vectoriser and clang. */
#ifndef HEDDLE_JIT_JIT_H
#define HEDDLE_JIT_JIT_H

#include "simd/simd.h"

typedef struct {
    void *library;
    SimdEntry *entry;
    const SimdPlan *plan;
    const char *remarks;
} JitCode;

/* HEDDLE_TARGET fixes the CPU features, and HEDDLE_GANG_WIDTH the lanes where there is a choice. */
bool jit_compile(const IrKernel *kernel, SimdOptions options, JitCode *out, Diagnostic *why);
void jit_release(JitCode *code);

/* The program as LLVM assembly. Its entry, plan and remarks get the names below. */
void jit_print(FILE *out, Arena *arena, const SimdProgram *program);

#define JIT_ENTRY "heddle_entry"
#define JIT_PLAN "heddle_plan"
#define JIT_REMARKS "heddle_remarks"

#endif

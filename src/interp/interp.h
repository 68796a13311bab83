/* The interpreter: the reference for what a kernel means, and the fallback for any kernel. */
#ifndef HEDDLE_INTERP_INTERP_H
#define HEDDLE_INTERP_INTERP_H

#include "ir/kernel.h"

/* A kernel decoded for any block shape. It never changes, so any thread may use it. */
typedef struct InterpProgram InterpProgram;

/* Allocates in `arena`, under its failure target. The IR is only read, and must outlive it. */
const InterpProgram *interp_decode(Arena *arena, const IrKernel *kernel, Diagnostic *why);

bool interp_may_wait(const InterpProgram *program);

/* A bound on the steps of one thread; UINT32_MAX with loops or calls. */
uint32_t interp_thread_cost(const InterpProgram *program);

/* The state of one running block. The functions below are those of engine.h. */
typedef struct InterpMachine InterpMachine;

InterpMachine *interp_machine_create(void);
void interp_machine_destroy(InterpMachine *machine);

IrRunStatus interp_run(InterpMachine *machine, const InterpProgram *program, const IrLaunch *launch,
                       uint64_t first, uint64_t count);
IrRunStatus interp_resume(InterpMachine *machine);

#endif

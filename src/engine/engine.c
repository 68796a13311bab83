/* Keeps the versions of each kernel, and hands a run to the engine that made its code. */
#include "engine/engine.h"

#include "interp/interp.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct EngineCode {
    const EngineCode *next;
    uint32_t block[3];
    EngineTraits traits;
    const InterpProgram *program;
};

struct EngineKernel {
    Arena *arena;
    const IrKernel *info;
    EngineChoice choice;
    _Atomic(const EngineCode *) versions;
    pthread_mutex_t lock;         /* over the arena and what follows */
    const InterpProgram *program; /* one serves all block shapes */
};

struct EngineRunner {
    InterpMachine *machine;
};

static EngineKernel *describe(Arena *arena, const IrModule *module, const IrFunction *entry)
{
    jmp_buf failure;
    if (setjmp(failure))
        return NULL;
    arena_on_failure(arena, &failure);
    EngineKernel *kernel = ARENA_NEW(arena, EngineKernel, 1);
    kernel->arena = arena;
    kernel->info = ir_kernel_create(arena, module, entry);
    arena_on_failure(arena, NULL);
    return kernel;
}

EngineKernel *engine_kernel_create(const IrModule *module, const IrFunction *entry,
                                   EngineChoice choice)
{
    Arena *arena = arena_create();
    if (!arena)
        return NULL;
    EngineKernel *kernel = describe(arena, module, entry);
    if (!kernel) {
        arena_destroy(arena);
        return NULL;
    }
    kernel->choice = choice;
    pthread_mutex_init(&kernel->lock, NULL);
    return kernel;
}

void engine_kernel_destroy(EngineKernel *kernel)
{
    if (!kernel)
        return;
    pthread_mutex_destroy(&kernel->lock);
    arena_destroy(kernel->arena);
}

const IrKernel *engine_kernel_info(const EngineKernel *kernel)
{
    return kernel->info;
}

static const EngineCode *find_version(EngineKernel *kernel, const uint32_t block[3])
{
    const EngineCode *code = atomic_load(&kernel->versions);
    while (code && memcmp(code->block, block, sizeof code->block) != 0)
        code = code->next;
    return code;
}

static bool prepare_interpreted(EngineKernel *kernel, EngineCode *code, Diagnostic *why)
{
    if (!kernel->program)
        kernel->program = interp_decode(kernel->arena, kernel->info, why);
    if (!kernel->program)
        return false;
    uint64_t cost = (uint64_t)interp_thread_cost(kernel->program) * code->block[0] *
                    code->block[1] * code->block[2];
    code->program = kernel->program;
    code->traits = (EngineTraits){.may_wait = interp_may_wait(kernel->program),
                                  .batch = 1,
                                  .cost = cost < UINT32_MAX ? (uint32_t)cost : UINT32_MAX};
    return true;
}

static const EngineCode *add_version(EngineKernel *kernel, const uint32_t block[3], Diagnostic *why)
{
    jmp_buf failure;
    if (setjmp(failure)) {
        diagnostic_out_of_memory(why);
        return NULL;
    }
    arena_on_failure(kernel->arena, &failure);
    if (kernel->choice == ENGINE_SIMD) {
        diagnostic_set(why, "kernel %s: this build has no vector engine",
                       kernel->info->entry->name);
        return NULL;
    }
    EngineCode *code = ARENA_NEW(kernel->arena, EngineCode, 1);
    memcpy(code->block, block, sizeof code->block);
    if (!prepare_interpreted(kernel, code, why))
        return NULL;
    code->next = atomic_load(&kernel->versions);
    atomic_store(&kernel->versions, code);
    return code;
}

const EngineCode *engine_prepare(EngineKernel *kernel, const uint32_t block[3], Diagnostic *why)
{
    const EngineCode *code = find_version(kernel, block);
    if (code)
        return code;
    pthread_mutex_lock(&kernel->lock);
    code = find_version(kernel, block);
    if (!code)
        code = add_version(kernel, block, why);
    arena_on_failure(kernel->arena, NULL);
    pthread_mutex_unlock(&kernel->lock);
    return code;
}

EngineTraits engine_traits(const EngineCode *code)
{
    return code->traits;
}

EngineRunner *engine_runner_create(void)
{
    EngineRunner *runner = calloc(1, sizeof *runner);
    if (!runner)
        return NULL;
    runner->machine = interp_machine_create();
    if (!runner->machine) {
        free(runner);
        return NULL;
    }
    return runner;
}

void engine_runner_destroy(EngineRunner *runner)
{
    if (runner)
        interp_machine_destroy(runner->machine);
    free(runner);
}

IrRunStatus engine_run(EngineRunner *runner, const EngineCode *code, const IrLaunch *launch,
                       uint64_t first, uint64_t count)
{
    return interp_run(runner->machine, code->program, launch, first, count);
}

IrRunStatus engine_resume(EngineRunner *runner)
{
    return interp_resume(runner->machine);
}

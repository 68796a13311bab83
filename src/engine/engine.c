/* Keeps the versions of each kernel, picks one for each launch, and hands it to its engine. */
#include "engine/engine.h"

#include "engine/vector.h"
#include "interp/interp.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* A program that tries more block shapes than this gets versions that read them at run time. */
enum { MAX_SHAPES = 8 };

typedef struct Version Version;

/* Vector code, or the decision to interpret. A shape with zeros serves many blocks. */
struct Version {
    Version *next;
    SimdOptions options;
    JitCode jit;
};

struct EngineCode {
    const EngineCode *next;
    const EngineKernel *kernel;
    SimdOptions launch; /* what the launches that it serves have in common */
    EngineTraits traits;
    const JitCode *jit; /* NULL: interpreted */
};

struct EngineKernel {
    Arena *arena;
    const IrKernel *info;
    const char *name;
    EngineChoice choice;
    SimdStrides strides;
    _Atomic(const EngineCode *) codes;
    pthread_mutex_t lock; /* over the arena and what follows */
    Version *versions;
    uint32_t shapes;
    const InterpProgram *program; /* one serves all block shapes */
};

struct EngineRunner {
    VectorRunner vector;
    InterpMachine *machine;
    bool interprets;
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
    if (!kernel->info->unsupported)
        kernel->strides = simd_find_strides(arena, kernel->info);
    arena_on_failure(arena, NULL);
    return kernel;
}

EngineKernel *engine_kernel_create(const IrModule *module, const IrFunction *entry,
                                   const char *name, EngineChoice choice)
{
    Arena *arena = arena_create();
    if (!arena)
        return NULL;
    EngineKernel *kernel = describe(arena, module, entry);
    if (!kernel) {
        arena_destroy(arena);
        return NULL;
    }
    kernel->name = name;
    kernel->choice = choice;
    pthread_mutex_init(&kernel->lock, NULL);
    return kernel;
}

void engine_kernel_destroy(EngineKernel *kernel)
{
    if (!kernel)
        return;
    for (Version *version = kernel->versions; version; version = version->next)
        jit_release(&version->jit);
    pthread_mutex_destroy(&kernel->lock);
    arena_destroy(kernel->arena);
}

const IrKernel *engine_kernel_info(const EngineKernel *kernel)
{
    return kernel->info;
}

static void print_remarks(const EngineKernel *kernel, const Version *version)
{
    const char *wanted = getenv("HEDDLE_REMARKS"), *name = kernel->name;
    const uint32_t *shape = version->options.block;
    if (!wanted || !*wanted || strcmp(wanted, "0") == 0)
        return;
    if (!version->jit.entry) {
        diagnostic_say("kernel %s: interpreted", name);
        return;
    }
    char blocks[64] = "any size";
    if (shape[0])
        snprintf(blocks, sizeof blocks, "%u x %u x %u", shape[0], shape[1], shape[2]);
    diagnostic_say("kernel %s, blocks of %s: vector code, %u lanes to a gang, %s", name, blocks,
                   version->jit.plan->width,
                   version->jit.plan->stepped ? "stepped" : "in lockstep");
    fputs(version->jit.remarks, stderr);
}

static bool compile(EngineKernel *kernel, Version *version, Diagnostic *why)
{
    const char *name = kernel->name;
    Diagnostic cause = {0};
    if (kernel->choice != ENGINE_INTERP && !kernel->info->unsupported &&
        !jit_compile(kernel->info, version->options, &version->jit, &cause)) {
        why->out_of_memory = cause.out_of_memory;
        if (kernel->choice == ENGINE_SIMD)
            return diagnostic_set(why, "kernel %s cannot run as vector code: %s", name, cause.text);
        if (!kernel->program)
            diagnostic_say("kernel %s is interpreted, which is much slower: %s", name, cause.text);
    }
    if (!version->jit.entry && !kernel->program)
        kernel->program = interp_decode(kernel->arena, kernel->info, why);
    return version->jit.entry || kernel->program;
}

static const Version *find_version(EngineKernel *kernel, const SimdOptions *launch, Diagnostic *why)
{
    uint32_t flat = launch->block[1] * launch->block[2] == 1;
    Version wanted = {kernel->versions, {.block = {0, flat, flat}, .trust = launch->trust}, {0}};
    if (kernel->shapes < MAX_SHAPES)
        wanted.options = *launch;
    for (const Version *version = kernel->versions; version; version = version->next)
        if (memcmp(&version->options, &wanted.options, sizeof wanted.options) == 0)
            return version;
    Version *version = arena_copy(kernel->arena, &wanted, sizeof wanted);
    if (!compile(kernel, version, why))
        return NULL;
    print_remarks(kernel, version);
    kernel->shapes++;
    kernel->versions = version;
    return version;
}

static EngineTraits find_traits(const EngineKernel *kernel, const EngineCode *code)
{
    const uint32_t *block = code->launch.block;
    uint64_t threads = (uint64_t)block[0] * block[1] * block[2];
    const SimdPlan *plan = code->jit ? code->jit->plan : NULL;
    uint64_t cost = plan ? plan->cost * ((threads - 1) / plan->width + 1)
                         : interp_thread_cost(kernel->program) * threads;
    return (EngineTraits){.may_wait = plan ? plan->may_wait : interp_may_wait(kernel->program),
                          .batch = plan ? plan->batch : 1,
                          .first_axis = plan ? plan->lane_axis : 0,
                          .cost = cost < UINT32_MAX ? (uint32_t)cost : UINT32_MAX};
}

static const EngineCode *add_code(EngineKernel *kernel, const SimdOptions *launch, Diagnostic *why)
{
    jmp_buf failure;
    if (setjmp(failure)) {
        diagnostic_out_of_memory(why);
        return NULL;
    }
    arena_on_failure(kernel->arena, &failure);
    const Version *version = find_version(kernel, launch, why);
    if (!version)
        return NULL;
    EngineCode *code = ARENA_NEW(kernel->arena, EngineCode, 1);
    *code = (EngineCode){.next = atomic_load(&kernel->codes),
                         .kernel = kernel,
                         .launch = *launch,
                         .jit = version->jit.entry ? &version->jit : NULL};
    code->traits = find_traits(kernel, code);
    atomic_store(&kernel->codes, code);
    return code;
}

static const EngineCode *find_code(EngineKernel *kernel, const SimdOptions *launch)
{
    const EngineCode *code = atomic_load(&kernel->codes);
    while (code && memcmp(&code->launch, launch, sizeof *launch) != 0)
        code = code->next;
    return code;
}

static const EngineCode *get_code(EngineKernel *kernel, const SimdOptions *launch, Diagnostic *why)
{
    const EngineCode *code = find_code(kernel, launch);
    if (code)
        return code;
    pthread_mutex_lock(&kernel->lock);
    code = find_code(kernel, launch);
    if (!code)
        code = add_code(kernel, launch, why);
    arena_on_failure(kernel->arena, NULL);
    pthread_mutex_unlock(&kernel->lock);
    return code;
}

static bool pointers_are_aligned(const SimdPlan *plan, const IrLaunch *launch)
{
    uint64_t stray = 0;
    for (uint32_t i = 0; i < plan->pointer_count; i++) {
        uint64_t pointer;
        memcpy(&pointer, (const char *)launch->parameters + plan->pointers[i].offset,
               sizeof pointer);
        stray |= pointer & (plan->pointers[i].align - 1);
    }
    return !stray;
}

const EngineCode *engine_prepare(EngineKernel *kernel, const IrLaunch *launch, Diagnostic *why)
{
    bool is_small = (uint64_t)launch->grid[0] * launch->block[0] <= SIMD_SMALL_GRID;
    SimdTrust trust = launch->has_huge_memory ? SIMD_ROOMY : SIMD_TRUSTING;
    SimdOptions options = {.block = {launch->block[0], launch->block[1], launch->block[2]},
                           .trust = is_small ? trust : SIMD_CAUTIOUS,
                           .unit_strides = simd_unit_strides(&kernel->strides, launch->parameters)};
    const EngineCode *code = get_code(kernel, &options, why);
    if (!code || !code->jit || pointers_are_aligned(code->jit->plan, launch))
        return code;
    options.trust = SIMD_CAUTIOUS;
    return get_code(kernel, &options, why);
}

EngineTraits engine_traits(const EngineCode *code)
{
    return code->traits;
}

const InterpProgram *engine_program(const EngineCode *code)
{
    return code->kernel->program;
}

EngineRunner *engine_runner_create(void)
{
    EngineRunner *runner = aligned_alloc(_Alignof(EngineRunner), sizeof *runner);
    if (!runner)
        return NULL;
    *runner = (EngineRunner){.machine = interp_machine_create()};
    if (!runner->machine) {
        free(runner);
        return NULL;
    }
    return runner;
}

void engine_runner_destroy(EngineRunner *runner)
{
    if (!runner)
        return;
    vector_release(&runner->vector);
    interp_machine_destroy(runner->machine);
    free(runner);
}

IrRunStatus engine_run(EngineRunner *runner, const EngineCode *code, const IrLaunch *launch,
                       uint64_t first, uint64_t count)
{
    runner->interprets = !code->jit;
    if (code->jit)
        return vector_run(&runner->vector, code->jit, code->kernel->info, launch, first, count);
    return interp_run(runner->machine, code->kernel->program, launch, first, count);
}

IrRunStatus engine_resume(EngineRunner *runner)
{
    return runner->interprets ? interp_resume(runner->machine) : steps_run(&runner->vector);
}

/* Runs a case through a CUDA driver, which is loaded on first use. */
#include "worker.h"

#include <dlfcn.h>

enum { LIMIT_STACK_SIZE = 0 };
enum { JIT_MAX_REGISTERS = 0, JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6, JIT_OPTIMISATION = 7 };

static struct {
    int (*init)(unsigned flags);
    int (*retain_context)(void **context, int device);
    int (*set_context)(void *context);
    int (*set_limit)(int limit, size_t value);
    int (*load)(void **module, const void *image, unsigned count, int *options, void **values);
    int (*unload)(void *module);
    int (*find)(void **function, void *module, const char *name);
    int (*allocate)(uint64_t *memory, size_t size);
    int (*release)(uint64_t memory);
    int (*copy_in)(uint64_t to, const void *from, size_t size);
    int (*copy_out)(void *to, uint64_t from, size_t size);
    int (*launch)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                  unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                  void *stream, void **parameters, void **extra);
    void *context;
} cuda;

static const struct {
    const char *name;
    void *slot;
} entries[] = {
    {"cuInit", (void *)&cuda.init},
    {"cuDevicePrimaryCtxRetain", (void *)&cuda.retain_context},
    {"cuCtxSetCurrent", (void *)&cuda.set_context},
    {"cuCtxSetLimit", (void *)&cuda.set_limit},
    {"cuModuleLoadDataEx", (void *)&cuda.load},
    {"cuModuleUnload", (void *)&cuda.unload},
    {"cuModuleGetFunction", (void *)&cuda.find},
    {"cuMemAlloc_v2", (void *)&cuda.allocate},
    {"cuMemFree_v2", (void *)&cuda.release},
    {"cuMemcpyHtoD_v2", (void *)&cuda.copy_in},
    {"cuMemcpyDtoH_v2", (void *)&cuda.copy_out},
    {"cuLaunchKernel", (void *)&cuda.launch},
};

static bool succeeds(int error, const char *action, Diagnostic *why)
{
    return !error || diagnostic_set(why, "CUDA error %d while %s", error, action);
}

static bool open_driver(const char *library, Diagnostic *why)
{
    void *handle = dlopen(library, RTLD_NOW);
    if (!handle)
        return diagnostic_set(why, "%s", dlerror());
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++)
        if (!(*(void **)entries[i].slot = dlsym(handle, entries[i].name)))
            return diagnostic_set(why, "%s has no %s", library, entries[i].name);
    return succeeds(cuda.init(0), "starting the driver", why) &&
           succeeds(cuda.retain_context(&cuda.context, 0), "making a context", why) &&
           succeeds(cuda.set_context(cuda.context), "entering the context", why) &&
           succeeds(cuda.set_limit(LIMIT_STACK_SIZE, FUZZ_STACK_SIZE), "sizing the stack", why);
}

static bool run_kernel(void *kernel, FuzzLaunch launch, uint64_t memory, const uint8_t *in,
                       uint8_t *out, Diagnostic *why)
{
    uint64_t alias = memory + FUZZ_ALIAS_OFFSET, input = memory + launch.out_size;
    void *parameters[3 + FUZZ_SCALARS] = {&memory, &alias, &input};
    for (unsigned i = 0; i < FUZZ_SCALARS; i++)
        parameters[3 + i] = &launch.scalars[i];
    return succeeds(cuda.copy_in(memory, out, launch.out_size), "copying in", why) &&
           succeeds(cuda.copy_in(input, in, FUZZ_IN_SIZE), "copying in", why) &&
           succeeds(cuda.launch(kernel, launch.grid[0], launch.grid[1], launch.grid[2],
                                launch.block[0], launch.block[1], launch.block[2],
                                launch.dynamic_shared_size, NULL, parameters, NULL),
                    "launching", why) &&
           succeeds(cuda.copy_out(out, memory, launch.out_size), "running", why);
}

Verdict fuzz_run_on_driver(const FuzzWorker *worker, const FuzzCase *test, const uint8_t *in,
                           uint8_t *out, Diagnostic *why)
{
    if (!cuda.context && !open_driver(worker->driver, why))
        return VERDICT_DECLINED;
    char log[512] = "";
    void *module, *kernel;
    /* With more registers than this, a block of 1024 threads would not fit. */
    int options[] = {JIT_MAX_REGISTERS, JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE, JIT_OPTIMISATION};
    void *values[] = {(void *)64, log, (void *)sizeof log, NULL};
    int error = cuda.load(&module, test->text, worker->unoptimised ? 4 : 3, options, values);
    if (error) {
        diagnostic_set(why, "CUDA error %d while loading: %s", error, log);
        return VERDICT_DECLINED;
    }
    uint64_t memory = 0;
    bool ran =
        succeeds(cuda.find(&kernel, module, FUZZ_KERNEL), "finding the kernel", why) &&
        succeeds(cuda.allocate(&memory, test->launch.out_size + FUZZ_IN_SIZE), "allocating", why) &&
        run_kernel(kernel, test->launch, memory, in, out, why);
    cuda.release(memory);
    cuda.unload(module);
    return ran ? VERDICT_AGREES : VERDICT_FAULTS;
}

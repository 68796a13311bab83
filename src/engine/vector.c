/* The memory that vector code runs in, and the cutting of a range of blocks into calls of it. */
#include "engine/vector.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LINE = 64,
    PAGE = 64 << 10,
    BATCH_BYTES = 400 << 10, /* what a batch may hold, so that it stays in the second-level cache */
};

/* Addresses there are 32-bit offsets, so a wild one faults in this much space on either side. */
static const size_t reach = (size_t)1 << 31;

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

void vector_fault(const VectorRunner *runner, IrFault fault, const char *detail)
{
    runner->launch->host->fault(runner->launch, fault, detail);
    abort(); /* the device broke its promise not to return */
}

static char *area_base(const VectorArea *area)
{
    return area->start ? area->start + reach + SIMD_MARGIN : NULL;
}

static bool fit_area(VectorArea *area, size_t size)
{
    size_t needed = round_up(size + 2 * (size_t)SIMD_MARGIN, PAGE);
    if (needed <= area->size)
        return true;
    if (!area->start) {
        void *start = mmap(NULL, 2 * reach + PAGE, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED)
            return false;
        area->start = start;
    }
    if (needed > reach || mprotect(area->start + reach, needed, PROT_READ | PROT_WRITE) != 0)
        return false;
    area->size = needed;
    return true;
}

static void *fit_memory(void *memory, size_t *size, size_t needed)
{
    if (needed <= *size)
        return memory;
    free(memory);
    memory = aligned_alloc(LINE, round_up(needed, LINE));
    *size = memory ? needed : 0;
    return memory;
}

void vector_release(VectorRunner *runner)
{
    if (runner->shared.start)
        munmap(runner->shared.start, 2 * reach + PAGE);
    if (runner->local.start)
        munmap(runner->local.start, 2 * reach + PAGE);
    free(runner->context);
    free(runner->gangs);
}

static void set_up(VectorRunner *runner, const IrKernel *kernel)
{
    const IrLaunch *launch = runner->launch;
    const SimdPlan *plan = runner->code->plan;
    size_t gangs = (launch->block[0] * launch->block[1] * launch->block[2] - 1) / plan->width + 1;
    size_t state = plan->block_bytes + gangs * plan->gang_bytes;
    size_t shared = round_up((size_t)kernel->shared_size + launch->dynamic_shared_size, LINE);
    size_t thread = plan->local_size + (plan->recurses ? round_up(launch->stack_size, LINE) : 0);
    size_t local = thread * plan->width * (plan->local_per_gang ? gangs : 1), batch = plan->batch;
    while (batch > 1 && batch * (state + shared + (plan->local_per_gang ? local : 0)) > BATCH_BYTES)
        batch /= 2;
    /* An odd number of lines apart, the blocks' shared memories use different sets of the cache. */
    shared |= shared && batch > 1 ? LINE : 0;
    local *= plan->local_per_gang ? batch : 1;
    runner->context =
        fit_memory(runner->context, &runner->context_size, sizeof(SimdContext) + batch * state);
    if (plan->stepped)
        runner->gangs = fit_memory(runner->gangs, &runner->gangs_size, gangs * sizeof(StepGang));
    if (!runner->context || (plan->stepped && !runner->gangs) ||
        (shared && !fit_area(&runner->shared, batch * shared)) ||
        (local && !fit_area(&runner->local, local)))
        vector_fault(runner, IR_FAULT_STACK, "no memory for the threads of a block");

    SimdContext *context = runner->context;
    memcpy(context->grid, launch->grid, sizeof context->grid);
    memcpy(context->block, launch->block, sizeof context->block);
    context->dynamic_shared_size = launch->dynamic_shared_size;
    context->shared_stride = (uint32_t)shared;
    context->local_size = (uint32_t)thread;
    context->gangs = (uint32_t)gangs;
    context->batch = (uint32_t)batch;
    context->symbols = launch->symbols;
    context->mailbox = &runner->mailbox;
    context->service = vector_serve;
}

uint32_t vector_call(VectorRunner *runner, uint32_t count, uint32_t point, uint32_t lanes)
{
    const void *parameters = runner->launch->parameters;
    return runner->code->entry(runner->context, area_base(&runner->shared),
                               area_base(&runner->local), parameters ? parameters : "",
                               runner->context->block_index[0], count, point, lanes);
}

IrRunStatus vector_run(VectorRunner *runner, const JitCode *code, const IrKernel *kernel,
                       const IrLaunch *launch, uint64_t first, uint64_t count)
{
    runner->code = code;
    runner->launch = launch;
    set_up(runner, kernel);
    uint32_t *index = runner->context->block_index;
    index[0] = (uint32_t)(first % launch->grid[0]);
    index[1] = (uint32_t)(first / launch->grid[0] % launch->grid[1]);
    index[2] = (uint32_t)(first / launch->grid[0] / launch->grid[1]);
    while (count) {
        uint32_t in_row = code->plan->stepped ? 1 : launch->grid[0] - index[0];
        in_row = count < in_row ? (uint32_t)count : in_row;
        if (code->plan->stepped) {
            steps_start(runner);
            if (steps_run(runner) == IR_RUN_WAITING)
                return IR_RUN_WAITING;
        } else {
            vector_call(runner, in_row, 0, 0);
        }
        count -= in_row;
        index[0] += in_row;
        for (int axis = 0; axis < 2 && index[axis] == launch->grid[axis]; axis++) {
            index[axis] = 0;
            index[axis + 1]++;
        }
    }
    return IR_RUN_DONE;
}

/* Chooses a method, and launches its kernels. */
#include "tridiag/library/cyclic.cuh"
#include "tridiag/library/norms.cuh"
#include "tridiag/library/partition.cuh"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARED_BYTES = 48 << 10, WORK_ALIGNMENT = 256 };

/* From about so many systems, Thomas is faster than the partition method. */
enum { LANES_PER_CORE = 16, LANES_PER_MULTIPROCESSOR = 96 };

/* Thomas does the least work, but needs enough systems to fill the device. */
static bool suits_thomas(size_t size, size_t systems, unsigned lanes)
{
    return size <= PIECE || systems >= lanes;
}

static TridiagMethod choose_method(size_t size, size_t systems, unsigned lanes)
{
    if (suits_thomas(size, systems, lanes))
        return TRIDIAG_THOMAS;
    /* While the device is far from full, the fewest steps win. */
    if (size <= PCR_MOST_ROWS && size * systems <= 8 * (size_t)lanes)
        return TRIDIAG_PCR;
    return TRIDIAG_PARTITION;
}

/* A CPU reports some GPU's multiprocessors, and only its name tells how many threads it has. */
static cudaError_t count_lanes(unsigned *lanes)
{
    static thread_local int device_described = -1;
    static thread_local cudaDeviceProp properties;
    int device;
    cudaError_t error = cudaGetDevice(&device);
    if (!error && device != device_described)
        error = cudaGetDeviceProperties(&properties, device);
    device_described = error ? -1 : device;
    const char *threads = strstr(properties.name, " thread") ? strrchr(properties.name, '(') : NULL;
    *lanes = threads ? LANES_PER_CORE * strtoul(threads + 1, NULL, 10)
                     : LANES_PER_MULTIPROCESSOR * properties.multiProcessorCount;
    return error;
}

/* One pass through a method. With no work space it launches nothing, and only counts the bytes. */
template <typename Batch, typename Real = typename Batch::Real> struct Solver {
    unsigned lanes;
    char *work;
    cudaStream_t stream;
    size_t used;

    Real *take(size_t count)
    {
        Real *memory = work ? (Real *)(work + used) : NULL;
        used += (count * sizeof(Real) + WORK_ALIGNMENT - 1) / WORK_ALIGNMENT * WORK_ALIGNMENT;
        return memory;
    }

    /* As many systems, of any size. */
    Batch take_batch(const Batch &like, unsigned size, bool shares_x)
    {
        size_t length = like.count(size);
        return {size,
                like.systems,
                take(length),
                take(length),
                take(length),
                take(length),
                shares_x ? like.x : take(length)};
    }

    template <typename... Parameters, typename... Arguments>
    void launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, size_t shared,
                Arguments... arguments)
    {
        if (work)
            kernel<<<blocks, threads, shared, stream>>>(arguments...);
    }

    void by_thomas(Batch batch)
    {
        unsigned blocks = (batch.systems + WARP - 1) / WARP;
        size_t each = 2 * (size_t)thomas_padded(batch.size), shared = each * WARP * sizeof(Real);
        if (shared <= MOST_SHARED_BYTES)
            launch(thomas<true, Batch>, blocks, WARP, shared, batch, (Real *)NULL);
        else
            launch(thomas<false, Batch>, blocks, WARP, 0, batch,
                   take(each * (blocks > 1 ? blocks * WARP : batch.systems)));
    }

    void by_partition(Batch batch)
    {
        unsigned pieces = (batch.size + PIECE - 1) / PIECE;
        Batch ends = take_batch(batch, 2 * pieces, false);
        launch(partition_reduce<Batch>, batch.blocks(pieces), BLOCK, 0, batch, ends);
        /* Not PCR: it rounds neighbours independently, and these are tied tightly in pairs. */
        solve(suits_thomas(ends.size, ends.systems, lanes) ? TRIDIAG_THOMAS : TRIDIAG_PARTITION,
              ends);
        launch(partition_fill<Batch>, batch.blocks(pieces), BLOCK, 0, batch, ends);
    }

    void by_cr(Batch batch)
    {
        Batch half = take_batch(batch, batch.size / 2, false);
        if (half.size) {
            launch(cr_reduce<Batch>, batch.blocks(half.size), BLOCK, 0, batch, half);
            by_cr(half);
        }
        launch(cr_fill<Batch>, batch.blocks((batch.size + 1) / 2), BLOCK, 0, batch, half);
    }

    void by_pcr(Batch batch)
    {
        Batch copies[2];
        unsigned stride = 1, threads = WARP;
        for (int step = 0; batch.size > stride * PCR_MOST_ROWS; step++, stride *= 2) {
            if (step < 2)
                copies[step] = take_batch(batch, batch.size, true);
            launch(pcr_step<Batch>, batch.blocks(batch.size), BLOCK, 0, batch, copies[step % 2],
                   stride);
            batch = copies[step % 2];
        }
        while (threads * stride < batch.size)
            threads *= 2;
        launch(pcr_finish<Batch>, batch.count(stride), threads, threads * sizeof(Row<Real>), batch,
               stride);
    }

    void solve(TridiagMethod method, Batch batch)
    {
        switch (method) {
        case TRIDIAG_PARTITION: return by_partition(batch);
        case TRIDIAG_CR: return by_cr(batch);
        case TRIDIAG_PCR: return by_pcr(batch);
        default: return by_thomas(batch);
        }
    }
};

/* Calls the action with the arrays as a Batch of the problem's type. */
template <typename Real, typename Action>
static void with_layout(const TridiagProblem *problem, const TridiagArrays *arrays, Action action)
{
    auto act_on = [&](auto batch) {
        batch = {(unsigned)problem->size, (unsigned)problem->systems, (Real *)arrays->a,
                 (Real *)arrays->b,       (Real *)arrays->c,          (Real *)arrays->d,
                 (Real *)arrays->x};
        action(batch);
    };
    switch (problem->layout) {
    case TRIDIAG_INTERLEAVED: return act_on(Batch<Real, TRIDIAG_INTERLEAVED>());
    case TRIDIAG_TILED: return act_on(Batch<Real, TRIDIAG_TILED>());
    default: return act_on(Batch<Real, TRIDIAG_CONSECUTIVE>());
    }
}

template <typename Action>
static void with_batch(const TridiagProblem *problem, const TridiagArrays *arrays, Action action)
{
    if (problem->precision == TRIDIAG_FLOAT)
        with_layout<float>(problem, arrays, action);
    else
        with_layout<double>(problem, arrays, action);
}

/* Returns the bytes of work space that it needs. */
static size_t run(const TridiagPlan *plan, const TridiagArrays *arrays, cudaStream_t stream)
{
    size_t used = 0;
    with_batch(&plan->problem, arrays, [&](auto batch) {
        Solver<decltype(batch)> solver = {plan->lanes, (char *)plan->work, stream, 0};
        solver.solve(plan->problem.method, batch);
        used = solver.used;
    });
    return used;
}

static cudaError_t prepare(TridiagPlan *plan)
{
    const TridiagArrays none = {};
    cudaError_t error = count_lanes(&plan->lanes);
    if (error)
        return error;
    if (plan->problem.method == TRIDIAG_AUTO)
        plan->problem.method =
            choose_method(plan->problem.size, plan->problem.systems, plan->lanes);
    error = cudaMalloc(&plan->work, run(plan, &none, NULL) + 1);
    return error ? error
                 : cudaMalloc(&plan->norms, plan->problem.systems * NORM_COUNT * sizeof(double));
}

TridiagStatus tridiag_plan_create(const TridiagProblem *problem, TridiagPlan **result)
{
    if (!result)
        return TRIDIAG_INVALID;
    *result = NULL;
    if (!tridiag_length(problem))
        return TRIDIAG_INVALID;
    TridiagPlan *plan = (TridiagPlan *)calloc(1, sizeof *plan);
    if (!plan)
        return TRIDIAG_OUT_OF_MEMORY;
    plan->problem = *problem;
    TridiagStatus status = tridiag_status_of(prepare(plan));
    if (status)
        tridiag_plan_destroy(plan);
    else
        *result = plan;
    return status;
}

void tridiag_plan_destroy(TridiagPlan *plan)
{
    if (!plan)
        return;
    cudaFree(plan->work);
    cudaFree(plan->norms);
    free(plan);
}

TridiagMethod tridiag_plan_method(const TridiagPlan *plan)
{
    return plan->problem.method;
}

TridiagStatus tridiag_launch(TridiagPlan *plan, const TridiagArrays *device, void *stream)
{
    if (!plan || !tridiag_is_complete(device))
        return TRIDIAG_INVALID;
    run(plan, device, (cudaStream_t)stream);
    return tridiag_status_of(cudaGetLastError());
}

TridiagStatus tridiag_measure(TridiagPlan *plan, const TridiagArrays *device, cudaStream_t stream,
                              double *norms)
{
    size_t bytes = plan->problem.systems * NORM_COUNT * sizeof(double);
    cudaMemsetAsync(plan->norms, 0, bytes, stream);
    with_batch(&plan->problem, device, [&](auto batch) {
        /* Enough threads to fill the device, and no more, since each ends with atomics. */
        unsigned parts = min((batch.size + PIECE - 1) / PIECE, 8 * plan->lanes / batch.systems + 1);
        measure_norms<<<batch.blocks(parts), BLOCK, 0, stream>>>(batch, parts,
                                                                 (long long *)plan->norms);
    });
    cudaMemcpyAsync(norms, plan->norms, bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return tridiag_status_of(cudaGetLastError());
}

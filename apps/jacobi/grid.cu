/*
 * The sweep. Each thread does a few rows of one column, so that it has several loads in flight and
 * shares them between rows. The arrays are padded to whole warps and strips, and a point that is
 * not inner is copied, so no access needs a test.
 */
#include "jacobi/grid.h"

#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <nvtx3/nvToolsExt.h>

enum { WARP = 32, BLOCK = 256, STRIP_BYTES = 32, MOST_BLOCKS_Y = 65535 };

template <typename Real> struct Sweep {
    int rows, columns;
    size_t pitch;
    const Real *in, *loads;
    Real *out, load;
    double tolerance;
    double *errors; /* that of the sweep before, and then this one's, which starts as 0 */
    bool upwards;
};

static __host__ __device__ bool goes_on(double error, double tolerance)
{
    return error > tolerance && error < INFINITY;
}

template <typename Real> static __device__ void record_largest(Real change, double *error)
{
    __shared__ Real largest[BLOCK / WARP];
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        change = fmax(change, __shfl_down_sync(0xffffffff, change, offset));
    if (threadIdx.x % WARP == 0)
        largest[threadIdx.x / WARP] = change;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < BLOCK / WARP; warp++)
            change = fmax(change, largest[warp]);
        /* Doubles that are not negative are ordered as their bits are. */
        atomicMax((long long *)error, __double_as_longlong(change));
    }
}

/* A sweep that finds the one before to be the last does nothing, so the host need not wait for
 * each. */
template <typename Real, bool HAS_LOADS>
static __global__ void __launch_bounds__(BLOCK) sweep(Sweep<Real> job)
{
    constexpr int STRIP = STRIP_BYTES / sizeof(Real);
    const int x = blockIdx.x * BLOCK + threadIdx.x;
    const int strip = blockIdx.z * gridDim.y + blockIdx.y;
    const int y = 1 + (job.upwards ? gridDim.z * gridDim.y - 1 - strip : strip) * STRIP;
    const ptrdiff_t pitch = job.pitch, start = y * pitch + x;
    Real change = 0;
    if (x < (job.columns + WARP - 1) / WARP * WARP && y < job.rows - 1 &&
        goes_on(__ldg(job.errors), job.tolerance)) {
        const bool is_inner_column = x > 0 && x < job.columns - 1;
        Real up = __ldg(job.in + start - pitch), old = __ldg(job.in + start);
#pragma unroll
        for (int row = 0; row < STRIP; row++) {
            const ptrdiff_t i = start + row * pitch;
            const Real down = __ldg(job.in + i + pitch);
            const Real sum = __ldg(job.in + i + 1) + __ldg(job.in + i - 1) + up + down;
            const Real relaxed = Real(0.25) * (sum + (HAS_LOADS ? __ldg(job.loads + i) : job.load));
            const Real next = is_inner_column && y + row < job.rows - 1 ? relaxed : old;
            job.out[i] = next;
            change = fmax(change, fabs(next - old));
            up = old;
            old = down;
        }
    }
    record_largest(change, job.errors + 1);
}

static size_t element_size(const Grid *grid)
{
    return field_type_size(grid->shape.type);
}

static void *create_array(const Grid *grid)
{
    void *array = device_allocate(grid->bytes, 1);
    DEVICE_CHECK(cudaMemset(array, 0, grid->bytes));
    return array;
}

Grid grid_create(GridShape shape)
{
    Grid grid = {};
    grid.shape = shape;
    /* An odd number of warps, so that the rows of a strip fall in different sets of a cache. */
    grid.pitch = ((shape.columns + WARP - 1) / WARP | 1) * WARP;
    grid.bytes = (shape.rows * element_size(&grid) + STRIP_BYTES) * grid.pitch;
    grid.current = create_array(&grid);
    grid.next = create_array(&grid);
    grid.loads = shape.has_loads ? create_array(&grid) : NULL;
    grid.errors = (double *)device_allocate(GRID_MOST_SWEEPS + 1, sizeof(double));
    return grid;
}

void grid_free(Grid *grid)
{
    device_free(grid->current);
    device_free(grid->next);
    device_free(grid->loads);
    device_free(grid->errors);
}

static void upload(const Grid *grid, void *array, const void *values)
{
    size_t width = grid->shape.columns * element_size(grid);
    DEVICE_CHECK(cudaMemcpy2D(array, grid->pitch * element_size(grid), values, width, width,
                              grid->shape.rows, cudaMemcpyHostToDevice));
}

void grid_set_values(Grid *grid, const void *values)
{
    upload(grid, grid->current, values);
    DEVICE_CHECK(cudaMemcpy(grid->next, grid->current, grid->bytes, cudaMemcpyDeviceToDevice));
}

void grid_set_loads(Grid *grid, const void *loads)
{
    upload(grid, grid->loads, loads);
}

void *grid_get(const Grid *grid, const void *array)
{
    size_t width = grid->shape.columns * element_size(grid);
    void *values = app_allocate(grid->shape.rows, width);
    DEVICE_CHECK(cudaMemcpy2D(values, width, array, grid->pitch * element_size(grid), width,
                              grid->shape.rows, cudaMemcpyDeviceToHost));
    return values;
}

template <typename Real> static void launch(const Grid *grid, int index, double tolerance)
{
    const GridShape *shape = &grid->shape;
    const unsigned strip = STRIP_BYTES / sizeof(Real),
                   strips = (shape->rows - 2 + strip - 1) / strip;
    const unsigned layers = (strips + MOST_BLOCKS_Y - 1) / MOST_BLOCKS_Y;
    const dim3 blocks((shape->columns + BLOCK - 1) / BLOCK, (strips + layers - 1) / layers, layers);
    /* Turning round, a sweep starts with what a GPU's one cache still holds. On a CPU that would
     * hand each core's rows to another. */
    const bool upwards = index % 2 == 1 && !device_is_cpu();
    Sweep<Real> job = {(int)shape->rows,     (int)shape->columns,
                       grid->pitch,          (Real *)grid->current,
                       (Real *)grid->loads,  (Real *)grid->next,
                       (Real)shape->load,    tolerance,
                       grid->errors + index, upwards};
    auto kernel = shape->has_loads ? sweep<Real, true> : sweep<Real, false>;
    kernel<<<blocks, BLOCK>>>(job);
}

static void swap(Grid *grid)
{
    nvtxRangePush("swap");
    void *swept = grid->next;
    grid->next = grid->current;
    grid->current = swept;
    nvtxRangePop();
}

int grid_sweep(Grid *grid, int count, double tolerance, double *errors)
{
    const double start[GRID_MOST_SWEEPS + 1] = {DBL_MAX};
    device_upload(grid->errors, start, (count + 1) * sizeof(double));
    for (int i = 0; i < count; i++) {
        nvtxRangePush("calc");
        (grid->shape.type == FIELD_FLOAT ? launch<float> : launch<double>)(grid, i, tolerance);
        nvtxRangePop();
        swap(grid);
    }
    DEVICE_CHECK(cudaGetLastError());
    device_download(errors, grid->errors + 1, count * sizeof(double));
    int done = 1;
    while (done < count && goes_on(errors[done - 1], tolerance))
        done++;
    if ((count - done) % 2)
        swap(grid);
    return done;
}

// Races within a launch, and barriers that not all threads reach.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

__global__ void transpose_in_place(int *cells, int n)
{
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    cells[y * n + x] = cells[x * n + y]; // <- race
}

__global__ void scan_in_place(int *out)
{
    __shared__ int sums[64];
    sums[threadIdx.x] = 1;
    for (int step = 1; step < 64; step *= 2) {
        __syncthreads();
        if (threadIdx.x >= step)
            sums[threadIdx.x] += sums[threadIdx.x - step]; // <- race
    }
    out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void clear_then_count(int *out)
{
    __shared__ int count;
    if (!threadIdx.x)
        count = 0;
    atomicAdd(&count, 1); // <- race
    __syncthreads();
    if (!threadIdx.x)
        *out = count;
}

__global__ void clear_in_first_block(int *total)
{
    if (!blockIdx.x && !threadIdx.x)
        *total = 0; // <- race
    __syncthreads();
    atomicAdd(total, 1);
}

struct Bits {
    unsigned low : 4, high : 4;
};

__global__ void bit_fields(Bits *bits)
{
    if (threadIdx.x)
        bits->high = 3; // <- race
    else
        bits->low = 5;
}

template <class T> __device__ __noinline__ void raise_to(T *best, T value)
{
    if (value > *best)
        *best = value; // <- race
}

__global__ void plain_maximum(int *best)
{
    raise_to(best, (int)(blockIdx.x + 1));
}

__global__ void forgotten_block(int *out)
{
    out[threadIdx.x] = blockIdx.x; // <- race
}

__global__ void byte_in_word(int *word)
{
    if (threadIdx.x)
        ((char *)word)[3] = 1; // <- race
    else
        word[1] = word[0];
}

__global__ void warp_sync_across_warps(int *out)
{
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = values[63 - threadIdx.x]; // <- race
}

__global__ void tile_sync_across_tiles(int *out)
{
    __shared__ int values[32];
    values[threadIdx.x] = threadIdx.x;
    cg::tiled_partition<8>(cg::this_thread_block()).sync();
    out[threadIdx.x] = values[threadIdx.x ^ 8]; // <- race
}

__global__ void fence_for_barrier(int *out)
{
    __shared__ int values[64];
    values[threadIdx.x] = threadIdx.x;
    __threadfence_block();
    out[threadIdx.x] = values[threadIdx.x ^ 32]; // <- race
}

__global__ void narrow_fence(int *data, int *flag)
{
    if (!blockIdx.x) {
        *data = 1;
        __threadfence_block();
        atomicExch(flag, 1);
    } else {
        while (!atomicAdd(flag, 0)) {
        }
        __threadfence();
        data[1] = *data; // <- race
    }
}

__global__ void relaxed_flag(int *data, int *word)
{
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
    if (blockIdx.x) {
        *data = 1;
        flag.store(1, cuda::memory_order_relaxed);
    } else {
        while (!flag.load(cuda::memory_order_acquire)) {
        }
        data[1] = *data; // <- race
    }
}

__global__ void write_after_release(int *data, int *flag)
{
    if (!blockIdx.x) {
        __threadfence();
        *data = 1;
        atomicExch(flag, 1);
    } else {
        while (!atomicAdd(flag, 0)) {
        }
        __threadfence();
        data[1] = *data; // <- race
    }
}

__global__ void last_block_without_barrier(int *parts, int *done)
{
    parts[blockIdx.x * 64 + threadIdx.x] = 1;
    __threadfence();
    if (threadIdx.x == 0 && atomicAdd(done, 1) == gridDim.x - 1) {
        __threadfence();
        done[1] = parts[40]; // <- race
    }
}

__global__ void one_grid_sync_too_few(int *values, int steps)
{
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank();
    for (int step = 0; step < steps; step++) {
        int next = values[(i + 32) % grid.size()];
        grid.sync();
        values[i] = next + 1; // <- race
    }
}

__global__ void one_phase_too_few(int *out)
{
    __shared__ int values[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (!threadIdx.x)
        init(&barrier, 64);
    __syncthreads();
    for (int step = 0; step < 2; step++) {
        values[threadIdx.x] = step;
        barrier.arrive_and_wait();
        if (threadIdx.x < 32)
            out[threadIdx.x] = values[threadIdx.x + 32]; // <- race
    }
}

__global__ void volatile_and_fence(int *out)
{
    __shared__ volatile int sums[32];
    sums[threadIdx.x] = 1;
    __syncwarp();
    for (int step = out[1] + 16; step; step /= 2) {
        if (threadIdx.x < step)
            sums[threadIdx.x] += sums[threadIdx.x + step]; // <- race
        __threadfence_block();
    }
}

__global__ void waits_for_too_few(const int *in, int *out)
{
    __shared__ int stages[2][32];
    for (int stage = 0; stage < 2; stage++) {
        __pipeline_memcpy_async(&stages[stage][threadIdx.x], in + threadIdx.x, 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    __syncthreads();
    out[threadIdx.x] = stages[0][threadIdx.x] + stages[1][threadIdx.x]; // <- race
    __pipeline_wait_prior(0);
}

__global__ void read_total_early(int *total, int *out)
{
    atomicAdd(total, 1);
    if (blockIdx.x == gridDim.x - 1)
        *out = *total; // <- race
}

__global__ void volatile_counter(volatile int *counter, int *out)
{
    out[*counter % 2] += 1; // <- race
}

__global__ void read_after_swap(int *word, int *out)
{
    atomicCAS(word, 0, blockIdx.x + 1);
    out[blockIdx.x] = *word; // <- race
}

__global__ void uneven_trips(int *out)
{
    for (int i = threadIdx.x; i < 100; i += blockDim.x) {
        out[i] = i;
        __syncthreads(); // <- barrier
    }
    __syncthreads();
}

__device__ __noinline__ void meet()
{
    __syncthreads(); // <- barrier
}

__global__ void one_function_two_calls(int *out)
{
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        meet();
    } else {
        meet();
        out[threadIdx.x] = 2;
    }
}

__global__ void group_in_a_branch(int *out)
{
    cg::thread_block block = cg::this_thread_block();
    if (threadIdx.y)
        block.sync(); // <- barrier
    out[block.thread_rank()] = __syncthreads_count(1);
}

static int *memory;

static int *zeros(int offset = 0)
{
    cudaMemset(memory + offset, 0, 1024);
    return memory + offset;
}

int main()
{
    cudaMalloc(&memory, 2048);
    transpose_in_place<<<dim3(2, 2), dim3(8, 8)>>>(zeros(), 16);
    scan_in_place<<<1, 64>>>(zeros());
    clear_then_count<<<1, 64>>>(zeros());
    clear_in_first_block<<<2, 32>>>(zeros());
    bit_fields<<<1, 2>>>((Bits *)zeros());
    plain_maximum<<<2, 1>>>(zeros());
    forgotten_block<<<2, 32>>>(zeros());
    byte_in_word<<<1, 2>>>(zeros());
    warp_sync_across_warps<<<1, 64>>>(zeros());
    tile_sync_across_tiles<<<1, 32>>>(zeros());
    fence_for_barrier<<<1, 64>>>(zeros());
    narrow_fence<<<2, 1>>>(zeros(), zeros(256));
    relaxed_flag<<<2, 1>>>(zeros(), zeros(256));
    write_after_release<<<2, 1>>>(zeros(), zeros(256));
    last_block_without_barrier<<<2, 64>>>(zeros(), zeros(256));
    int *values = zeros(), steps = 2;
    void *arguments[] = {&values, &steps};
    cudaLaunchCooperativeKernel((void *)one_grid_sync_too_few, 3, 32, arguments);
    one_phase_too_few<<<1, 64>>>(zeros());
    volatile_and_fence<<<1, 32>>>(zeros());
    waits_for_too_few<<<1, 32>>>(zeros(), zeros(256));
    read_total_early<<<2, 1>>>(zeros(), zeros(256));
    volatile_counter<<<2, 1>>>(zeros(), zeros(256));
    read_after_swap<<<2, 1>>>(zeros(), zeros(256));
    uneven_trips<<<1, 64>>>(zeros());
    one_function_two_calls<<<1, 64>>>(zeros());
    group_in_a_branch<<<1, dim3(32, 2)>>>(zeros());
    cudaFree(memory);
}

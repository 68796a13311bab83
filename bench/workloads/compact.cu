#include "compact.h"

__global__ void count(int n, const float *__restrict__ in, int *__restrict__ counts)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int kept = __syncthreads_count(i < n && KEEP(in[i]));
    if (threadIdx.x == 0)
        counts[blockIdx.x] = kept;
}

// An exclusive scan by one block, a piece at a time.
__global__ void scan(int n, int *values)
{
    __shared__ int sums[BLOCK];
    int t = threadIdx.x, carry = 0;
    for (int start = 0; start < n; start += BLOCK) {
        int value = sums[t] = values[start + t];
        __syncthreads();
        for (int offset = 1; offset < BLOCK; offset *= 2) {
            int before = t >= offset ? sums[t - offset] : 0;
            __syncthreads();
            sums[t] += before;
            __syncthreads();
        }
        values[start + t] = carry + sums[t] - value;
        carry += sums[BLOCK - 1];
        __syncthreads();
    }
}

__global__ void place(int n, const float *__restrict__ in, const int *__restrict__ offsets,
                      float *__restrict__ out)
{
    __shared__ int counts[BLOCK / WARP];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    float value = i < n ? in[i] : 0;
    unsigned votes = __ballot_sync(0xffffffff, KEEP(value));
    if (lane == 0)
        counts[warp] = __popc(votes);
    __syncthreads();
    int offset = offsets[blockIdx.x];
    for (int earlier = 0; earlier < warp; earlier++)
        offset += counts[earlier];
    if (KEEP(value))
        out[offset + __popc(votes & ((1u << lane) - 1))] = value;
}

static void run(void)
{
    count<<<BLOCKS, BLOCK>>>(N, on_device(data.in), on_device(data.offsets));
    scan<<<1, BLOCK>>>(BLOCKS, on_device(data.offsets));
    place<<<BLOCKS, BLOCK>>>(N, on_device(data.in), on_device(data.offsets), on_device(data.out));
}

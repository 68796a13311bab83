// A stencil in shared memory: out[i] is the sum of in[i - RADIUS] to in[i + RADIUS].
//
//     heddle run examples/stencil.cu
//
// Take the barrier out, and `heddle check examples/stencil.cu` shows the race.
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check(call, __LINE__)

enum { RADIUS = 2, BLOCK = 256 };

static void check(cudaError_t status, int line)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "stencil.cu:%d: %s\n", line, cudaGetErrorString(status));
        exit(1);
    }
}

__host__ __device__ int value_or_zero(int n, const int *in, int i)
{
    return i >= 0 && i < n ? in[i] : 0;
}

// Only the store is inside `if (i < n)`. With the loads and the barrier there too, the last block
// would read words that nobody wrote, and some of its threads would miss the barrier.
__global__ void stencil(int n, const int *in, int *out)
{
    __shared__ int tile[BLOCK + 2 * RADIUS];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    int own = threadIdx.x + RADIUS;
    tile[own] = value_or_zero(n, in, i);
    if (threadIdx.x < RADIUS) {
        tile[own - RADIUS] = value_or_zero(n, in, i - RADIUS);
        tile[own + BLOCK] = value_or_zero(n, in, i + BLOCK);
    }
    __syncthreads();

    int sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++)
        sum += tile[own + offset];
    if (i < n)
        out[i] = sum;
}

enum Input { ONES, RAMP };

// A plain loop must agree, and so must the closed form where there is one.
static bool is_right(int n, Input input, const int *in, int i, int result)
{
    int sum = 0;
    for (int offset = -RADIUS; offset <= RADIUS; offset++)
        sum += value_or_zero(n, in, i + offset);
    int before = min(i, RADIUS), after = min(n - 1 - i, RADIUS);
    if (input == ONES)
        return result == sum && result == 1 + before + after;
    return result == sum && (before + after < 2 * RADIUS || result == (2 * RADIUS + 1) * i);
}

static int count_wrong(int n, Input input)
{
    int *in, *out, wrong = 0;
    CHECK(cudaMallocManaged(&in, n * sizeof(int)));
    CHECK(cudaMallocManaged(&out, n * sizeof(int)));
    for (int i = 0; i < n; i++)
        in[i] = input == ONES ? 1 : i;
    stencil<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(n, in, out);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < n; i++)
        wrong += !is_right(n, input, in, i, out[i]);
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    return wrong;
}

int main(void)
{
    const int sizes[] = {1, RADIUS, BLOCK - 1, BLOCK, BLOCK + 1, 1000003};
    bool failed = false;
    for (int n : sizes) {
        int wrong = count_wrong(n, ONES) + count_wrong(n, RAMP);
        printf("n = %7d: %d wrong\n", n, wrong);
        failed |= wrong > 0;
    }
    return failed;
}

#include "layernorm.h"

__device__ float warp_sum(float value)
{
#pragma unroll
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        value += __shfl_xor_sync(0xffffffff, value, offset);
    return value;
}

__device__ float block_sum(float value)
{
    __shared__ float sums[WARP];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    value = warp_sum(value);
    if (lane == 0)
        sums[warp] = value;
    __syncthreads();
    value = lane < blockDim.x / WARP ? sums[lane] : 0;
    __syncthreads();
    return warp_sum(value);
}

__global__ void layernorm(int columns, const float *__restrict__ in,
                          const float *__restrict__ weight, const float *__restrict__ bias,
                          float *__restrict__ out)
{
    const float *x = in + (size_t)blockIdx.x * columns;
    float *y = out + (size_t)blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        sum += x[i];
    float mean = block_sum(sum) / columns;
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        squares += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrtf(block_sum(squares) / columns + EPSILON);
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        y[i] = (x[i] - mean) * scale * weight[i] + bias[i];
}

static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        layernorm<<<ROWS, BLOCK>>>(COLUMNS, on_device(data.in), on_device(data.weight),
                                   on_device(data.bias), on_device(data.out));
}

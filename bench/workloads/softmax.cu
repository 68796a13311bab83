#include "softmax.h"

__global__ void softmax(int rows, int columns, const float *__restrict__ in,
                        float *__restrict__ out)
{
    int row = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP, lane = threadIdx.x % WARP;
    if (row >= rows)
        return;
    const float *x = in + (size_t)row * columns;
    float *y = out + (size_t)row * columns;

    float largest = -INFINITY, sum = 0;
    for (int i = lane; i < columns; i += WARP)
        largest = fmaxf(largest, x[i]);
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, offset));
    for (int i = lane; i < columns; i += WARP) {
        y[i] = expf(x[i] - largest);
        sum += y[i];
    }
    for (int offset = WARP / 2; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, offset);
    float scale = 1 / sum;
    for (int i = lane; i < columns; i += WARP)
        y[i] *= scale;
}

static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        softmax<<<blocks_for(ROWS * WARP, BLOCK), BLOCK>>>(ROWS, COLUMNS, on_device(data.in),
                                                           on_device(data.out));
}

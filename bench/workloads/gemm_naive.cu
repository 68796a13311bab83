#include "gemm_naive.h"

__global__ void gemm(int n, float alpha, const float *a, const float *b, float beta, float *c)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = alpha * sum + beta * c[row * n + column];
    }
}

static void run(void)
{
    dim3 grid(blocks_for(N, BLOCK), blocks_for(N, BLOCK)), block(BLOCK, BLOCK);
    gemm<<<grid, block>>>(N, ALPHA, on_device(data.a), on_device(data.b), BETA, on_device(data.c));
}

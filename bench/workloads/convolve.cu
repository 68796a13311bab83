#include "convolve.h"

__constant__ float weights[SIDE * SIDE];

__global__ void convolve(int width, int height, const float *__restrict__ in,
                         float *__restrict__ out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int row = min(max(y + dy, 0), height - 1), column = min(max(x + dx, 0), width - 1);
            sum += weights[(dy + RADIUS) * SIDE + dx + RADIUS] * in[row * width + column];
        }
    out[y * width + x] = sum;
}

static void run(void)
{
    CHECK(cudaMemcpyToSymbol(weights, data.weights, sizeof weights));
    dim3 grid(blocks_for(WIDTH, BLOCK), blocks_for(HEIGHT, BLOCK)), block(BLOCK, BLOCK);
    convolve<<<grid, block>>>(WIDTH, HEIGHT, on_device(data.in), on_device(data.out));
}

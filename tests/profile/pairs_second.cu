// As pairs_first.cu. These were written after the rules, and after the first pairs had passed.
#include "pairs.h"

__global__ void matvec_slow(const float *matrix, const float *vector, float *result, int width)
{
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += matrix[INDEX * width + k] * vector[k]; // <- chunk-stride
    result[INDEX] = sum;
}

__global__ void matvec_mended(const float *transposed, const float *vector, float *result,
                              int width)
{
    float sum = 0;
    for (int k = 0; k < width; k++)
        sum += transposed[k * gridDim.x * blockDim.x + INDEX] * vector[k];
    result[INDEX] = sum;
}

__global__ void axes_slow(const float *from, float *to, int n)
{
    int row = INDEX, column = blockIdx.y * blockDim.y + threadIdx.y, at = row * n + column;
    if (row > 0 && row < n - 1)
        to[at] = from[at - n] + from[at + n] - 2 * from[at]; // <- column-stride
}

__global__ void axes_mended(const float *from, float *to, int n)
{
    int column = INDEX, row = blockIdx.y * blockDim.y + threadIdx.y, at = row * n + column;
    if (row > 0 && row < n - 1)
        to[at] = from[at - n] + from[at + n] - 2 * from[at];
}

__global__ void histogram_slow(const float *values, unsigned *bins, int n)
{
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[(int)(values[i] * 256)], 1); // <- atomic-contention
}

__global__ void histogram_mended(const float *values, unsigned *bins, int n)
{
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[(int)(values[i] * 256)], 1);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

struct Body {
    float position[3], velocity[3], mass, charge;
};

__global__ void drift_slow(Body *bodies, float step)
{
    Body *body = &bodies[INDEX];
    body->position[2] += step * body->velocity[2]; // <- struct-stride
}

__global__ void drift_mended(float *heights, const float *speeds, float step)
{
    heights[INDEX] += step * speeds[INDEX];
}

__device__ float rise(float x, int steps)
{
    for (int i = 0; i < steps; i++)
        x = sqrtf(x + 1);
    return x;
}

__device__ float fall(float x, int steps)
{
    for (int i = 0; i < steps; i++)
        x = 1 / (x + 2);
    return x;
}

__global__ void parity_slow(const float *from, float *to, int steps)
{
    if (INDEX % 2) // <- divergence
        to[INDEX] = rise(from[INDEX], steps);
    else
        to[INDEX] = fall(from[INDEX], steps);
}

__global__ void parity_mended(const float *from, float *to, int steps)
{
    int lane = INDEX % 32, warp = INDEX / 32, at = warp / 2 * 64 + 2 * lane + warp % 2;
    to[at] = warp % 2 ? rise(from[at], steps) : fall(from[at], steps);
}

__global__ void total_slow(const float *rows, float *totals, int height)
{
    for (int row = 0; row < height; row++)
        totals[INDEX] += rows[row * gridDim.x * blockDim.x + INDEX]; // <- rewriting
}

__global__ void total_mended(const float *rows, float *totals, int height)
{
    float total = totals[INDEX];
    for (int row = 0; row < height; row++)
        total += rows[row * gridDim.x * blockDim.x + INDEX];
    totals[INDEX] = total;
}

__constant__ float palette[256];

__global__ void lookup_slow(const float *values, float *colours)
{
    colours[INDEX] = palette[(int)(values[INDEX] * 256)]; // <- constant-replays
}

__global__ void lookup_mended(const float *values, float *colours)
{
    colours[INDEX] = __ldg(&values[(int)(values[INDEX] * 256)]);
}

__global__ void blocks_slow(const float *from, float *to) // <- small-blocks
{
    to[INDEX] = from[INDEX] + 1;
}

__global__ void blocks_mended(const float *from, float *to)
{
    to[INDEX] = from[INDEX] + 1;
}

__global__ void product_slow(const float *a, const float *b, float *c, int n)
{
    int column = INDEX, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column]; // <- reloading
    c[row * n + column] = sum;
}

__global__ void product_mended(const float *a, const float *b, float *c, int n)
{
    __shared__ float left[16][16], right[16][16];
    int x = threadIdx.x, y = threadIdx.y, column = INDEX, row = blockIdx.y * 16 + y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    dim3 squares(side / 16, side / 16), quarter(side / 64, side / 64), square(16, 16);
    RUN(matvec_slow, count / 64 / 256, 256, in, in + count, out, 64);
    RUN(matvec_mended, count / 64 / 256, 256, in, in + count, out, 64);
    RUN(axes_slow, squares, square, in, out, side);
    RUN(axes_mended, squares, square, in, out, side);
    RUN(histogram_slow, count / 32 / 256, 256, in, (unsigned *)out, count);
    RUN(histogram_mended, count / 32 / 256, 256, in, (unsigned *)out, count);
    RUN(drift_slow, count / 256, 256, (Body *)out, 0.1f);
    RUN(drift_mended, count / 256, 256, out, in, 0.1f);
    RUN(parity_slow, count / 16 / 256, 256, in, out, 64);
    RUN(parity_mended, count / 16 / 256, 256, in, out, 64);
    RUN(total_slow, count / 32 / 256, 256, in, out, 32);
    RUN(total_mended, count / 32 / 256, 256, in, out, 32);
    RUN(lookup_slow, count / 256, 256, in, out);
    RUN(lookup_mended, count / 256, 256, in, out);
    RUN(blocks_slow, count / 16, 16, in, out);
    RUN(blocks_mended, count / 256, 256, in, out);
    RUN(product_slow, quarter, square, in, in + count, out, side / 4);
    RUN(product_mended, quarter, square, in, in + count, out, side / 4);
    return cudaDeviceSynchronize();
}

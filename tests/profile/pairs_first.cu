// The first advice for each slow kernel must have the cause and the line that are marked.
#include "pairs.h"

struct Particle {
    float x, y, z, mass;
};

__global__ void structs_slow(const Particle *particles, float *weights)
{
    weights[INDEX] = 9.81f * particles[INDEX].mass; // <- struct-stride
}

__global__ void structs_mended(const float *masses, float *weights)
{
    weights[INDEX] = 9.81f * masses[INDEX];
}

__global__ void transpose_slow(const float *from, float *to, int n)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int row = 0; row < 32; row += 8)
        to[x * n + y + row] = from[(y + row) * n + x]; // <- column-stride
}

template <int WIDTH> __device__ void load_tile(float (*tile)[WIDTH], const float *from, int n)
{
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int row = 0; row < 32; row += 8)
        tile[threadIdx.y + row][threadIdx.x] = from[(y + row) * n + x];
    __syncthreads();
}

__global__ void tile_slow(const float *from, float *to, int n)
{
    __shared__ float tile[32][32];
    load_tile(tile, from, n);
    int x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int row = 0; row < 32; row += 8)
        to[(y + row) * n + x] = tile[threadIdx.x][threadIdx.y + row]; // <- tile-conflicts
}

__device__ void transpose_padded(const float *from, float *to, int n)
{
    __shared__ float tile[32][33];
    load_tile(tile, from, n);
    int x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
    for (int row = 0; row < 32; row += 8)
        to[(y + row) * n + x] = tile[threadIdx.x][threadIdx.y + row];
}

__global__ void transpose_mended(const float *from, float *to, int n)
{
    transpose_padded(from, to, n);
}

__global__ void tile_mended(const float *from, float *to, int n)
{
    transpose_padded(from, to, n);
}

__global__ void modulo_slow(const float *values, float *sums)
{
    __shared__ float part[256];
    unsigned tid = threadIdx.x;
    part[tid] = values[INDEX];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        if (tid % (2 * step) == 0) // <- divergence
            part[tid] += part[tid + step];
        __syncthreads();
    }
    if (tid == 0)
        sums[blockIdx.x] = part[0];
}

__global__ void interleaved_slow(const float *values, float *sums)
{
    __shared__ float part[256];
    unsigned tid = threadIdx.x;
    part[tid] = values[INDEX];
    __syncthreads();
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned at = 2 * step * tid;
        if (at < blockDim.x)
            part[at] += part[at + step]; // <- stride-conflicts
        __syncthreads();
    }
    if (tid == 0)
        sums[blockIdx.x] = part[0];
}

__device__ float block_sum(float value)
{
    __shared__ float part[256];
    unsigned tid = threadIdx.x;
    part[tid] = value;
    __syncthreads();
    for (unsigned step = blockDim.x / 2; step; step /= 2) {
        if (tid < step)
            part[tid] += part[tid + step];
        __syncthreads();
    }
    return part[0];
}

__global__ void modulo_mended(const float *values, float *sums)
{
    float sum = block_sum(values[INDEX]);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void interleaved_mended(const float *values, float *sums)
{
    float sum = block_sum(values[INDEX]);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void atomic_slow(const float *values, float *total)
{
    atomicAdd(total, values[INDEX]); // <- atomic-contention
}

__global__ void atomic_mended(const float *values, float *total)
{
    float sum = block_sum(values[INDEX]);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void chunks_slow(const float *from, float *to, int each)
{
    for (int i = INDEX * each; i < (INDEX + 1) * each; i++)
        to[i] = 2 * from[i]; // <- chunk-stride
}

__global__ void chunks_mended(const float *from, float *to, int n)
{
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        to[i] = 2 * from[i];
}

int main(int argc, char **argv)
{
    start(argc, argv);
    dim3 tiles(side / 32, side / 32), rows(32, 8);
    RUN(structs_slow, count / 256, 256, (Particle *)in, out);
    RUN(structs_mended, count / 256, 256, in, out);
    RUN(transpose_slow, tiles, rows, in, out, side);
    RUN(transpose_mended, tiles, rows, in, out, side);
    RUN(tile_slow, tiles, rows, in, out, side);
    RUN(tile_mended, tiles, rows, in, out, side);
    RUN(modulo_slow, count / 256, 256, in, out);
    RUN(modulo_mended, count / 256, 256, in, out);
    RUN(interleaved_slow, count / 256, 256, in, out);
    RUN(interleaved_mended, count / 256, 256, in, out);
    RUN(atomic_slow, count / 256, 256, in, out);
    RUN(atomic_mended, count / 256, 256, in, out);
    RUN(chunks_slow, count / 16 / 256, 256, in, out, 16);
    RUN(chunks_mended, count / 16 / 256, 256, in, out, count);
    return cudaDeviceSynchronize();
}

// The causes that no pair has. Each kernel is named for its first advice.
#include "pairs.h"

__global__ void narrow_rows(const float *from, float *to, int n)
{
    int at = (blockIdx.y * blockDim.y + threadIdx.y) * n + INDEX;
    to[at] = from[at];
}

__global__ void misaligned(const float *from, float *to)
{
    float value = from[INDEX];
    for (int row = 0; row < 64; row++)
        to[row * 256 + threadIdx.x + 1] = value;
}

__global__ void scattered(const float *from, float *to, int n)
{
    to[INDEX] = from[(int)(from[INDEX] * n)];
}

__global__ void scattered_conflicts(const float *from, float *to, int steps)
{
    __shared__ int next[256];
    int at = next[threadIdx.x] = (int)(from[INDEX] * 256);
    __syncthreads();
    for (int i = 0; i < steps; i++)
        at = next[(at + threadIdx.x * i) & 255];
    to[INDEX] = at;
}

__global__ void shared_contention(const float *from, float *to)
{
    __shared__ float sum;
    sum = 0;
    __syncthreads();
    atomicAdd(&sum, from[INDEX]);
    __syncthreads();
    to[blockIdx.x] = sum;
}

__global__ void local_memory(float *to, int shift)
{
    int tally[32] = {};
    for (int i = 0; i < 64; i++)
        tally[(INDEX * i + shift) & 31]++;
    to[INDEX] = tally[shift];
}

__global__ void uneven_loop(const float *from, float *to)
{
    float x = from[INDEX];
    for (int trips = x < 0.05f ? 400 : 4; trips--;)
        x = x * x + 0.1f;
    to[INDEX] = x;
}

__global__ void division(float *to, unsigned base)
{
    unsigned digits = 0, rest = INDEX;
    for (int i = 0; i < 8; i++, rest /= base)
        digits += rest % base;
    to[INDEX] = digits;
}

__global__ void double_precision(float *values)
{
    float x = values[INDEX];
    for (int i = 0; i < 50; i++)
        x = x * 0.3 + 1.1;
    values[INDEX] = x;
}

__global__ void small_grid(float *values, int n)
{
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        values[i] += 1;
}

__global__ void occupancy(const float *from, float *to)
{
    to[INDEX] = from[INDEX];
}

int main(int argc, char **argv)
{
    start(argc, argv);
    narrow_rows<<<dim3(side / 2, side / 128), dim3(2, 128)>>>(in, out, side);
    misaligned<<<64, 256>>>(in, out);
    scattered<<<64, 256>>>(in, out, 8 * count);
    scattered_conflicts<<<64, 256>>>(in, out, 50);
    shared_contention<<<64, 256>>>(in, out);
    local_memory<<<64, 256>>>(out, 3);
    uneven_loop<<<64, 256>>>(in, out);
    division<<<64, 256>>>(out, 10);
    double_precision<<<64, 256>>>(out);
    small_grid<<<1, 256>>>(out, count);
    occupancy<<<64, 128, 48 << 10>>>(in, out);
    return cudaDeviceSynchronize();
}

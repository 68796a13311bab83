// What tests/debug/run stops in. It finds lines by their comments.
#include <cassert>
#include <cstdio>
#include <cstring>

struct Particle {
    float3 place;
    int id;
};

enum Colour { RED, GREEN };

__device__ int counter = 7;
__managed__ int launches = 3;
__constant__ float weights[3] = {0.25F, 0.5F, 1};

__device__ __forceinline__ int square(int value)
{
    return value * value; // square
}

__device__ int factorial(int n)
{
    if (n < 2)
        return 1; // bottom
    return n * factorial(n - 1);
}

__device__ float weigh(const Particle &particle, Colour colour)
{
    float weight = weights[colour] * (float)square(particle.id);
    return weight;
}

__global__ void reverse(int *data, int count, Particle first)
{
    __shared__ int tile[64];
    extern __shared__ float spare[];
    int i = (blockIdx.x * blockDim.x) + threadIdx.x; // first
    int window[3] = {i - 1, i, i + 1};
    Particle mine = {first.place, i};
    tile[threadIdx.x] = data[i]; // fill
    spare[threadIdx.x] = weigh(mine, GREEN);
    __syncthreads();                    // barrier
    int other = tile[63 - threadIdx.x]; // after
    for (int k = 0; k < 3; k++)
        other += window[k] - i; // loop
    if (i < count)
        data[i] = other + counter - factorial(3) - 1; // store
}

template <typename T> __global__ void sum(T *total)
{
    T value = (T)((threadIdx.y * blockDim.x) + threadIdx.x);
    for (int step = 16; step; step /= 2)
        value += __shfl_xor_sync(~0U, value, step); // shuffle
    atomicAdd(total, value);                        // add
}

__global__ void relay(volatile int *turn)
{
    int waited_for = (int)(gridDim.x - 1 - blockIdx.x);
    while (*turn != waited_for) // spin
        ;
    *turn = waited_for + 1; // pass
}

__global__ void fail(int *data, bool asserts)
{
    int i = (blockIdx.x * blockDim.x) + threadIdx.x;
    int *place = i == 70 && !asserts ? nullptr : &data[i];
    assert(!asserts || i != 71); // assert
    *place = i;                  // wild
}

__global__ void overrun(int *data)
{
    extern __shared__ int part[];
    part[threadIdx.x] = data[0]; // beyond
}

int main(int count, char **arguments)
{
    enum { BLOCKS = 40, SIZE = BLOCKS * 64 };
    int *data;
    double *total;
    cudaMallocManaged(&data, SIZE * sizeof *data);
    cudaMallocManaged(&total, sizeof *total);
    for (int i = 0; i < SIZE; i++)
        data[i] = 10 * i;
    *total = 0;
    if (count > 1) {
        if (strcmp(arguments[1], "shared") == 0)
            overrun<<<1, 64, 128>>>(data);
        else
            fail<<<2, 64>>>(data, strcmp(arguments[1], "assert") == 0);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
        return 1;
    }
    reverse<<<BLOCKS, 64, 64 * sizeof(float)>>>(data, SIZE, {{1, 2, 3}, 9});
    sum<<<1, dim3(8, 8)>>>(total);
    cudaMemset(&data[SIZE - 1], 0, sizeof *data);
    relay<<<2, 1>>>(&data[SIZE - 1]);
    cudaDeviceSynchronize();
    printf("results: %d %d %g\n", data[0], data[69], *total); // host
}

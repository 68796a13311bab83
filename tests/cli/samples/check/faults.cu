// A race, a leak and a store out of bounds; or, by its argument, a fault that ends a kernel.
#include <cassert>
#include <cstdio>
#include <cstring>

__global__ void add_up(int *total)
{
    *total += 1;
}

__global__ void overrun(int *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

__global__ void stuck(int *values)
{
    if (threadIdx.x < 16)
        values[0] = __shfl_sync(0xffffffff, 1, 0);
    __syncthreads();
}

__global__ void asserts(int *values)
{
    assert(values[0] == 1);
}

__global__ void frees(int *values)
{
    free(values);
}

int main(int count, char **arguments)
{
    int *values;
    cudaMalloc(&values, 4 * sizeof(int));
    cudaMemset(values, 0, 4 * sizeof(int));
    if (count > 1) {
        auto kernel = !strcmp(arguments[1], "stuck")     ? stuck
                      : !strcmp(arguments[1], "asserts") ? asserts
                                                         : frees;
        kernel<<<1, 32>>>(values);
    } else {
        add_up<<<2, 1>>>(values);
        overrun<<<4000, 250>>>(values);
    }
    cudaDeviceSynchronize();
    puts("done");
}

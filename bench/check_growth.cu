// Runs one kernel with some number of threads. Prints the CPU seconds that this took, the bytes of
// device memory, and the peak bytes of the process.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <sys/resource.h>

enum { BLOCK = 250, BINS = 256 };

__global__ void saxpy(const int *in, int *out)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    out[i] += 3 * in[i];
}

template <class T> __global__ void stencil(const T *in, T *out)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i && i + 1 < gridDim.x * BLOCK)
        out[i] = in[i - 1] + in[i] + in[i + 1];
}

__global__ void reduce(const int *in, int *out)
{
    __shared__ int sums[BLOCK];
    sums[threadIdx.x] = in[blockIdx.x * BLOCK + threadIdx.x];
    for (int step = 128; step; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step && threadIdx.x + step < BLOCK)
            sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    if (!threadIdx.x)
        atomicAdd(out, sums[0]);
}

__global__ void histogram(const int *in, int *out)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    atomicAdd(&out[(in[i] + i) % BINS], 1);
}

// Every thread fences, so each has a clock.
__global__ void last_block(int *values, int *out)
{
    __shared__ bool is_last;
    values[blockIdx.x * BLOCK + threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (!threadIdx.x) {
        is_last = atomicAdd(out, 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    for (int block = 0; is_last && block < gridDim.x; block++)
        out[1 + threadIdx.x] += values[block * BLOCK + threadIdx.x];
}

static const struct {
    const char *name;
    void *kernel;
    size_t element;
    bool has_long_output;
} kernels[] = {{"saxpy", (void *)saxpy, sizeof(int), true},
               {"stencil", (void *)stencil<int>, sizeof(int), true},
               {"byte_stencil", (void *)stencil<char>, 1, true},
               {"reduce", (void *)reduce, sizeof(int), false},
               {"histogram", (void *)histogram, sizeof(int), false},
               {"last_block", (void *)last_block, sizeof(int), false}};

int main(int count, char **arguments)
{
    for (const auto &row : kernels) {
        if (count != 3 || strcmp(row.name, arguments[1]) != 0)
            continue;
        size_t threads = strtoul(arguments[2], nullptr, 10);
        size_t sizes[] = {threads * row.element,
                          (row.has_long_output ? threads : BINS) * row.element};
        void *arrays[2], *parameters[] = {&arrays[0], &arrays[1]};
        clock_t start = clock();
        for (int i = 0; i < 2; i++) {
            cudaMalloc(&arrays[i], sizes[i]);
            cudaMemset(arrays[i], 0, sizes[i]);
        }
        cudaLaunchKernel(row.kernel, threads / BLOCK, BLOCK, parameters);
        bool failed = cudaFree(arrays[0]) || cudaFree(arrays[1]);
        rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%f %zu %ld\n", (double)(clock() - start) / CLOCKS_PER_SEC, sizes[0] + sizes[1],
               usage.ru_maxrss * 1024);
        return failed;
    }
    fputs("usage: check_growth KERNEL THREADS\n", stderr);
    return 2;
}

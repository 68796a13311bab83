/* The CUDA device: checked calls, memory, and the yardstick for speed. */
#include "common/common.h"

#include <cuda_runtime.h>
#include <math.h>
#include <string.h>

void device_check(int status, const char *file, int line)
{
    if (status != cudaSuccess)
        app_fail("CUDA failed at %s:%d: %s", file, line, cudaGetErrorString((cudaError_t)status));
}

const char *device_name(void)
{
    static cudaDeviceProp properties;
    if (!properties.name[0])
        DEVICE_CHECK(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
}

bool device_is_cpu(void)
{
    return strstr(device_name(), "Heddle on ");
}

void *device_allocate(size_t count, size_t size)
{
    void *memory = NULL;
    double wanted = (double)count * size;
    cudaError_t status =
        wanted < 0x1p62 ? cudaMalloc(&memory, count * size) : cudaErrorMemoryAllocation;
    size_t available, total;
    if (status == cudaErrorMemoryAllocation && cudaMemGetInfo(&available, &total) == cudaSuccess)
        app_fail("the problem is too large: %.3g GB more are needed, and the device has %.3g of "
                 "%.3g free",
                 1e-9 * wanted, 1e-9 * available, 1e-9 * total);
    DEVICE_CHECK(status);
    return memory;
}

void device_free(void *memory)
{
    DEVICE_CHECK(cudaFree(memory));
}

void device_clear(void *memory, size_t bytes)
{
    DEVICE_CHECK(cudaMemset(memory, 0, bytes));
}

void device_upload(void *device, const void *host, size_t bytes)
{
    DEVICE_CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
}

void device_download(void *host, const void *device, size_t bytes)
{
    DEVICE_CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

void device_wait(void)
{
    DEVICE_CHECK(cudaGetLastError());
    DEVICE_CHECK(cudaDeviceSynchronize());
}

static double time_batch(void (*work)(void *), void *context, int calls)
{
    device_wait();
    double start = app_seconds();
    for (int i = 0; i < calls; i++)
        work(context);
    device_wait();
    return (app_seconds() - start) / calls;
}

double device_time(void (*work)(void *), void *context)
{
    work(context);
    double best = time_batch(work, context, 1);
    int calls = (int)fmin(ceil(0.05 / best), 1000);
    for (int batch = 0; batch < (best < 0.5 ? 5 : 0); batch++)
        best = fmin(best, time_batch(work, context, calls));
    return best;
}

struct Copy {
    uint4 *to, *from;
    size_t count;
};

static __global__ void copy_words(uint4 *__restrict__ to, const uint4 *__restrict__ from,
                                  size_t count)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        to[i] = from[i];
}

static void copy_by_kernel(void *context)
{
    const Copy *copy = (const Copy *)context;
    copy_words<<<(unsigned)((copy->count + 255) / 256), 256>>>(copy->to, copy->from, copy->count);
}

static void copy_by_runtime(void *context)
{
    const Copy *copy = (const Copy *)context;
    DEVICE_CHECK(cudaMemcpyAsync(copy->to, copy->from, copy->count * sizeof(uint4),
                                 cudaMemcpyDeviceToDevice));
}

double device_copy_bandwidth(size_t bytes)
{
    size_t count = (bytes + sizeof(uint4) - 1) / sizeof(uint4);
    Copy copy = {(uint4 *)device_allocate(count, sizeof(uint4)),
                 (uint4 *)device_allocate(count, sizeof(uint4)), count};
    DEVICE_CHECK(cudaMemset(copy.from, 1, count * sizeof(uint4)));
    double seconds = fmin(device_time(copy_by_runtime, &copy), device_time(copy_by_kernel, &copy));
    device_free(copy.to);
    device_free(copy.from);
    return 2.0 * count * sizeof(uint4) / seconds;
}

// Moves 16 pages to the device and back: on demand, by prefetches, or as read-mostly copies.
#include <string.h>

enum { COUNT = 1 << 18, BYTES = COUNT * sizeof(float) };

__global__ void twice(const float *from, float *to)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = 2 * from[i]; // kernel
}

int main(int, char **arguments)
{
    bool prefetches = !strcmp(arguments[1], "prefetch");
    float *from, *to, sum = 0;
    cudaMallocManaged(&from, BYTES);
    cudaMallocManaged(&to, BYTES);
    if (!strcmp(arguments[1], "read-mostly"))
        cudaMemAdvise(from, BYTES, cudaMemAdviseSetReadMostly, 0);
    for (int i = 0; i < COUNT; i++)
        from[i] = 1;
    if (prefetches)
        cudaMemPrefetchAsync(from, BYTES, 0); // out
    twice<<<COUNT / 256, 256>>>(from, to);
    if (prefetches)
        cudaMemPrefetchAsync(to, BYTES, cudaCpuDeviceId); // back
    cudaDeviceSynchronize();
    for (int i = 0; i < COUNT; i++)
        sum += to[i]; // results
    if (!prefetches)
        sum += from[0]; // input
    return sum < 2 * COUNT;
}

// Only compiled, to relocatable PTX: a kernel that calls CUB, and a static variable that the host
// reads.
#include <cub/device/device_for.cuh>

static __device__ int total;

struct Add {
    __device__ void operator()(int i) const
    {
        atomicAdd(&total, i);
    }
};

__global__ void parent(int count)
{
    cub::DeviceFor::Bulk(count, Add());
}

cudaError_t read_total(int *out)
{
    return cudaMemcpyFromSymbol(out, total, sizeof *out);
}

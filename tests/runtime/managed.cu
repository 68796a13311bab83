// A managed variable is there before any CUDA call, is one on all devices, and outlives a reset.
#include "check.h"

__managed__ int total = 3;

static __global__ void add(int amount)
{
    total += amount;
}

int main()
{
    EQUAL(total, 3);
    total = 10;
    int devices = 0, copy = 0;
    OK(cudaGetDeviceCount(&devices));
    for (int device = devices - 1; device >= 0; device--) {
        OK(cudaSetDevice(device));
        add<<<1, 1>>>(1);
        OK(cudaDeviceSynchronize());
    }
    EQUAL(total, 10 + devices);
    OK(cudaMemcpyFromSymbol(&copy, total, sizeof copy));
    EQUAL(copy, 10 + devices);

    OK(cudaDeviceReset());
    total = 20;
    add<<<1, 1>>>(1);
    OK(cudaDeviceSynchronize());
    EQUAL(total, 21);
}

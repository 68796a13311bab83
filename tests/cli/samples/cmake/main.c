#include <cuda.h>
#include <cuda_runtime.h>
#include <stdio.h>

const char *launch(int *value);

int main(void)
{
    int *value;
    int devices = 0;
    if (cudaMallocManaged((void **)&value, sizeof *value, cudaMemAttachGlobal) != cudaSuccess)
        return 1;
    *value = 7;
    const char *label = launch(value);
    cudaDeviceSynchronize();
    cuDeviceGetCount(&devices);
    printf("%s %d %d\n", label, *value, devices);
    return 0;
}

// Host code as courses wrote it before CUDA 13.
#include <cuda.h>
#include <nvToolsExt.h>

#define WAIT() cudaThreadSynchronize()

int main()
{
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    cudaDeviceProp copy = device;
    int *data;
    cudaMallocManaged(&data, sizeof *data);
    CUcontext context;
    int errors = cudaMemAdvise(data, sizeof *data, cudaMemAdviseSetReadMostly, 0) +
                 cudaMemPrefetchAsync(data, sizeof *data, 0) + WAIT() + cudaThreadSynchronize() +
                 cudaThreadExit() + cuCtxCreate(&context, 0, 0);
    nvtxMarkA("done");
    printf("%d %d %d %d %d %d\n", errors, copy.clockRate > 0, copy.memoryClockRate > 0,
           copy.deviceOverlap, copy.computeMode, copy.kernelExecTimeoutEnabled);
}

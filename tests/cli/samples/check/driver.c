/* Runs two kernels of faults.cu from its PTX, through the driver's API. */
#include <cuda.h>

int main(int count, char **arguments)
{
    CUcontext context;
    CUmodule module;
    CUfunction add_up, overrun;
    CUdeviceptr values;
    if (count != 2 || cuInit(0) || cuCtxCreate(&context, 0, 0) ||
        cuModuleLoad(&module, arguments[1]) || cuMemAlloc(&values, 16))
        return 1;
    void *parameters[] = {&values};
    cuModuleGetFunction(&add_up, module, "_Z6add_upPi");
    cuModuleGetFunction(&overrun, module, "_Z7overrunPi");
    cuLaunchKernel(add_up, 2, 1, 1, 1, 1, 1, 0, 0, parameters, 0);
    cuLaunchKernel(overrun, 1, 1, 1, 5, 1, 1, 0, 0, parameters, 0);
    cuMemFree(values);
    cuMemFree(values);
    cuModuleGetFunction(&add_up, module, "absent");
    return cuCtxDestroy(context);
}

/* A plain C program that prints which device it got. Like a CUDA program it registers an image,
 * which only the mock GPU is ever asked to load. */
#include <cuda_runtime.h>
#include <stdio.h>

#include "runtime/compiler_calls.h"

int main(void)
{
    static const FatBinaryWrapper wrapper = {.binary = "an image"};
    __cudaRegisterFatBinaryEnd(__cudaRegisterFatBinary(&wrapper));
    struct cudaDeviceProp properties;
    cudaError_t error = cudaGetDeviceProperties(&properties, 0);
    puts(error ? cudaGetErrorName(error) : properties.name);
    return 0;
}

// flags: -lcublas
// A library call's results are exact, also where they equal the noise that they replace.
#include "common.cuh"

#include <cublas_v2.h>

__global__ void spoil(double *out, double tiny)
{
    out[threadIdx.x] = (1 + tiny) - 1; // <- 0..0 cancellation few-digits
}

__global__ void use(volatile double *out, const double *in)
{
    *out = 1 + 1e16 * in[0]; // <- full
    *out = 1 + 1e16 * in[1]; // <- 0..0 few-digits
    *out = 1 + 1e16 * in[2]; // <- full
}

int main()
{
    double *zeros = on_device<double>(2), *spoilt = on_device<double>(3);
    cublasHandle_t handle;
    cublasCreate(&handle);
    spoil<<<1, 3>>>(spoilt, 1e-20);
    cublasDcopy(handle, 2, zeros, 1, spoilt, 2);
    use<<<1, 1>>>(zeros, spoilt);
    print("use", zeros);
    cublasDestroy(handle);
}

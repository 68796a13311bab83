// What `heddle check` makes of cuFFT and cuRAND. Only the marked lines are at fault.
// flags: -lcufft -lcurand
#include <cufft.h>
#include <curand.h>

enum { ROWS = 6, COLUMNS = 10, PADDED = COLUMNS + 2 };

int main()
{
    float *padded, *unset;
    cufftHandle there, back;
    curandGenerator_t generator;
    cudaMalloc(&padded, ROWS * PADDED * sizeof(float));
    cudaMalloc(&unset, ROWS * PADDED * sizeof(float));
    cufftPlan2d(&there, ROWS, COLUMNS, CUFFT_R2C);
    cufftPlan2d(&back, ROWS, COLUMNS, CUFFT_C2R);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);

    // In place, the padding of the real rows is not read.
    for (int row = 0; row < ROWS; row++)
        curandGenerateUniform(generator, padded + row * PADDED, COLUMNS);
    cufftExecR2C(there, padded, (cufftComplex *)padded);
    cufftExecC2R(back, (cufftComplex *)padded, padded);
    cufftExecR2C(there, unset, (cufftComplex *)padded); // <- uninitialized

    curandDestroyGenerator(generator);
    cufftDestroy(there);
    cufftDestroy(back);
    cudaFree(padded);
    cudaFree(unset);
}

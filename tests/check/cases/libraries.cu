// What `heddle check` makes of a library's calls. Only the marked lines are at fault.
// flags: -lcublas
#include <cstdio>
#include <cublas_v2.h>

enum { N = 8 };
static const float one = 1, zero = 0;
static cublasHandle_t blas;

__global__ void branch_on(const float *matrix, int *count)
{
    if (matrix[threadIdx.x] != 0)
        atomicAdd(count, 1);
}

static void square(const float *a, const float *beta, float *c)
{
    // The form of CUDA 10, which only C++ has.
    cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, a, CUDA_R_32F, N, a, CUDA_R_32F, N,
                 beta, c, CUDA_R_32F, N, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

int main()
{
    float *a, *c, *unset;
    int *count;
    cudaStream_t first, second;
    cublasCreate(&blas);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaMalloc(&a, N * N * sizeof *a);
    cudaMalloc(&c, N * N * sizeof *c);
    cudaMalloc(&unset, N * N * sizeof *unset);
    cudaMalloc(&count, sizeof *count);
    cudaMemset(a, 0, N * N * sizeof *a);
    cudaMemset(count, 0, sizeof *count);

    square(a, &zero, c);
    branch_on<<<1, N * N>>>(c, count);
    cublasSaxpy(blas, N, &one, unset, 1, c, 1); // <- uninitialized
    cublasSscal(blas, N, a, c, 1);              // <- api-error

    cublasSetStream(blas, first);
    cublasSscal(blas, N, &one, c, 2);
    cublasSetStream(blas, second);
    cublasSscal(blas, N, &one, c + 1, 2);
    cublasScopy(blas, N, c, 2, unset, 1); // <- stream-race
    cudaDeviceSynchronize();

    cublasSscal(blas, N * N + 1, &one, c, 1); // <- out-of-bounds
    return cudaDeviceSynchronize() != cudaErrorIllegalAddress;
}

// Declarations that are one function to nvcc, and two to clang, which then reports no error.
// clang-format off
__device__ int declared_for_device(int x);
int declared_for_device(int x) { return x + 1; }

int defined_for_device(int x);
__device__ int defined_for_device(int x) { return x + 20; }

namespace inner { int only_in_kernels(int *p); }
namespace inner { __device__ int only_in_kernels(int *p) { return atomicAdd(p, 300 + threadIdx.x); } }

// Two bodies are meant as clang's overloads, and stay so.
__device__ int side() { return 4000; }
int side() { return 5; }

__device__ int no_return(int *out) { *out += 50000; }

__global__ void k(int *out)
{
    *out = declared_for_device(defined_for_device(side()));
    inner::only_in_kernels(out);
    no_return(out);
}

int main()
{
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    k<<<1, 1>>>(out);
    cudaDeviceSynchronize();
    printf("%d %d\n", *out, declared_for_device(defined_for_device(side())));
}

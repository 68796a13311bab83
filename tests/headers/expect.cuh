/* Checks made in a kernel. A test defines the kernel `checks` and calls run_checks(). */
#ifndef EXPECT_CUH
#define EXPECT_CUH

static __device__ int passed, failed;

static __device__ __noinline__ void record(bool holds, int line)
{
    atomicAdd(holds ? &passed : &failed, 1);
    if (!holds)
        printf("FAIL at line %d in thread %u\n", line, threadIdx.x);
}
#define EXPECT(...) record(__VA_ARGS__, __LINE__)

/* Hides a value from the compiler, so that the instruction itself is tested. */
static __device__ unsigned int opaque_zero;
template <class T> static __device__ T hidden(T value)
{
    return opaque_zero ? T() : value;
}

static __global__ void checks();

static int run_checks(int threads, bool host_holds = true)
{
    int passes = 0, failures = 0;
    cudaMemcpyToSymbol(opaque_zero, &failures, sizeof failures);
    checks<<<1, threads>>>();
    cudaMemcpyFromSymbol(&passes, passed, sizeof passes);
    cudaMemcpyFromSymbol(&failures, failed, sizeof failures);
    failures += !host_holds + (cudaGetLastError() != cudaSuccess);
    printf("%d passed, %d failed\n", passes, failures);
    return failures || !passes;
}

#endif

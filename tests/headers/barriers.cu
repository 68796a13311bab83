/* Pipelines and arrive-wait barriers, which before sm_80 are made of other instructions. */
#include "expect.cuh"

#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

namespace old = nvcuda::experimental;
constexpr int THREADS = 40;

static __device__ int4 source[THREADS];

static __device__ void copies()
{
    __shared__ int4 staged[3][THREADS];
    int self = threadIdx.x;
    source[self] = {self, -1, -1, -1};
    __pipeline_memcpy_async(&staged[0][self], &source[self], 16);
    __pipeline_commit();
    __pipeline_memcpy_async(&staged[1][self], &source[self], 8, hidden(3));
    __pipeline_commit();
    __pipeline_wait_prior(hidden(1));
    EXPECT(staged[0][self].x == self && staged[0][self].w == -1);
    __pipeline_wait_prior(0);
    EXPECT(staged[1][self].x == self && staged[1][self].y == 0xff);

    old::pipeline pipe;
    old::memcpy_async(staged[2][self], source[self], pipe);
    pipe.commit_and_wait();
    EXPECT(staged[2][self].x == self && staged[2][self].z == -1);
}

/* In each round the last thread that is left drops out. */
static __device__ void phases()
{
    __shared__ __mbarrier_t barrier;
    __shared__ int arrivals[4];
    if (threadIdx.x == 0) {
        __mbarrier_init(&barrier, THREADS);
        memset(arrivals, 0, sizeof arrivals);
    }
    __syncthreads();
    for (int round = 0; round < 4; round++) {
        atomicAdd(&arrivals[round], 1);
        if (threadIdx.x == THREADS - 1 - round) {
            __mbarrier_arrive_and_drop(&barrier);
            break;
        }
        __mbarrier_token_t token = __mbarrier_arrive(&barrier);
        while (!__mbarrier_test_wait(&barrier, token)) {
        }
        EXPECT(arrivals[round] == THREADS - round);
        EXPECT(__mbarrier_test_wait_parity(&barrier, round % 2));
    }
}

static __device__ void copies_with_barrier()
{
    __shared__ old::awbarrier barrier;
    __shared__ int staged[THREADS];
    if (threadIdx.x == 0)
        old::init(&barrier, THREADS);
    __syncthreads();
    old::pipeline pipe;
    old::memcpy_async(staged[threadIdx.x], source[threadIdx.x].x, pipe);
    pipe.arrive_on(barrier);
    barrier.arrive_and_wait();
    EXPECT(staged[THREADS - 1 - threadIdx.x] == THREADS - 1 - threadIdx.x);
}

static __global__ void checks()
{
    copies();
    copies_with_barrier();
    phases();
}

int main()
{
    return run_checks(THREADS);
}

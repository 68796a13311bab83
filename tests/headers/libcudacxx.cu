/* libcu++, whose atomics, barriers and copies are inline PTX and hooks into our headers. */
#include "expect.cuh"

#include <cooperative_groups.h>
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/chrono>

constexpr int THREADS = 64;
constexpr cuda::thread_scope BLOCK = cuda::thread_scope_block;

static __device__ int4 source[2][THREADS];

static __device__ void atomics()
{
    static __device__ cuda::atomic<long long, cuda::thread_scope_device> sum;
    static __device__ cuda::std::atomic<unsigned char> bytes[2];
    __shared__ float most;
    __shared__ cuda::atomic<int, BLOCK> turn;
    if (threadIdx.x == 0) {
        most = 0;
        turn.store(THREADS - 1);
    }
    __syncthreads();
    sum.fetch_add(threadIdx.x, cuda::memory_order_relaxed);
    bytes[threadIdx.x % 2] += 3;
    cuda::atomic_ref<float, BLOCK>(most).fetch_max(threadIdx.x);
    while (turn.load(cuda::memory_order_acquire) != threadIdx.x) {
    }
    EXPECT(turn.fetch_sub(1) == threadIdx.x);
    __syncthreads();
    EXPECT(sum == 2016 && bytes[0] == 96 && bytes[1] == 96 && most == 63);
}

static __device__ void waits()
{
    static __device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);
    static __device__ cuda::latch<cuda::thread_scope_device> all(THREADS);
    static __device__ int count;
    lock.acquire();
    count++;
    lock.release();
    all.arrive_and_wait();
    EXPECT(count == THREADS);
}

static __device__ void copies_with_barrier(cooperative_groups::thread_block block)
{
    __shared__ cuda::barrier<BLOCK> barrier;
    __shared__ int4 staged[THREADS];
    if (block.thread_rank() == 0)
        init(&barrier, block.size());
    block.sync();
    cuda::memcpy_async(block, staged, source[0], sizeof staged, barrier);
    barrier.arrive_and_wait();
    EXPECT(staged[THREADS - 1 - threadIdx.x].x == THREADS - 1 - threadIdx.x);
    barrier.wait(barrier.arrive());
}

static __device__ void copies_with_pipeline(cooperative_groups::thread_block block)
{
    __shared__ cuda::pipeline_shared_state<BLOCK, 2> state;
    __shared__ int4 staged[2][THREADS];
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int stage = 0; stage < 2; stage++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(block, staged[stage], source[stage],
                           cuda::aligned_size_t<16>(sizeof staged[0]), pipeline);
        pipeline.producer_commit();
    }
    for (int stage = 0; stage < 2; stage++) {
        pipeline.consumer_wait();
        EXPECT(staged[stage][threadIdx.x ^ 33].y == stage);
        pipeline.consumer_release();
    }
}

static __global__ void checks()
{
    for (int stage = 0; stage < 2; stage++)
        source[stage][threadIdx.x] = make_int4(threadIdx.x, stage, 0, 0);
    auto start = cuda::std::chrono::system_clock::now();
    atomics();
    waits();
    copies_with_barrier(cooperative_groups::this_thread_block());
    copies_with_pipeline(cooperative_groups::this_thread_block());
    EXPECT(cuda::std::chrono::system_clock::now() > start);

    cuda::annotated_ptr<int4, cuda::access_property::streaming> streamed(source[1]);
    EXPECT(streamed[threadIdx.x].y == 1);
}

int main()
{
    return run_checks(THREADS);
}

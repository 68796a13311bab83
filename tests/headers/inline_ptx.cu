/* Inline PTX as public code spells it. The recorded answers in tests/ptx hold the arithmetic. */
#include "expect.cuh"

#include <cuda_fp16.h>

constexpr int THREADS = 32;
static __device__ uint4 source[THREADS], target[THREADS];

static __device__ unsigned int offset_of(const void *shared)
{
    unsigned int offset;
    asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
        : "=r"(offset)
        : "l"(shared));
    return offset;
}

static __device__ void operands(unsigned int three)
{
    unsigned int lane, below, word;
    asm("mov.u32 %0, %laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    EXPECT(lane == threadIdx.x && __popc(below) == lane);
    asm("lop3.b32 %0, %1, %2, %3, %4;"
        : "=r"(word)
        : "r"(three), "n"(6), "n"(8), "n"((0xf0 & 0xcc) | 0xaa));
    EXPECT(word == 10);
    asm("vshr.u32.u32.u32.clamp.add %0, %1, %2, %3;" : "=r"(word) : "r"(64), "r"(three), "r"(1));
    EXPECT(word == 9);
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(word) : "r"(three), "r"(0x0501));
    EXPECT(word == 16);
    asm volatile(
        "{\n.reg .pred p;\nagain: sub.u32 %0, %0, %1;\nsetp.gt.u32 p, %0, 4;\n@p bra again;\n}"
        : "+r"(word)
        : "r"(three));
    EXPECT(word == 4);
    __half_raw power = __float2half(three);
    asm("ex2.approx.f16 %0, %0;" : "+h"(power.x));
    EXPECT(__half2float(power) == 8);
    bool is_odd = three % 2;
    asm("{ .reg .pred p; setp.ne.b32 p, %1, 0; selp.b32 %0, 5, 6, p; }"
        : "=r"(word)
        : "r"((int)is_odd));
    EXPECT(word == 5);
}

static __device__ void accesses()
{
    __shared__ uint4 staged[THREADS];
    uint4 *own = &source[threadIdx.x], seen;
    *own = make_uint4(threadIdx.x, 1, 2, 3);
    asm volatile("st.release.sys.global.u8 [%0], %1;" ::"l"(&own->y), "r"(7) : "memory");
    asm volatile("fence.proxy.alias;" ::: "memory");
    asm volatile("ld.cg.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(seen.x), "=r"(seen.y), "=r"(seen.z), "=r"(seen.w)
                 : "l"(own));
    EXPECT(seen.x == threadIdx.x && seen.y == 7 && seen.w == 3);
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;\n" ::"r"(
                     offset_of(&staged[threadIdx.x])),
                 "l"(own), "n"(16));
    asm volatile("cp.async.commit_group;\ncp.async.wait_group %0;" ::"n"(0) : "memory");
    __syncwarp();

    /* Lane n names line n, and gets a quarter of a line of each tile. */
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%2];"
                 : "=r"(seen.x), "=r"(seen.y)
                 : "l"(&staged[threadIdx.x]));
    EXPECT(threadIdx.x % 4 || (seen.x == threadIdx.x / 4 && seen.y == seen.x + 8));
}

static __device__ bool has_passed(unsigned int barrier)
{
    unsigned int passed;
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.b32 "
                 "%0, 1, 0, p; }"
                 : "=r"(passed)
                 : "r"(barrier)
                 : "memory");
    return passed;
}

/* The phase ends only when the expected bytes are there. */
static __device__ void bulk_copies()
{
    __shared__ uint4 staged[THREADS];
    __shared__ unsigned long long state;
    unsigned int barrier = offset_of(&state);
    if (threadIdx.x == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier));
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
                     "n"(sizeof staged));
    }
    for (int half = 0; half < THREADS; half += THREADS / 2) {
        __syncthreads();
        EXPECT(!has_passed(barrier));
        __syncthreads();
        if (threadIdx.x == 1)
            asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
                         "[%1], %2, [%3];" ::"r"(offset_of(staged + half)),
                         "l"(source + half), "n"(sizeof staged / 2), "r"(barrier)
                         : "memory");
    }
    while (!has_passed(barrier)) {
    }
    if (threadIdx.x == 2) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(target),
                     "r"(offset_of(staged)), "n"(sizeof staged)
                     : "memory");
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
    }
    __syncthreads();
    EXPECT(target[threadIdx.x].x == threadIdx.x && target[threadIdx.x].w == 3);
}

static __global__ void checks()
{
    operands(hidden(3));
    accesses();
    bulk_copies();
}

int main()
{
    return run_checks(THREADS);
}

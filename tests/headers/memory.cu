/* Atomics at each scope, accesses with cache hints, and shuffles of each width, in one warp. */
#include "expect.cuh"

static __device__ double4 storage[32];

template <class T> static __device__ T *own(T initial)
{
    T *place = reinterpret_cast<T *>(&storage[threadIdx.x]);
    *place = initial;
    return place;
}

/* The call returns the old value and leaves the wanted one. */
#define LEAVES(function, T, initial, wanted, ...)             \
    {                                                         \
        T *place = own<T>(initial);                           \
        T old = function(place, __VA_ARGS__);                 \
        EXPECT(old == (T)(initial) && *place == (T)(wanted)); \
    }
#define AT_EACH_SCOPE(function, ...) \
    LEAVES(function, __VA_ARGS__)    \
    LEAVES(function##_block, __VA_ARGS__) LEAVES(function##_system, __VA_ARGS__)

static __device__ void atomics()
{
    AT_EACH_SCOPE(atomicAdd, float, 1.5f, 4, 2.5f)
    AT_EACH_SCOPE(atomicAdd, double, 1.5, 4, 2.5)
    AT_EACH_SCOPE(atomicAdd, unsigned long long, 0xffffffff, 0x100000000, 1)
    AT_EACH_SCOPE(atomicSub, int, 3, -2, 5)
    AT_EACH_SCOPE(atomicMax, int, -1, 5, 5)
    AT_EACH_SCOPE(atomicMax, unsigned, ~0u, ~0u, 5)
    AT_EACH_SCOPE(atomicMin, long long, 5, -1, -1)
    AT_EACH_SCOPE(atomicMin, unsigned long long, 5, 5, ~0ull)
    AT_EACH_SCOPE(atomicAnd, int, 6, 2, 3)
    AT_EACH_SCOPE(atomicOr, unsigned, 6, 7, 3)
    AT_EACH_SCOPE(atomicXor, unsigned long long, 6, 5, 3)
    AT_EACH_SCOPE(atomicInc, unsigned, 7, 0, 7)
    AT_EACH_SCOPE(atomicDec, unsigned, 0, 7, 7)
    AT_EACH_SCOPE(atomicExch, float, 1, 2, 2)
    AT_EACH_SCOPE(atomicCAS, int, 1, 2, 1, 2)
    AT_EACH_SCOPE(atomicCAS, unsigned long long, 1, 1, 3, 2)
    LEAVES(atomicCAS, unsigned short, 1, 2, (unsigned short)1, (unsigned short)2)
}

static __device__ void ordered_atomics()
{
    LEAVES(__nv_atomic_fetch_add, float, 1, 3, 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE)
    LEAVES(__nv_atomic_fetch_sub, long long, 1, -1, 2, __NV_ATOMIC_RELAXED)
    LEAVES(__nv_atomic_fetch_max, unsigned, 1, ~0u, ~0u, __NV_ATOMIC_RELEASE,
           __NV_THREAD_SCOPE_BLOCK)
    LEAVES(__nv_atomic_exchange_n, double, 1, 2, 2, __NV_ATOMIC_SEQ_CST)
    int *place = own(0), expected = 4;
    __nv_atomic_store_n(place, 5, __NV_ATOMIC_RELEASE);
    EXPECT(!__nv_atomic_compare_exchange_n(place, &expected, 6, false, __NV_ATOMIC_ACQUIRE,
                                           __NV_ATOMIC_RELAXED) &&
           expected == 5);
    EXPECT(__nv_atomic_load_n(place, __NV_ATOMIC_ACQUIRE) == 5);
}

template <class T> static __device__ bool same(T a, T b)
{
    unsigned char first[sizeof a], second[sizeof b];
    memcpy(first, &a, sizeof a);
    memcpy(second, &b, sizeof b);
    for (size_t i = 0; i < sizeof a; i++)
        if (first[i] != second[i])
            return false;
    return true;
}

template <class T> static __device__ void hints(T value)
{
    T *place = own(T());
    __stcs(place, value);
    EXPECT(same(__ldcg(place), value) && same(__ldcv(place), value));
    __stwt(place, T());
    EXPECT(same(__ldcs(place), T()));
}

static __device__ const double2 read_only[] = {{1.5, -2.5}};

static __device__ void spaces()
{
    __shared__ int shared[2];
    EXPECT(__isShared(shared) && !__isGlobal(shared) && __isGlobal(storage) &&
           !__isShared(storage));
    EXPECT(__cvta_shared_to_generic(__cvta_generic_to_shared(shared) + sizeof(int)) == shared + 1);
    const double2 *pair = hidden(&read_only[0]);
    EXPECT(__ldg(pair).y == -2.5 && __ldg(&pair->x) == 1.5 &&
           __ldg((const float4 *)pair).y == 1.9375f);
    EXPECT(__ldg((const signed char *)pair + 15) == -64);
}

static __device__ void warps()
{
    unsigned lane = threadIdx.x;
    EXPECT(__shfl_sync(~0u, lane + 0.1, 3, 8) == (lane & 24) + 3 + 0.1);
    EXPECT(__shfl_up_sync(~0u, -(long long)lane, 2, 16) ==
           -(long long)(lane % 16 < 2 ? lane : lane - 2));
    EXPECT(__shfl_down_sync(~0u, (float)lane, 2, 4) == (lane % 4 < 2 ? lane + 2 : lane));
    EXPECT(__shfl_xor_sync(~0u, (short)lane, 5) == (lane ^ 5));
    EXPECT(__match_any_sync(~0u, lane / 16 * 1e300) == 0xffffu << (lane & 16));
    EXPECT(__syncthreads_count(lane < 5) == 5);
}

static __device__ void system_atomics()
{
    __shared__ int words[32];
    int *word = &words[threadIdx.x];
    *word = 12;
    EXPECT(atomicAnd_system(word, 6) == 12 && atomicOr_system(word, 3) == 4);
    EXPECT(atomicXor_system(word, 9) == 7 && atomicMin_system(word, -1) == 14);
    EXPECT(atomicMax_system(word, 5) == -1 && atomicCAS_system(word, 5, 8) == 5);
    __threadfence_system();
    EXPECT(atomicExch_system(word, 1) == 8 && *word == 1);
}

static __global__ void checks()
{
    system_atomics();
    atomics();
    ordered_atomics();
    hints<signed char>(-3);
    hints<short>(-300);
    hints(1.5f);
    hints(-0.1);
    hints(make_char4(1, -2, 3, -4));
    hints(make_float2(1, 2));
    hints(make_int4(1, 2, 3, 4));
    hints(make_double2(0.1, 0.2));
    spaces();
    warps();
}

int main()
{
    return run_checks(32);
}

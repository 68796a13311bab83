/* What threads do together: barriers, fences, votes, shuffles, matches and reductions. */
#ifndef HEDDLE_SYNCHRONISATION_H
#define HEDDLE_SYNCHRONISATION_H
#pragma clang system_header

#include "built_in_variables.h"
#include "old_spellings.h"

/* __syncthreads itself is a builtin. */
__HEDDLE_DEVICE int __syncthreads_count(int predicate)
{
    return __nvvm_bar0_popc(predicate);
}
__HEDDLE_DEVICE int __syncthreads_and(int predicate)
{
    return __nvvm_bar0_and(predicate);
}
__HEDDLE_DEVICE int __syncthreads_or(int predicate)
{
    return __nvvm_bar0_or(predicate);
}
__HEDDLE_DEVICE void __barrier_sync(unsigned int barrier)
{
    __nvvm_barrier_sync(barrier);
}
__HEDDLE_DEVICE void __barrier_sync_count(unsigned int barrier, unsigned int threads)
{
    __nvvm_barrier_sync_cnt(barrier, threads);
}
__HEDDLE_DEVICE void __syncwarp(unsigned int mask = 0xffffffff)
{
    __nvvm_bar_warp_sync(mask);
}

__HEDDLE_DEVICE void __threadfence_block()
{
    __nvvm_membar_cta();
}
__HEDDLE_DEVICE void __threadfence()
{
    __nvvm_membar_gl();
}
__HEDDLE_DEVICE void __threadfence_system()
{
    __nvvm_membar_sys();
}

__HEDDLE_DEVICE unsigned int __activemask()
{
    return __nvvm_activemask();
}

__HEDDLE_DEVICE int __all_sync(unsigned int mask, int predicate)
{
    return __nvvm_vote_all_sync(mask, predicate);
}
__HEDDLE_DEVICE int __any_sync(unsigned int mask, int predicate)
{
    return __nvvm_vote_any_sync(mask, predicate);
}
__HEDDLE_DEVICE int __uni_sync(unsigned int mask, int predicate)
{
    return __nvvm_vote_uni_sync(mask, predicate);
}
__HEDDLE_DEVICE unsigned int __ballot_sync(unsigned int mask, int predicate)
{
    return __nvvm_vote_ballot_sync(mask, predicate);
}

/* The forms without _sync act on whichever lanes are running together. */
#define __HEDDLE_UNMASKED(name) \
    __HEDDLE_YIELDING __HEDDLE_OLD("use " #name "_sync, with a mask of lanes") __HEDDLE_DEVICE
__HEDDLE_UNMASKED(__all) int __all(int predicate)
{
    return __all_sync(__activemask(), predicate);
}
__HEDDLE_UNMASKED(__any) int __any(int predicate)
{
    return __any_sync(__activemask(), predicate);
}
__HEDDLE_UNMASKED(__ballot) unsigned int __ballot(int predicate)
{
    return __ballot_sync(__activemask(), predicate);
}

#define __HEDDLE_SHUFFLE_UNMASKED(name, T, Lane)                             \
    __HEDDLE_UNMASKED(name) T name(T value, Lane lane, int width = warpSize) \
    {                                                                        \
        return name##_sync(__activemask(), value, lane, width);              \
    }

/* The instruction's last operand holds the segment mask above the bound on the source lane. */
#define __HEDDLE_SHUFFLE_WORD(name, T, Lane, builtin, bound)                                   \
    __HEDDLE_DEVICE T name##_sync(unsigned int mask, T value, Lane lane, int width = warpSize) \
    {                                                                                          \
        return builtin(mask, value, lane, (unsigned int)(warpSize - width) << 8 | bound);      \
    }                                                                                          \
    __HEDDLE_SHUFFLE_UNMASKED(name, T, Lane)

#define __HEDDLE_SHUFFLE_PAIR(name, T, Lane)                                                   \
    __HEDDLE_DEVICE T name##_sync(unsigned int mask, T value, Lane lane, int width = warpSize) \
    {                                                                                          \
        unsigned long long bits = __builtin_bit_cast(unsigned long long, value);               \
        unsigned long long low = name##_sync(mask, (unsigned int)bits, lane, width);           \
        unsigned long long high = name##_sync(mask, (unsigned int)(bits >> 32), lane, width);  \
        return __builtin_bit_cast(T, high << 32 | low);                                        \
    }                                                                                          \
    __HEDDLE_SHUFFLE_UNMASKED(name, T, Lane)

#define __HEDDLE_SHUFFLE(name, mode, Lane, bound)                                         \
    __HEDDLE_SHUFFLE_WORD(name, int, Lane, __nvvm_shfl_sync_##mode##_i32, bound)          \
    __HEDDLE_SHUFFLE_WORD(name, unsigned int, Lane, __nvvm_shfl_sync_##mode##_i32, bound) \
    __HEDDLE_SHUFFLE_WORD(name, float, Lane, __nvvm_shfl_sync_##mode##_f32, bound)        \
    __HEDDLE_SHUFFLE_PAIR(name, long, Lane)                                               \
    __HEDDLE_SHUFFLE_PAIR(name, unsigned long, Lane)                                      \
    __HEDDLE_SHUFFLE_PAIR(name, long long, Lane)                                          \
    __HEDDLE_SHUFFLE_PAIR(name, unsigned long long, Lane)                                 \
    __HEDDLE_SHUFFLE_PAIR(name, double, Lane)
__HEDDLE_SHUFFLE(__shfl, idx, int, 31)
__HEDDLE_SHUFFLE(__shfl_up, up, unsigned int, 0)
__HEDDLE_SHUFFLE(__shfl_down, down, unsigned int, 31)
__HEDDLE_SHUFFLE(__shfl_xor, bfly, int, 31)

#define __HEDDLE_MATCH(T, Bits, width)                                                        \
    __HEDDLE_DEVICE unsigned int __match_any_sync(unsigned int mask, T value)                 \
    {                                                                                         \
        return __nvvm_match_any_sync_i##width(mask, __builtin_bit_cast(Bits, value));         \
    }                                                                                         \
    __HEDDLE_DEVICE unsigned int __match_all_sync(unsigned int mask, T value, int *predicate) \
    {                                                                                         \
        return __nvvm_match_all_sync_i##width##p(mask, __builtin_bit_cast(Bits, value),       \
                                                 predicate);                                  \
    }
__HEDDLE_MATCH(int, unsigned int, 32)
__HEDDLE_MATCH(unsigned int, unsigned int, 32)
__HEDDLE_MATCH(float, unsigned int, 32)
__HEDDLE_MATCH(long, long long, 64)
__HEDDLE_MATCH(unsigned long, long long, 64)
__HEDDLE_MATCH(long long, long long, 64)
__HEDDLE_MATCH(unsigned long long, long long, 64)
__HEDDLE_MATCH(double, long long, 64)

#if !__HEDDLE_HAS_SM_80
#define __HEDDLE_FROM_SM_80 __attribute__((unavailable("compile with -arch=sm_80 or later")))
#else
#define __HEDDLE_FROM_SM_80
#endif

#define __HEDDLE_REDUCE(name, T, builtin)                                                    \
    __HEDDLE_YIELDING __HEDDLE_DEVICE __HEDDLE_FROM_SM_80 T name(unsigned int mask, T value) \
    {                                                                                        \
        return builtin(value, mask);                                                         \
    }
__HEDDLE_REDUCE(__reduce_add_sync, int, __nvvm_redux_sync_add)
__HEDDLE_REDUCE(__reduce_min_sync, int, __nvvm_redux_sync_min)
__HEDDLE_REDUCE(__reduce_max_sync, int, __nvvm_redux_sync_max)
__HEDDLE_REDUCE(__reduce_add_sync, unsigned int, __nvvm_redux_sync_add)
__HEDDLE_REDUCE(__reduce_min_sync, unsigned int, __nvvm_redux_sync_umin)
__HEDDLE_REDUCE(__reduce_max_sync, unsigned int, __nvvm_redux_sync_umax)
__HEDDLE_REDUCE(__reduce_and_sync, unsigned int, __nvvm_redux_sync_and)
__HEDDLE_REDUCE(__reduce_or_sync, unsigned int, __nvvm_redux_sync_or)
__HEDDLE_REDUCE(__reduce_xor_sync, unsigned int, __nvvm_redux_sync_xor)

#endif

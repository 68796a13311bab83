/* Barriers in shared memory at which arriving and waiting are separate steps. */
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#include "cuda_runtime.h"

#ifndef __CUDACC_RTC__
#include <stdint.h>
#endif

typedef unsigned long __mbarrier_t;
typedef unsigned long __mbarrier_token_t;

#ifdef __CUDA__
#pragma clang system_header

__HEDDLE_BOTH constexpr unsigned int __mbarrier_maximum_count()
{
    return (1u << 20) - 1;
}

#if __HEDDLE_HAS_SM_80

#define __HEDDLE_AT(barrier) "r"((unsigned int)__cvta_generic_to_shared(barrier))

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned int expected)
{
    __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::__HEDDLE_AT(barrier), "r"(expected)
                     : "memory");
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *barrier)
{
    __asm__ volatile("mbarrier.inval.shared.b64 [%0];" ::__HEDDLE_AT(barrier) : "memory");
}

#define __HEDDLE_ARRIVE(name, action)                               \
    __HEDDLE_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier)  \
    {                                                               \
        __mbarrier_token_t token;                                   \
        __asm__ volatile("mbarrier." action ".shared.b64 %0, [%1];" \
                         : "=l"(token)                              \
                         : __HEDDLE_AT(barrier)                     \
                         : "memory");                               \
        return token;                                               \
    }
__HEDDLE_ARRIVE(__mbarrier_arrive, "arrive")
__HEDDLE_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")

#define __HEDDLE_TEST(name, Phase, modifier, operand)                             \
    __HEDDLE_DEVICE bool name(__mbarrier_t *barrier, Phase phase)                 \
    {                                                                             \
        unsigned int is_over;                                                     \
        __asm__ volatile("{ .reg .pred over; mbarrier.test_wait" modifier         \
                         ".shared.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }" \
                         : "=r"(is_over)                                          \
                         : __HEDDLE_AT(barrier), operand                          \
                         : "memory");                                             \
        return is_over;                                                           \
    }
__HEDDLE_TEST(__mbarrier_test_wait, __mbarrier_token_t, "", "l"(phase))
__HEDDLE_TEST(__mbarrier_test_wait_parity, bool, ".parity", "r"((unsigned int)phase))

__HEDDLE_DEVICE unsigned int __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    unsigned int count;
    __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    return count;
}

#undef __HEDDLE_TEST
#undef __HEDDLE_ARRIVE
#undef __HEDDLE_AT

#else

/*
 * With no such instructions, the low half counts the arrivals still pending and the high half
 * those expected in each phase. The top bit is the phase. A token is the state that an arrival
 * found.
 */
namespace __heddle
{
__HEDDLE_DEVICE __mbarrier_token_t arrive(__mbarrier_t *barrier, bool drops)
{
    unsigned long long *state = (unsigned long long *)barrier;
    __threadfence_block();
    __mbarrier_token_t found = atomicAdd(state, 0 - (1 + ((unsigned long long)drops << 32)));
    if ((unsigned int)found == 1)
        atomicAdd(state, (1ull << 63) + (found >> 32 & __mbarrier_maximum_count()) - drops);
    return found;
}
} // namespace __heddle

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned int expected)
{
    *barrier = (unsigned long)expected << 32 | expected;
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *)
{
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier)
{
    return __heddle::arrive(barrier, false);
}
__HEDDLE_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier)
{
    return __heddle::arrive(barrier, true);
}
__HEDDLE_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity)
{
    unsigned long state;
    __asm__ volatile("ld.acquire.cta.u64 %0, [%1];" : "=l"(state) : "l"(barrier) : "memory");
    return state >> 63 != parity;
}
__HEDDLE_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token)
{
    return __mbarrier_test_wait_parity(barrier, token >> 63);
}
__HEDDLE_DEVICE unsigned int __mbarrier_token_pending_count(__mbarrier_token_t token)
{
    return (unsigned int)token;
}

#endif

/* The time only bounds how long these may wait, so they need not. */
__HEDDLE_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                         unsigned int)
{
    return __mbarrier_test_wait(barrier, token);
}
__HEDDLE_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, unsigned int)
{
    return __mbarrier_test_wait_parity(barrier, parity);
}

#endif
#endif

/* Copies from global to shared memory that overlap other work. Before sm_80 they are made at once.
 */
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
#pragma clang system_header

namespace __heddle
{
template <int _Size> struct alignas(_Size) chunk {
    unsigned char bytes[_Size];
};

/* The last `zeros` bytes are cleared, and not read. */
template <int _Size> __HEDDLE_DEVICE void copy_async(void *to, const void *from, unsigned int zeros)
{
#if __HEDDLE_HAS_SM_80
    unsigned int shared = __cvta_generic_to_shared(to);
    size_t global = __cvta_generic_to_global(from);
    /* Only whole lines of 16 bytes may pass the first cache by. */
    if (_Size == 16)
        __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared), "l"(global),
                         "r"(_Size - zeros)
                         : "memory");
    else
        __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(shared), "l"(global),
                         "n"(_Size), "r"(_Size - zeros)
                         : "memory");
#else
    if (!zeros) {
        *(chunk<_Size> *)to = *(const chunk<_Size> *)from;
        return;
    }
    for (unsigned int i = 0; i < _Size; i++)
        ((char *)to)[i] = i + zeros < _Size ? ((const char *)from)[i] : 0;
#endif
}

/* The instruction takes a constant. Leaving fewer batches pending than allowed is always right. */
template <int _Most> __HEDDLE_METHOD inline void wait_for_copies(size_t pending)
{
    if (pending >= _Most)
        __asm__ volatile("cp.async.wait_group %0;" ::"n"(_Most) : "memory");
    else
        wait_for_copies<_Most - 1>(pending);
}
template <> __HEDDLE_METHOD inline void wait_for_copies<-1>(size_t)
{
}
} // namespace __heddle

__HEDDLE_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size_and_alignment,
                                             size_t zeros = 0)
{
    switch (size_and_alignment) {
    case 4: return __heddle::copy_async<4>(to, from, zeros);
    case 8: return __heddle::copy_async<8>(to, from, zeros);
    case 16: return __heddle::copy_async<16>(to, from, zeros);
    default: __trap();
    }
}

__HEDDLE_DEVICE void __pipeline_commit()
{
#if __HEDDLE_HAS_SM_80
    __asm__ volatile("cp.async.commit_group;" ::: "memory");
#endif
}

__HEDDLE_DEVICE void __pipeline_wait_prior(size_t pending)
{
#if __HEDDLE_HAS_SM_80
    __heddle::wait_for_copies<8>(pending);
#endif
}

/* Keeps the barrier's phase open until this thread's copies so far have landed. */
__HEDDLE_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier)
{
#if __HEDDLE_HAS_SM_80
    unsigned int shared = __cvta_generic_to_shared(barrier);
    __asm__ volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(shared) : "memory");
#endif
}

#endif
#endif

/* The class around cuda_awbarrier_primitives.h that came before cuda::barrier. */
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
#pragma clang system_header

namespace nvcuda
{
namespace experimental
{
class awbarrier
{
    __mbarrier_t __state;

  public:
    struct arrival_token {
        __mbarrier_token_t __token;
        __HEDDLE_METHOD unsigned int pending_count() const
        {
            return __mbarrier_token_pending_count(__token);
        }
    };

    awbarrier() = default;
    awbarrier(const awbarrier &) = delete;
    awbarrier &operator=(const awbarrier &) = delete;

    __HEDDLE_BOTH constexpr unsigned int max()
    {
        return __mbarrier_maximum_count();
    }
    __HEDDLE_METHOD arrival_token arrive()
    {
        return {__mbarrier_arrive(&__state)};
    }
    __HEDDLE_METHOD arrival_token arrive_and_drop()
    {
        return {__mbarrier_arrive_and_drop(&__state)};
    }
    __HEDDLE_METHOD void wait(arrival_token token)
    {
        while (!__mbarrier_test_wait(&__state, token.__token)) {
        }
    }
    __HEDDLE_METHOD void arrive_and_wait()
    {
        wait(arrive());
    }
    __HEDDLE_METHOD bool try_wait(arrival_token token, unsigned int nanoseconds)
    {
        return __mbarrier_try_wait(&__state, token.__token, nanoseconds);
    }
    __HEDDLE_METHOD bool try_wait_parity(bool parity, unsigned int nanoseconds)
    {
        return __mbarrier_try_wait_parity(&__state, parity, nanoseconds);
    }
    __HEDDLE_METHOD bool timed_wait(arrival_token token, unsigned int cycles)
    {
        for (long long start = clock64(); !try_wait(token, 0);)
            if (clock64() - start >= cycles)
                return false;
        return true;
    }
    __HEDDLE_METHOD bool timed_wait_parity(bool parity, unsigned int cycles)
    {
        for (long long start = clock64(); !try_wait_parity(parity, 0);)
            if (clock64() - start >= cycles)
                return false;
        return true;
    }
};

__HEDDLE_DEVICE void init(awbarrier *barrier, unsigned int expected)
{
    __mbarrier_init((__mbarrier_t *)barrier, expected);
}
__HEDDLE_DEVICE void inval(awbarrier *barrier)
{
    __mbarrier_inval((__mbarrier_t *)barrier);
}
} // namespace experimental
} // namespace nvcuda

#endif
#endif

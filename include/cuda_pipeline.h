/* cuda_pipeline_primitives.h, and the class around it that came before cuda::pipeline. */
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#ifdef __CUDA__
#pragma clang system_header

namespace nvcuda
{
namespace experimental
{
class pipeline
{
    size_t __committed = 0;

  public:
    pipeline() = default;
    pipeline(const pipeline &) = delete;
    pipeline &operator=(const pipeline &) = delete;

    /* Returns the number of the batch. */
    __HEDDLE_METHOD size_t commit()
    {
        __pipeline_commit();
        return __committed++;
    }
    __HEDDLE_METHOD void commit_and_wait()
    {
        wait(commit());
    }
    __HEDDLE_METHOD void wait(size_t batch)
    {
        __pipeline_wait_prior(batch < __committed ? __committed - batch - 1 : 0);
    }
    template <unsigned int _Pending> __HEDDLE_METHOD void wait_prior()
    {
        __pipeline_wait_prior(_Pending);
    }
    /* An awbarrier, or a cuda::barrier of block scope. */
    template <class _Barrier> __HEDDLE_METHOD void arrive_on(_Barrier &barrier)
    {
        __pipeline_arrive_on((__mbarrier_t *)&barrier);
    }
};

template <class _Type> __HEDDLE_DEVICE void memcpy_async(_Type &to, const _Type &from, pipeline &)
{
    constexpr size_t step = alignof(_Type) < 16 ? alignof(_Type) : 16;
    if (step < 4 || !__isShared(&to) || !__isGlobal(&from))
        __builtin_memcpy((void *)&to, &from, sizeof to);
    else
        for (size_t done = 0; done < sizeof to; done += step)
            __pipeline_memcpy_async((char *)&to + done, (const char *)&from + done, step);
}
} // namespace experimental
} // namespace nvcuda

#endif
#endif

/* A group copies memory together. From global to shared memory, it need not wait until later. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

#ifdef __CUDA__
#pragma clang system_header

namespace __heddle
{
/* A size may be a cuda::aligned_size_t, which vouches for the pointers too. */
template <class _Size> __HEDDLE_BOTH constexpr auto promised(int) -> decltype(+_Size::align)
{
    return _Size::align;
}
template <class _Size> __HEDDLE_BOTH constexpr size_t promised(long)
{
    return 1;
}

template <int _Step, class _Group>
__HEDDLE_DEVICE void copy_in_steps(const _Group &group, char *to, const char *from, size_t size)
{
    if (_Step >= 4 && __isShared(to) && __isGlobal(from)) {
#pragma nounroll
        for (unsigned int at = group.thread_rank() * _Step; at < (unsigned int)size;
             at += group.size() * _Step)
            __pipeline_memcpy_async(to + at, from + at, _Step);
        return;
    }
#pragma nounroll
    for (size_t at = group.thread_rank() * _Step; at < size; at += group.size() * _Step)
        *(chunk<_Step> *)(to + at) = *(const chunk<_Step> *)(from + at);
}

template <size_t _Alignment, class _Group>
__HEDDLE_DEVICE void copy_together(const _Group &group, void *to, const void *from, size_t size)
{
    size_t bits = ((size_t)to | (size_t)from | size) & -_Alignment;
    if (bits % 16 == 0)
        copy_in_steps<16>(group, (char *)to, (const char *)from, size);
    else if (bits % 4 == 0)
        copy_in_steps<4>(group, (char *)to, (const char *)from, size);
    else
        copy_in_steps<1>(group, (char *)to, (const char *)from, size);
    __pipeline_commit();
}
} // namespace __heddle

namespace cooperative_groups
{
template <class _Group, class _Type, class _Size>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Type *to, const _Type *from,
                                  const _Size &bytes)
{
    __heddle::copy_together<__heddle::promised<_Size>(0)>(group, to, from, bytes);
}

/* These sizes count elements, and the smaller holds. */
template <class _Group, class _Type, class _Room, class _Count>
__HEDDLE_DEVICE void memcpy_async(const _Group &group, _Type *to, const _Room &room,
                                  const _Type *from, const _Count &count)
{
    size_t elements = (size_t)room < (size_t)count ? (size_t)room : (size_t)count;
    __heddle::copy_together<alignof(_Type)>(group, to, from, elements * sizeof(_Type));
}

template <unsigned int _Pending, class _Group> __HEDDLE_DEVICE void wait_prior(const _Group &group)
{
    __pipeline_wait_prior(_Pending);
    group.sync();
}

template <class _Group> __HEDDLE_DEVICE void wait(const _Group &group)
{
    wait_prior<0>(group);
}
} // namespace cooperative_groups

#endif
#endif

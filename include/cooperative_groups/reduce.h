/* Reductions over a tile or a coalesced group. Every thread gets the result. */
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
#pragma clang system_header

#include "../heddle/groups/collectives.h"

namespace __heddle
{
template <unsigned int _Size, class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce_by_shuffles(const lane_tile<_Size> &tile, _Type value,
                                         _Operator &combine)
{
#pragma unroll
    for (unsigned int step = _Size / 2; step; step /= 2)
        value = combine(value, tile.shfl_xor(value, step));
    return value;
}

template <class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce_by_shuffles(const cooperative_groups::coalesced_group &group,
                                         _Type value, _Operator &combine)
{
    unsigned int members = group.__lanes();
    if (members == all_lanes)
        return reduce_by_shuffles(lane_tile<32>(0, 1), value, combine);
    return from_lane(members, scan(group, value, combine), 31 - __clz(members));
}

template <class _Group, class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce_lanes(const _Group &group, _Type value, _Operator combine)
{
    return reduce_by_shuffles(group, value, combine);
}

#if __HEDDLE_HAS_SM_80
#define __HEDDLE_BY_INSTRUCTION(Type, name, operation)                                  \
    __HEDDLE_DEVICE Type reduce_lanes(const lane_tile<32> &, Type value,                \
                                      cooperative_groups::name<Type>)                   \
    {                                                                                   \
        return __reduce_##operation##_sync(all_lanes, value);                           \
    }                                                                                   \
    __HEDDLE_DEVICE Type reduce_lanes(const cooperative_groups::coalesced_group &group, \
                                      Type value, cooperative_groups::name<Type>)       \
    {                                                                                   \
        return __reduce_##operation##_sync(group.__lanes(), value);                     \
    }
#define __HEDDLE_BY_INSTRUCTIONS(Type)          \
    __HEDDLE_BY_INSTRUCTION(Type, plus, add)    \
    __HEDDLE_BY_INSTRUCTION(Type, less, min)    \
    __HEDDLE_BY_INSTRUCTION(Type, greater, max) \
    __HEDDLE_BY_INSTRUCTION(Type, bit_and, and) \
    __HEDDLE_BY_INSTRUCTION(Type, bit_or, or)   \
    __HEDDLE_BY_INSTRUCTION(Type, bit_xor, xor)
__HEDDLE_BY_INSTRUCTIONS(int)
__HEDDLE_BY_INSTRUCTIONS(unsigned int)
#undef __HEDDLE_BY_INSTRUCTIONS
#undef __HEDDLE_BY_INSTRUCTION
#endif

template <unsigned int _Size, class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce(const lane_tile<_Size> &tile, _Type value, _Operator &combine)
{
    return reduce_lanes(tile, value, combine);
}

template <class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce(const cooperative_groups::coalesced_group &group, _Type value,
                             _Operator &combine)
{
    return reduce_lanes(group, value, combine);
}

template <unsigned int _Size, class _Type, class _Operator>
__HEDDLE_DEVICE _Type reduce(const warp_tile<_Size> &tile, _Type value, _Operator &combine)
{
    value = reduce_lanes(lane_tile<32>(0, 1), value, combine);
    return tile.__exchange(value, 0, [&](const _Type *sums) {
        return reduce_lanes(lane_tile<_Size / 32>(0, 1), sums[lane() % (_Size / 32)], combine);
    });
}
} // namespace __heddle

namespace cooperative_groups
{
template <class _Group, class _Type, class _Operator>
__HEDDLE_DEVICE __heddle::combined<_Type, _Operator> reduce(const _Group &group, _Type value,
                                                            _Operator &&combine)
{
    return __heddle::reduce(group, (__heddle::combined<_Type, _Operator>)value, combine);
}

template <class _Group, class _Total, class _Type, class _Operator>
__HEDDLE_DEVICE void reduce_update_async(const _Group &group, _Total &&total, _Type value,
                                         _Operator &&combine)
{
    auto result = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0)
        __heddle::update(total, result, combine);
}

template <class _Group, class _Total, class _Type, class _Operator>
__HEDDLE_DEVICE auto reduce_store_async(const _Group &group, _Total &&place, _Type value,
                                        _Operator &&combine) -> decltype(void(place.load()))
{
    auto result = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0)
        place.store(result, __heddle::relaxed());
}

template <class _Group, class _Place, class _Type, class _Operator>
__HEDDLE_DEVICE void reduce_store_async(const _Group &group, _Place *place, _Type value,
                                        _Operator &&combine)
{
    auto result = cooperative_groups::reduce(group, value, combine);
    if (group.thread_rank() == 0)
        *place = result;
}
} // namespace cooperative_groups

#endif
#endif

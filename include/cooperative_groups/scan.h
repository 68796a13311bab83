/* Prefix sums, and their like for other operators, over a tile or a coalesced group. */
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
#pragma clang system_header

#include "../heddle/groups/collectives.h"

namespace __heddle
{
/* `before` means nothing in a group's first thread. */
template <class _Type> struct prefixes {
    _Type before, through;
};

template <class _Group, class _Type, class _Operator>
__HEDDLE_DEVICE prefixes<_Type> scan_both(const voting_group<_Group> &voters, _Type value,
                                          _Operator &combine, bool wants_before)
{
    const _Group &group = static_cast<const _Group &>(voters);
    value = scan(group, value, combine);
    return {wants_before ? group.shfl_up(value, 1) : value, value};
}

template <unsigned int _Size, class _Type, class _Operator>
__HEDDLE_DEVICE prefixes<_Type> scan_both(const warp_tile<_Size> &tile, _Type value,
                                          _Operator &combine, bool wants_before)
{
    prefixes<_Type> own = scan_both(lane_tile<32>(0, 1), value, combine, wants_before);
    unsigned int warp = rank_in_block() % _Size / 32;
    _Type earlier = tile.__exchange(own.through, 31, [&](const _Type *sums) {
        lane_tile<_Size / 32> warps(0, 1);
        return warps.shfl(scan(warps, sums[lane() % (_Size / 32)], combine), warp - 1);
    });
    if (warp == 0)
        return own;
    return {lane() ? combine(own.before, earlier) : earlier, combine(own.through, earlier)};
}

/* The last thread combines the group's total into the atomic, and tells all what that held. */
template <class _Group, class _Total, class _Type, class _Operator>
__HEDDLE_DEVICE _Type reserve(const _Group &group, _Total &total, _Type through, _Operator &combine)
{
    if (group.thread_rank() == group.size() - 1)
        through = update(total, through, combine);
    return group.shfl(through, group.size() - 1);
}
} // namespace __heddle

namespace cooperative_groups
{
#define __HEDDLE_RESULT __heddle::combined<_Type, _Operator>

template <class _Group, class _Type, class _Operator = plus<_Type>>
__HEDDLE_DEVICE __HEDDLE_RESULT inclusive_scan(const _Group &group, _Type value,
                                               _Operator &&combine = {})
{
    return __heddle::scan_both(group, (__HEDDLE_RESULT)value, combine, false).through;
}

/* The first thread gets zero, whatever the operator. */
template <class _Group, class _Type, class _Operator = plus<_Type>>
__HEDDLE_DEVICE __HEDDLE_RESULT exclusive_scan(const _Group &group, _Type value,
                                               _Operator &&combine = {})
{
    auto own = __heddle::scan_both(group, (__HEDDLE_RESULT)value, combine, true);
    return group.thread_rank() ? own.before : __HEDDLE_RESULT{};
}

template <class _Group, class _Total, class _Type, class _Operator = plus<_Type>>
__HEDDLE_DEVICE __HEDDLE_RESULT inclusive_scan_update(const _Group &group, _Total &&total,
                                                      _Type value, _Operator &&combine = {})
{
    auto own = __heddle::scan_both(group, (__HEDDLE_RESULT)value, combine, false);
    return combine(__heddle::reserve(group, total, own.through, combine), own.through);
}

template <class _Group, class _Total, class _Type, class _Operator = plus<_Type>>
__HEDDLE_DEVICE __HEDDLE_RESULT exclusive_scan_update(const _Group &group, _Total &&total,
                                                      _Type value, _Operator &&combine = {})
{
    auto own = __heddle::scan_both(group, (__HEDDLE_RESULT)value, combine, true);
    auto found = __heddle::reserve(group, total, own.through, combine);
    return group.thread_rank() ? combine(found, own.before) : found;
}

#undef __HEDDLE_RESULT
} // namespace cooperative_groups

#endif
#endif

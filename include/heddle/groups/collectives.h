/* The operators that reductions and scans take, and what the two have in common. */
#ifndef HEDDLE_GROUPS_COLLECTIVES_H
#define HEDDLE_GROUPS_COLLECTIVES_H
#pragma clang system_header

#include "partitions.h"

#define __HEDDLE_OPERATOR(name, result)                          \
    template <class _Type> struct name {                         \
        __HEDDLE_METHOD _Type operator()(_Type a, _Type b) const \
        {                                                        \
            return result;                                       \
        }                                                        \
    };

namespace cooperative_groups
{
__HEDDLE_OPERATOR(plus, a + b)
__HEDDLE_OPERATOR(less, b < a ? b : a)
__HEDDLE_OPERATOR(greater, a < b ? b : a)
__HEDDLE_OPERATOR(bit_and, (a) & (b))
__HEDDLE_OPERATOR(bit_or, a | b)
__HEDDLE_OPERATOR(bit_xor, a ^ b)
} // namespace cooperative_groups

#undef __HEDDLE_OPERATOR

namespace __heddle
{
/* Device code cannot call std::declval. */
template <class _Type> __host__ __device__ _Type &any_value();

template <class _Type, class _Operator>
using combined = typename decayed<decltype(any_value<_Operator>()(any_value<_Type>(),
                                                                  any_value<_Type>()))>::type;

/*
 * Inclusive scans. A thread's own value is the left operand and the steps double, as with nvcc, so
 * that floating point rounds alike.
 */
template <unsigned int _Size, class _Type, class _Operator>
__HEDDLE_DEVICE _Type scan(const lane_tile<_Size> &tile, _Type value, _Operator &combine)
{
#pragma unroll
    for (unsigned int step = 1; step < _Size; step *= 2) {
        _Type earlier = tile.shfl_up(value, step);
        if (lane() % _Size >= step)
            value = combine(value, earlier);
    }
    return value;
}

/* Each step asks the source for its own source. A fixed count keeps a warp's groups together. */
template <class _Type, class _Operator>
__HEDDLE_DEVICE _Type scan(const cooperative_groups::coalesced_group &group, _Type value,
                           _Operator &combine)
{
    unsigned int members = group.__lanes(), rank = group.thread_rank();
    unsigned int source = rank ? 31 - __clz(members & lanes_below()) : lane();
#pragma unroll
    for (unsigned int step = 1; step < 32; step *= 2) {
        _Type earlier = from_lane(members, value, source);
        if (rank >= step)
            value = combine(value, earlier);
        if (step < 16)
            source = from_lane(members, source, source);
    }
    return value;
}

/* libcu++ numbers its memory orders as the compiler does, so its header need not be read. */
struct relaxed {
    template <class _Order, class = typename only_if<__is_enum(_Order)>::type>
    __HEDDLE_METHOD operator _Order() const
    {
        return (_Order)__ATOMIC_RELAXED;
    }
};

/* Combines a value into a cuda::atomic or cuda::atomic_ref, and returns what that held. */
template <class _Total, class _Type, class _Operator>
__HEDDLE_DEVICE _Type update(_Total &total, _Type value, _Operator &combine)
{
    auto found = total.load(relaxed());
    while (!total.compare_exchange_weak(found, combine(found, value), relaxed(), relaxed())) {
    }
    return found;
}

template <class _Total, class _Type>
__HEDDLE_DEVICE _Type update(_Total &total, _Type value, cooperative_groups::plus<_Type> &)
{
    return total.fetch_add(value, relaxed());
}
} // namespace __heddle

#endif

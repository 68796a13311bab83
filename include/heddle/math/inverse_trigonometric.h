/* asin, acos, atan and atan2. */
#ifndef HEDDLE_MATH_INVERSE_TRIGONOMETRIC_H
#define HEDDLE_MATH_INVERSE_TRIGONOMETRIC_H
#pragma clang system_header

#include "polynomials.h"

namespace __heddle
{

/* quarters pi / 2 + factor a, where the factor is a power of two of either sign. */
template <class _Real>
__HEDDLE_PART _Real from_quarter(_Real quarters, _Real factor, twofold<_Real> a)
{
    constexpr twofold<_Real> quarter = pi_times<_Real>(0.5);
    twofold<_Real> head = ordered_sum(product(quarters, quarter.high), product(factor, a.high));
    return head.high + fused(factor, a.low, fused(quarters, quarter.low, head.low));
}

/* asin(a) up to 1/2. Beyond that, half of acos(a), which is asin(sqrt((1 - a) / 2)). */
template <class _Real> __HEDDLE_PART twofold<_Real> reduced_arcsine(_Real a)
{
    bool steep = a > _Real(0.5);
    _Real z = steep ? fused(a, _Real(-0.5), _Real(0.5)) : a * a, s = steep ? root(z) : a;
    return {s, s * z * asin_polynomial(z)};
}

template <class _Real> __HEDDLE_PART _Real arcsine(_Real x)
{
    bool steep = magnitude(x) > _Real(0.5);
    return with_sign(
        from_quarter<_Real>(steep ? 1 : 0, steep ? -2 : 1, reduced_arcsine(magnitude(x))), x);
}

template <class _Real> __HEDDLE_PART _Real arccosine(_Real x)
{
    bool steep = magnitude(x) > _Real(0.5);
    return from_quarter<_Real>(steep ? (x < 0 ? 2 : 0) : 1, sign_bit_onto(_Real(steep ? 2 : -1), x),
                               reduced_arcsine(magnitude(x)));
}

/* Programs take pi from atan(1), so that one is correctly rounded. */
template <class _Real> __HEDDLE_PART twofold<_Real> reduced_arctangent(_Real s)
{
    _Real z = s * s;
    return {s, s == 1 ? _Real(-0.2146018366025517) : s * z * atan_polynomial(z)};
}

template <class _Real> __HEDDLE_PART _Real arctangent(_Real x)
{
    _Real a = magnitude(x);
    bool steep = a > 1;
    return with_sign(from_quarter<_Real>(steep ? 1 : 0, steep ? -1 : 1,
                                         reduced_arctangent(steep ? quotient(_Real(1), a) : a)),
                     x);
}

template <class _Real> __HEDDLE_PART _Real direction(_Real y, _Real x)
{
    _Real up = magnitude(y), across = magnitude(x);
    bool steep = up > across, left = __builtin_signbit(x);
    _Real slope = quotient(steep ? across : up, steep ? up : across);
    if (up == across) /* Both may be zero or infinite. */
        slope = up == 0 ? 0 : 1;
    return with_sign(from_quarter<_Real>(steep  ? 1
                                         : left ? 2
                                                : 0,
                                         steep == left ? 1 : -1, reduced_arctangent(slope)),
                     y);
}

} // namespace __heddle

__HEDDLE_EXPORT(asin, arcsine(x))
__HEDDLE_EXPORT(acos, arccosine(x))
__HEDDLE_EXPORT(atan, arctangent(x))
__HEDDLE_EXPORT_XY(atan2, direction(x, y))

#endif

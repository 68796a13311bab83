/* pow, as exp(y log(x)) with the product kept at twice the precision. */
#ifndef HEDDLE_MATH_POWER_H
#define HEDDLE_MATH_POWER_H
#pragma clang system_header

#include "exponential.h"
#include "logarithm.h"

namespace __heddle
{

/* The power when x is not positive, or either is not finite. `size` is |x|^y if both are ordinary.
 */
template <class _Real> __HEDDLE_PART _Real special_power(_Real x, _Real y, _Real size)
{
    _Real base = magnitude(x), half = y * _Real(0.5);
    bool whole = truncated(y) == y, odd = whole && truncated(half) != half;
    if (base == 0 || base == infinity || magnitude(y) == infinity)
        size = base == 1 ? 1 : (base > 1) == (y > 0) ? infinity : 0;
    else if (x < 0 && !whole)
        size = not_a_number;
    if (x != x || y != y)
        size = not_a_number;
    return x == 1 || y == 0 ? 1 : odd ? sign_bit_onto(size, x) : size;
}

__HEDDLE_CALLED float __nv_pow_specialf(float x, float y, float size)
{
    return special_power(x, y, size);
}
__HEDDLE_CALLED double __nv_pow_special(double x, double y, double size)
{
    return special_power(x, y, size);
}

template <class _Real> __HEDDLE_PART _Real power_of(_Real x, _Real y)
{
    _Real size = exponential(times(precise_logarithm(magnitude(x)), y));
    if (__builtin_expect((x > 0) & (x + magnitude(y) < infinity), 1))
        return size;
    return sizeof(_Real) == sizeof(float) ? _Real(__nv_pow_specialf(x, y, size))
                                          : _Real(__nv_pow_special(x, y, size));
}

} // namespace __heddle

__HEDDLE_EXPORT_XY(pow, power_of(x, y))

#endif

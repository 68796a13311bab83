/* Functions that have an exact answer: exponents, remainders, neighbours and rounding. */
#ifndef HEDDLE_MATH_EXACT_H
#define HEDDLE_MATH_EXACT_H
#pragma clang system_header

#include "arithmetic.h"

namespace __heddle
{

template <class _Real> struct value_and_integer {
    _Real value;
    int integer;
};

template <class _Real> __HEDDLE_PART bool is_ordinary(_Real x)
{
    return x != 0 && magnitude(x) < infinity;
}

/* x as a fraction from 1/2 up to 1, and an exponent. Zero, infinity and NaN stay, with exponent 0.
 */
template <class _Real> __HEDDLE_PART value_and_integer<_Real> decomposed(_Real x)
{
    typedef format<_Real> form;
    bool subnormal = magnitude(x) < form::smallest_normal;
    word<_Real> bits = bits_of(subnormal ? x * (1 / form::epsilon) : x),
                field = bits & bits_of(_Real(infinity));
    int exponent =
        int(field >> form::fraction) - (form::bias - 1) - (subnormal ? form::fraction : 0);
    return {is_ordinary(x) ? from_bits(bits - field + bits_of(_Real(0.5))) : x,
            is_ordinary(x) ? exponent : 0};
}

__HEDDLE_PART int within(int n, int limit)
{
    return n < -limit ? -limit : n > limit ? limit : n;
}

template <class _Real> __HEDDLE_PART _Real times_two_to(_Real x, int n)
{
    constexpr int bias = format<_Real>::bias;
    value_and_integer<_Real> parts = decomposed(x);
    return scaled(parts.value, within(parts.integer + within(n, 4 * bias), bias + 64) + 2 * bias);
}

template <class _Real> __HEDDLE_PART int integer_exponent(_Real x)
{
    return is_ordinary(x)             ? decomposed(x).integer - 1
           : magnitude(x) == infinity ? __INT_MAX__
                                      : -__INT_MAX__ - 1;
}

template <class _Real> __HEDDLE_PART _Real real_exponent(_Real x)
{
    return is_ordinary(x) ? _Real(decomposed(x).integer - 1) : x == 0 ? -infinity : magnitude(x);
}

/* One step of long division. The quotient must be small enough to be out by at most one. */
template <class _Real> __HEDDLE_PART value_and_integer<_Real> divided(_Real a, _Real b)
{
    _Real whole = truncated(quotient(a, b)), rest = fused(-whole, b, a);
    return {rest < 0 ? rest + b : rest, int(at_most(whole, _Real(8))) - (rest < 0)};
}

/* For finite a >= 0 and b > 0. One round of the loop is enough unless the quotient is huge. */
template <class _Real> __HEDDLE_PART _Real modulo(_Real a, _Real b)
{
    constexpr int digit = format<_Real>::fraction - 2;
    while (a >= b) {
        _Real divisor = b;
        if (__builtin_expect(a > b * two_to<_Real>(digit + 1), 0))
            divisor = times_two_to(b, decomposed(a).integer - decomposed(b).integer - digit);
        a = divided(a, divisor).value;
    }
    return a;
}

template <class _Real> __HEDDLE_PART _Real truncating_remainder(_Real x, _Real y)
{
    _Real a = magnitude(x), b = magnitude(y);
    return a < infinity && b > 0 ? with_sign(modulo(a, b), x) : not_a_number;
}

/* The IEEE remainder, and the sign and three low bits of the quotient. */
template <class _Real> __HEDDLE_PART value_and_integer<_Real> nearest_remainder(_Real x, _Real y)
{
    _Real a = magnitude(x), b = magnitude(y);
    if (!(a < infinity && b > 0))
        return {not_a_number, 0};
    if (b == infinity)
        return {x, 0};
    value_and_integer<_Real> step = divided(modulo(a, 8 * b), b);
    _Real shortfall = b - step.value;
    bool up = step.value > shortfall || (step.value == shortfall && step.integer % 2);
    int whole = (step.integer + up) & 7;
    return {sign_bit_onto(up ? -shortfall : step.value, x), (x < 0) == (y < 0) ? whole : -whole};
}

template <class _Real> __HEDDLE_PART _Real neighbour(_Real x, _Real y)
{
    if (x != x || y != y)
        return not_a_number;
    if (x == y)
        return y;
    if (x == 0)
        return with_sign(from_bits(word<_Real>(1)), y);
    return from_bits((x < y) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

/* Adding the largest number below 1/2 carries exactly when the fraction is 1/2 or more. */
template <class _Real> __HEDDLE_PART _Real rounded_away(_Real x)
{
    return with_sign(truncated(magnitude(x) + (_Real(0.5) - format<_Real>::epsilon / 4)), x);
}

template <class _Real> __HEDDLE_PART _Real fraction_of(_Real x, _Real *whole)
{
    *whole = truncated(x);
    return with_sign(magnitude(x) == infinity ? 0 : x - truncated(x), x);
}

template <class _Real> __HEDDLE_PART _Real delivered(value_and_integer<_Real> both, int *integer)
{
    *integer = both.integer;
    return both.value;
}

} // namespace __heddle

#define __HEDDLE_EXPORT_EXACT(T, f)                                                \
    __HEDDLE_CALLED T __nv_ldexp##f(T x, int n)                                    \
    {                                                                              \
        return __heddle::times_two_to(x, n);                                       \
    }                                                                              \
    __HEDDLE_CALLED int __nv_ilogb##f(T x)                                         \
    {                                                                              \
        return __heddle::integer_exponent(x);                                      \
    }                                                                              \
    __HEDDLE_CALLED __heddle::value_and_integer<T> __nv_frexp##f##_pair(T x)       \
    {                                                                              \
        return __heddle::decomposed(x);                                            \
    }                                                                              \
    __HEDDLE_CALLED __heddle::value_and_integer<T> __nv_remquo##f##_pair(T x, T y) \
    {                                                                              \
        return __heddle::nearest_remainder(x, y);                                  \
    }                                                                              \
    __HEDDLE_PART T __nv_frexp##f(T x, int *exponent)                              \
    {                                                                              \
        return __heddle::delivered(__nv_frexp##f##_pair(x), exponent);             \
    }                                                                              \
    __HEDDLE_PART T __nv_remquo##f(T x, T y, int *quotient)                        \
    {                                                                              \
        return __heddle::delivered(__nv_remquo##f##_pair(x, y), quotient);         \
    }                                                                              \
    __HEDDLE_PART T __nv_modf##f(T x, T *whole)                                    \
    {                                                                              \
        return __heddle::fraction_of(x, whole);                                    \
    }                                                                              \
    __HEDDLE_PART T __nv_round##f(T x)                                             \
    {                                                                              \
        return __heddle::rounded_away(x);                                          \
    }                                                                              \
    __HEDDLE_PART T __nv_fdim##f(T x, T y)                                         \
    {                                                                              \
        return x <= y ? 0 : x - y;                                                 \
    }
__HEDDLE_EXPORT_EXACT(float, f)
__HEDDLE_EXPORT_EXACT(double, )

__HEDDLE_EXPORT(logb, real_exponent(x))
__HEDDLE_EXPORT_XY(fmod, truncating_remainder(x, y))
__HEDDLE_EXPORT_XY(remainder, nearest_remainder(x, y).value)
__HEDDLE_EXPORT_XY(nextafter, neighbour(x, y))

#endif

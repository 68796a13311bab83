/* log, log2, log10 and log1p. Each splits its argument into a power of two and a factor near 1. */
#ifndef HEDDLE_MATH_LOGARITHM_H
#define HEDDLE_MATH_LOGARITHM_H
#pragma clang system_header

#include "polynomials.h"

namespace __heddle
{

/* x = 2^exponent (1 + f), where sqrt(1/2) <= 1 + f < sqrt(2). */
template <class _Real> struct log_argument {
    _Real exponent, f;
};

template <class _Real> __HEDDLE_PART log_argument<_Real> reduce_for_log(_Real x)
{
    typedef format<_Real> form;
    constexpr _Real big = 1 / form::epsilon, offset = big + form::bias;
    const word<_Real> lowest = bits_of(_Real(0.7071067811865476));
    bool subnormal = x < form::smallest_normal;
    word<_Real> bits = bits_of(subnormal ? x * big : x) + (bits_of(_Real(1)) - lowest);
    _Real exponent = from_bits(bits >> form::fraction | bits_of(big));
    return {exponent - (subnormal ? offset + form::fraction : offset),
            from_bits((bits & ((word<_Real>(1) << form::fraction) - 1)) + lowest) - 1};
}

/* `usual` if x is positive and finite, else what any logarithm of x is. */
template <class _Real> __HEDDLE_PART _Real log_or_special(_Real x, _Real usual)
{
    _Real result = x < infinity ? usual : x;
    return x <= 0 ? (x == 0 ? -infinity : not_a_number) : result;
}

/* log(1 + f) - f + extra. For a double, the series of 2 atanh(f / (2 + f)) is worth its division.
 */
__HEDDLE_PART float log_tail(float f, float extra)
{
    return fused(f * f, log_polynomial(f), extra);
}
__HEDDLE_PART double log_tail(double f, double extra)
{
    double s = quotient(f, 2 + f), z = s * s;
    return fused(s, fused(z, atanh_polynomial(z), -f), extra);
}

/* log(x) + extra, for positive finite x and a small extra. */
template <class _Real> __HEDDLE_PART _Real logarithm_plus(_Real x, _Real extra)
{
    log_argument<_Real> reduced = reduce_for_log(x);
    _Real tail = log_tail(reduced.f, fused(reduced.exponent, format<_Real>::log2_low, extra));
    return fused(reduced.exponent, format<_Real>::log2_high, reduced.f + tail);
}

template <class _Real> __HEDDLE_PART _Real logarithm(_Real x)
{
    return log_or_special(x, logarithm_plus(x, _Real(-0.0)));
}

/* Adds 2 atanh(s) - 2s to `sum`. Only a double needs the cubic term at twice its precision. */
__HEDDLE_PART twofold<float> add_atanh_tail(twofold<float> sum, float s)
{
    float z = s * s;
    return ordered_sum(sum.high, fused(z * s, atanh_polynomial(z), sum.low));
}
__HEDDLE_PART twofold<double> add_atanh_tail(twofold<double> sum, double s)
{
    twofold<double> square = exact_product(s, s), cube = times(square, s);
    twofold<double> term = times(cube, twofold<double>{0.6666666666666666, 3.700743415417188e-17});
    twofold<double> head = ordered_sum(sum.high, term.high);
    double low = head.low + sum.low + term.low;
    return ordered_sum(head.high,
                       fused(cube.high * square.high, atanh_tail_polynomial(square.high), low));
}

/* log(x) for positive finite x, with 5 bits to spare in a float and 10 in a double. */
template <class _Real> __HEDDLE_PART twofold<_Real> precise_logarithm(_Real x)
{
    log_argument<_Real> reduced = reduce_for_log(x);
    _Real f = reduced.f, inverse = quotient(_Real(1), 2 + f), s = product(f, inverse);
    _Real s_low = fused(-s, f, fused(_Real(-2), s, f)) * inverse;
    twofold<_Real> sum = ordered_sum(product(reduced.exponent, format<_Real>::log2_high), s + s);
    sum.low = fused(reduced.exponent, format<_Real>::log2_low, sum.low);
    sum.low = fused(s_low, fused(s, s + s, _Real(2)), sum.low);
    return add_atanh_tail(sum, s);
}

template <class _Real> __HEDDLE_PART _Real logarithm_base_2(_Real x)
{
    constexpr twofold<_Real> factor = constant<_Real>(1.4426950408889634, 2.0355273740931033e-17);
    log_argument<_Real> reduced = reduce_for_log(x);
    _Real head = fused(reduced.f, factor.high, reduced.exponent);
    _Real low =
        fused(reduced.f, factor.low, fused(reduced.f, factor.high, reduced.exponent - head));
    return log_or_special(x, head + fused(log_tail(reduced.f, _Real(-0.0)), factor.high, low));
}

template <class _Real> __HEDDLE_PART _Real logarithm_base_10(_Real x)
{
    constexpr twofold<_Real> factor = constant<_Real>(0.4342944819032518, 1.098319650216765e-17);
    return log_or_special(x, rounded(times(precise_logarithm(x), factor)));
}

template <class _Real> __HEDDLE_PART _Real logarithm_1_plus(_Real x)
{
    twofold<_Real> sum = exact_sum(_Real(1), x);
    _Real result = log_or_special(sum.high, logarithm_plus(sum.high, quotient(sum.low, sum.high)));
    return x == 0 ? x : result;
}

} // namespace __heddle

__HEDDLE_EXPORT(log, logarithm(x))
__HEDDLE_EXPORT(log2, logarithm_base_2(x))
__HEDDLE_EXPORT(log10, logarithm_base_10(x))
__HEDDLE_EXPORT(log1p, logarithm_1_plus(x))

#endif

/* exp, exp2, exp10 and expm1. Each splits its result into 2^n and a factor near 1. */
#ifndef HEDDLE_MATH_EXPONENTIAL_H
#define HEDDLE_MATH_EXPONENTIAL_H
#pragma clang system_header

#include "polynomials.h"

namespace __heddle
{

/* x = n log(2) + r. r.high is exact, and the low bits of `biased` are n + 2 bias. */
template <class _Real> struct exp_argument {
    _Real n, r_high;
    word<_Real> biased;
};

template <class _Real> __HEDDLE_PART exp_argument<_Real> reduce_for_exp(_Real x)
{
    constexpr _Real shift = shifter<_Real>() + 2 * format<_Real>::bias;
    _Real shifted = fused(x, _Real(1.4426950408889634), shift), n = shifted - shift;
    return {n, fused(n, -format<_Real>::log2_high, x), bits_of(shifted)};
}

/* Beyond these limits the exponential is zero or infinite. */
template <class _Real> __HEDDLE_PART _Real clamp_for_exp(_Real x)
{
    return at_least(at_most(x, by_type<_Real>(110, 760)), by_type<_Real>(-110, -760));
}

template <class _Real> __HEDDLE_PART _Real exponential(_Real x)
{
    exp_argument<_Real> reduced = reduce_for_exp(clamp_for_exp(x));
    _Real r = fused(reduced.n, -format<_Real>::log2_low, reduced.r_high);
    return scaled(horner(r, exp_polynomial(r), _Real(1), _Real(1)), reduced.biased);
}

/* Its error is below one ulp, so a result that can be represented is exact. */
template <class _Real> __HEDDLE_PART _Real exponential(twofold<_Real> x)
{
    _Real high = clamp_for_exp(x.high), low = high == x.high ? x.low : 0;
    exp_argument<_Real> reduced = reduce_for_exp(high);
    _Real r_low = fused(reduced.n, -format<_Real>::log2_low, low), r = reduced.r_high + r_low;
    return scaled(1 + (reduced.r_high + fused(r * r, exp_polynomial(r), r_low)), reduced.biased);
}

/* exp(r) - 1. */
template <class _Real> __HEDDLE_PART twofold<_Real> reduced_expm1(exp_argument<_Real> reduced)
{
    twofold<_Real> r = ordered_sum(reduced.r_high, product(reduced.n, -format<_Real>::log2_low));
    return {r.high, fused(r.high * r.high, expm1_polynomial(r.high), fused(r.high, r.low, r.low))};
}

template <class _Real> __HEDDLE_PART _Real exponential_base_2(_Real x)
{
    constexpr _Real shift = shifter<_Real>() + 2 * format<_Real>::bias;
    x = at_least(at_most(x, by_type<_Real>(160, 1100)), by_type<_Real>(-160, -1100));
    _Real shifted = x + shift, r = x - (shifted - shift);
    return scaled(fused(r, exp2_polynomial(r), _Real(1)), bits_of(shifted));
}

template <class _Real> __HEDDLE_PART _Real exponential_base_10(_Real x)
{
    return exponential(times(constant<_Real>(2.302585092994046, -2.1707562233822494e-16), x));
}

/* Works on half the result, 2^(n-1) (exp(r) - 1) + (2^(n-1) - 1/2), since 2^n may overflow. */
template <class _Real> __HEDDLE_PART _Real exponential_minus_1(_Real x)
{
    exp_argument<_Real> reduced =
        reduce_for_exp(at_least(at_most(x, by_type<_Real>(89, 710)), _Real(-40)));
    twofold<_Real> part = reduced_expm1(reduced);
    _Real scale = from_bits((reduced.biased - format<_Real>::bias - 1) << format<_Real>::fraction);
    twofold<_Real> base = exact_sum(scale, _Real(-0.5));
    twofold<_Real> sum = ordered_sum(base.high, product(scale, part.high));
    _Real half = sum.high + fused(scale, part.low, sum.low + base.low);
    return magnitude(x) < format<_Real>::epsilon / 4 ? x : half + half;
}

} // namespace __heddle

__HEDDLE_EXPORT(exp, exponential(x))
__HEDDLE_EXPORT(exp2, exponential_base_2(x))
__HEDDLE_EXPORT(exp10, exponential_base_10(x))
__HEDDLE_EXPORT(expm1, exponential_minus_1(x))

#endif

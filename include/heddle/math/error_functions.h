/* erf, erfc, erfcx and normcdf, and their inverses. */
#ifndef HEDDLE_MATH_ERROR_FUNCTIONS_H
#define HEDDLE_MATH_ERROR_FUNCTIONS_H
#pragma clang system_header

#include "exponential.h"
#include "logarithm.h"

namespace __heddle
{

/* exp(a^2) erfc(a) for finite a >= 0. Each quotient is corrected by its residual. */
template <class _Real> __HEDDLE_PART _Real scaled_complement(_Real a)
{
    _Real inverse = quotient(_Real(1), a + 4), q = product(a - 4, inverse);
    q = fused(fused(-q, a, fused(q + 1, _Real(-4), a)), inverse, q);
    _Real excess = erfcx_polynomial(q), factor = quotient(_Real(0.5), a + _Real(0.5));
    _Real result = fused(excess, factor, factor);
    result = fused((fused(_Real(-2) * result, a, _Real(1)) - result) + excess, factor, result);
    return a < format<_Real>::epsilon / 8 ? 1 : result;
}

/* erfc(|x|). It has underflowed before the limit. */
template <class _Real> __HEDDLE_PART _Real upper_tail(_Real x)
{
    _Real a = at_most(magnitude(x), _Real(28));
    return product(scaled_complement(a), exponential(exact_product(-a, a)));
}

__HEDDLE_PART float erf_beyond_1(float a)
{
    constexpr float shift = shifter<float>() + format<float>::bias;
    float power = log_erfc_polynomial(at_most(a, 4.0f) - 1), shifted = power + shift,
          r = power - (shifted - shift);
    return fused(fused(r, exp2_polynomial(r), 1.0f), -from_bits(bits_of(shifted) << 23), 1.0f);
}
__HEDDLE_PART double erf_beyond_1(double a)
{
    return 1 - upper_tail(a);
}

template <class _Real> __HEDDLE_PART _Real error_function(_Real x)
{
    _Real a = magnitude(x), near = fused(a, erf_polynomial(a * a), a), far = erf_beyond_1(a);
    return sign_bit_onto(a < 1 ? near : far, x);
}

template <class _Real> __HEDDLE_PART _Real complement(_Real x)
{
    _Real tail = upper_tail(x);
    return x < 0 ? 2 - tail : tail;
}

template <class _Real> __HEDDLE_PART _Real any_scaled_complement(_Real x)
{
    _Real result = magnitude(x) == infinity ? 0 : scaled_complement(magnitude(x));
    return x < 0 ? fused(exponential(exact_product(x, x)), _Real(2), -result) : result;
}

template <class _Real> __HEDDLE_PART _Real normal_distribution(_Real x)
{
    _Real a = at_most(magnitude(x), _Real(40));
    _Real factor = scaled_complement(product(a, _Real(0.7071067811865476))) * _Real(0.5);
    _Real tail = product(factor, exponential(exact_product(a * _Real(-0.5), a)));
    return x > 0 ? 1 - tail : tail;
}

/* The polynomial of the tail is all that a float needs. A double takes a Newton step on log(erfc).
 */
__HEDDLE_PART float refined_tail(float y, float)
{
    return y;
}
__HEDDLE_PART double refined_tail(double y, double complement)
{
    double factor = scaled_complement(y);
    double residual = fused(-y, y, -logarithm_plus(complement, 0.0)) + logarithm_plus(factor, 0.0);
    return fused(residual, factor * 0.886226925452758, y);
}

/* erfinv(a) for 0 <= a <= 1, given also 1 - a and 1 - a^2, which the caller may know better. */
template <class _Real> __HEDDLE_PART _Real inverse_error(_Real a, _Real complement, _Real gap)
{
    _Real w = -logarithm(gap);
    if (__builtin_expect(!(w > 6), 1))
        return fused(a, erfinv_polynomial(w - 3), a);
    _Real size = root(w),
          y = fused(size, erfinv_tail_polynomial(logarithm_plus(w, _Real(0)) - 4), size);
    return gap == 0 ? infinity : refined_tail(y, complement);
}

template <class _Real> __HEDDLE_PART _Real inverse_error_function(_Real x)
{
    return with_sign(inverse_error(magnitude(x), 1 - magnitude(x), fused(-x, x, _Real(1))), x);
}

template <class _Real> __HEDDLE_PART _Real inverse_complement(_Real x)
{
    _Real tail = x > 1 ? 2 - x : x;
    return with_sign(inverse_error(1 - tail, tail, fused(-tail, tail, tail + tail)), 1 - x);
}

template <class _Real> __HEDDLE_PART _Real inverse_normal_distribution(_Real x)
{
    return 0 - product(inverse_complement(x + x), _Real(1.4142135623730951));
}

} // namespace __heddle

__HEDDLE_EXPORT(erf, error_function(x))
__HEDDLE_EXPORT(erfc, complement(x))
__HEDDLE_EXPORT(erfcx, any_scaled_complement(x))
__HEDDLE_EXPORT(normcdf, normal_distribution(x))
__HEDDLE_EXPORT(erfinv, inverse_error_function(x))
__HEDDLE_EXPORT(erfcinv, inverse_complement(x))
__HEDDLE_EXPORT(normcdfinv, inverse_normal_distribution(x))

#endif

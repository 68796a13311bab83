/* sinh, cosh, tanh and their inverses. */
#ifndef HEDDLE_MATH_HYPERBOLIC_H
#define HEDDLE_MATH_HYPERBOLIC_H
#pragma clang system_header

#include "exponential.h"
#include "logarithm.h"

namespace __heddle
{

/* exp(|x|) and exp(-|x|), both divided by 2^n. The low bits of `biased` are n + 2 bias. */
template <class _Real> struct exponentials {
    twofold<_Real> rising, falling;
    word<_Real> biased;
};

template <class _Real> __HEDDLE_PART exponentials<_Real> exponentials_of(_Real x)
{
    exp_argument<_Real> reduced = reduce_for_exp(clamp_for_exp(magnitude(x)));
    twofold<_Real> part = reduced_expm1(reduced), head = ordered_sum(_Real(1), part.high);
    twofold<_Real> rising = ordered_sum(head.high, head.low + part.low);
    /* 2^(-2n), which stops mattering long before it would underflow. */
    _Real shifted =
        fused(at_most(reduced.n, _Real(32)), _Real(-2), shifter<_Real>() + format<_Real>::bias);
    _Real scale = from_bits(bits_of(shifted) << format<_Real>::fraction);
    return {rising, over(twofold<_Real>{scale, 0}, rising), reduced.biased};
}

template <class _Real> __HEDDLE_PART _Real hyperbolic_sine(_Real x)
{
    exponentials<_Real> e = exponentials_of(x);
    _Real size = scaled(plus(e.rising, negated(e.falling)).high, e.biased - 1);
    return x * x < format<_Real>::epsilon ? x : with_sign(size, x);
}

template <class _Real> __HEDDLE_PART _Real hyperbolic_cosine(_Real x)
{
    exponentials<_Real> e = exponentials_of(x);
    return scaled(plus(e.rising, e.falling).high, e.biased - 1);
}

__HEDDLE_PART double hyperbolic_tangent(double x)
{
    exponentials<double> e = exponentials_of(x);
    double size = rounded(over(plus(e.rising, negated(e.falling)), plus(e.rising, e.falling)));
    return x * x < format<double>::epsilon / 2 ? x : with_sign(size, x);
}

/* 1 - 2 / (exp(2a) + 1), or a polynomial where that would cancel. */
__HEDDLE_PART float hyperbolic_tangent(float x)
{
    constexpr float shift = shifter<float>() + format<float>::bias;
    float a = at_most(magnitude(x), 10.0f), z = a * a;
    float shifted = fused(a, 2.88539008f, shift), r = fused(a, 2.88539008f, shift - shifted);
    float below =
        fused(fused(r, exp2_polynomial(r), 1.0f), from_bits(bits_of(shifted) << 23), 1.0f);
    float far = 1 - quotient(2.0f, below), near = fused(z * a, tanh_polynomial(z), a);
    return sign_bit_onto(a < 0.625f ? near : far, x);
}

/* log(1 + small) for moderate a. For large a, where that would overflow, log(2a). */
template <class _Real> __HEDDLE_PART _Real log_of_sum_with_root(_Real a, _Real small)
{
    bool large = a > _Real(1e18);
    return logarithm_1_plus(large ? a : small) + (large ? _Real(0.6931471805599453) : 0);
}

template <class _Real> __HEDDLE_PART _Real inverse_hyperbolic_sine(_Real x)
{
    _Real a = magnitude(x), ratio = quotient(a, 1 + root(fused(a, a, _Real(1))));
    return with_sign(log_of_sum_with_root(a, fused(a, ratio, a)), x);
}

template <class _Real> __HEDDLE_PART _Real inverse_hyperbolic_cosine(_Real x)
{
    _Real excess = x - 1;
    _Real result =
        log_of_sum_with_root(excess, excess + root(fused(excess, excess, excess + excess)));
    return x < 1 ? not_a_number : result;
}

template <class _Real> __HEDDLE_PART _Real inverse_hyperbolic_tangent(_Real x)
{
    _Real a = magnitude(x), twice = a + a;
    _Real size = logarithm_1_plus(fused(twice, quotient(a, 1 - a), twice)) * _Real(0.5);
    return a > 1 ? not_a_number : with_sign(size, x);
}

} // namespace __heddle

__HEDDLE_EXPORT(sinh, hyperbolic_sine(x))
__HEDDLE_EXPORT(cosh, hyperbolic_cosine(x))
__HEDDLE_EXPORT(tanh, hyperbolic_tangent(x))
__HEDDLE_EXPORT(asinh, inverse_hyperbolic_sine(x))
__HEDDLE_EXPORT(acosh, inverse_hyperbolic_cosine(x))
__HEDDLE_EXPORT(atanh, inverse_hyperbolic_tangent(x))

#endif

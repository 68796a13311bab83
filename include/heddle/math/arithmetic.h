/*
 * What the math library is built from: the fields of a number, and arithmetic at twice its
 * precision.
 *
 * Results must not depend on compiler flags, but for CUDA clang fuses a * b + c whatever a pragma
 * says. So no `*` in the library feeds a sum: write fused() or product(). A test holds it to that.
 */
#ifndef HEDDLE_MATH_ARITHMETIC_H
#define HEDDLE_MATH_ARITHMETIC_H
#pragma clang system_header

#include "../qualifiers.h"

#if __has_attribute(noconvergent)
#define __HEDDLE_NOT_CONVERGENT __attribute__((noconvergent))
#else
#define __HEDDLE_NOT_CONVERGENT
#endif

/* A function that stays one call in the PTX. It is emitted only if used, and as a weak symbol. */
#define __HEDDLE_CALLED                   \
    extern "C" inline __host__ __device__ \
        __attribute__((noinline, const, nodebug)) __HEDDLE_NOT_CONVERGENT
#define __HEDDLE_PART static inline __host__ __device__ __attribute__((always_inline, nodebug))

/* Defines __nv_NAMEf and __nv_NAME by one expression of x, or of x and y. */
#define __HEDDLE_EXPORT(name, ...)                \
    __HEDDLE_CALLED float __nv_##name##f(float x) \
    {                                             \
        return __heddle::__VA_ARGS__;             \
    }                                             \
    __HEDDLE_CALLED double __nv_##name(double x)  \
    {                                             \
        return __heddle::__VA_ARGS__;             \
    }
#define __HEDDLE_EXPORT_XY(name, ...)                      \
    __HEDDLE_CALLED float __nv_##name##f(float x, float y) \
    {                                                      \
        return __heddle::__VA_ARGS__;                      \
    }                                                      \
    __HEDDLE_CALLED double __nv_##name(double x, double y) \
    {                                                      \
        return __heddle::__VA_ARGS__;                      \
    }

/* Defines a seldom used float function as its double twin, rounded. */
#define __HEDDLE_THROUGH_DOUBLE(name)             \
    __HEDDLE_CALLED float __nv_##name##f(float x) \
    {                                             \
        return __nv_##name(x);                    \
    }

namespace __heddle
{

/* The unevaluated sum of two numbers, of which `low` is much the smaller. */
template <class _Real> struct twofold {
    _Real high, low;
};

template <class _Real> struct format;
template <> struct format<float> {
    typedef unsigned int word;
    static constexpr int fraction = 23, bias = 127;
    static constexpr float smallest_normal = __FLT_MIN__, epsilon = __FLT_EPSILON__;
    /* log(2), with a high part short enough that its product with any exponent is exact. */
    static constexpr float log2_high = 0.69314575f, log2_low = 1.4286068e-06f;
};
template <> struct format<double> {
    typedef unsigned long long word;
    static constexpr int fraction = 52, bias = 1023;
    static constexpr double smallest_normal = __DBL_MIN__, epsilon = __DBL_EPSILON__;
    static constexpr double log2_high = 0.6931471805598903, log2_low = 5.497923018708371e-14;
};
template <class _Real> using word = typename format<_Real>::word;

constexpr float infinity = __builtin_inff(), not_a_number = __builtin_nanf("");

#define __HEDDLE_PRIMITIVES(T, f)                                             \
    __HEDDLE_PART word<T> bits_of(T x)                                        \
    {                                                                         \
        return __builtin_bit_cast(word<T>, x);                                \
    }                                                                         \
    __HEDDLE_PART T from_bits(word<T> bits)                                   \
    {                                                                         \
        return __builtin_bit_cast(T, bits);                                   \
    }                                                                         \
    __HEDDLE_PART T fused(T a, T b, T c)                                      \
    {                                                                         \
        return __builtin_fma##f(a, b, c);                                     \
    }                                                                         \
    __HEDDLE_PART T magnitude(T x)                                            \
    {                                                                         \
        return __builtin_fabs##f(x);                                          \
    }                                                                         \
    __HEDDLE_PART T nearest(T x)                                              \
    {                                                                         \
        return __builtin_rint##f(x);                                          \
    }                                                                         \
    __HEDDLE_PART T truncated(T x)                                            \
    {                                                                         \
        return __builtin_trunc##f(x);                                         \
    }                                                                         \
    __HEDDLE_PART T sign_bit_onto(T size, T sign)                             \
    {                                                                         \
        return from_bits(bits_of(size) ^ (bits_of(sign) & bits_of(T(-0.0)))); \
    }                                                                         \
    __HEDDLE_PART T with_sign(T size, T sign)                                 \
    {                                                                         \
        return __builtin_copysign##f(size, sign);                             \
    }                                                                         \
    /* These two keep a NaN in x, and are one instruction each on a CPU. */   \
    __HEDDLE_PART T at_most(T x, T limit)                                     \
    {                                                                         \
        return limit < x ? limit : x;                                         \
    }                                                                         \
    __HEDDLE_PART T at_least(T x, T limit)                                    \
    {                                                                         \
        return limit > x ? limit : x;                                         \
    }
__HEDDLE_PRIMITIVES(float, f)
__HEDDLE_PRIMITIVES(double, )

/* Correctly rounded under any flags, and never fused. */
#ifdef __CUDA_ARCH__
__HEDDLE_PART float product(float a, float b)
{
    return __nvvm_mul_rn_f(a, b);
}
__HEDDLE_PART double product(double a, double b)
{
    return __nvvm_mul_rn_d(a, b);
}
__HEDDLE_PART float quotient(float a, float b)
{
    return __nvvm_div_rn_f(a, b);
}
__HEDDLE_PART float root(float x)
{
    return __nvvm_sqrt_rn_f(x);
}
#else
template <class _Real> __HEDDLE_PART _Real product(_Real a, _Real b)
{
    volatile _Real rounded = a * b;
    return rounded;
}
__HEDDLE_PART float quotient(float a, float b)
{
    return a / b;
}
__HEDDLE_PART float root(float x)
{
    return __builtin_sqrtf(x);
}
#endif
__HEDDLE_PART double quotient(double a, double b)
{
    return a / b;
}
__HEDDLE_PART double root(double x)
{
    return __builtin_sqrt(x);
}

template <class _Real> __HEDDLE_PART constexpr _Real by_type(float for_float, double for_double)
{
    return sizeof(_Real) == sizeof(float) ? for_float : for_double;
}

template <class _Real, class... _Rest> __HEDDLE_PART _Real horner(_Real x, _Real sum, _Rest... rest)
{
    _Real steps[] = {sum = fused(sum, x, rest)...};
    return sum;
}

/* Adding this to a small number rounds it to an integer, which the sum's low bits then hold. */
template <class _Real> __HEDDLE_PART constexpr _Real shifter()
{
    return _Real(1.5) / format<_Real>::epsilon;
}

/* 2^n, for n in the range of normal numbers. */
template <class _Real> __HEDDLE_PART _Real two_to(int n)
{
    return from_bits(word<_Real>(n + format<_Real>::bias) << format<_Real>::fraction);
}

/* x 2^n, rounded once, for x near 1. The low bits of `biased` are n + 2 bias. */
template <class _Real> __HEDDLE_PART _Real scaled(_Real x, word<_Real> biased)
{
    word<_Real> half = biased >> 1;
    return product(x * from_bits(half << format<_Real>::fraction),
                   from_bits((biased - half) << format<_Real>::fraction));
}

/* A constant, given as two doubles. */
template <class _Real> __HEDDLE_PART constexpr twofold<_Real> constant(double high, double low)
{
    return {_Real(high), _Real(high - _Real(high) + low)};
}
template <class _Real> __HEDDLE_PART constexpr twofold<_Real> pi_times(double power_of_two)
{
    return constant<_Real>(3.141592653589793 * power_of_two, 1.2246467991473532e-16 * power_of_two);
}

/* Exact if a is zero or its exponent is not below b's. */
template <class _Real> __HEDDLE_PART twofold<_Real> ordered_sum(_Real a, _Real b)
{
    _Real sum = a + b;
    return {sum, b - (sum - a)};
}

template <class _Real> __HEDDLE_PART twofold<_Real> exact_sum(_Real a, _Real b)
{
    _Real sum = a + b, from_b = sum - a;
    return {sum, (a - (sum - from_b)) + (b - from_b)};
}

template <class _Real> __HEDDLE_PART twofold<_Real> exact_product(_Real a, _Real b)
{
    _Real high = product(a, b);
    return {high, fused(a, b, -high)};
}

template <class _Real> __HEDDLE_PART _Real rounded(twofold<_Real> a)
{
    return a.high + a.low;
}
template <class _Real> __HEDDLE_PART twofold<_Real> negated(twofold<_Real> a)
{
    return {-a.high, -a.low};
}

template <class _Real> __HEDDLE_PART twofold<_Real> plus(twofold<_Real> a, twofold<_Real> b)
{
    twofold<_Real> sum = exact_sum(a.high, b.high);
    return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

template <class _Real> __HEDDLE_PART twofold<_Real> times(twofold<_Real> a, _Real b)
{
    twofold<_Real> result = exact_product(a.high, b);
    return {result.high, fused(a.low, b, result.low)};
}

template <class _Real> __HEDDLE_PART twofold<_Real> times(twofold<_Real> a, twofold<_Real> b)
{
    twofold<_Real> result = times(a, b.high);
    return {result.high, fused(a.high, b.low, result.low)};
}

template <class _Real> __HEDDLE_PART twofold<_Real> over(twofold<_Real> a, twofold<_Real> b)
{
    _Real inverse = quotient(_Real(1), b.high), high = product(a.high, inverse);
    return {high, product(fused(-high, b.low, fused(-high, b.high, a.high) + a.low), inverse)};
}

} // namespace __heddle

#endif

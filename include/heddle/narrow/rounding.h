/* Floating-point formats narrower than float, in integer arithmetic: for any compiler and any side.
 */
#ifndef HEDDLE_NARROW_ROUNDING_H
#define HEDDLE_NARROW_ROUNDING_H
#pragma GCC system_header

#include "../../vector_functions.h"

#ifdef __CUDA__
#include "../device.h"
#define __HEDDLE_MEMBER_OF_BOTH __host__ __HEDDLE_METHOD
#else
#define __HEDDLE_BOTH static inline
#define __HEDDLE_MEMBER_OF_BOTH
#endif

namespace __heddle
{
enum class rounding { rn, rz, rd, ru };

template <class _To, class _From> __HEDDLE_BOTH _To bits_as(_From from)
{
    _To to;
    __builtin_memcpy((void *)&to, (const void *)&from, sizeof to);
    return to;
}

/*
 * Rounding to odd: toward zero, with the last bit set if anything was lost. What is rounded so and
 * then to a format with two digits fewer, in any mode, is as if rounded once.
 */
__HEDDLE_BOTH float odd_float(double exact)
{
    float nearest = (float)exact;
    if (!(nearest < exact || nearest > exact))
        return nearest;
    bool is_beyond = __builtin_fabs(nearest) > __builtin_fabs(exact);
    return bits_as<float>((bits_as<unsigned int>(nearest) - is_beyond) | 1);
}

/* The factors are narrow, so their product is exact. */
__HEDDLE_BOTH float odd_fma(double a, double b, double c)
{
    double product = a * b, sum = product + c, c_as_added = sum - product;
    double lost = (product - (sum - c_as_added)) + (c - c_as_added);
    if (lost < 0 || lost > 0)
        sum = bits_as<double>((bits_as<unsigned long long>(sum) - ((lost < 0) != (sum < 0))) | 1);
    return odd_float(sum);
}

__HEDDLE_BOTH float whole(float x, rounding mode)
{
    return mode == rounding::rn   ? __builtin_rintf(x)
           : mode == rounding::rz ? __builtin_truncf(x)
           : mode == rounding::rd ? __builtin_floorf(x)
                                  : __builtin_ceilf(x);
}

/* As a GPU converts: out of range gives the nearest end, and NaN zero or, in 64 bits, the top bit.
 */
template <class _Integer> __HEDDLE_BOTH _Integer to_integer(float x, rounding mode)
{
    constexpr _Integer least = _Integer(-1) < 0 ? _Integer(~0ull << (8 * sizeof(_Integer) - 1)) : 0;
    constexpr _Integer most = (_Integer)~least;
    x = whole(x, mode);
    return x != x              ? (_Integer)(1ull << 63)
           : x <= (float)least ? least
           : x >= (float)most  ? most
                               : (_Integer)x;
}

__HEDDLE_BOTH bool rounds_away(float x, rounding mode)
{
    return mode == (bits_as<int>(x) < 0 ? rounding::rd : rounding::ru);
}

/* A format of a sign, `_Exponent` bits and `_Fraction` bits. */
template <int _Exponent, int _Fraction> struct narrow_format {
    static constexpr unsigned int sign = 1u << (_Exponent + _Fraction), nan = sign - 1;
    static constexpr unsigned int infinity = sign - (1u << _Fraction);
    static constexpr unsigned int rebias = 128 - (1u << (_Exponent - 1));

    /* As if the exponent had no upper end. */
    static __HEDDLE_MEMBER_OF_BOTH unsigned int encode_magnitude(float x, rounding mode)
    {
        unsigned int bits = bits_as<unsigned int>(x) & 0x7fffffff, exponent = bits >> 23;
        unsigned int digits = bits - (rebias << 23), dropped = 23 - _Fraction;
        if (rebias && exponent <= rebias) {
            digits = (bits & 0x7fffff) | (exponent ? 1u << 23 : 0);
            dropped += rebias + 1 - exponent;
            dropped = dropped < 25 ? dropped : 25;
        }
        unsigned int rest = (1u << dropped) - 1;
        digits += mode == rounding::rn   ? rest / 2 + (digits >> dropped & 1)
                  : rounds_away(x, mode) ? rest
                                         : 0;
        return digits >> dropped;
    }

    static __HEDDLE_MEMBER_OF_BOTH unsigned short encode(float x, rounding mode)
    {
        bool may_overflow = mode == rounding::rn || rounds_away(x, mode) || __builtin_isinf(x);
        unsigned int magnitude = encode_magnitude(x, mode), most = infinity - !may_overflow;
        if (bits_as<unsigned int>(x) << 1 > 0xff000000)
            return nan;
        return (bits_as<int>(x) < 0 ? sign : 0) | (magnitude < most ? magnitude : most);
    }

    /* Magnitudes from `special` on are infinite or NaN. */
    static __HEDDLE_MEMBER_OF_BOTH float decode(unsigned int code, unsigned int special = infinity)
    {
        unsigned int magnitude = code & nan, bits = magnitude << (23 - _Fraction);
        if (magnitude >= special)
            bits |= 0x7f800000;
        else if (magnitude >> _Fraction)
            bits += rebias << 23;
        else if (rebias)
            bits =
                bits_as<unsigned int>(magnitude * bits_as<float>((rebias + 1 - _Fraction) << 23));
        return bits_as<float>(bits | (code & sign ? 0x80000000 : 0));
    }
};
} // namespace __heddle

#endif

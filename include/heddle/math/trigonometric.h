/* sin, cos, tan, sinpi and cospi. Each reduces its argument to an eighth of a turn either side of
 * 0. */
#ifndef HEDDLE_MATH_TRIGONOMETRIC_H
#define HEDDLE_MATH_TRIGONOMETRIC_H
#pragma clang system_header

#include "polynomials.h"

namespace __heddle
{

/* The angle r + quadrant pi / 2. Only the two low bits of the quadrant count. */
template <class _Real> struct angle {
    twofold<_Real> r;
    word<_Real> quadrant;
};
template <class _Real> struct sine_and_cosine {
    _Real sine, cosine;
};

/* Subtracts a multiple of pi / 2, which is held in three parts. All are positive, to keep a -0. */
template <class _Real> __HEDDLE_PART angle<_Real> reduce_moderate(_Real x)
{
    constexpr _Real first = by_type<_Real>(1.5707963f, 1.5707963267948966);
    constexpr _Real second = by_type<_Real>(7.5497894e-08f, 6.123233995736765e-17);
    constexpr _Real third = by_type<_Real>(5.3903025e-15f, 1.0828566739219139e-32);
    _Real shifted = fused(x, _Real(0.6366197723675814), shifter<_Real>()),
          n = shifted - shifter<_Real>();
    _Real exact = fused(n, -first, x), r = fused(n, -third, fused(n, -second, exact));
    return {{r, fused(n, -third, fused(n, -second, exact - r))}, bits_of(shifted)};
}

/* The magnitudes up to which reduce_moderate() is accurate. */
constexpr float moderate_float = 131072;
constexpr double moderate_double = 68719476736;

/* 64 bits of 2 / pi, of which the first has the weight 2^(63 - position). */
__HEDDLE_PART unsigned long long two_over_pi(int position)
{
    static constexpr unsigned long long words[] = {0,
                                                   0xa2f9836e4e441529,
                                                   0xfc2757d1f534ddc0,
                                                   0xdb6295993c439041,
                                                   0xfe5163abdebbc561,
                                                   0xb7246e3a424dd2e0,
                                                   0x06492eea09d1921c,
                                                   0xfe1deb1cb129a73e,
                                                   0xe88235f52ebb4484,
                                                   0xe99c7026b45f7e41,
                                                   0x3991d639835339f4,
                                                   0x9c845f8bbdf9283b,
                                                   0x1ff897ffde05980f,
                                                   0xef2f118b5a0a6d1f,
                                                   0x6d367ecf27cb09b7,
                                                   0x4f463f669e5fea2d,
                                                   0x7527bac7ebe5f17b,
                                                   0x3d0739f78a5292ea,
                                                   0x6bfb5fb11f8d5d08,
                                                   0x56033046fc7b6bab};
    int index = position >> 6, shift = position & 63;
    return words[index] << shift | words[index + 1] >> 1 >> (63 - shift);
}

/* Payne and Hanek's reduction: multiplies by only those bits of 2 / pi that matter modulo 4. */
__HEDDLE_CALLED angle<double> __nv_reduce_large(double x)
{
    if (!(magnitude(x) < infinity))
        return {{not_a_number, 0}, 0};
    typedef unsigned __int128 wide;
    wide integer = (bits_of(x) & 0xfffffffffffff) | 0x10000000000000;
    int position = int(bits_of(magnitude(x)) >> 52) - 1075 + 62;
    wide turns = (integer * two_over_pi(position) << 64) + integer * two_over_pi(position + 64) +
                 (integer * two_over_pi(position + 128) >> 64);
    unsigned long long quadrant = (turns + (wide(1) << 125)) >> 126;

    /* The signed fraction of a quadrant, in three pieces of 42 bits. */
    constexpr long long mask = (1ll << 42) - 1;
    constexpr double unit = 1.0 / (1ll << 42);
    double top = (long long)(turns >> 62) >> 22, middle = (long long)(turns >> 42) & mask,
           bottom = (long long)turns & mask;
    twofold<double> fraction = ordered_sum(top, product(middle, unit));
    fraction.low = fused(bottom, unit * unit, fraction.low);
    twofold<double> r = times(fraction, pi_times<double>(unit / 2));
    r = ordered_sum(r.high, r.low);
    return x < 0 ? angle<double>{negated(r), -quadrant} : angle<double>{r, quadrant};
}

__HEDDLE_PART angle<double> reduce_angle(double x)
{
    angle<double> reduced = reduce_moderate(x);
    return __builtin_expect(magnitude(x) > moderate_double, 0) ? __nv_reduce_large(x) : reduced;
}

__HEDDLE_CALLED angle<float> __nv_reduce_largef(float x)
{
    angle<double> reduced = reduce_angle(double(x));
    return {{float(reduced.r.high), 0}, (unsigned int)reduced.quadrant};
}

__HEDDLE_PART angle<float> reduce_angle(float x)
{
    angle<float> reduced = reduce_moderate(x);
    return __builtin_expect(magnitude(x) > moderate_float, 0) ? __nv_reduce_largef(x) : reduced;
}

/* Adding 0 to the cube keeps the sine of -0 negative. */
template <class _Real> __HEDDLE_PART sine_and_cosine<_Real> near_zero(_Real r)
{
    _Real z = r * r;
    return {fused(fused(z, r, _Real(0)), sin_polynomial(z), r),
            horner(z, cos_polynomial(z), _Real(-0.5), _Real(1))};
}

template <class _Real>
__HEDDLE_PART sine_and_cosine<twofold<_Real>> precisely_near_zero(twofold<_Real> r)
{
    twofold<_Real> z = exact_product(r.high, r.high),
                   head = ordered_sum(_Real(1), product(z.high, _Real(-0.5)));
    _Real low = fused(-r.high, r.low, fused(z.low, _Real(-0.5), head.low));
    return {ordered_sum(r.high, fused(z.high * r.high, sin_polynomial(z.high), r.low * head.high)),
            ordered_sum(head.high, fused(z.high * z.high, cos_polynomial(z.high), low))};
}

template <class _Real>
__HEDDLE_PART sine_and_cosine<_Real> turned(sine_and_cosine<_Real> of_r, word<_Real> quadrant)
{
    constexpr int to_sign = 8 * sizeof(_Real) - 2;
    bool odd = quadrant & 1;
    return {sign_bit_onto(odd ? of_r.cosine : of_r.sine, from_bits(quadrant << to_sign)),
            sign_bit_onto(odd ? of_r.sine : of_r.cosine, from_bits((quadrant + 1) << to_sign))};
}

template <class _Real> __HEDDLE_PART sine_and_cosine<_Real> circular(_Real x)
{
    angle<_Real> reduced = reduce_angle(x);
    return turned(near_zero(reduced.r.high), reduced.quadrant);
}

__HEDDLE_PART float tangent(float x)
{
    angle<float> reduced = reduce_angle(x);
    sine_and_cosine<float> of_r = near_zero(reduced.r.high);
    bool odd = reduced.quadrant & 1;
    return quotient(odd ? -of_r.cosine : of_r.sine, odd ? of_r.sine : of_r.cosine);
}

__HEDDLE_PART double tangent(double x)
{
    angle<double> reduced = reduce_angle(x);
    sine_and_cosine<twofold<double>> of_r = precisely_near_zero(reduced.r);
    bool odd = reduced.quadrant & 1;
    twofold<double> above = of_r.sine, below = of_r.cosine;
    double result =
        rounded(over(twofold<double>{odd ? -below.high : above.high, odd ? -below.low : above.low},
                     twofold<double>{odd ? above.high : below.high, odd ? above.low : below.low}));
    return x == 0 ? x : result;
}

/* The sine and cosine of pi x. A zero sine has the sign of x, and a zero cosine is positive. */
template <class _Real> __HEDDLE_PART sine_and_cosine<_Real> circular_pi(_Real x)
{
    _Real within_turn = fused(nearest(x * _Real(0.5)), _Real(-2), x);
    _Real shifted = fused(within_turn, _Real(2), shifter<_Real>());
    _Real r = fused(shifted - shifter<_Real>(), _Real(-0.5), within_turn);
    sine_and_cosine<twofold<_Real>> of_r = precisely_near_zero(times(pi_times<_Real>(1), r));
    sine_and_cosine<_Real> result =
        turned(sine_and_cosine<_Real>{of_r.sine.high, of_r.cosine.high}, bits_of(shifted));
    return {result.sine == 0 ? with_sign(_Real(0), x) : result.sine, result.cosine + 0};
}

/* Both results come back as values, so that the call stays free of side effects. */
#define __HEDDLE_EXPORT_BOTH(name, T, function)                          \
    __HEDDLE_CALLED __heddle::sine_and_cosine<T> __nv_##name##_pair(T x) \
    {                                                                    \
        return __heddle::function(x);                                    \
    }                                                                    \
    __HEDDLE_PART void __nv_##name(T x, T *sine, T *cosine)              \
    {                                                                    \
        __heddle::sine_and_cosine<T> both = __nv_##name##_pair(x);       \
        *sine = both.sine;                                               \
        *cosine = both.cosine;                                           \
    }

} // namespace __heddle

__HEDDLE_EXPORT(sin, circular(x).sine)
__HEDDLE_EXPORT(cos, circular(x).cosine)
__HEDDLE_EXPORT(tan, tangent(x))
__HEDDLE_EXPORT(sinpi, circular_pi(x).sine)
__HEDDLE_EXPORT(cospi, circular_pi(x).cosine)
__HEDDLE_EXPORT_BOTH(sincosf, float, circular)
__HEDDLE_EXPORT_BOTH(sincos, double, circular)
__HEDDLE_EXPORT_BOTH(sincospif, float, circular_pi)
__HEDDLE_EXPORT_BOTH(sincospi, double, circular_pi)

#endif

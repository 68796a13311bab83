/* Cube roots, reciprocal square roots, and the lengths of vectors with their reciprocals. */
#ifndef HEDDLE_MATH_ROOTS_H
#define HEDDLE_MATH_ROOTS_H
#pragma clang system_header

#include "exact.h"

namespace __heddle
{

/* a^(-1/3), to a little over half the precision, for a well within the normal range. */
template <class _Real> __HEDDLE_PART _Real rough_inverse_cube_root(_Real a)
{
    /* The high word is nearly a logarithm. The constant is 4/3 of the word of 1, less a little. */
    constexpr int shift = 8 * sizeof(_Real) - 32;
    constexpr unsigned int start = shift ? 0x553ef000 : 0x54a23000;
    _Real r = from_bits(word<_Real>(start - (unsigned int)(bits_of(a) >> shift) / 3) << shift);
    for (int step = 0; step < (shift ? 2 : 1); step++) {
        _Real error = fused(-a * r, r * r, _Real(1));
        r = fused(r * error, horner(error, _Real(14.0 / 81), _Real(2.0 / 9), _Real(1.0 / 3)), r);
    }
    return r;
}

/* Both move the argument toward 1 by 2^60, and end with a Newton step on an exact residual. */
template <class _Real> __HEDDLE_PART _Real cube_root(_Real x)
{
    bool small = magnitude(x) < 1;
    _Real a = magnitude(x) * two_to<_Real>(small ? 60 : -60), r = rough_inverse_cube_root(a);
    _Real inverse_square = r * r, y = a * inverse_square;
    twofold<_Real> square = exact_product(y, y);
    y = fused(fused(square.low, y, fused(square.high, y, -a)), inverse_square * _Real(-1.0 / 3), y);
    return is_ordinary(x) ? with_sign(y * two_to<_Real>(small ? -20 : 20), x) : x;
}

template <class _Real> __HEDDLE_PART _Real inverse_cube_root(_Real x)
{
    bool small = magnitude(x) < 1;
    _Real a = magnitude(x) * two_to<_Real>(small ? 60 : -60), r = rough_inverse_cube_root(a);
    twofold<_Real> nearly_1 = times(exact_product(a, r), exact_product(r, r));
    r = fused((1 - nearly_1.high) - nearly_1.low, r * _Real(1.0 / 3), r);
    return is_ordinary(x) ? with_sign(r * two_to<_Real>(small ? 20 : -20), x)
                          : quotient(_Real(1), x);
}

/* Squares of floats are exact in a double, and cannot overflow. An infinity outweighs a NaN. */
__HEDDLE_PART float length(int count, const float *values, bool inverse)
{
    double sum = 0;
    bool infinite = false;
    for (int i = 0; i < count; i++) {
        sum = fused(double(values[i]), double(values[i]), sum);
        infinite |= magnitude(values[i]) == infinity;
    }
    double size = infinite ? infinity : root(sum);
    return inverse ? 1 / size : size;
}

__HEDDLE_PART double length(int count, const double *values, bool inverse)
{
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = at_least(largest, magnitude(values[i]));
    int shift = largest > 1e100 ? -600 : largest < 1e-100 ? 600 : 0;
    twofold<double> sum = {0, 0};
    for (int i = 0; i < count; i++) {
        double value = values[i] * two_to<double>(shift);
        sum = plus(sum, exact_product(value, value));
    }
    double size = root(sum.high);
    if (largest == infinity || size == 0)
        return inverse ? 1 / largest : largest;
    if (!inverse)
        return size * two_to<double>(-shift);
    double r = 1 / size, size_low = (fused(-size, size, sum.high) + sum.low) * (0.5 * r);
    return fused(fused(-size_low, r, fused(-size, r, 1.0)), r, r) * two_to<double>(shift);
}

template <class _Real, class... _Rest>
__HEDDLE_PART _Real length_of(bool inverse, _Real first, _Rest... rest)
{
    const _Real values[] = {first, rest...};
    return length(1 + sizeof...(rest), values, inverse);
}

} // namespace __heddle

__HEDDLE_EXPORT(cbrt, cube_root(x))
__HEDDLE_EXPORT(rcbrt, inverse_cube_root(x))

/* Device code has an instruction for the first; this one is the host's. */
__HEDDLE_PART float __nv_rsqrtf(float x)
{
    return 1 / __heddle::root(double(x));
}
__HEDDLE_PART double __nv_rsqrt(double x)
{
    return 1 / __heddle::root(x);
}

#define __HEDDLE_EXPORT_LENGTHS(T, r, f, inverse)                 \
    __HEDDLE_CALLED T __nv_##r##hypot##f(T x, T y)                \
    {                                                             \
        return __heddle::length_of(inverse, x, y);                \
    }                                                             \
    __HEDDLE_CALLED T __nv_##r##norm3d##f(T x, T y, T z)          \
    {                                                             \
        return __heddle::length_of(inverse, x, y, z);             \
    }                                                             \
    __HEDDLE_CALLED T __nv_##r##norm4d##f(T x, T y, T z, T w)     \
    {                                                             \
        return __heddle::length_of(inverse, x, y, z, w);          \
    }                                                             \
    __HEDDLE_PART T __nv_##r##norm##f(int count, const T *values) \
    {                                                             \
        return __heddle::length(count, values, inverse);          \
    }
__HEDDLE_EXPORT_LENGTHS(float, , f, false)
__HEDDLE_EXPORT_LENGTHS(float, r, f, true)
__HEDDLE_EXPORT_LENGTHS(double, , , false)
__HEDDLE_EXPORT_LENGTHS(double, r, , true)

#endif

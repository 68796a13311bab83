/* From bits to the values of a distribution. This is C too. */
#ifndef HEDDLE_RANDOM_VALUES_H
#define HEDDLE_RANDOM_VALUES_H

#include "../../cuda_runtime.h"
#include "steps.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#define __RANDOM_2POW32 4294967296.0
#define __RANDOM_TURN 6.283185307179586

/* All uniform values are above 0 and at most 1. */
__HEDDLE_RANDOM float __random_float(unsigned bits)
{
    return ((float)bits + 0.5f) * (float)(1 / __RANDOM_2POW32);
}

__HEDDLE_RANDOM double __random_coarse_double(unsigned bits)
{
    return ((double)bits + 1) * (1 / __RANDOM_2POW32);
}

__HEDDLE_RANDOM double __random_double_of_53(unsigned long long bits)
{
    return ((double)(long long)bits + 0.5) * (1 / (__RANDOM_2POW32 * (1 << 21)));
}

__HEDDLE_RANDOM double __random_double(unsigned first, unsigned second)
{
    return __random_double_of_53(first ^ (unsigned long long)second << 21);
}

__HEDDLE_RANDOM double __mrg_double(unsigned draw)
{
    return draw * 2.3283065498378288e-10;
}

__HEDDLE_RANDOM unsigned __mrg_bits(unsigned draw)
{
    return (unsigned)(draw * 1.000000048662);
}

/* Two normal values from two uniform ones, by Box and Muller. */
__HEDDLE_RANDOM float2 __random_normals(float u, float v)
{
    float radius = sqrtf(-2 * logf(u)), angle = v * (float)__RANDOM_TURN;
#ifdef __CUDA_ARCH__
    return make_float2(radius * __sinf(angle), radius * __cosf(angle));
#else
    return make_float2(radius * sinf(angle), radius * cosf(angle));
#endif
}

__HEDDLE_RANDOM double2 __random_normal_doubles(double u, double v)
{
    double radius = sqrt(-2 * log(u));
#ifdef __CUDA_ARCH__
    double sine, cosine;
    sincospi(2 * v, &sine, &cosine);
#else
    double sine = sin(v * __RANDOM_TURN), cosine = cos(v * __RANDOM_TURN);
#endif
    return make_double2(radius * sine, radius * cosine);
}

/* The normal value below which lies the share `tail`, of at most a half. */
__HEDDLE_RANDOM double __random_quantile(double tail)
{
#ifdef __CUDA_ARCH__
    return normcdfinv(tail);
#else
    /* Hastings's estimate is within 0.003, and each step of Halley's method cubes the error. */
    double t = sqrt(-2 * log(tail));
    double x = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t;
    for (int i = 0; i < 3; i++) {
        double step = (erfc(-x / sqrt(2.0)) / 2 - tail) * sqrt(__RANDOM_TURN) * exp(x * x / 2);
        x -= step / (1 + x * step / 2);
    }
    return x;
#endif
}

/* A normal value from a single draw, as a quasirandom sequence needs. Both tails are as fine. */
__HEDDLE_RANDOM float __random_normal_of_32(unsigned bits)
{
    int is_upper = bits > 0x80000000;
    float tail = __random_float(is_upper ? ~bits : bits);
#ifdef __CUDA_ARCH__
    float value = normcdfinvf(tail);
#else
    float value = (float)__random_quantile(tail);
#endif
    return is_upper ? -value : value;
}

__HEDDLE_RANDOM double __random_normal_double_of_32(unsigned bits)
{
    int is_upper = bits > 0x80000000;
    double value = __random_quantile(((is_upper ? ~bits : bits) + 0.5) / __RANDOM_2POW32);
    return is_upper ? -value : value;
}

__HEDDLE_RANDOM double __random_normal_double_of_64(unsigned long long bits)
{
    int is_upper = bits >> 11 > (unsigned long long)1 << 52;
    double value = __random_quantile(__random_double_of_53((is_upper ? ~bits : bits) >> 11));
    return is_upper ? -value : value;
}

enum { __POISSON_NEARLY_NORMAL = 4000 };

/* The chance of the likeliest value, which is all that __random_poisson needs to be told. */
__HEDDLE_RANDOM double __poisson_peak(double lambda)
{
    double mode = floor(lambda);
    return exp((mode ? mode * log(lambda) - lgamma(mode + 1) : 0) - lambda);
}

/* A Poisson value from a single draw: the values take their shares from the likeliest outwards. */
__HEDDLE_RANDOM unsigned __random_poisson(unsigned bits, double lambda, double peak)
{
    if (lambda > __POISSON_NEARLY_NORMAL) {
        double z = __random_normal_double_of_32(bits); /* with Cornish and Fisher's term for skew */
        return (unsigned)fmin(lambda + sqrt(lambda) * z + (z * z + 2) / 6, __RANDOM_2POW32 - 1);
    }
    double left = (bits + 0.5) / __RANDOM_2POW32 - peak, above = peak, below = peak;
    double high = floor(lambda), low = high;
    while (left > 0 && above > 0) {
        above *= lambda / ++high;
        if ((left -= above) <= 0)
            break;
        below *= low-- / lambda; /* 0 for good, once below the value 0 */
        if ((left -= below) <= 0)
            return (unsigned)low;
    }
    return (unsigned)high;
}

#endif

/*
 * The math functions under their public names: sinf(float), sin(double), sin(float), sin(int) and
 * std::sin. Those that are an instruction or two are here; the rest call the library in math/.
 */
#ifndef HEDDLE_MATH_OVERLOADS_H
#define HEDDLE_MATH_OVERLOADS_H
#pragma clang system_header

#include "float_intrinsics.h"
#include "math/library.h"

/* The shapes of functions. */
#define __HEDDLE_X(T, name, call) \
    T name(T x)                   \
    {                             \
        return call(x);           \
    }
#define __HEDDLE_XY(T, name, call) \
    T name(T x, T y)               \
    {                              \
        return call(x, y);         \
    }
#define __HEDDLE_XYZ(T, name, call) \
    T name(T x, T y, T z)           \
    {                               \
        return call(x, y, z);       \
    }
#define __HEDDLE_XYZW(T, name, call) \
    T name(T x, T y, T z, T w)       \
    {                                \
        return call(x, y, z, w);     \
    }
#define __HEDDLE_NX(T, name, call) \
    T name(int n, T x)             \
    {                              \
        return call(n, x);         \
    }
#define __HEDDLE_XN(T, name, call) \
    T name(T x, int n)             \
    {                              \
        return call(x, n);         \
    }
#define __HEDDLE_XL(T, name, call)                                    \
    T name(T x, long n)                                               \
    {                                                                 \
        return call(x, n < -9999 ? -9999 : n > 9999 ? 9999 : int(n)); \
    }
#define __HEDDLE_ARRAY(T, name, call) \
    T name(int n, const T *values)    \
    {                                 \
        return call(n, values);       \
    }
#define __HEDDLE_TO_INT(T, name, call) \
    int name(T x)                      \
    {                                  \
        return call(x);                \
    }
#define __HEDDLE_TO_LONG(T, name, call)    \
    long name(T x)                         \
    {                                      \
        return __heddle::to_long(call(x)); \
    }
#define __HEDDLE_TO_LONG_LONG(T, name, call) \
    long long name(T x)                      \
    {                                        \
        return __heddle::to_long(call(x));   \
    }
#define __HEDDLE_SPLIT(T, name, call) \
    T name(T x, T *whole)             \
    {                                 \
        return call(x, whole);        \
    }
#define __HEDDLE_EXPONENT(T, name, call) \
    T name(T x, int *exponent)           \
    {                                    \
        return call(x, exponent);        \
    }
#define __HEDDLE_QUOTIENT(T, name, call) \
    T name(T x, T y, int *quotient)      \
    {                                    \
        return call(x, y, quotient);     \
    }
#define __HEDDLE_PAIR(T, name, call)   \
    void name(T x, T *sine, T *cosine) \
    {                                  \
        call(x, sine, cosine);         \
    }

/* The C library has it for the host, though not in std. */
#define __HEDDLE_POSIX(SHAPE, name, for_float, for_double) \
    __HEDDLE_DEVICE SHAPE(float, name##f, for_float)       \
    __HEDDLE_DEVICE SHAPE(float, name, for_float)          \
    __HEDDLE_DEVICE SHAPE(double, name, for_double)

#define __HEDDLE_STANDARD(SHAPE, name, for_float, for_double) \
    __HEDDLE_POSIX(SHAPE, name, for_float, for_double)        \
    namespace std                                             \
    {                                                         \
    using ::name;                                             \
    using ::name##f;                                          \
    }

/* Only CUDA has it, so the host needs it too. Newer C libraries have some; theirs are then used. */
#define __HEDDLE_FOR_HOST(SHAPE, name)                                       \
    __HEDDLE_YIELDING __HEDDLE_INLINE SHAPE(float, name##f, __nv_##name##f)  \
        __HEDDLE_YIELDING __HEDDLE_INLINE SHAPE(float, name, __nv_##name##f) \
            __HEDDLE_YIELDING __HEDDLE_INLINE SHAPE(double, name, __nv_##name)

/* An integer argument counts as a double. The standard library's version would call the host's. */
#define __HEDDLE_OF_INTEGER(side, name, call)                                               \
    template <class _Integer>                                                               \
    side typename __heddle::only_if<__is_integral(_Integer), double>::type name(_Integer x) \
    {                                                                                       \
        return call(double(x));                                                             \
    }

#ifdef __HEDDLE_FAST_MATH__
#define __HEDDLE_FAST(name) __##name##f
#else
#define __HEDDLE_FAST(name) __nv_##name##f
#endif

namespace __heddle
{
__HEDDLE_DEVICE long long to_long(float whole)
{
    return __float2ll_rn(whole);
}
__HEDDLE_DEVICE long long to_long(double whole)
{
    return __double2ll_rn(whole);
}
__HEDDLE_DEVICE float approximate_rsqrt(float x)
{
    return __HEDDLE_FLUSHING(rsqrt_approx, x);
}

/* Programs write pow(x, 2) for a square. The product is the correctly rounded power. */
__HEDDLE_DEVICE float power(float x, float y)
{
    return __builtin_constant_p(y) && y == 2 ? __fmul_rn(x, x) : __HEDDLE_FAST(pow)(x, y);
}
__HEDDLE_DEVICE double power(double x, double y)
{
    return __builtin_constant_p(y) && y == 2 ? __dmul_rn(x, x) : __nv_pow(x, y);
}
} // namespace __heddle

__HEDDLE_DEVICE float __tanhf(float x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
    __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
#else
    return __nv_tanhf(x);
#endif
}

#define __HEDDLE_INSTRUCTION(SHAPE, name) \
    __HEDDLE_STANDARD(SHAPE, name, __builtin_##name##f, __builtin_##name)
__HEDDLE_INSTRUCTION(__HEDDLE_X, sqrt)
__HEDDLE_INSTRUCTION(__HEDDLE_X, fabs)
__HEDDLE_INSTRUCTION(__HEDDLE_X, floor)
__HEDDLE_INSTRUCTION(__HEDDLE_X, ceil)
__HEDDLE_INSTRUCTION(__HEDDLE_X, trunc)
__HEDDLE_INSTRUCTION(__HEDDLE_X, rint)
__HEDDLE_INSTRUCTION(__HEDDLE_XY, fmin)
__HEDDLE_INSTRUCTION(__HEDDLE_XY, fmax)
__HEDDLE_INSTRUCTION(__HEDDLE_XY, copysign)
__HEDDLE_INSTRUCTION(__HEDDLE_XYZ, fma)
__HEDDLE_STANDARD(__HEDDLE_X, nearbyint, __builtin_rintf, __builtin_rint)
__HEDDLE_STANDARD(__HEDDLE_TO_LONG, lrint, float, double)
__HEDDLE_STANDARD(__HEDDLE_TO_LONG_LONG, llrint, float, double)
__HEDDLE_STANDARD(__HEDDLE_TO_LONG, lround, __nv_roundf, __nv_round)
__HEDDLE_STANDARD(__HEDDLE_TO_LONG_LONG, llround, __nv_roundf, __nv_round)
__HEDDLE_STANDARD(__HEDDLE_XY, pow, __heddle::power, __heddle::power)
__HEDDLE_STANDARD(__HEDDLE_XN, scalbn, __nv_ldexpf, __nv_ldexp)
__HEDDLE_STANDARD(__HEDDLE_XL, scalbln, __nv_ldexpf, __nv_ldexp)

#define __HEDDLE_LIBRARY(SHAPE, name) __HEDDLE_STANDARD(SHAPE, name, __nv_##name##f, __nv_##name)
__HEDDLE_LIBRARY(__HEDDLE_XY, atan2)
__HEDDLE_LIBRARY(__HEDDLE_XY, fdim)
__HEDDLE_LIBRARY(__HEDDLE_XY, fmod)
__HEDDLE_LIBRARY(__HEDDLE_XY, hypot)
__HEDDLE_LIBRARY(__HEDDLE_XY, nextafter)
__HEDDLE_LIBRARY(__HEDDLE_XY, remainder)
__HEDDLE_LIBRARY(__HEDDLE_XN, ldexp)
__HEDDLE_LIBRARY(__HEDDLE_TO_INT, ilogb)
__HEDDLE_LIBRARY(__HEDDLE_SPLIT, modf)
__HEDDLE_LIBRARY(__HEDDLE_EXPONENT, frexp)
__HEDDLE_LIBRARY(__HEDDLE_QUOTIENT, remquo)

/* Further forms that the standard library has only for the host. */
#define __HEDDLE_AS_DOUBLE(Result, name, parameters, ...)                                 \
    template <class _Integer>                                                             \
    __HEDDLE_DEVICE                                                                       \
        typename __heddle::only_if<__is_integral(_Integer), Result>::type name parameters \
    {                                                                                     \
        return name(__VA_ARGS__);                                                         \
    }                                                                                     \
    namespace std                                                                         \
    {                                                                                     \
    using ::name;                                                                         \
    }
__HEDDLE_AS_DOUBLE(double, ldexp, (_Integer x, int n), double(x), n)
__HEDDLE_AS_DOUBLE(double, scalbn, (_Integer x, int n), double(x), n)
__HEDDLE_AS_DOUBLE(double, scalbln, (_Integer x, long n), double(x), n)
__HEDDLE_AS_DOUBLE(double, frexp, (_Integer x, int *exponent), double(x), exponent)
__HEDDLE_AS_DOUBLE(int, ilogb, (_Integer x), double(x))
__HEDDLE_AS_DOUBLE(long, lrint, (_Integer x), double(x))
__HEDDLE_AS_DOUBLE(long, lround, (_Integer x), double(x))
__HEDDLE_AS_DOUBLE(long long, llrint, (_Integer x), double(x))
__HEDDLE_AS_DOUBLE(long long, llround, (_Integer x), double(x))

template <class _X, class _Y> __HEDDLE_DEVICE double remquo(_X x, _Y y, int *quotient)
{
    return __nv_remquo(x, y, quotient);
}

/* On the device a long double is a double. */
#define __HEDDLE_LONG(SHAPE, name) __HEDDLE_DEVICE SHAPE(long double, name, __nv_##name)
__HEDDLE_LONG(__HEDDLE_XY, atan2)
__HEDDLE_LONG(__HEDDLE_XY, fmod)
__HEDDLE_LONG(__HEDDLE_XY, hypot)
__HEDDLE_LONG(__HEDDLE_XY, pow)

__HEDDLE_DEVICE float nanf(const char *)
{
    return __builtin_nanf("");
}
__HEDDLE_DEVICE double nan(const char *)
{
    return __builtin_nan("");
}

namespace std
{
using ::atan2;
using ::fmod;
using ::hypot;
using ::nan;
using ::nanf;
using ::pow;
using ::remquo;

__HEDDLE_DEVICE __HEDDLE_XYZ(float, hypot, __nv_norm3df) template <class _X, class _Y, class _Z>
__HEDDLE_DEVICE double hypot(_X x, _Y y, _Z z)
{
    return __nv_norm3d(x, y, z);
}
} // namespace std

#define __HEDDLE_FUNCTION_BY(name, for_float)               \
    __HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, name, __nv_##name) \
    __HEDDLE_LONG(__HEDDLE_X, name)                         \
    __HEDDLE_STANDARD(__HEDDLE_X, name, for_float, __nv_##name)
#define __HEDDLE_FUNCTION(name) __HEDDLE_FUNCTION_BY(name, __nv_##name##f)
__HEDDLE_FUNCTION_BY(sin, __HEDDLE_FAST(sin))
__HEDDLE_FUNCTION_BY(cos, __HEDDLE_FAST(cos))
__HEDDLE_FUNCTION_BY(tan, __HEDDLE_FAST(tan))
__HEDDLE_FUNCTION_BY(exp, __HEDDLE_FAST(exp))
__HEDDLE_FUNCTION_BY(log, __HEDDLE_FAST(log))
__HEDDLE_FUNCTION_BY(log2, __HEDDLE_FAST(log2))
__HEDDLE_FUNCTION_BY(log10, __HEDDLE_FAST(log10))
__HEDDLE_FUNCTION_BY(tanh, __HEDDLE_FAST(tanh))
__HEDDLE_FUNCTION(acos)
__HEDDLE_FUNCTION(acosh)
__HEDDLE_FUNCTION(asin)
__HEDDLE_FUNCTION(asinh)
__HEDDLE_FUNCTION(atan)
__HEDDLE_FUNCTION(atanh)
__HEDDLE_FUNCTION(cbrt)
__HEDDLE_FUNCTION(cosh)
__HEDDLE_FUNCTION(erf)
__HEDDLE_FUNCTION(erfc)
__HEDDLE_FUNCTION(exp2)
__HEDDLE_FUNCTION(expm1)
__HEDDLE_FUNCTION(lgamma)
__HEDDLE_FUNCTION(log1p)
__HEDDLE_FUNCTION(logb)
__HEDDLE_FUNCTION(round)
__HEDDLE_FUNCTION(sinh)
__HEDDLE_FUNCTION(tgamma)

#define __HEDDLE_POSIX_FUNCTION(name, for_float)            \
    __HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, name, __nv_##name) \
    __HEDDLE_POSIX(__HEDDLE_X, name, for_float, __nv_##name)
__HEDDLE_POSIX_FUNCTION(exp10, __HEDDLE_FAST(exp10))
__HEDDLE_POSIX_FUNCTION(j0, __nv_j0f)
__HEDDLE_POSIX_FUNCTION(j1, __nv_j1f)
__HEDDLE_POSIX_FUNCTION(y0, __nv_y0f)
__HEDDLE_POSIX_FUNCTION(y1, __nv_y1f)
__HEDDLE_POSIX(__HEDDLE_NX, jn, __nv_jnf, __nv_jn)
__HEDDLE_POSIX(__HEDDLE_NX, yn, __nv_ynf, __nv_yn)
__HEDDLE_POSIX(__HEDDLE_PAIR, sincos, __HEDDLE_FAST(sincos), __nv_sincos)

#define __HEDDLE_CUDA_FUNCTION(name, for_float) \
    __HEDDLE_POSIX_FUNCTION(name, for_float)    \
    __HEDDLE_FOR_HOST(__HEDDLE_X, name)         \
    __HEDDLE_OF_INTEGER(__HEDDLE_INLINE, name, __nv_##name)
__HEDDLE_CUDA_FUNCTION(rsqrt, __heddle::approximate_rsqrt)
__HEDDLE_CUDA_FUNCTION(rcbrt, __nv_rcbrtf)
__HEDDLE_CUDA_FUNCTION(sinpi, __nv_sinpif)
__HEDDLE_CUDA_FUNCTION(cospi, __nv_cospif)
__HEDDLE_CUDA_FUNCTION(erfinv, __nv_erfinvf)
__HEDDLE_CUDA_FUNCTION(erfcinv, __nv_erfcinvf)
__HEDDLE_CUDA_FUNCTION(erfcx, __nv_erfcxf)
__HEDDLE_CUDA_FUNCTION(normcdf, __nv_normcdff)
__HEDDLE_CUDA_FUNCTION(normcdfinv, __nv_normcdfinvf)
__HEDDLE_CUDA_FUNCTION(cyl_bessel_i0, __nv_cyl_bessel_i0f)
__HEDDLE_CUDA_FUNCTION(cyl_bessel_i1, __nv_cyl_bessel_i1f)

__HEDDLE_POSIX(__HEDDLE_PAIR, sincospi, __nv_sincospif, __nv_sincospi)
__HEDDLE_FOR_HOST(__HEDDLE_PAIR, sincospi)

/* These have no overloads, so that arguments of mixed types convert. */
#define __HEDDLE_NORM(SHAPE, name)                        \
    __HEDDLE_DEVICE SHAPE(float, name##f, __nv_##name##f) \
        __HEDDLE_DEVICE SHAPE(double, name, __nv_##name)
__HEDDLE_NORM(__HEDDLE_XY, rhypot)
__HEDDLE_NORM(__HEDDLE_XYZ, norm3d)
__HEDDLE_NORM(__HEDDLE_XYZ, rnorm3d)
__HEDDLE_NORM(__HEDDLE_XYZW, norm4d)
__HEDDLE_NORM(__HEDDLE_XYZW, rnorm4d)
__HEDDLE_NORM(__HEDDLE_ARRAY, norm)
__HEDDLE_NORM(__HEDDLE_ARRAY, rnorm)

__HEDDLE_DEVICE double fdivide(double x, double y)
{
    return x / y;
}
__HEDDLE_DEVICE float fdividef(float x, float y)
{
#ifdef __HEDDLE_FAST_MATH__
    return __fdividef(x, y);
#else
    return x / y;
#endif
}

#endif

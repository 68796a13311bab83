/* Complex numbers for C and C++, on the host and the device. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include "vector_types.h"

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __HEDDLE_COMPLEX static __inline__ __attribute__((unused)) __host__ __device__

#define __HEDDLE_COMPLEX_FUNCTIONS(Complex, Real, f)                                              \
    __HEDDLE_COMPLEX Complex make_##Complex(Real real, Real imaginary)                            \
    {                                                                                             \
        Complex z = {real, imaginary};                                                            \
        return z;                                                                                 \
    }                                                                                             \
    __HEDDLE_COMPLEX Real cuCreal##f(Complex z)                                                   \
    {                                                                                             \
        return z.x;                                                                               \
    }                                                                                             \
    __HEDDLE_COMPLEX Real cuCimag##f(Complex z)                                                   \
    {                                                                                             \
        return z.y;                                                                               \
    }                                                                                             \
    __HEDDLE_COMPLEX Real cuCabs##f(Complex z)                                                    \
    {                                                                                             \
        return hypot##f(z.x, z.y);                                                                \
    }                                                                                             \
    __HEDDLE_COMPLEX Complex cuConj##f(Complex z)                                                 \
    {                                                                                             \
        return make_##Complex(z.x, -z.y);                                                         \
    }                                                                                             \
    __HEDDLE_COMPLEX Complex cuCadd##f(Complex a, Complex b)                                      \
    {                                                                                             \
        return make_##Complex(a.x + b.x, a.y + b.y);                                              \
    }                                                                                             \
    __HEDDLE_COMPLEX Complex cuCsub##f(Complex a, Complex b)                                      \
    {                                                                                             \
        return make_##Complex(a.x - b.x, a.y - b.y);                                              \
    }                                                                                             \
    __HEDDLE_COMPLEX Complex cuCmul##f(Complex a, Complex b)                                      \
    {                                                                                             \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                      \
    }                                                                                             \
    __HEDDLE_COMPLEX Complex cuCfma##f(Complex a, Complex b, Complex c)                           \
    {                                                                                             \
        return cuCadd##f(cuCmul##f(a, b), c);                                                     \
    }                                                                                             \
    /* Both sides are multiplied by the conjugate of b, scaled down so that nothing overflows. */ \
    __HEDDLE_COMPLEX Complex cuCdiv##f(Complex a, Complex b)                                      \
    {                                                                                             \
        Real size = fmax##f(fabs##f(b.x), fabs##f(b.y));                                          \
        Complex factor = make_##Complex(b.x / size, -b.y / size);                                 \
        Complex above = cuCmul##f(a, factor);                                                     \
        Real below = cuCmul##f(b, factor).x;                                                      \
        return make_##Complex(above.x / below, above.y / below);                                  \
    }
__HEDDLE_COMPLEX_FUNCTIONS(cuFloatComplex, float, f)
__HEDDLE_COMPLEX_FUNCTIONS(cuDoubleComplex, double, )

__HEDDLE_COMPLEX cuComplex make_cuComplex(float real, float imaginary)
{
    return make_cuFloatComplex(real, imaginary);
}
__HEDDLE_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z)
{
    return make_cuDoubleComplex(z.x, z.y);
}
__HEDDLE_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z)
{
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif

/* The headers that host compilers read work in plain C. */
#include <cuComplex.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <vector_functions.h>

#include <stdio.h>

_Static_assert(_Alignof(int2) == 8 && _Alignof(double4_32a) == 32 && sizeof(uchar3) == 3, "layout");

int main(void)
{
    cuDoubleComplex huge = make_cuDoubleComplex(0x3p1000, 0x4p1000);
    cuDoubleComplex quotient = cuCdiv(cuCmul(huge, make_cuDoubleComplex(2, -1)), huge);
    const int checks[] = {quotient.x == 2, quotient.y == -1, cuCabs(huge) == 0x5p1000,
                          make_float4(1, 2, 3, CUDART_PI_F).w > 3};
    int passed = 0, failed = 0;
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        *(checks[i] ? &passed : &failed) += 1;
    printf("%d passed, %d failed\n", passed, failed);
    return failed;
}

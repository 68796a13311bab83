// flags: -arch=sm_80
// Each kind of operation rounds, each kind of instability is found, and the library raises none.
#include "common.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Arguments are exact, and a seventh of a thread's number is not. The volatile keeps lines apart.
template <class Real> __global__ void library(volatile Real *out)
{
    Real x = (threadIdx.x + 1) / Real(37), sine, cosine;
    int exponent;
    sincos(x, &sine, &cosine);
    *out = exp(x) + log(x + 2) + sine + cosine + tan(x) + sinpi(x / 2) + tanh(x);   // <- full
    *out = pow(x, Real(2.5)) + cbrt(x) + hypot(x, x) + atan2(x, Real(1)) + asin(x); // <- full
    *out = erf(x) + erfinv(x) + tgamma(x) + j0(x) + jn(2, x) + log1p(x) + expm1(x); // <- full
    *out = sin(Real(1e15) * (threadIdx.x + 1 & 8)) + 2;                             // <- full
    Real fraction = frexp(x * (Real(37) / (threadIdx.x + 1)), &exponent);
    *out = ldexp(fraction, exponent);                                     // <- full
    *out = round(threadIdx.x * Real(0.5)) + fmod(threadIdx.x, Real(2.5)); // <- full
}

// What is exact stays so, even when a difference would show the least disturbance.
__global__ void exact(volatile double *out, double two, double zero)
{
    *out = pow(two + 1, 10 * two) - 3486784401;                                  // <- 15..15
    *out = exp(zero) + cos(zero) + log(two - 1) + exp2(two) + cbrt(4 * two) - 8; // <- 15..15
    *out = sqrt(two * 8) / two - two;                                            // <- 15..15
    *out = fma(1 + 0x1p-30 * two, 1 - 0x1p-30 * two, -1);                        // <- 15..15
    *out = exp(-400 * two) + (two * 1e-200) * (1e-120 / two);                    // <- 15..15
}

__global__ void inexact(volatile double *out, volatile float *narrow, double tiny, int large)
{
    *out = 1 - cos(tiny);             // <- 0..0 few-digits cancellation
    *out = exp(tiny * tiny) - 1;      // <- 0..0 few-digits cancellation
    *out = (float)(1 + tiny) - 1.0;   // <- 0..0 few-digits ?cancellation
    *out = (float)(0.1 + tiny);       // <- 6..8
    *narrow = (float)large - 0x1p30f; // <- 0..0 few-digits cancellation
    *narrow = __fadd_rz(1, tiny) - 1; // <- 0..0 few-digits cancellation
    *narrow = 1 - __cosf(tiny);       // <- 0..2 few-digits cancellation
}

__global__ void fast(volatile float *out)
{
    float x = (threadIdx.x + 1) / 37.0f;
    *out = __expf(x) + __logf(x + 2) + __sinf(x) + rsqrtf(x) + __fdividef(1, x); // <- full
    *out = __saturatef(2 * x) + __fmul_ru(x, x) + __frcp_rd(x) + __fsqrt_rz(x);  // <- full
}

// A program's own exponential, as libraries write it.
__global__ void by_hand(float *out)
{
    float x = (threadIdx.x + 1) / 37.0f * 9, shifted = x + 0x1.8p23f, r = x - (shifted - 0x1.8p23f);
    float power = 1 + r * (0.693147f + r * (0.240227f + r * 0.0555f));
    *out = __int_as_float(__float_as_int(power) + (__float_as_int(shifted) << 23)); // <- 5..7
}

__global__ void halves(__half *out, __half2 *pairs, __nv_bfloat16 *brief, float x, int n)
{
    out[0] = __float2half(x);         // <- 2.5..3
    out[2] = __float2half(65505 + x); // <- 3..3
    __half2 sum = __float2half2_rn(0);
    for (int i = 0; i < n; i++)
        sum = __hfma2(__float2half2_rn(x), __float2half2_rn(1), sum);
    *pairs = sum;                                           // <- 0..1 few-digits
    *brief = __float2bfloat16(x) * __float2bfloat16(x + 1); // <- 1..2
}

__device__ __noinline__ double noise(double x)
{
    return (1 + x) - 1 + (1 - (1 + x * x)); // <- cancellation
}

__global__ void unstable(volatile double *out, volatile int *whole, double tiny)
{
    double a = noise(tiny), b = noise(2 * tiny);
    *whole = a < b;                    // <- unstable-branch
    *whole = isnan(1 / a);             // <- unstable-division
    *out = 1 + a * b;                  // <- 15..15 unstable-multiplication
    *out = 1 + pow(a, 3.0);            // <- 15..15 unstable-power
    *out = 1 + sqrt(a + 4e-16 * tiny); // <- 7..15 unstable-math-function
    *out = exp(1e16 * a);              // <- 0..1 few-digits unstable-math-function
    *out = 1.0 + __sinf(a);            // <- 14..15 unstable-math-function
    *out = exp(a);                     // <- 14..15
    *out = __expf(a);                  // <- 6..15
    *whole = (int)(1 + a);             // <- unstable-intrinsic
    *out = 1e9 + floor(3 + 4 * a);     // <- 8..10 unstable-intrinsic
    *out = 1 + fabs(a);                // <- 14..15 unstable-intrinsic
    *whole = signbit(a);               // <- unstable-intrinsic
}

// The compiler computes both arms. Only the one that is chosen counts.
__global__ void guarded(volatile double *out, volatile int *whole, double tiny, int is_wanted)
{
    double a = noise(tiny);
    *out = fabs(a) > 1e-9 ? 1 / a : tiny * 3; // <- 15..15
    *whole = is_wanted && a < 0;
    *out = fmax(1 + a, 1.0); // <- 14..15
}

int main()
{
    double *out = on_device<double>(1);
    float *narrow = on_device<float>(1);
    int *whole = on_device<int>(1);
    library<<<1, 32>>>(out);
    library<<<1, 32>>>(narrow);
    print("library", out);
    exact<<<1, 1>>>(out, 2, 0);
    inexact<<<1, 1>>>(out, narrow, 1e-9, (1 << 30) + 3);
    fast<<<1, 32>>>(narrow);
    by_hand<<<1, 32>>>(narrow);
    print("fast", narrow);
    __half2 *pairs = on_device<__half2>(1);
    halves<<<1, 1>>>(on_device<__half>(3), pairs, on_device<__nv_bfloat16>(1), 0.1f, 5000);
    print("halves", (int *)pairs);
    unstable<<<1, 32>>>(out, whole, 1e-17);
    guarded<<<1, 32>>>(out, whole, 1e-17, 0);
    print("guarded", out);
}

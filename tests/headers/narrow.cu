/*
 * Half, bfloat16 and 8-bit floats. Rounding is checked at and beside every value and every tie, on
 * both sides. The file is also plain C++, for the host's checks alone.
 */
#include <cuda_fp8.h>

#include <math.h>
#include <stdio.h>
#include <type_traits>

#define BOTH static __host__ __device__
/* A function of checks gives the line of the first that fails, or 0. */
#define REQUIRE(...)    \
    if (!(__VA_ARGS__)) \
    return __LINE__

static_assert(std::is_trivial<half2>::value && alignof(half2) == 4 && sizeof(nv_bfloat16) == 2, "");

BOTH unsigned int code(half x)
{
    return __half_as_ushort(x);
}
BOTH unsigned int code(nv_bfloat16 x)
{
    return __bfloat16_as_ushort(x);
}

/* `low` is a positive code, and neither it nor the next is infinite. */
#define ROUNDING(name)                                                                             \
    BOTH int name##_rounds(unsigned int low)                                                       \
    {                                                                                              \
        float x = __ushort_as_##name(low), gap = (float)__ushort_as_##name(low + 1) - x;           \
        float tie = x + gap / 2;                                                                   \
        REQUIRE(gap > 0 && code(__float2##name(x)) == low && code(__float2##name##_ru(x)) == low); \
        REQUIRE(code(__float2##name(-tie)) == (0x8000 | (low + low % 2)));                         \
        REQUIRE(code(__float2##name(nextafterf(tie, 0))) == low);                                  \
        REQUIRE(code(__double2##name(tie * (1 + 1e-15))) == low + 1);                              \
        REQUIRE(code(__double2##name(tie * (1 - 1e-15))) == low);                                  \
        REQUIRE(code(__float2##name##_rz(tie)) == low && code(__float2##name##_rd(tie)) == low);   \
        REQUIRE(code(__float2##name##_ru(nextafterf(x, INFINITY))) == low + 1);                    \
        REQUIRE(code(__float2##name##_rd(-tie)) == (0x8000 | (low + 1)));                          \
        return 0;                                                                                  \
    }
ROUNDING(half)
ROUNDING(bfloat16)

BOTH int fp8_rounds(unsigned int low, __nv_fp8_interpretation_t format)
{
    float x = (half)__nv_cvt_fp8_to_halfraw(low, format);
    float tie = (x + (float)(half)__nv_cvt_fp8_to_halfraw(low + 1, format)) / 2;
    REQUIRE(tie > x && __nv_cvt_float_to_fp8(-x, __NV_NOSAT, format) == (0x80 | low));
    REQUIRE(__nv_cvt_float_to_fp8(tie, __NV_NOSAT, format) == low + low % 2);
    REQUIRE(__nv_cvt_double_to_fp8(tie * (1 + 1e-15), __NV_NOSAT, format) == low + 1);
    return 0;
}

BOTH int rounds(unsigned int low)
{
    int line = low < 0x7bff ? half_rounds(low) : 0;
    line = line || low >= 0x7f7f ? line : bfloat16_rounds(low);
    line = line || low >= 0x7e ? line : fp8_rounds(low, __NV_E4M3);
    return line || low >= 0x7b ? line : fp8_rounds(low, __NV_E5M2);
}

BOTH int conversions(float one)
{
    REQUIRE(code(half(one)) == 0x3c00 && code(nv_bfloat16(-one)) == 0xbf80);
    REQUIRE((float)CUDART_MIN_DENORM_FP16 == ldexpf(one, -24));
    REQUIRE(__hisinf(half(65520 * one)) == 1 && __hisinf(nv_bfloat16(-1e39 * one)) == -1);
    REQUIRE(code(__float2half_rz(1e9f * one)) == 0x7bff && __hisinf(__float2half_rz(INFINITY)));
    REQUIRE(__hisnan(half(NAN * one)) && __hisnan(nv_bfloat16(NAN * one)));
    REQUIRE(__half2int_rn(half(2.5f * one)) == 2 && __half2int_rd(half(-one / 2)) == -1);
    REQUIRE(__half2short_rz(half(60000 * one)) == 32767 && __half2uint_rn(half(-one)) == 0);
    REQUIRE(__half2int_rz(CUDART_NAN_FP16) == 0 && (int)nv_bfloat16(3e9f * one) == 0x7fffffff);
    /* Rounded to float first, these would look like ties. */
    REQUIRE(code(__int2bfloat16_rn(0x40400000 + (int)one)) == 0x4e81);
    REQUIRE(code(__ll2bfloat16_rn(-0x4040000000000000 - (int)one)) == 0xde81);
    REQUIRE((float)half(nv_bfloat16(3 * one)) == 3 && !half(-0.0f * one));

    half2 pair = __floats2half2_rn(one, 2), other = {half(3), half(4)};
    REQUIRE(__highs2half2(pair, other) == make_half2(2, 4) && __low2float(pair) == 1);
    REQUIRE(__half22float2(__lowhigh2highlow(pair)).x == 2 && __high2half2(other).x == other.y);

    REQUIRE((float)__nv_fp8_e4m3(1e6f * one) == 448 && (int)__nv_fp8_e5m2(-1e6 * one) == -57344);
    REQUIRE(__nv_cvt_float_to_fp8(465 * one, __NV_NOSAT, __NV_E4M3) == 0x7f);
    REQUIRE(__nv_cvt_float_to_fp8(1e6f * one, __NV_NOSAT, __NV_E5M2) == 0x7c);
    REQUIRE(__nv_fp8x4_e4m3(pair, other).__x == 0x48444038);
    REQUIRE(((float4)__nv_fp8x4_e5m2(make_float4(one, 2, 3, -4))).w == -4);
    return 0;
}

/* `unit` is the distance from 1 to the next value. */
template <class One, class Two> BOTH int arithmetic(float unit)
{
    One one = 1, two = 2.0, tiny = unit / 2, next = 1 + unit, nan = NAN * unit, zero = 0 * unit;
    REQUIRE(one + tiny == one && next + tiny == One(1 + 2 * unit) && one / two - one == -One(0.5f));
    REQUIRE(__hadd_rn(__hmul_rn(next, next), -One(1 + 2 * unit)) == zero);
    REQUIRE(code(__hadd_sat(nan, one)) == 0 && __hmul_sat(two, two) == one);
    REQUIRE(__hmax(nan, one) == one && __hisnan(__hmin_nan(nan, one)) && __habs(-two) == two);
    REQUIRE(code(__hmax(-zero, zero)) == 0 && code(__hmin(zero, -zero)) == 0x8000);
    REQUIRE(nan != nan && !__hne(nan, one) && __hltu(nan, one) && !__hgeu(one, two) && one <= one);

    Two pair(one, two), sum = pair;
    REQUIRE((sum += pair * pair) == Two(two, One(6)) && sum++ == Two(two, One(6)) && sum > pair);
    REQUIRE(__h2div(pair, Two(two, one)) == Two(One(0.5f), two) && !(pair != Two(one, one)));
    REQUIRE(__hlt2(pair, Two(two, one)) == Two(one, zero) &&
            __hge2_mask(pair, Two(two, one)) == 0xffff0000);
#ifdef __CUDA_ARCH__
    /* The product is a tie, which a far smaller addend breaks. */
    One least = unit < 1e-3f ? 6e-8f : 1e-38f;
    REQUIRE(__hfma(One(1.5f), next, -least) == One(1.5f + unit));
    REQUIRE(__hfma2_relu(pair, Two(-one, one), Two(zero, one)) == Two(zero, One(3)));
    REQUIRE(__hcmadd(pair, pair, pair) == Two(-two, One(6)));
    REQUIRE(h2sqrt(pair * pair) == pair && hexp2(two) == One(4) && hlog(one) == zero);
    REQUIRE(hrint(One(2.5f)) == two && hceil(next) == two && hrcp(two) == One(0.5f));
#endif
    return 0;
}

BOTH int everything(float one, unsigned int first, unsigned int step)
{
    int line = conversions(one);
    line = line ? line : arithmetic<half, half2>(one / 1024);
    line = line ? line : arithmetic<nv_bfloat16, nv_bfloat162>(one / 128);
    for (unsigned int low = first; low < 0x8000 && !line; low += step)
        line = rounds(low);
    if (line)
        printf("FAIL at line %d\n", line);
    return line;
}

#ifdef __CUDACC__
#include "expect.cuh"

template <class One, class Two> static __device__ void together()
{
    __shared__ Two sums[2];
    if (threadIdx.x < 2)
        sums[threadIdx.x] = Two(One(0), One(0));
    __syncthreads();
    atomicAdd(&sums[0], Two(One(1), One(2)));
    atomicAdd(&sums[1].y, One(1));
    __syncthreads();
    EXPECT(sums[0] == Two(One(64), One(128)) && sums[1] == Two(One(0), One(64)));
    Two own = Two(One(threadIdx.x), One(-1));
    EXPECT(__shfl_xor_sync(~0u, own, 1) == Two(One(threadIdx.x ^ 1), One(-1)));
    EXPECT(__shfl_sync(~0u, own.x, 3, 8) == One(threadIdx.x / 8 * 8 + 3));
}

/* The first of a pair is its low half. */
static __device__ void pairs(float one)
{
    half2 pair = __float22half2_rn(make_float2(one, 2));
    half2 turned = __halves2half2(__high2half(pair), __low2half(pair));
    EXPECT(__high2float(turned) == 1 && __half_as_ushort(__low2half(turned)) == 0x4000);
    EXPECT(__hfma2(pair, pair, turned) == half2(3, 5) && __hmax2(pair, turned) == half2(2, 2));
    EXPECT(__hmul2(__hadd2(pair, turned), pair) == half2(3, 6) && hexp(pair.x) == half(2.71828f));
    EXPECT(__hdiv(__hsub(__int2half_rn(7), pair.x), __hneg(pair.y)) == __ushort_as_half(0xc200));
    float2 back = __bfloat1622float2(__float22bfloat162_rn(make_float2(one, 259)));
    EXPECT(back.x == 1 && back.y == 260 && __bfloat162float(__ushort_as_bfloat16(0xc040)) == -3);
}

static __device__ half2 stored[64];

static __global__ void checks()
{
    pairs(hidden(1.0f));
    together<half, half2>();
    together<nv_bfloat16, nv_bfloat162>();
    __stcg(&stored[threadIdx.x], __float2half2_rn(3));
    EXPECT(__ldca(&stored[threadIdx.x].y) == half(3));
    EXPECT(everything(hidden(1.0f), threadIdx.x, 64) == 0);
}

int main()
{
    return run_checks(64, everything(1, 0, 1) == 0);
}
#else
int main()
{
    return everything(1, 0, 1) != 0;
}
#endif

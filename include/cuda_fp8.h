/* Floats of eight bits, for storage: they convert, and do no arithmetic. */
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"

#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#pragma GCC system_header

/* E4M3 has no infinity: all its codes but the last are finite. */
__HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_float_to_fp8(float x, __nv_saturation_t saturation,
                                                       __nv_fp8_interpretation_t format)
{
    using namespace __heddle;
    unsigned int magnitude = format == __NV_E4M3
                                 ? narrow_format<4, 3>::encode_magnitude(x, rounding::rn)
                                 : narrow_format<5, 2>::encode_magnitude(x, rounding::rn);
    unsigned int most = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
    if (x != x)
        return 0x7f;
    return (bits_as<int>(x) < 0 ? 0x80 : 0) | (magnitude < most ? magnitude : most);
}

namespace __heddle
{
__HEDDLE_BOTH float widen(__nv_fp8_storage_t code, __nv_fp8_interpretation_t format)
{
    return format == __NV_E4M3 ? narrow_format<4, 3>::decode(code, 0x7f)
                               : half_format::widen(code << 8);
}
} // namespace __heddle

#define __HEDDLE_SCALAR(name, Type, as_float)                                   \
    __HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                  \
        Type x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) \
    {                                                                           \
        return __nv_cvt_float_to_fp8(as_float(x), saturation, format);          \
    }
__HEDDLE_SCALAR(double, double, __heddle::odd_float)
__HEDDLE_SCALAR(halfraw, __half_raw, __half2float)
__HEDDLE_SCALAR(bfloat16raw, __nv_bfloat16_raw, __bfloat162float)
#undef __HEDDLE_SCALAR

#define __HEDDLE_PAIR(name, Type, Element)                                          \
    __HEDDLE_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(                 \
        Type pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t format)  \
    {                                                                               \
        return __nv_cvt_##name##_to_fp8(Element{pair.y}, saturation, format) << 8 | \
               __nv_cvt_##name##_to_fp8(Element{pair.x}, saturation, format);       \
    }
__HEDDLE_PAIR(float, float2, float)
__HEDDLE_PAIR(double, double2, double)
__HEDDLE_PAIR(halfraw, __half2_raw, __half_raw)
__HEDDLE_PAIR(bfloat16raw, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef __HEDDLE_PAIR

__HEDDLE_BOTH __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                 __nv_fp8_interpretation_t format)
{
    return __float2half(__heddle::widen(code, format));
}
__HEDDLE_BOTH __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t code,
                                                     __nv_fp8_interpretation_t format)
{
    return __floats2half2_rn(__heddle::widen(code, format), __heddle::widen(code >> 8, format));
}

#ifdef __CUDA_NO_FP8_CONVERSIONS__
#define __HEDDLE_FROM(...)
#else
#define __HEDDLE_FROM(Self, code, ...)                             \
    __HEDDLE_MEMBER_OF_BOTH explicit Self(__VA_ARGS__) : __x(code) \
    {                                                              \
    }
#endif
#if defined(__CUDA_NO_FP8_CONVERSIONS__) || defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define __HEDDLE_TO(...)
#else
#define __HEDDLE_TO(Type, ...)                             \
    __HEDDLE_MEMBER_OF_BOTH explicit operator Type() const \
    {                                                      \
        return __VA_ARGS__;                                \
    }
#endif

/* The constructors saturate. */
#define __HEDDLE_CODE(conversion, value) __nv_cvt_##conversion(value, __NV_SATFINITE, __format)
#define __HEDDLE_ELEMENT(index) __heddle::widen(__x >> 8 * index, __format)
#define __HEDDLE_TO_INTEGER(Type) \
    __HEDDLE_TO(Type, __heddle::to_integer<Type>(__HEDDLE_ELEMENT(0), __heddle::rounding::rz))
#define __HEDDLE_INTEGER(Self, Type)                                            \
    __HEDDLE_FROM(Self, __HEDDLE_CODE(float_to_fp8, (float)a), Type a)          \
    __HEDDLE_FROM(Self, __HEDDLE_CODE(float_to_fp8, (float)a), unsigned Type a) \
    __HEDDLE_TO_INTEGER(Type)                                                   \
    __HEDDLE_TO_INTEGER(unsigned Type)
#define __HEDDLE_FROM_PAIRS(Self, conversion, low, high, ...)                       \
    __HEDDLE_FROM(Self,                                                             \
                  (unsigned int)__HEDDLE_CODE(conversion##2_to_fp8x2, high) << 16 | \
                      __HEDDLE_CODE(conversion##2_to_fp8x2, low),                   \
                  __VA_ARGS__)

#define __HEDDLE_TYPES(One, Two, Four, format)                                                   \
    struct One {                                                                                 \
        static constexpr __nv_fp8_interpretation_t __format = format;                            \
        __nv_fp8_storage_t __x;                                                                  \
        One() = default;                                                                         \
        __HEDDLE_FROM(One, __HEDDLE_CODE(float_to_fp8, a), float a)                              \
        __HEDDLE_FROM(One, __HEDDLE_CODE(double_to_fp8, a), double a)                            \
        __HEDDLE_FROM(One, __HEDDLE_CODE(halfraw_to_fp8, a), __half a)                           \
        __HEDDLE_FROM(One, __HEDDLE_CODE(bfloat16raw_to_fp8, a), __nv_bfloat16 a)                \
        __HEDDLE_TO(float, __HEDDLE_ELEMENT(0))                                                  \
        __HEDDLE_TO(double, __HEDDLE_ELEMENT(0))                                                 \
        __HEDDLE_TO(__half, __float2half(__HEDDLE_ELEMENT(0)))                                   \
        __HEDDLE_TO(__nv_bfloat16, __float2bfloat16(__HEDDLE_ELEMENT(0)))                        \
        __HEDDLE_TO(bool, __x & 0x7f)                                                            \
        __HEDDLE_TO_INTEGER(char)                                                                \
        __HEDDLE_TO_INTEGER(signed char)                                                         \
        __HEDDLE_TO_INTEGER(unsigned char)                                                       \
        __HEDDLE_INTEGER(One, short)                                                             \
        __HEDDLE_INTEGER(One, int)                                                               \
        __HEDDLE_INTEGER(One, long)                                                              \
        __HEDDLE_INTEGER(One, long long)                                                         \
    };                                                                                           \
    struct Two {                                                                                 \
        static constexpr __nv_fp8_interpretation_t __format = format;                            \
        __nv_fp8x2_storage_t __x;                                                                \
        Two() = default;                                                                         \
        __HEDDLE_FROM(Two, __HEDDLE_CODE(float2_to_fp8x2, a), float2 a)                          \
        __HEDDLE_FROM(Two, __HEDDLE_CODE(double2_to_fp8x2, a), double2 a)                        \
        __HEDDLE_FROM(Two, __HEDDLE_CODE(halfraw2_to_fp8x2, a), __half2 a)                       \
        __HEDDLE_FROM(Two, __HEDDLE_CODE(bfloat16raw2_to_fp8x2, a), __nv_bfloat162 a)            \
        __HEDDLE_TO(float2, {__HEDDLE_ELEMENT(0), __HEDDLE_ELEMENT(1)})                          \
        __HEDDLE_TO(__half2, __nv_cvt_fp8x2_to_halfraw2(__x, __format))                          \
    };                                                                                           \
    struct Four {                                                                                \
        static constexpr __nv_fp8_interpretation_t __format = format;                            \
        __nv_fp8x4_storage_t __x;                                                                \
        Four() = default;                                                                        \
        __HEDDLE_FROM_PAIRS(Four, float, make_float2(a.x, a.y), make_float2(a.z, a.w), float4 a) \
        __HEDDLE_FROM_PAIRS(Four, double, make_double2(a.x, a.y), make_double2(a.z, a.w),        \
                            double4 a)                                                           \
        __HEDDLE_FROM_PAIRS(Four, halfraw, a, b, __half2 a, __half2 b)                           \
        __HEDDLE_FROM_PAIRS(Four, bfloat16raw, a, b, __nv_bfloat162 a, __nv_bfloat162 b)         \
        __HEDDLE_TO(float4, {__HEDDLE_ELEMENT(0), __HEDDLE_ELEMENT(1), __HEDDLE_ELEMENT(2),      \
                             __HEDDLE_ELEMENT(3)})                                               \
    };
__HEDDLE_TYPES(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__HEDDLE_TYPES(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)

#undef __HEDDLE_TYPES
#undef __HEDDLE_FROM_PAIRS
#undef __HEDDLE_INTEGER
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_ELEMENT
#undef __HEDDLE_CODE
#undef __HEDDLE_TO
#undef __HEDDLE_FROM

#endif
#endif

/* The few operations on the bits of a half or a bfloat16 that all the others are made of. */
#ifndef HEDDLE_NARROW_OPERATIONS_H
#define HEDDLE_NARROW_OPERATIONS_H
#pragma GCC system_header

#include "rounding.h"

#define __HEDDLE_OPERATION static __HEDDLE_MEMBER_OF_BOTH

namespace __heddle
{
/* A pair is computed as two, and each through float, which has digits enough to round only once. */
template <class _Format> struct through_float {
    __HEDDLE_OPERATION unsigned int pair(unsigned int low, unsigned int high)
    {
        return high << 16 | low;
    }

#define __HEDDLE_THROUGH_FLOAT(name, sign)                                           \
    __HEDDLE_OPERATION unsigned short name(unsigned short a, unsigned short b, bool) \
    {                                                                                \
        return _Format::narrow(_Format::widen(a) sign _Format::widen(b));            \
    }                                                                                \
    __HEDDLE_OPERATION unsigned int name##2(unsigned int a, unsigned int b, bool)    \
    {                                                                                \
        return pair(name(a, b, false), name(a >> 16, b >> 16, false));               \
    }
    __HEDDLE_THROUGH_FLOAT(add, +)
    __HEDDLE_THROUGH_FLOAT(sub, -)
    __HEDDLE_THROUGH_FLOAT(mul, *)
#undef __HEDDLE_THROUGH_FLOAT

    __HEDDLE_OPERATION unsigned short fma(unsigned short a, unsigned short b, unsigned short c)
    {
        return _Format::narrow(odd_fma(_Format::widen(a), _Format::widen(b), _Format::widen(c)));
    }
    __HEDDLE_OPERATION unsigned int fma2(unsigned int a, unsigned int b, unsigned int c)
    {
        return pair(fma(a, b, c), fma(a >> 16, b >> 16, c >> 16));
    }
};

#define __HEDDLE_FMA(name, Bits, type, kind)                                                  \
    __HEDDLE_OPERATION Bits name(Bits a, Bits b, Bits c)                                      \
    {                                                                                         \
        __asm__("fma.rn." type " %0, %1, %2, %3;" : "=" kind(a) : kind(a), kind(b), kind(c)); \
        return a;                                                                             \
    }

struct half_format : narrow_format<5, 10>, through_float<half_format> {
    /* An integer that a float cannot hold is far out of range. */
    template <class _Integer> __HEDDLE_OPERATION float of_integer(_Integer exact)
    {
        return (float)exact;
    }

#ifdef __CUDA_ARCH__
    /* As casts, clang would compute the floats between two of these as halves, and fuse them. */
    __HEDDLE_OPERATION float widen(unsigned short code)
    {
        float x;
        __asm__("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(code));
        return x;
    }
    __HEDDLE_OPERATION unsigned short narrow(float x, rounding mode = rounding::rn)
    {
        if (mode != rounding::rn)
            return encode(x, mode);
        unsigned short code;
        __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(code) : "f"(x));
        return code;
    }

    /* clang fuses as a GPU would. But when it flushes floats it flushes halves too, unlike nvcc. */
#define __HEDDLE_NATIVE(name, Bits, Native, sign, instruction, type, kind)                    \
    __HEDDLE_OPERATION Bits name(Bits a, Bits b, bool may_fuse)                               \
    {                                                                                         \
        if (!may_fuse)                                                                        \
            __asm__(instruction ".rn." type " %0, %1, %2;" : "=" kind(a) : kind(a), kind(b)); \
        else if (__nvvm_reflect("__CUDA_FTZ"))                                                \
            __asm__(instruction "." type " %0, %1, %2;" : "=" kind(a) : kind(a), kind(b));    \
        else                                                                                  \
            a = bits_as<Bits>(bits_as<Native>(a) sign bits_as<Native>(b));                    \
        return a;                                                                             \
    }
#define __HEDDLE_NATIVES(name, sign)                                         \
    __HEDDLE_NATIVE(name, unsigned short, _Float16, sign, #name, "f16", "h") \
    __HEDDLE_NATIVE(name##2, unsigned int, native_pair, sign, #name, "f16x2", "r")
    typedef _Float16 native_pair __attribute__((ext_vector_type(2)));
    __HEDDLE_NATIVES(add, +)
    __HEDDLE_NATIVES(sub, -)
    __HEDDLE_NATIVES(mul, *)
#undef __HEDDLE_NATIVES
#undef __HEDDLE_NATIVE
    __HEDDLE_FMA(fma, unsigned short, "f16", "h")
    __HEDDLE_FMA(fma2, unsigned int, "f16x2", "r")
#else
    __HEDDLE_OPERATION float widen(unsigned short code)
    {
        return decode(code);
    }
    __HEDDLE_OPERATION unsigned short narrow(float x, rounding mode = rounding::rn)
    {
        return encode(x, mode);
    }
#endif
};

struct bfloat16_format : narrow_format<8, 7>, through_float<bfloat16_format> {
    /* If it is too long for a double, its lowest 12 bits become one. */
    template <class _Integer> __HEDDLE_OPERATION float of_integer(_Integer exact)
    {
        bool is_long = sizeof exact > 4 && __builtin_fabs((double)exact) > 1e15;
        return odd_float((double)(is_long && (exact & 0xfff) ? (exact & ~0xfff) | 0x800 : exact));
    }
    __HEDDLE_OPERATION float widen(unsigned short code)
    {
        return bits_as<float>((unsigned int)code << 16);
    }
    __HEDDLE_OPERATION unsigned short narrow(float x, rounding mode = rounding::rn)
    {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
        if (mode == rounding::rn) {
            unsigned short code;
            __asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(code) : "f"(x));
            return code;
        }
#endif
        return encode(x, mode);
    }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    __HEDDLE_FMA(fma, unsigned short, "bf16", "h")
    __HEDDLE_FMA(fma2, unsigned int, "bf16x2", "r")
#endif
};
} // namespace __heddle

#undef __HEDDLE_FMA
#undef __HEDDLE_OPERATION

#endif

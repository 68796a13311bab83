/* Integer intrinsics: bit counts and permutations, partial products, averages, dot products. */
#ifndef HEDDLE_INTEGER_INTRINSICS_H
#define HEDDLE_INTEGER_INTRINSICS_H
#pragma clang system_header

#include "intrinsic.h"

__HEDDLE_DEVICE int __popc(unsigned int x)
{
    return __builtin_popcount(x);
}
__HEDDLE_DEVICE int __popcll(unsigned long long x)
{
    return __builtin_popcountll(x);
}
__HEDDLE_DEVICE int __clz(int x)
{
    return __builtin_clzg((unsigned int)x, 32);
}
__HEDDLE_DEVICE int __clzll(long long x)
{
    return __builtin_clzg((unsigned long long)x, 64);
}
__HEDDLE_DEVICE int __ffs(int x)
{
    return __builtin_ffs(x);
}
__HEDDLE_DEVICE int __ffsll(long long x)
{
    return __builtin_ffsll(x);
}
__HEDDLE_DEVICE unsigned int __fns(unsigned int mask, unsigned int base, int offset)
{
    return __nvvm_fns(mask, base, offset);
}
__HEDDLE_DEVICE unsigned int __brev(unsigned int x)
{
    return __builtin_bitreverse32(x);
}
__HEDDLE_DEVICE unsigned long long __brevll(unsigned long long x)
{
    return __builtin_bitreverse64(x);
}
__HEDDLE_BOTH unsigned short __nv_bswap16(unsigned short x)
{
    return __builtin_bswap16(x);
}
__HEDDLE_BOTH unsigned int __nv_bswap32(unsigned int x)
{
    return __builtin_bswap32(x);
}
__HEDDLE_BOTH unsigned long long __nv_bswap64(unsigned long long x)
{
    return __builtin_bswap64(x);
}

/* The instruction would take each selector's fourth bit as a request for the byte's sign. */
__HEDDLE_DEVICE unsigned int __byte_perm(unsigned int x, unsigned int y, unsigned int selectors)
{
    return __nvvm_prmt(x, y, selectors & 0x7777);
}

#define __HEDDLE_TERNARY(name, T, instruction)                                           \
    __HEDDLE_DEVICE T name(T x, T y, T z)                                                \
    {                                                                                    \
        T result;                                                                        \
        __asm__(instruction " %0, %1, %2, %3;" : "=r"(result) : "r"(x), "r"(y), "r"(z)); \
        return result;                                                                   \
    }
__HEDDLE_TERNARY(__funnelshift_l, unsigned int, "shf.l.wrap.b32")
__HEDDLE_TERNARY(__funnelshift_lc, unsigned int, "shf.l.clamp.b32")
__HEDDLE_TERNARY(__funnelshift_r, unsigned int, "shf.r.wrap.b32")
__HEDDLE_TERNARY(__funnelshift_rc, unsigned int, "shf.r.clamp.b32")

#define __HEDDLE_DOT(name, instruction, Signed, Unsigned)                                         \
    __HEDDLE_TERNARY(name, int, instruction ".s32.s32")                                           \
    __HEDDLE_TERNARY(name, unsigned int, instruction ".u32.u32")                                  \
    __HEDDLE_DEVICE int name(Signed x, char4 y, int z)                                            \
    {                                                                                             \
        return name(__builtin_bit_cast(int, x), __builtin_bit_cast(int, y), z);                   \
    }                                                                                             \
    __HEDDLE_DEVICE unsigned int name(Unsigned x, uchar4 y, unsigned int z)                       \
    {                                                                                             \
        return name(__builtin_bit_cast(unsigned int, x), __builtin_bit_cast(unsigned int, y), z); \
    }
__HEDDLE_DOT(__dp4a, "dp4a", char4, uchar4)
__HEDDLE_DOT(__dp2a_lo, "dp2a.lo", short2, ushort2)
__HEDDLE_DOT(__dp2a_hi, "dp2a.hi", short2, ushort2)

__HEDDLE_DEVICE int __mul24(int x, int y)
{
    return __nvvm_mul24_i(x, y);
}
__HEDDLE_DEVICE unsigned int __umul24(unsigned int x, unsigned int y)
{
    return __nvvm_mul24_ui(x, y);
}
__HEDDLE_DEVICE int __mulhi(int x, int y)
{
    return __nvvm_mulhi_i(x, y);
}
__HEDDLE_DEVICE unsigned int __umulhi(unsigned int x, unsigned int y)
{
    return __nvvm_mulhi_ui(x, y);
}
__HEDDLE_DEVICE long long __mul64hi(long long x, long long y)
{
    return __nvvm_mulhi_ll(x, y);
}
__HEDDLE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y)
{
    return __nvvm_mulhi_ull(x, y);
}

__HEDDLE_DEVICE unsigned int __sad(int x, int y, unsigned int z)
{
    return __nvvm_sad_i(x, y, z);
}
__HEDDLE_DEVICE unsigned int __usad(unsigned int x, unsigned int y, unsigned int z)
{
    return __nvvm_sad_ui(x, y, z);
}

/* Averages, rounded down and up, that cannot overflow. */
__HEDDLE_DEVICE int __hadd(int x, int y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__HEDDLE_DEVICE int __rhadd(int x, int y)
{
    return (x | y) - ((x ^ y) >> 1);
}
__HEDDLE_DEVICE unsigned int __uhadd(unsigned int x, unsigned int y)
{
    return (x & y) + ((x ^ y) >> 1);
}
__HEDDLE_DEVICE unsigned int __urhadd(unsigned int x, unsigned int y)
{
    return (x | y) - ((x ^ y) >> 1);
}

#endif

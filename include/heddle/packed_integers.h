/* Arithmetic on the bytes or halves of a word (__vadd4, __vmaxs2), and the DPX functions. */
#ifndef HEDDLE_PACKED_INTEGERS_H
#define HEDDLE_PACKED_INTEGERS_H
#pragma clang system_header

#include "intrinsic.h"

namespace __heddle
{
/* The elements of a word, each widened to int. A word of halves leaves the last two zero. */
typedef int elements __attribute__((ext_vector_type(4)));

__HEDDLE_BOTH elements unpack_u4(unsigned int x)
{
    return elements{int(x & 255), int(x >> 8 & 255), int(x >> 16 & 255), int(x >> 24)};
}
__HEDDLE_BOTH elements unpack_s4(unsigned int x)
{
    return elements{(signed char)x, (signed char)(x >> 8), (signed char)(x >> 16), int(x) >> 24};
}
__HEDDLE_BOTH elements unpack_u2(unsigned int x)
{
    return elements{int(x & 65535), int(x >> 16), 0, 0};
}
__HEDDLE_BOTH elements unpack_s2(unsigned int x)
{
    return elements{short(x), int(x) >> 16, 0, 0};
}
__HEDDLE_BOTH unsigned int pack_4(elements v)
{
    return (v.x & 255u) | (v.y & 255u) << 8 | (v.z & 255u) << 16 | (v.w & 255u) << 24;
}
__HEDDLE_BOTH unsigned int pack_2(elements v)
{
    return (v.x & 65535u) | (v.y & 65535u) << 16;
}

__HEDDLE_BOTH elements least(elements a, elements b)
{
    return __builtin_elementwise_min(a, b);
}
__HEDDLE_BOTH elements greatest(elements a, elements b)
{
    return __builtin_elementwise_max(a, b);
}
__HEDDLE_BOTH elements distance(elements a, elements b)
{
    return __builtin_elementwise_abs(a - b);
}
__HEDDLE_BOTH unsigned int total(elements v)
{
    return v.x + v.y + v.z + v.w;
}
} // namespace __heddle

#define __HEDDLE_PACKED_AT(name, sign, count, ...)                              \
    __HEDDLE_BOTH unsigned int __v##name##count(unsigned int x, unsigned int y) \
    {                                                                           \
        __heddle::elements a = __heddle::unpack_##sign##count(x),               \
                           b = __heddle::unpack_##sign##count(y);               \
        return __VA_ARGS__;                                                     \
    }

/* A comparison of vectors gives -1 where it holds. */
#define __HEDDLE_PACKED(name, sign, ...)                             \
    __HEDDLE_PACKED_AT(name, sign, 2, __heddle::pack_2(__VA_ARGS__)) \
    __HEDDLE_PACKED_AT(name, sign, 4, __heddle::pack_4(__VA_ARGS__))
__HEDDLE_PACKED(add, u, a + b)
__HEDDLE_PACKED(sub, u, a - b)
__HEDDLE_PACKED(haddu, u, (a + b) >> 1)
__HEDDLE_PACKED(avgu, u, (a + b + 1) >> 1)
__HEDDLE_PACKED(avgs, s, (a + b - (a + b >= 0)) >> 1)
__HEDDLE_PACKED(absdiffu, u, __heddle::distance(a, b))
__HEDDLE_PACKED(absdiffs, s, __heddle::distance(a, b))
__HEDDLE_PACKED(minu, u, __heddle::least(a, b))
__HEDDLE_PACKED(mins, s, __heddle::least(a, b))
__HEDDLE_PACKED(maxu, u, __heddle::greatest(a, b))
__HEDDLE_PACKED(maxs, s, __heddle::greatest(a, b))
__HEDDLE_PACKED(subus, u, __heddle::greatest(a - b, 0))

#define __HEDDLE_COMPARISON(name, sign, test)                                  \
    __HEDDLE_PACKED(cmp##name, sign, a test b)                                 \
    __HEDDLE_BOTH unsigned int __vset##name##2(unsigned int x, unsigned int y) \
    {                                                                          \
        return __vcmp##name##2(x, y) & 0x00010001;                             \
    }                                                                          \
    __HEDDLE_BOTH unsigned int __vset##name##4(unsigned int x, unsigned int y) \
    {                                                                          \
        return __vcmp##name##4(x, y) & 0x01010101;                             \
    }
__HEDDLE_COMPARISON(eq, u, ==)
__HEDDLE_COMPARISON(ne, u, !=)
__HEDDLE_COMPARISON(ltu, u, <)
__HEDDLE_COMPARISON(leu, u, <=)
__HEDDLE_COMPARISON(gtu, u, >)
__HEDDLE_COMPARISON(geu, u, >=)
__HEDDLE_COMPARISON(lts, s, <)
__HEDDLE_COMPARISON(les, s, <=)
__HEDDLE_COMPARISON(gts, s, >)
__HEDDLE_COMPARISON(ges, s, >=)

#define __HEDDLE_SATURATED(count, low, high, value) \
    __heddle::pack_##count(__heddle::least(__heddle::greatest(value, low), high))
#define __HEDDLE_PACKED_WIDTH(count, largest)                                                    \
    __HEDDLE_PACKED_AT(addus, u, count, __HEDDLE_SATURATED(count, 0, 2 * largest + 1, a + b))    \
    __HEDDLE_PACKED_AT(addss, s, count, __HEDDLE_SATURATED(count, -largest - 1, largest, a + b)) \
    __HEDDLE_PACKED_AT(subss, s, count, __HEDDLE_SATURATED(count, -largest - 1, largest, a - b)) \
    __HEDDLE_PACKED_AT(sadu, u, count, __heddle::total(__heddle::distance(a, b)))                \
    __HEDDLE_PACKED_AT(sads, s, count, __heddle::total(__heddle::distance(a, b)))                \
    __HEDDLE_BOTH unsigned int __vneg##count(unsigned int x)                                     \
    {                                                                                            \
        return __vsub##count(0, x);                                                              \
    }                                                                                            \
    __HEDDLE_BOTH unsigned int __vnegss##count(unsigned int x)                                   \
    {                                                                                            \
        return __vsubss##count(0, x);                                                            \
    }                                                                                            \
    __HEDDLE_BOTH unsigned int __vabs##count(unsigned int x)                                     \
    {                                                                                            \
        return __vabsdiffs##count(x, 0);                                                         \
    }                                                                                            \
    __HEDDLE_BOTH unsigned int __vabsss##count(unsigned int x)                                   \
    {                                                                                            \
        return __vmaxs##count(x, __vnegss##count(x));                                            \
    }
__HEDDLE_PACKED_WIDTH(2, 32767)
__HEDDLE_PACKED_WIDTH(4, 127)

/* DPX: minima and maxima of three values, or of a sum and a value. "relu" clamps at zero. */
#define __HEDDLE_DPX(which, type, T, choose, sum)          \
    __HEDDLE_BOTH T __vi##which##3_##type(T x, T y, T z)   \
    {                                                      \
        return choose(choose(x, y), z);                    \
    }                                                      \
    __HEDDLE_BOTH T __viadd##which##_##type(T x, T y, T z) \
    {                                                      \
        return choose(sum, z);                             \
    }
#define __HEDDLE_DPX_RELU(which, type, T, choose, maximum)        \
    __HEDDLE_BOTH T __vi##which##_##type##_relu(T x, T y)         \
    {                                                             \
        return maximum(choose(x, y), 0);                          \
    }                                                             \
    __HEDDLE_BOTH T __vi##which##3_##type##_relu(T x, T y, T z)   \
    {                                                             \
        return maximum(__vi##which##3_##type(x, y, z), 0);        \
    }                                                             \
    __HEDDLE_BOTH T __viadd##which##_##type##_relu(T x, T y, T z) \
    {                                                             \
        return maximum(__viadd##which##_##type(x, y, z), 0);      \
    }
#define __HEDDLE_DPX_WORD(which, type, T, test)                                  \
    __HEDDLE_DPX(which, type, T, __builtin_elementwise_##which, (T)(0u + x + y)) \
    __HEDDLE_BOTH T __vib##which##_##type(T x, T y, bool *first)                 \
    {                                                                            \
        return (*first = x test y) ? x : y;                                      \
    }
#define __HEDDLE_DPX_HALVES(which, sign, Half, test)                                       \
    __HEDDLE_DPX(which, sign##16x2, unsigned int, __v##which##sign##2, __vadd2(x, y))      \
    __HEDDLE_BOTH unsigned int __vib##which##_##sign##16x2(unsigned int x, unsigned int y, \
                                                           bool *high, bool *low)          \
    {                                                                                      \
        *high = (Half)(x >> 16) test(Half)(y >> 16);                                       \
        *low = (Half)(x)test(Half)(y);                                                     \
        return __v##which##sign##2(x, y);                                                  \
    }
#define __HEDDLE_DPX_ALL(which, test)                                                            \
    __HEDDLE_DPX_WORD(which, s32, int, test)                                                     \
    __HEDDLE_DPX_WORD(which, u32, unsigned int, test)                                            \
    __HEDDLE_DPX_HALVES(which, s, short, test)                                                   \
    __HEDDLE_DPX_HALVES(which, u, unsigned short, test)                                          \
    __HEDDLE_DPX_RELU(which, s32, int, __builtin_elementwise_##which, __builtin_elementwise_max) \
    __HEDDLE_DPX_RELU(which, s16x2, unsigned int, __v##which##s2, __vmaxs2)
__HEDDLE_DPX_ALL(min, <=)
__HEDDLE_DPX_ALL(max, >=)

#endif

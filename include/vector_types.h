/* The built-in vector types, with CUDA's sizes and alignments, and dim3. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "heddle/qualifiers.h"

/* One row for each family: name, element, alignment of the pair, alignment of the quadruple. */
#define __HEDDLE_VECTOR_FAMILIES(FAMILY)               \
    FAMILY(char, signed char, 2, 4)                    \
    FAMILY(uchar, unsigned char, 2, 4)                 \
    FAMILY(short, short, 4, 8)                         \
    FAMILY(ushort, unsigned short, 4, 8)               \
    FAMILY(int, int, 8, 16)                            \
    FAMILY(uint, unsigned int, 8, 16)                  \
    FAMILY(long, long, 2 * sizeof(long), 16)           \
    FAMILY(ulong, unsigned long, 2 * sizeof(long), 16) \
    FAMILY(longlong, long long, 16, 16)                \
    FAMILY(ulonglong, unsigned long long, 16, 16)      \
    FAMILY(float, float, 8, 16)                        \
    FAMILY(double, double, 16, 16)

/* The 32-byte vectors also come with their alignment in the name, as in double4_32a. */
#define __HEDDLE_WIDE_VECTOR_FAMILIES(FAMILY) \
    FAMILY(long, long)                        \
    FAMILY(ulong, unsigned long)              \
    FAMILY(longlong, long long)               \
    FAMILY(ulonglong, unsigned long long)     \
    FAMILY(double, double)

#define __HEDDLE_QUADRUPLE(name, element, alignment)          \
    typedef struct __attribute__((aligned(alignment))) name { \
        element x, y, z, w;                                   \
    } name;

#define __HEDDLE_FAMILY(name, element, pair_alignment, quadruple_alignment) \
    typedef struct name##1                                                  \
    {                                                                       \
        element x;                                                          \
    }                                                                       \
    name##1;                                                                \
    typedef struct __attribute__((aligned(pair_alignment))) name##2         \
    {                                                                       \
        element x, y;                                                       \
    }                                                                       \
    name##2;                                                                \
    typedef struct name##3                                                  \
    {                                                                       \
        element x, y, z;                                                    \
    }                                                                       \
    name##3;                                                                \
    __HEDDLE_QUADRUPLE(name##4, element, quadruple_alignment)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_FAMILY)
#undef __HEDDLE_FAMILY

#define __HEDDLE_FAMILY(name, element)           \
    __HEDDLE_QUADRUPLE(name##4_16a, element, 16) \
    __HEDDLE_QUADRUPLE(name##4_32a, element, 32)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_FAMILY)
#undef __HEDDLE_FAMILY
#undef __HEDDLE_QUADRUPLE

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1,
                                                unsigned int __z = 1)
        : x(__x), y(__y), z(__z)
    {
    }
    __host__ __device__ __HEDDLE_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z)
    {
    }
#if __cplusplus >= 201103L
    /* From threadIdx and its kin, which would otherwise need two conversions. */
    template <class _BuiltIn, class = typename _BuiltIn::__built_in_variable>
    __device__ __forceinline__ dim3(_BuiltIn __v) : x(__v.x), y(__v.y), z(__v.z)
    {
    }
    __host__ __device__ constexpr operator uint3() const
    {
        return uint3{x, y, z};
    }
#else
    __host__ __device__ operator uint3() const
    {
        uint3 __v = {x, y, z};
        return __v;
    }
#endif
#endif
} dim3;

#undef __HEDDLE_CONSTEXPR

#endif

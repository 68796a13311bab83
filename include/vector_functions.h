/* make_float4 and its kin: a constructor function for each vector type. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __HEDDLE_MAKE(type, parameters, ...)                                                   \
    static __inline__                                                                          \
        __attribute__((always_inline, unused)) __host__ __device__ type make_##type parameters \
    {                                                                                          \
        type __v = {__VA_ARGS__};                                                              \
        return __v;                                                                            \
    }
#define __HEDDLE_MAKE4(type, T) \
    __HEDDLE_MAKE(type, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)

#define __HEDDLE_FAMILY(name, T, pair_alignment, quadruple_alignment) \
    __HEDDLE_MAKE(name##1, (T __x), __x)                              \
    __HEDDLE_MAKE(name##2, (T __x, T __y), __x, __y)                  \
    __HEDDLE_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z)      \
    __HEDDLE_MAKE4(name##4, T)
__HEDDLE_VECTOR_FAMILIES(__HEDDLE_FAMILY)
#undef __HEDDLE_FAMILY

#define __HEDDLE_FAMILY(name, T) __HEDDLE_MAKE4(name##4_16a, T) __HEDDLE_MAKE4(name##4_32a, T)
__HEDDLE_WIDE_VECTOR_FAMILIES(__HEDDLE_FAMILY)
#undef __HEDDLE_FAMILY
#undef __HEDDLE_MAKE4
#undef __HEDDLE_MAKE

#endif

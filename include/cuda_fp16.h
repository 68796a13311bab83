/* Half precision: 5 bits of exponent and 10 of fraction. C sees only the bits. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "vector_types.h"

#define __CUDA_FP16_TYPES_EXIST__

typedef struct __align__(2) __half_raw {
    unsigned short x;
} __half_raw, __nv_half_raw;

typedef struct __align__(4) __half2_raw {
    unsigned short x, y;
} __half2_raw, __nv_half2_raw;

#ifdef __cplusplus

#define __HEDDLE_NAME(before, after) before##half##after
#define __HEDDLE_TYPE(after) __half##after
#define __HEDDLE_PTX "f16"
#define __HEDDLE_ADDS_FROM 700
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_CONVERTS
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_OPERATORS
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_PAIR_OPERATORS
#endif
#include "heddle/narrow/library.h"

typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif

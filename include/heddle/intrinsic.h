/* How the built-in device functions are declared. */
#ifndef HEDDLE_INTRINSIC_H
#define HEDDLE_INTRINSIC_H
#pragma clang system_header

#include "../vector_functions.h"

/* Without debug information of their own, their instructions get the line of the user's call. */
#define __HEDDLE_INLINE static inline __attribute__((always_inline, nodebug))
#define __HEDDLE_DEVICE __HEDDLE_INLINE __device__
#define __HEDDLE_BOTH __HEDDLE_INLINE __host__ __device__
#define __HEDDLE_METHOD __device__ __attribute__((always_inline, nodebug))

/* In the host's pass device code is only parsed, so there any choice will do. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define __HEDDLE_HAS_SM_80 0
#else
#define __HEDDLE_HAS_SM_80 1
#endif

/*
 * Marks a function that programs often define for themselves, such as min or atomicAdd for double.
 * As a template it cannot clash with their definition, and theirs wins.
 */
#define __HEDDLE_YIELDING template <int = 0>

/* The builtin __nvvm_NAME_f, or its twin that flushes subnormals if the program is built so. */
#define __HEDDLE_FLUSHING(name, ...)                                   \
    (__nvvm_reflect("__CUDA_FTZ") ? __nvvm_##name##_ftz_f(__VA_ARGS__) \
                                  : __nvvm_##name##_f(__VA_ARGS__))

namespace __heddle
{
template <bool, class _Type = void> struct only_if {
};
template <class _Type> struct only_if<true, _Type> {
    typedef _Type type;
};

/* std::conditional and std::decay, which NVRTC does not have. */
template <bool, class _Yes, class _No> struct either {
    typedef _Yes type;
};
template <class _Yes, class _No> struct either<false, _Yes, _No> {
    typedef _No type;
};
template <class _Type> struct decayed {
    typedef __decay(_Type) type;
};

/* A parameter of this type takes no part in deduction, so its argument may be converted. */
template <class _Type> using converted = typename only_if<true, _Type>::type;
} // namespace __heddle

#endif

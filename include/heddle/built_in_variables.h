/* threadIdx, blockIdx, blockDim, gridDim and warpSize. Reading a member reads a special register.
 */
#ifndef HEDDLE_BUILT_IN_VARIABLES_H
#define HEDDLE_BUILT_IN_VARIABLES_H
#pragma clang system_header

#include "intrinsic.h"

#define __HEDDLE_MEMBER(special, member)                             \
    __declspec(property(get = __read_##member)) unsigned int member; \
    __HEDDLE_DEVICE unsigned int __read_##member()                   \
    {                                                                \
        return __nvvm_read_ptx_sreg_##special##_##member();          \
    }

#define __HEDDLE_VARIABLE(name, special)                                          \
    struct __heddle_##name {                                                      \
        typedef void __built_in_variable;                                         \
        __HEDDLE_MEMBER(special, x)                                               \
        __HEDDLE_MEMBER(special, y)                                               \
        __HEDDLE_MEMBER(special, z)                                               \
        __device__ __attribute__((always_inline, nodebug)) operator uint3() const \
        {                                                                         \
            return uint3{x, y, z};                                                \
        }                                                                         \
    };                                                                            \
    static constexpr __heddle_##name name{};

__HEDDLE_VARIABLE(threadIdx, tid)
__HEDDLE_VARIABLE(blockIdx, ctaid)
__HEDDLE_VARIABLE(blockDim, ntid)
__HEDDLE_VARIABLE(gridDim, nctaid)
#undef __HEDDLE_VARIABLE
#undef __HEDDLE_MEMBER

static constexpr int warpSize = 32;

#endif

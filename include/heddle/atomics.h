/* The atomic functions. All are relaxed: none implies a fence. */
#ifndef HEDDLE_ATOMICS_H
#define HEDDLE_ATOMICS_H
#pragma clang system_header

#include "intrinsic.h"

/*
 * At device scope these are builtins, so that clang can tell shared from global memory. Its
 * builtins for the other scopes confuse signed and unsigned, so those are assembly. PTX has no
 * scopes before sm_60.
 */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define __HEDDLE_ATOM(scope) "atom."
#else
#define __HEDDLE_ATOM(scope) "atom." scope "."
#endif

#define __HEDDLE_SCOPED(name, scope, T, instruction, kind)                 \
    __HEDDLE_DEVICE T name(T *address, T value)                            \
    {                                                                      \
        T old;                                                             \
        __asm__ volatile(__HEDDLE_ATOM(scope) instruction " %0, [%1], %2;" \
                         : "=" kind(old)                                   \
                         : "l"(address), kind(value)                       \
                         : "memory");                                      \
        return old;                                                        \
    }
#define __HEDDLE_SCOPES(name, T, instruction, kind)            \
    __HEDDLE_SCOPED(name##_block, "cta", T, instruction, kind) \
    __HEDDLE_SCOPED(name##_system, "sys", T, instruction, kind)

#define __HEDDLE_ATOMIC(name, T, builtin, instruction, kind)      \
    __HEDDLE_YIELDING __HEDDLE_DEVICE T name(T *address, T value) \
    {                                                             \
        return builtin(address, value, __ATOMIC_RELAXED);         \
    }                                                             \
    __HEDDLE_SCOPES(name, T, instruction, kind)

__HEDDLE_ATOMIC(atomicAdd, int, __atomic_fetch_add, "add.s32", "r")
__HEDDLE_ATOMIC(atomicAdd, unsigned int, __atomic_fetch_add, "add.u32", "r")
__HEDDLE_ATOMIC(atomicAdd, unsigned long long, __atomic_fetch_add, "add.u64", "l")
__HEDDLE_ATOMIC(atomicAdd, float, __atomic_fetch_add, "add.f32", "f")
__HEDDLE_ATOMIC(atomicAdd, double, __atomic_fetch_add, "add.f64", "d")

#define __HEDDLE_ORDERED(name, operation)                                                   \
    __HEDDLE_ATOMIC(name, int, __atomic_fetch_##operation, #operation ".s32", "r")          \
    __HEDDLE_ATOMIC(name, unsigned int, __atomic_fetch_##operation, #operation ".u32", "r") \
    __HEDDLE_ATOMIC(name, long long, __atomic_fetch_##operation, #operation ".s64", "l")    \
    __HEDDLE_ATOMIC(name, unsigned long long, __atomic_fetch_##operation, #operation ".u64", "l")
__HEDDLE_ORDERED(atomicMin, min)
__HEDDLE_ORDERED(atomicMax, max)

#define __HEDDLE_BITWISE(name, builtin, operation)                      \
    __HEDDLE_ATOMIC(name, int, builtin, operation ".b32", "r")          \
    __HEDDLE_ATOMIC(name, unsigned int, builtin, operation ".b32", "r") \
    __HEDDLE_ATOMIC(name, long long, builtin, operation ".b64", "l")    \
    __HEDDLE_ATOMIC(name, unsigned long long, builtin, operation ".b64", "l")
__HEDDLE_BITWISE(atomicAnd, __atomic_fetch_and, "and")
__HEDDLE_BITWISE(atomicOr, __atomic_fetch_or, "or")
__HEDDLE_BITWISE(atomicXor, __atomic_fetch_xor, "xor")

#define __HEDDLE_SUBTRACT(scope, T)                                           \
    __HEDDLE_YIELDING __HEDDLE_DEVICE T atomicSub##scope(T *address, T value) \
    {                                                                         \
        return atomicAdd##scope(address, (T)(0u - value));                    \
    }
__HEDDLE_SUBTRACT(, int)
__HEDDLE_SUBTRACT(, unsigned int)
__HEDDLE_SUBTRACT(_block, int)
__HEDDLE_SUBTRACT(_block, unsigned int)
__HEDDLE_SUBTRACT(_system, int)
__HEDDLE_SUBTRACT(_system, unsigned int)

__HEDDLE_DEVICE unsigned int atomicInc(unsigned int *address, unsigned int limit)
{
    return __nvvm_atom_inc_gen_ui(address, limit);
}
__HEDDLE_DEVICE unsigned int atomicDec(unsigned int *address, unsigned int limit)
{
    return __nvvm_atom_dec_gen_ui(address, limit);
}
__HEDDLE_SCOPES(atomicInc, unsigned int, "inc.u32", "r")
__HEDDLE_SCOPES(atomicDec, unsigned int, "dec.u32", "r")

/*
 * Programs build locks from exchange and compare-and-swap, often without a fence, and nvcc moves
 * no access across either. This stops clang from doing so; it emits no instruction.
 */
#define __HEDDLE_KEEP_ORDER() __asm__ volatile("" ::: "memory")

#define __HEDDLE_EXCHANGE(T, instruction, kind)                         \
    __HEDDLE_YIELDING __HEDDLE_DEVICE T atomicExch(T *address, T value) \
    {                                                                   \
        T old;                                                          \
        __HEDDLE_KEEP_ORDER();                                          \
        __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);     \
        __HEDDLE_KEEP_ORDER();                                          \
        return old;                                                     \
    }                                                                   \
    __HEDDLE_SCOPES(atomicExch, T, instruction, kind)
__HEDDLE_EXCHANGE(int, "exch.b32", "r")
__HEDDLE_EXCHANGE(unsigned int, "exch.b32", "r")
__HEDDLE_EXCHANGE(unsigned long long, "exch.b64", "l")
__HEDDLE_EXCHANGE(float, "exch.b32", "f")

#define __HEDDLE_SCOPED_SWAP(name, scope, T, width, kind)                       \
    __HEDDLE_YIELDING __HEDDLE_DEVICE T name(T *address, T expected, T value)   \
    {                                                                           \
        T old;                                                                  \
        __asm__ volatile(__HEDDLE_ATOM(scope) "cas." width " %0, [%1], %2, %3;" \
                         : "=" kind(old)                                        \
                         : "l"(address), kind(expected), kind(value)            \
                         : "memory");                                           \
        return old;                                                             \
    }
#define __HEDDLE_SWAP(T, width, kind)                                                   \
    __HEDDLE_YIELDING __HEDDLE_DEVICE T atomicCAS(T *address, T expected, T value)      \
    {                                                                                   \
        __HEDDLE_KEEP_ORDER();                                                          \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, \
                                    __ATOMIC_RELAXED);                                  \
        __HEDDLE_KEEP_ORDER();                                                          \
        return expected;                                                                \
    }                                                                                   \
    __HEDDLE_SCOPED_SWAP(atomicCAS_block, "cta", T, width, kind)                        \
    __HEDDLE_SCOPED_SWAP(atomicCAS_system, "sys", T, width, kind)
__HEDDLE_SWAP(int, "b32", "r")
__HEDDLE_SWAP(unsigned int, "b32", "r")
__HEDDLE_SWAP(unsigned long long, "b64", "l")
/* clang would widen this one to a loop on the whole word. */
__HEDDLE_SCOPED_SWAP(atomicCAS, "gpu", unsigned short, "b16", "h")

/* Vectors are atomic element by element, which is all that CUDA promises. */
#define __HEDDLE_ADD_VECTORS(name)                                               \
    __HEDDLE_YIELDING __HEDDLE_DEVICE float2 name(float2 *address, float2 value) \
    {                                                                            \
        return float2{name(&address->x, value.x), name(&address->y, value.y)};   \
    }                                                                            \
    __HEDDLE_YIELDING __HEDDLE_DEVICE float4 name(float4 *address, float4 value) \
    {                                                                            \
        return float4{name(&address->x, value.x), name(&address->y, value.y),    \
                      name(&address->z, value.z), name(&address->w, value.w)};   \
    }
__HEDDLE_ADD_VECTORS(atomicAdd)
__HEDDLE_ADD_VECTORS(atomicAdd_block)
__HEDDLE_ADD_VECTORS(atomicAdd_system)

#endif

/* The __nv_atomic_ functions, which take a memory order and a scope: relaxed accesses between
 * fences. */
#ifndef HEDDLE_ORDERED_ATOMICS_H
#define HEDDLE_ORDERED_ATOMICS_H
#pragma clang system_header

#include "synchronisation.h"

enum {
    __NV_ATOMIC_RELAXED,
    __NV_ATOMIC_CONSUME,
    __NV_ATOMIC_ACQUIRE,
    __NV_ATOMIC_RELEASE,
    __NV_ATOMIC_ACQ_REL,
    __NV_ATOMIC_SEQ_CST
};
enum {
    __NV_THREAD_SCOPE_THREAD,
    __NV_THREAD_SCOPE_BLOCK,
    __NV_THREAD_SCOPE_CLUSTER,
    __NV_THREAD_SCOPE_DEVICE,
    __NV_THREAD_SCOPE_SYSTEM
};

__HEDDLE_DEVICE void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    if (order == __NV_ATOMIC_RELAXED)
        return;
    if (scope <= __NV_THREAD_SCOPE_BLOCK)
        __threadfence_block();
    else if (scope <= __NV_THREAD_SCOPE_DEVICE)
        __threadfence();
    else
        __threadfence_system();
}

namespace __heddle
{
/* Puts the fences that an order needs around the accesses made in its lifetime. */
struct ordering {
    int order, scope;
    __device__ __attribute__((always_inline, nodebug)) ordering(int order, int scope)
        : order(order), scope(scope)
    {
        if (order >= __NV_ATOMIC_RELEASE)
            __nv_atomic_thread_fence(order, scope);
    }
    __device__ __attribute__((always_inline, nodebug)) ~ordering()
    {
        if (order != __NV_ATOMIC_RELEASE)
            __nv_atomic_thread_fence(order, scope);
    }
};
} // namespace __heddle

#define __HEDDLE_ORDERED_ATOMIC(Result, name, access, ...)                          \
    template <class _Type>                                                          \
    __HEDDLE_DEVICE Result __nv_atomic_##name(__VA_ARGS__, int order,               \
                                              int scope = __NV_THREAD_SCOPE_SYSTEM) \
    {                                                                               \
        __heddle::ordering fences(order, scope);                                    \
        return (Result)access;                                                      \
    }

__HEDDLE_ORDERED_ATOMIC(void, load, __atomic_load(address, result, __ATOMIC_RELAXED),
                        const _Type *address, _Type *result)
__HEDDLE_ORDERED_ATOMIC(void, store, __atomic_store(address, value, __ATOMIC_RELAXED),
                        _Type *address, _Type *value)
__HEDDLE_ORDERED_ATOMIC(void, store_n, __atomic_store(address, &value, __ATOMIC_RELAXED),
                        _Type *address, __heddle::converted<_Type> value)
__HEDDLE_ORDERED_ATOMIC(void, exchange, __atomic_exchange(address, value, old, __ATOMIC_RELAXED),
                        _Type *address, _Type *value, _Type *old)

#define __HEDDLE_UPDATE(fetching, name)                                                            \
    __HEDDLE_ORDERED_ATOMIC(_Type, fetching,                                                       \
                            __atomic_##fetching(address, value, __ATOMIC_RELAXED), _Type *address, \
                            __heddle::converted<_Type> value)                                      \
    template <class _Type>                                                                         \
    __HEDDLE_DEVICE void name(_Type *address, __heddle::converted<_Type> value, int order,         \
                              int scope = __NV_THREAD_SCOPE_SYSTEM)                                \
    {                                                                                              \
        __nv_atomic_##fetching(address, value, order, scope);                                      \
    }
__HEDDLE_UPDATE(fetch_add, __nv_atomic_add)
__HEDDLE_UPDATE(fetch_sub, __nv_atomic_sub)
__HEDDLE_UPDATE(fetch_and, __nv_atomic_and)
__HEDDLE_UPDATE(fetch_or, __nv_atomic_or)
__HEDDLE_UPDATE(fetch_xor, __nv_atomic_xor)
__HEDDLE_UPDATE(fetch_min, __nv_atomic_min)
__HEDDLE_UPDATE(fetch_max, __nv_atomic_max)

template <class _Type>
__HEDDLE_DEVICE _Type __nv_atomic_load_n(const _Type *address, int order,
                                         int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    _Type result;
    __nv_atomic_load(address, &result, order, scope);
    return result;
}

template <class _Type>
__HEDDLE_DEVICE _Type __nv_atomic_exchange_n(_Type *address, __heddle::converted<_Type> value,
                                             int order, int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    _Type old;
    __nv_atomic_exchange(address, &value, &old, order, scope);
    return old;
}

template <class _Type>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange(_Type *address, _Type *expected, _Type *value,
                                                  bool, int order, int failure_order,
                                                  int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    __heddle::ordering fences(failure_order == __NV_ATOMIC_RELAXED ? order : __NV_ATOMIC_SEQ_CST,
                              scope);
    return __atomic_compare_exchange(address, expected, value, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED);
}

template <class _Type>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(_Type *address, _Type *expected,
                                                    __heddle::converted<_Type> value, bool weak,
                                                    int order, int failure_order,
                                                    int scope = __NV_THREAD_SCOPE_SYSTEM)
{
    return __nv_atomic_compare_exchange(address, expected, &value, weak, order, failure_order,
                                        scope);
}

#endif

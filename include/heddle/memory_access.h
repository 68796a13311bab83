/* Loads and stores with cache hints, and questions about address spaces. */
#ifndef HEDDLE_MEMORY_ACCESS_H
#define HEDDLE_MEMORY_ACCESS_H
#pragma clang system_header

#include "intrinsic.h"

namespace __heddle
{
typedef unsigned int words2 __attribute__((ext_vector_type(2)));
typedef unsigned int words4 __attribute__((ext_vector_type(4)));
typedef unsigned long long long_words2 __attribute__((ext_vector_type(2)));

/* A value travels as the integer or vector that has its size and, if possible, its elements. */
template <int _Size, bool _Wide> struct carrier_of;
template <> struct carrier_of<1, false> {
    typedef unsigned char type;
};
template <> struct carrier_of<2, false> {
    typedef unsigned short type;
};
template <> struct carrier_of<4, false> {
    typedef unsigned int type;
};
template <> struct carrier_of<8, false> {
    typedef words2 type;
};
template <> struct carrier_of<8, true> {
    typedef unsigned long long type;
};
template <> struct carrier_of<16, false> {
    typedef words4 type;
};
template <> struct carrier_of<16, true> {
    typedef long_words2 type;
};

template <class _Type> __host__ __device__ auto element_of(_Type *value, int) -> decltype(value->x);
template <class _Type> __host__ __device__ _Type element_of(_Type *, long);

template <class _Type>
using carrier = typename carrier_of<sizeof(_Type) == alignof(_Type) ? sizeof(_Type) : 0,
                                    sizeof(element_of((_Type *)0, 0)) == 8>::type;

/* One row for each carrier: its type, the type of its registers, its PTX type, its operands. */
#define __HEDDLE_CARRIERS(ROW, hint, io)                                                     \
    ROW(hint, unsigned char, unsigned int, "u8", "%0", "%1", io "r"(v))                      \
    ROW(hint, unsigned short, unsigned short, "u16", "%0", "%1", io "h"(v))                  \
    ROW(hint, unsigned int, unsigned int, "u32", "%0", "%1", io "r"(v))                      \
    ROW(hint, unsigned long long, unsigned long long, "u64", "%0", "%1", io "l"(v))          \
    ROW(hint, words2, uint2, "v2.u32", "{%0, %1}", "%2", io "r"(v.x), io "r"(v.y))           \
    ROW(hint, long_words2, ulonglong2, "v2.u64", "{%0, %1}", "%2", io "l"(v.x), io "l"(v.y)) \
    ROW(hint, words4, uint4, "v4.u32", "{%0, %1, %2, %3}", "%4", io "r"(v.x), io "r"(v.y),   \
        io "r"(v.z), io "r"(v.w))

/* Assembly has no 8-bit operands, so the low bytes of the registers are the value. */
#define __HEDDLE_LOAD_AS(qualifier, clobbers, hint, Carrier, Registers, type, data, place, ...) \
    __HEDDLE_DEVICE Carrier load_##hint(const Carrier *address)                                 \
    {                                                                                           \
        Registers v;                                                                            \
        Carrier value;                                                                          \
        __asm__ qualifier("ld.global." #hint "." type " " data ", [" place "];"                 \
                          : __VA_ARGS__                                                         \
                          : "l"(address)                                                        \
                          : clobbers);                                                          \
        __builtin_memcpy(&value, &v, sizeof value);                                             \
        return value;                                                                           \
    }
#define __HEDDLE_LOAD_ROW(...) __HEDDLE_LOAD_AS(volatile, "memory", __VA_ARGS__)

/*
 * clang's builtin for __ldg will not do: clang keeps a const __device__ table in constant memory,
 * and then takes the builtin's access to it as undefined.
 */
#define __HEDDLE_READ_ONLY_ROW(...) __HEDDLE_LOAD_AS(, , __VA_ARGS__)
__HEDDLE_CARRIERS(__HEDDLE_READ_ONLY_ROW, nc, "=")

#define __HEDDLE_STORE_ROW(hint, Carrier, Registers, type, data, place, ...)   \
    __HEDDLE_DEVICE void store_##hint(Carrier *address, Carrier value)         \
    {                                                                          \
        Registers v = {};                                                      \
        __builtin_memcpy(&v, &value, sizeof value);                            \
        __asm__ volatile("st.global." #hint "." type " [" place "], " data ";" \
                         :                                                     \
                         : __VA_ARGS__, "l"(address)                           \
                         : "memory");                                          \
    }
} // namespace __heddle

/* The empty pack lets a program's own template of the same name win. */
#define __HEDDLE_LOAD_ANY(name, hint)                                         \
    template <class _Type, class... _None>                                    \
    __HEDDLE_DEVICE _Type name(const _Type *address, _None...)                \
    {                                                                         \
        __heddle::carrier<_Type> bits =                                       \
            __heddle::load_##hint((const __heddle::carrier<_Type> *)address); \
        _Type value;                                                          \
        __builtin_memcpy((void *)&value, &bits, sizeof value);                \
        return value;                                                         \
    }
#define __HEDDLE_LOAD(hint)                         \
    namespace __heddle                              \
    {                                               \
    __HEDDLE_CARRIERS(__HEDDLE_LOAD_ROW, hint, "=") \
    }                                               \
    __HEDDLE_LOAD_ANY(__ld##hint, hint)
#define __HEDDLE_STORE(hint)                                                          \
    namespace __heddle                                                                \
    {                                                                                 \
    __HEDDLE_CARRIERS(__HEDDLE_STORE_ROW, hint, "")                                   \
    }                                                                                 \
    template <class _Type>                                                            \
    __HEDDLE_DEVICE void __st##hint(_Type *address, __heddle::converted<_Type> value) \
    {                                                                                 \
        __heddle::carrier<_Type> bits;                                                \
        __builtin_memcpy(&bits, (const void *)&value, sizeof bits);                   \
        __heddle::store_##hint((__heddle::carrier<_Type> *)address, bits);            \
    }

__HEDDLE_LOAD_ANY(__ldg, nc)
__HEDDLE_LOAD(ca)
__HEDDLE_LOAD(cg)
__HEDDLE_LOAD(cs)
__HEDDLE_LOAD(lu)
__HEDDLE_LOAD(cv)
__HEDDLE_STORE(wb)
__HEDDLE_STORE(cg)
__HEDDLE_STORE(cs)
__HEDDLE_STORE(wt)

#define __HEDDLE_SPACE(Name, name, builtin, number)                                         \
    __HEDDLE_DEVICE unsigned int __is##Name(const void *address)                            \
    {                                                                                       \
        return builtin(address);                                                            \
    }                                                                                       \
    __HEDDLE_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *address)             \
    {                                                                                       \
        return (__SIZE_TYPE__)(const void __attribute__((address_space(number))) *)address; \
    }                                                                                       \
    __HEDDLE_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ offset)                  \
    {                                                                                       \
        return (void *)(void __attribute__((address_space(number))) *)offset;               \
    }
__HEDDLE_SPACE(Global, global, __nvvm_isspacep_global, 1)
__HEDDLE_SPACE(Shared, shared, __nvvm_isspacep_shared, 3)
__HEDDLE_SPACE(Constant, constant, __nvvm_isspacep_const, 4)
__HEDDLE_SPACE(Local, local, __nvvm_isspacep_local, 5)

__HEDDLE_DEVICE unsigned int __isCtaShared(const void *address)
{
    return __isShared(address);
}
__HEDDLE_DEVICE unsigned int __isClusterShared(const void *address)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    return __nvvm_isspacep_shared_cluster(address);
#else
    return __isShared(address);
#endif
}

/* libcu++'s annotated pointers. The property is only a hint to a GPU's cache. */
__HEDDLE_DEVICE void *__nv_associate_access_property(const void *address, unsigned long long)
{
    return (void *)address;
}

#endif

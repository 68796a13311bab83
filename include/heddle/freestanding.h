/*
 * What a source that NVRTC compiles sees without an #include. No header of the host's is in reach,
 * and such sources define int64_t, INT_MAX and parts of std for themselves, so no more is declared
 * here than NVRTC documents.
 */
#ifndef HEDDLE_FREESTANDING_H
#define HEDDLE_FREESTANDING_H
#pragma clang system_header

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define NULL __null
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_end(list) __builtin_va_end(list)

/* The device library also puts its functions into std. Kernels lost the other in CUDA 12, so
 * sources supply their own. */
#define std __heddle_std
#define cudaDeviceSynchronize __heddle_synchronize
#include "../cuda_runtime.h"
#undef cudaDeviceSynchronize
#undef std

/* NDEBUG counts where the source is compiled, as a definition on the command line. */
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

/* What <cmath> gives to other sources. */
#define __HEDDLE_REAL_TEST(name)                                                          \
    __HEDDLE_DEVICE bool name(float x)                                                    \
    {                                                                                     \
        return __builtin_##name(x);                                                       \
    }                                                                                     \
    __HEDDLE_DEVICE bool name(double x)                                                   \
    {                                                                                     \
        return __builtin_##name(x);                                                       \
    }                                                                                     \
    __HEDDLE_DEVICE bool name(long double x)                                              \
    {                                                                                     \
        return name(double(x));                                                           \
    }                                                                                     \
    template <class _X, class = __heddle::if_integer<_X>> __HEDDLE_DEVICE bool name(_X x) \
    {                                                                                     \
        return name(double(x));                                                           \
    }
#define __HEDDLE_OF_TWO(name)                                                                   \
    template <class _X, class _Y> __HEDDLE_DEVICE __heddle::if_numbers<_X, _Y> name(_X x, _Y y) \
    {                                                                                           \
        return name(double(x), double(y));                                                      \
    }

namespace __heddle
{
template <class _X> using if_integer = typename only_if<__is_integral(_X)>::type;
template <class _X, class _Y>
using if_numbers = typename only_if<__is_arithmetic(_X) && __is_arithmetic(_Y), double>::type;
} // namespace __heddle

__HEDDLE_REAL_TEST(isnan)
__HEDDLE_REAL_TEST(isinf)
__HEDDLE_REAL_TEST(isfinite)
__HEDDLE_REAL_TEST(signbit)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, sqrt, sqrt)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, fabs, fabs)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, floor, floor)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, ceil, ceil)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, trunc, trunc)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, rint, rint)
__HEDDLE_OF_INTEGER(__HEDDLE_DEVICE, nearbyint, rint)
__HEDDLE_OF_TWO(atan2)
__HEDDLE_OF_TWO(copysign)
__HEDDLE_OF_TWO(fdim)
__HEDDLE_OF_TWO(fmax)
__HEDDLE_OF_TWO(fmin)
__HEDDLE_OF_TWO(fmod)
__HEDDLE_OF_TWO(hypot)
__HEDDLE_OF_TWO(nextafter)
__HEDDLE_OF_TWO(pow)
__HEDDLE_OF_TWO(remainder)
__HEDDLE_DEVICE __HEDDLE_X(float, abs, fabs)
__HEDDLE_DEVICE __HEDDLE_X(double, abs, fabs)
__HEDDLE_DEVICE __HEDDLE_XN(float, pow, powf)
#undef __HEDDLE_OF_TWO
#undef __HEDDLE_REAL_TEST

#define __HEDDLE_ALLOCATION(make, destroy)                                 \
    __device__ inline void *operator make(size_t size)                     \
    {                                                                      \
        return malloc(size ? size : 1);                                    \
    }                                                                      \
    __device__ inline void operator destroy(void *object) noexcept         \
    {                                                                      \
        free(object);                                                      \
    }                                                                      \
    __device__ inline void operator destroy(void *object, size_t) noexcept \
    {                                                                      \
        free(object);                                                      \
    }                                                                      \
    __device__ inline void *operator make(size_t, void *place) noexcept    \
    {                                                                      \
        return place;                                                      \
    }                                                                      \
    __device__ inline void operator destroy(void *, void *) noexcept       \
    {                                                                      \
    }
    __HEDDLE_ALLOCATION(new, delete) __HEDDLE_ALLOCATION(new[], delete[])
#undef __HEDDLE_ALLOCATION

        namespace std
{
#ifndef __HEDDLE_NO_MOVE_FORWARD__
#define __NV_BUILTIN_MOVE_FORWARD 1
    template <class _Type> constexpr __remove_reference_t(_Type) &&move(_Type && value) noexcept
    {
        return static_cast<__remove_reference_t(_Type) &&>(value);
    }
    template <class _Type> constexpr _Type &&forward(__remove_reference_t(_Type) &value) noexcept
    {
        return static_cast<_Type &&>(value);
    }
    template <class _Type> constexpr _Type &&forward(__remove_reference_t(_Type) &&value) noexcept
    {
        return static_cast<_Type &&>(value);
    }
#endif

#ifndef __HEDDLE_NO_INITIALIZER_LIST__
#define __NV_BUILTIN_INITIALIZER_LIST 1
    /* The compiler fills in the two members. */
    template <class _Type> class initializer_list
    {
        const _Type *__first = nullptr;
        size_t __count = 0;

      public:
        typedef _Type value_type;
        typedef const _Type &reference, &const_reference, *iterator, *const_iterator;
        typedef size_t size_type;

        constexpr size_t size() const noexcept
        {
            return __count;
        }
        constexpr iterator begin() const noexcept
        {
            return __first;
        }
        constexpr iterator end() const noexcept
        {
            return __first + __count;
        }
    };
#endif
} // namespace std

/* Portable headers take these as the sign of a host compiler, and then ask for its library. */
#undef __clang__
#undef __GNUC__
#undef __GNUG__
#undef __linux__

#endif

/* What the host's C++ library and the compiler's own code expect to find, for device code. */
#ifndef HEDDLE_CXX_LIBRARY_H
#define HEDDLE_CXX_LIBRARY_H
#pragma clang system_header

#include "c_library.h"

/* A kernel cannot throw. Where libstdc++ would, as in array::at, an assertion fails instead. */
#define __HEDDLE_THROW(name, ...)                                              \
    __HEDDLE_DEVICE __attribute__((noreturn)) void __throw_##name(__VA_ARGS__) \
    {                                                                          \
        __assertfail("no std::" #name, "the C++ library", 0, "a kernel", 1);   \
        __builtin_trap();                                                      \
    }
namespace std
{
template <class... _Values>
__HEDDLE_THROW(out_of_range_fmt, const char *, _Values...)
__HEDDLE_THROW(out_of_range, const char *) __HEDDLE_THROW(length_error, const char *)
    __HEDDLE_THROW(logic_error, const char *) __HEDDLE_THROW(invalid_argument, const char *)
        __HEDDLE_THROW(bad_alloc) __HEDDLE_THROW(bad_array_new_length)
            __HEDDLE_THROW(bad_optional_access) __HEDDLE_THROW(bad_variant_access, bool)
                __HEDDLE_THROW(bad_variant_access, const char *)
} // namespace std
#undef __HEDDLE_THROW

/*
 * The compiler turns builtins and operators into calls of these symbols. Under names of our own
 * they leave programs free to define a strlen for the device, as many do.
 */
#define __HEDDLE_SYMBOL(symbol, ...)                \
    inline __device__ __VA_ARGS__ __asm__(#symbol); \
    inline __device__ __attribute__((nodebug, no_builtin)) __VA_ARGS__

namespace __heddle
{
__HEDDLE_SYMBOL(memcmp, int compare_bytes(const void *left, const void *right, size_t size))
{
    const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}
__HEDDLE_SYMBOL(memchr, void *find_byte(const void *bytes, int wanted, size_t size))
{
    for (unsigned char *at = (unsigned char *)bytes; size--; at++)
        if (*at == (unsigned char)wanted)
            return at;
    return 0;
}
__HEDDLE_SYMBOL(strlen, size_t count_characters(const char *text))
{
    size_t count = 0;
    while (text[count])
        count++;
    return count;
}

template <class _Real> __HEDDLE_DEVICE bool is_infinite(_Real re, _Real im)
{
    return __builtin_isinf(re) || __builtin_isinf(im);
}

/* An infinite number becomes its direction. In any other, a NaN becomes zero. */
template <class _Real> __HEDDLE_DEVICE void make_finite(_Real &re, _Real &im)
{
    bool infinite = is_infinite(re, im);
    re = infinite || re != re ? copysign(_Real(__builtin_isinf(re) != 0), re) : re;
    im = infinite || im != im ? copysign(_Real(__builtin_isinf(im) != 0), im) : im;
}

/* (a + bi)(c + di). As in C, a number with one infinite part is infinite, even beside a NaN. */
template <class _Complex_type, class _Real>
__HEDDLE_DEVICE _Complex_type complex_product(_Real a, _Real b, _Real c, _Real d)
{
    _Real re = a * c - b * d, im = a * d + b * c;
    if (re != re && im != im && (is_infinite(a, b) || is_infinite(c, d))) {
        make_finite(a, b);
        make_finite(c, d);
        re = __builtin_inff() * (a * c - b * d);
        im = __builtin_inff() * (a * d + b * c);
    }
    return __builtin_complex(re, im);
}

/* (a + bi) / (c + di), by Smith's method, which does not square the divisor. */
template <class _Complex_type, class _Real>
__HEDDLE_DEVICE _Complex_type complex_quotient(_Real a, _Real b, _Real c, _Real d)
{
    if (c == 0 && d == 0)
        return __builtin_complex(a / c, b / c);
    _Real scale = 1;
    if (is_infinite(a, b) && __builtin_isfinite(c) && __builtin_isfinite(d)) {
        make_finite(a, b);
        scale = __builtin_inff();
    } else if (is_infinite(c, d)) {
        make_finite(c, d);
        scale = 0;
    }
    bool is_flat = fabs(c) >= fabs(d);
    _Real ratio = is_flat ? d / c : c / d, size = is_flat ? c + d * ratio : d + c * ratio;
    _Real re = is_flat ? a + b * ratio : a * ratio + b,
          im = is_flat ? b - a * ratio : b * ratio - a;
    return __builtin_complex(re / size * scale, im / size * scale);
}

#define __HEDDLE_COMPLEX(symbol, T, operation)                              \
    __HEDDLE_SYMBOL(symbol, _Complex T operation##_##T(T a, T b, T c, T d)) \
    {                                                                       \
        return operation<_Complex T>(a, b, c, d);                           \
    }
__HEDDLE_COMPLEX(__mulsc3, float, complex_product)
__HEDDLE_COMPLEX(__muldc3, double, complex_product)
__HEDDLE_COMPLEX(__divsc3, float, complex_quotient)
__HEDDLE_COMPLEX(__divdc3, double, complex_quotient)
#undef __HEDDLE_COMPLEX
#undef __HEDDLE_SYMBOL
} // namespace __heddle

#if defined(__cpp_aligned_new) && !defined(__CUDACC_RTC__)
/* Before an object that needs more alignment than malloc gives lies the address to free. */
__device__ inline void *operator new(size_t size, std::align_val_t alignment)
{
    size_t step = size_t(alignment);
    char *block = size + step < size ? nullptr : (char *)malloc(size + step);
    if (!block)
        return nullptr;
    void **object = (void **)(block + step - (size_t)block % step);
    object[-1] = block;
    return object;
}
__device__ inline void *operator new[](size_t size, std::align_val_t alignment)
{
    return operator new(size, alignment);
}
#define __HEDDLE_DELETE(name, ...)                                           \
    __device__ inline void operator name(void *object, __VA_ARGS__) noexcept \
    {                                                                        \
        if (object)                                                          \
            free(((void **)object)[-1]);                                     \
    }
__HEDDLE_DELETE(delete, std::align_val_t)
__HEDDLE_DELETE(delete[], std::align_val_t)
__HEDDLE_DELETE(delete, size_t, std::align_val_t)
__HEDDLE_DELETE(delete[], size_t, std::align_val_t)
#undef __HEDDLE_DELETE
#endif

#endif

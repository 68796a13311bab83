/* Part of library.h: the scalar and the pair. libcu++ knows the name of the member __x. */
#pragma GCC system_header

#define __HEDDLE_RAW __HEDDLE_TYPE(_raw)
#define __HEDDLE_RAW_PAIR __HEDDLE_TYPE(2_raw)

struct alignas(2) __HEDDLE_ONE {
    typedef __HEDDLE_FORMAT __format;
    unsigned short __x;

    __HEDDLE_ONE() = default;
    __HEDDLE_MEMBER_OF_BOTH constexpr __HEDDLE_ONE(const __HEDDLE_RAW &raw) : __x(raw.x)
    {
    }
    /* As a template it is no copy constructor, so the type stays trivial. */
    template <int = 0>
    __HEDDLE_MEMBER_OF_BOTH __HEDDLE_ONE(const volatile __HEDDLE_ONE &other) : __x(other.__x)
    {
    }
    template <class _Other, class _Format = typename _Other::__format>
    __HEDDLE_MEMBER_OF_BOTH explicit __HEDDLE_ONE(const _Other &other)
        : __x(__format::narrow(_Format::widen(other.__x)))
    {
    }
    __HEDDLE_MEMBER_OF_BOTH __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw)
    {
        __x = raw.x;
        return *this;
    }
    __HEDDLE_MEMBER_OF_BOTH volatile __HEDDLE_ONE &operator=(const __HEDDLE_RAW &raw) volatile
    {
        __x = raw.x;
        return *this;
    }
    __HEDDLE_MEMBER_OF_BOTH operator __HEDDLE_RAW() const
    {
        return {__x};
    }
    __HEDDLE_MEMBER_OF_BOTH operator __HEDDLE_RAW() const volatile
    {
        return {__x};
    }

#ifdef __HEDDLE_CONVERTS
#define __HEDDLE_FROM(Type, as_float)                                                         \
    __HEDDLE_MEMBER_OF_BOTH __HEDDLE_ONE(Type value) : __x(__format::narrow(as_float(value))) \
    {                                                                                         \
    }                                                                                         \
    __HEDDLE_MEMBER_OF_BOTH __HEDDLE_ONE &operator=(Type value)                               \
    {                                                                                         \
        return *this = __HEDDLE_ONE(value);                                                   \
    }
#define __HEDDLE_TO(Type)                                                                \
    __HEDDLE_MEMBER_OF_BOTH operator Type() const                                        \
    {                                                                                    \
        return __heddle::to_integer<Type>(__format::widen(__x), __heddle::rounding::rz); \
    }
#define __HEDDLE_BOTH_WAYS(Type)                       \
    __HEDDLE_FROM(Type, __format::of_integer)          \
    __HEDDLE_FROM(unsigned Type, __format::of_integer) \
    __HEDDLE_TO(Type)                                  \
    __HEDDLE_TO(unsigned Type)
    __HEDDLE_FROM(float, )
    __HEDDLE_FROM(double, __heddle::odd_float)
    __HEDDLE_BOTH_WAYS(short)
    __HEDDLE_BOTH_WAYS(int)
    __HEDDLE_BOTH_WAYS(long)
    __HEDDLE_BOTH_WAYS(long long)
    __HEDDLE_TO(char)
    __HEDDLE_TO(signed char)
    __HEDDLE_TO(unsigned char)
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO
#undef __HEDDLE_FROM

    __HEDDLE_MEMBER_OF_BOTH operator float() const
    {
        return __format::widen(__x);
    }
    __HEDDLE_MEMBER_OF_BOTH constexpr operator bool() const
    {
        return __x & __format::nan;
    }
#endif
};

struct alignas(4) __HEDDLE_TWO {
    __HEDDLE_ONE x, y;

    __HEDDLE_TWO() = default;
    __HEDDLE_MEMBER_OF_BOTH constexpr __HEDDLE_TWO(const __HEDDLE_ONE &low,
                                                   const __HEDDLE_ONE &high)
        : x(low), y(high)
    {
    }
    __HEDDLE_MEMBER_OF_BOTH constexpr __HEDDLE_TWO(const __HEDDLE_RAW_PAIR &raw)
        : x(__HEDDLE_RAW{raw.x}), y(__HEDDLE_RAW{raw.y})
    {
    }
    __HEDDLE_MEMBER_OF_BOTH operator __HEDDLE_RAW_PAIR() const
    {
        return {x.__x, y.__x};
    }
};

namespace __heddle
{
__HEDDLE_BOTH float widen(__HEDDLE_ONE a)
{
    return __HEDDLE_FORMAT::widen(a.__x);
}
__HEDDLE_BOTH unsigned short code_of(__HEDDLE_ONE a)
{
    return a.__x;
}
__HEDDLE_BOTH unsigned int code_of(__HEDDLE_TWO a)
{
    return bits_as<unsigned int>(a);
}
} // namespace __heddle

#undef __HEDDLE_RAW_PAIR
#undef __HEDDLE_RAW

#ifndef __HEDDLE_CODED
#define __HEDDLE_CODED(code) __heddle::bits_as<__HEDDLE_ONE>((unsigned short)(code))
#define __HEDDLE_NARROWED(...) __HEDDLE_CODED(__HEDDLE_FORMAT::narrow(__VA_ARGS__))
#endif

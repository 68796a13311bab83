/* Part of library.h: to and from other types, and between scalars and pairs. */
#pragma GCC system_header

#define __HEDDLE_RETURNS(Result, name, result, ...) \
    __HEDDLE_BOTH Result name(__VA_ARGS__)          \
    {                                               \
        return result;                              \
    }

#define __HEDDLE_TO_INTEGER(word, Type, mode)                                                  \
    __HEDDLE_RETURNS(Type, __HEDDLE_NAME(__, 2##word##_##mode),                                \
                     __heddle::to_integer<Type>(__heddle::widen(a), __heddle::rounding::mode), \
                     __HEDDLE_ONE a)
#define __HEDDLE_INTEGER(word, Type, mode)                                                        \
    __HEDDLE_TO_INTEGER(word, Type, mode)                                                         \
    __HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__##word##2, _##mode),                           \
                     __HEDDLE_NARROWED(__HEDDLE_FORMAT::of_integer(a), __heddle::rounding::mode), \
                     Type a)
#define __HEDDLE_ROUNDED(mode)                                                \
    __HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(__float2, _##mode),          \
                     __HEDDLE_NARROWED(a, __heddle::rounding::mode), float a) \
    __HEDDLE_INTEGER(short, short, mode)                                      \
    __HEDDLE_INTEGER(ushort, unsigned short, mode)                            \
    __HEDDLE_INTEGER(int, int, mode)                                          \
    __HEDDLE_INTEGER(uint, unsigned int, mode)                                \
    __HEDDLE_INTEGER(ll, long long, mode)                                     \
    __HEDDLE_INTEGER(ull, unsigned long long, mode)
__HEDDLE_ROUNDED(rn)
__HEDDLE_ROUNDED(rz)
__HEDDLE_ROUNDED(rd)
__HEDDLE_ROUNDED(ru)
__HEDDLE_TO_INTEGER(char, signed char, rz)
__HEDDLE_TO_INTEGER(uchar, unsigned char, rz)

#define __HEDDLE_SCALAR(prefix, result, ...) \
    __HEDDLE_RETURNS(__HEDDLE_ONE, __HEDDLE_NAME(prefix, ), result, __VA_ARGS__)
__HEDDLE_SCALAR(__float2, __HEDDLE_NARROWED(a), float a)
__HEDDLE_SCALAR(__double2, __HEDDLE_NARROWED(__heddle::odd_float(a)), double a)
__HEDDLE_SCALAR(__short_as_, __HEDDLE_CODED(a), short a)
__HEDDLE_SCALAR(__ushort_as_, __HEDDLE_CODED(a), unsigned short a)
__HEDDLE_SCALAR(__low2, a.x, __HEDDLE_TWO a)
__HEDDLE_SCALAR(__high2, a.y, __HEDDLE_TWO a)

__HEDDLE_RETURNS(short, __HEDDLE_NAME(__, _as_short), a.__x, __HEDDLE_ONE a)
__HEDDLE_RETURNS(unsigned short, __HEDDLE_NAME(__, _as_ushort), a.__x, __HEDDLE_ONE a)
__HEDDLE_RETURNS(float, __HEDDLE_NAME(__, 2float), __heddle::widen(a), __HEDDLE_ONE a)
__HEDDLE_RETURNS(float, __low2float, __heddle::widen(a.x), __HEDDLE_TWO a)
__HEDDLE_RETURNS(float, __high2float, __heddle::widen(a.y), __HEDDLE_TWO a)
__HEDDLE_RETURNS(float2, __HEDDLE_NAME(__, 22float2), make_float2(__low2float(a), __high2float(a)),
                 __HEDDLE_TWO a)

#define __HEDDLE_PAIR(name, low, high, ...) \
    __HEDDLE_RETURNS(__HEDDLE_TWO, name, __HEDDLE_TWO(low, high), __VA_ARGS__)
#define __HEDDLE_SPREAD(prefix, both, ...) \
    __HEDDLE_PAIR(__HEDDLE_NAME(prefix, 2), both, both, __VA_ARGS__)
__HEDDLE_SPREAD(__HEDDLE_NAME(__, 2), a, __HEDDLE_ONE a)
__HEDDLE_SPREAD(__low2, a.x, __HEDDLE_TWO a)
__HEDDLE_SPREAD(__high2, a.y, __HEDDLE_TWO a)
__HEDDLE_PAIR(__HEDDLE_NAME(make_, 2), a, b, __HEDDLE_ONE a, __HEDDLE_ONE b)
__HEDDLE_PAIR(__HEDDLE_NAME(__halves2, 2), a, b, __HEDDLE_ONE a, __HEDDLE_ONE b)
__HEDDLE_PAIR(__HEDDLE_NAME(__lows2, 2), a.x, b.x, __HEDDLE_TWO a, __HEDDLE_TWO b)
__HEDDLE_PAIR(__HEDDLE_NAME(__highs2, 2), a.y, b.y, __HEDDLE_TWO a, __HEDDLE_TWO b)
__HEDDLE_PAIR(__lowhigh2highlow, a.y, a.x, __HEDDLE_TWO a)

#define __HEDDLE_OF_FLOATS(prefix, low, high, ...)                      \
    __HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(prefix, 2_rn)(__VA_ARGS__) \
    {                                                                   \
        return {__HEDDLE_NARROWED(low), __HEDDLE_NARROWED(high)};       \
    }
__HEDDLE_OF_FLOATS(__float2, a, a, float a)
__HEDDLE_OF_FLOATS(__floats2, a, b, float a, float b)
__HEDDLE_OF_FLOATS(__float22, a.x, a.y, float2 a)

#undef __HEDDLE_OF_FLOATS
#undef __HEDDLE_SPREAD
#undef __HEDDLE_PAIR
#undef __HEDDLE_SCALAR
#undef __HEDDLE_ROUNDED
#undef __HEDDLE_INTEGER
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_RETURNS

/* Part of library.h: arithmetic, comparisons and operators. */
#pragma GCC system_header

__HEDDLE_BOTH bool __hisnan(__HEDDLE_ONE a)
{
    return (a.__x & __HEDDLE_FORMAT::nan) > __HEDDLE_FORMAT::infinity;
}
__HEDDLE_BOTH int __hisinf(__HEDDLE_ONE a)
{
    bool is_infinite = (a.__x & __HEDDLE_FORMAT::nan) == __HEDDLE_FORMAT::infinity;
    return a.__x & __HEDDLE_FORMAT::sign ? -is_infinite : is_infinite;
}

#define __HEDDLE_ON_SIGN(name, change)                                                  \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE a)                                     \
    {                                                                                   \
        return __HEDDLE_CODED(a.__x change __HEDDLE_FORMAT::sign);                      \
    }                                                                                   \
    __HEDDLE_BOTH __HEDDLE_TWO name##2(__HEDDLE_TWO a)                                  \
    {                                                                                   \
        return __heddle::bits_as<__HEDDLE_TWO>(__heddle::code_of(a) change 0x80008000); \
    }
__HEDDLE_ON_SIGN(__hneg, ^)
__HEDDLE_ON_SIGN(__habs, &~)

namespace __heddle
{
/* To [0, 1], and NaN to zero. */
__HEDDLE_BOTH __HEDDLE_ONE saturated(__HEDDLE_ONE a)
{
    return widen(a) > 1 ? __HEDDLE_NARROWED(1) : widen(a) > 0 ? a : __HEDDLE_CODED(0);
}
__HEDDLE_BOTH __HEDDLE_ONE rectified(__HEDDLE_ONE a)
{
    return widen(a) <= 0 ? __HEDDLE_CODED(0) : a;
}
__HEDDLE_BOTH __HEDDLE_TWO saturated(__HEDDLE_TWO a)
{
    return {saturated(a.x), saturated(a.y)};
}
__HEDDLE_BOTH __HEDDLE_TWO rectified(__HEDDLE_TWO a)
{
    return {rectified(a.x), rectified(a.y)};
}
__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(truths_as_, )(bool low, bool high)
{
    return {__HEDDLE_NARROWED(low), __HEDDLE_NARROWED(high)};
}
} // namespace __heddle

/* The forms with _rn are never fused. */
#define __HEDDLE_BINARY(Type, name, suffix, may_fuse, finish)                              \
    __HEDDLE_BOTH Type __h##name##suffix(Type a, Type b)                                   \
    {                                                                                      \
        return finish(__heddle::bits_as<Type>(                                             \
            __HEDDLE_FORMAT::name(__heddle::code_of(a), __heddle::code_of(b), may_fuse))); \
    }
#define __HEDDLE_BINARIES(Type, name)         \
    __HEDDLE_BINARY(Type, name, , true, )     \
    __HEDDLE_BINARY(Type, name, _rn, false, ) \
    __HEDDLE_BINARY(Type, name, _sat, true, __heddle::saturated)
#define __HEDDLE_TERNARY(Type, name, suffix, finish)                             \
    __HEDDLE_BOTH Type __h##name##suffix(Type a, Type b, Type c)                 \
    {                                                                            \
        return finish(__heddle::bits_as<Type>(__HEDDLE_FORMAT::name(             \
            __heddle::code_of(a), __heddle::code_of(b), __heddle::code_of(c)))); \
    }
#define __HEDDLE_ARITHMETIC(Type, two)                          \
    __HEDDLE_BINARIES(Type, add##two)                           \
    __HEDDLE_BINARIES(Type, sub##two)                           \
    __HEDDLE_BINARIES(Type, mul##two)                           \
    __HEDDLE_TERNARY(Type, fma##two, , )                        \
    __HEDDLE_TERNARY(Type, fma##two, _sat, __heddle::saturated) \
    __HEDDLE_TERNARY(Type, fma##two, _relu, __heddle::rectified)
__HEDDLE_ARITHMETIC(__HEDDLE_ONE, )
__HEDDLE_ARITHMETIC(__HEDDLE_TWO, 2)

/* Of complex numbers. */
__HEDDLE_BOTH __HEDDLE_TWO __hcmadd(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c)
{
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __HEDDLE_ELEMENTWISE(name, pair_name, ...)                       \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE a, __HEDDLE_ONE b)      \
    {                                                                    \
        float x = __heddle::widen(a), y = __heddle::widen(b);            \
        return __VA_ARGS__;                                              \
    }                                                                    \
    __HEDDLE_BOTH __HEDDLE_TWO pair_name(__HEDDLE_TWO a, __HEDDLE_TWO b) \
    {                                                                    \
        return {name(a.x, b.x), name(a.y, b.y)};                         \
    }
__HEDDLE_ELEMENTWISE(__hdiv, __h2div, __HEDDLE_NARROWED(x / y))

/* Equal values differ at most in the sign of zero, and +0 is the greater. */
#define __HEDDLE_EXTREME(name, beats, merge)                                      \
    __HEDDLE_ELEMENTWISE(name, name##2,                                           \
                         __HEDDLE_CODED(x == y                ? a.__x merge b.__x \
                                        : x beats y || y != y ? a.__x             \
                                                              : b.__x))           \
    __HEDDLE_ELEMENTWISE(name##_nan, name##2_nan,                                 \
                         x != x || y != y ? __HEDDLE_CODED(__HEDDLE_FORMAT::nan) : name(a, b))
__HEDDLE_EXTREME(__hmax, >, &)
__HEDDLE_EXTREME(__hmin, <, |)

#define __HEDDLE_COMPARISON(name, holds)                                                        \
    __HEDDLE_BOTH bool __h##name(__HEDDLE_ONE a, __HEDDLE_ONE b)                                \
    {                                                                                           \
        float x = __heddle::widen(a), y = __heddle::widen(b);                                   \
        return holds;                                                                           \
    }                                                                                           \
    __HEDDLE_BOTH bool __hb##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)                            \
    {                                                                                           \
        return (int)__h##name(a.x, b.x) & (int)__h##name(a.y, b.y);                             \
    }                                                                                           \
    __HEDDLE_BOTH __HEDDLE_TWO __h##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b)                     \
    {                                                                                           \
        return __heddle::__HEDDLE_NAME(truths_as_, )(__h##name(a.x, b.x), __h##name(a.y, b.y)); \
    }                                                                                           \
    __HEDDLE_BOTH unsigned int __h##name##2_mask(__HEDDLE_TWO a, __HEDDLE_TWO b)                \
    {                                                                                           \
        return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0);     \
    }
/* With a NaN, those that end in u hold and the others do not. */
#define __HEDDLE_OPPOSITES(name, opposite, holds) \
    __HEDDLE_COMPARISON(name, holds)              \
    __HEDDLE_COMPARISON(opposite##u, !(holds))
__HEDDLE_OPPOSITES(eq, ne, x == y)
__HEDDLE_OPPOSITES(ne, eq, __builtin_islessgreater(x, y))
__HEDDLE_OPPOSITES(lt, ge, x < y)
__HEDDLE_OPPOSITES(le, gt, x <= y)
__HEDDLE_OPPOSITES(gt, le, x > y)
__HEDDLE_OPPOSITES(ge, lt, x >= y)

__HEDDLE_BOTH __HEDDLE_TWO __hisnan2(__HEDDLE_TWO a)
{
    return __hneu2(a, a);
}

#define __HEDDLE_OPERATOR(Result, Type, sign, function)              \
    __HEDDLE_BOTH Result operator sign(const Type &a, const Type &b) \
    {                                                                \
        return function(a, b);                                       \
    }
#define __HEDDLE_ASSIGNING(Type, sign, function)                    \
    __HEDDLE_OPERATOR(Type, Type, sign, function)                   \
    __HEDDLE_BOTH Type &operator sign## = (Type & a, const Type &b) \
    {                                                               \
        return a = function(a, b);                                  \
    }
#define __HEDDLE_STEPPING(Type, sign, ...)               \
    __HEDDLE_BOTH Type &operator sign##sign(Type &a)     \
    {                                                    \
        __HEDDLE_ONE unit = __HEDDLE_NARROWED(1);        \
        return a sign## = Type(__VA_ARGS__);             \
    }                                                    \
    __HEDDLE_BOTH Type operator sign##sign(Type &a, int) \
    {                                                    \
        Type before = a;                                 \
        sign##sign a;                                    \
        return before;                                   \
    }
#define __HEDDLE_ALL_OPERATORS(Type, two, both, ...)       \
    __HEDDLE_ASSIGNING(Type, +, __hadd##two)               \
    __HEDDLE_ASSIGNING(Type, -, __hsub##two)               \
    __HEDDLE_ASSIGNING(Type, *, __hmul##two)               \
    __HEDDLE_ASSIGNING(Type, /, __h##two##div)             \
    __HEDDLE_STEPPING(Type, +, __VA_ARGS__)                \
    __HEDDLE_STEPPING(Type, -, __VA_ARGS__)                \
    __HEDDLE_OPERATOR(bool, Type, ==, __h##both##eq##two)  \
    __HEDDLE_OPERATOR(bool, Type, !=, __h##both##neu##two) \
    __HEDDLE_OPERATOR(bool, Type, <, __h##both##lt##two)   \
    __HEDDLE_OPERATOR(bool, Type, <=, __h##both##le##two)  \
    __HEDDLE_OPERATOR(bool, Type, >, __h##both##gt##two)   \
    __HEDDLE_OPERATOR(bool, Type, >=, __h##both##ge##two)  \
    __HEDDLE_BOTH Type operator+(const Type &a)            \
    {                                                      \
        return a;                                          \
    }                                                      \
    __HEDDLE_BOTH Type operator-(const Type &a)            \
    {                                                      \
        return __hneg##two(a);                             \
    }
#ifdef __HEDDLE_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_ONE, , , unit)
#endif
#ifdef __HEDDLE_PAIR_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_TWO, 2, b, unit, unit)
#endif

#undef __HEDDLE_ALL_OPERATORS
#undef __HEDDLE_STEPPING
#undef __HEDDLE_ASSIGNING
#undef __HEDDLE_OPERATOR
#undef __HEDDLE_OPPOSITES
#undef __HEDDLE_COMPARISON
#undef __HEDDLE_EXTREME
#undef __HEDDLE_ELEMENTWISE
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_TERNARY
#undef __HEDDLE_BINARIES
#undef __HEDDLE_BINARY
#undef __HEDDLE_ON_SIGN

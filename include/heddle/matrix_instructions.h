/*
 * Part of mma.h: a table of the shapes and types that wmma has, with the instructions for each.
 * They are volatile assembly, since clang may move its builtins to where only some lanes run.
 */
#ifndef HEDDLE_MATRIX_INSTRUCTIONS_H
#define HEDDLE_MATRIX_INSTRUCTIONS_H
#pragma clang system_header

namespace __heddle
{
namespace wmma = nvcuda::wmma;
typedef wmma::precision::tf32 tf32;
typedef wmma::experimental::precision::s4 s4;
typedef wmma::experimental::precision::u4 u4;
typedef wmma::experimental::precision::b1 b1;

template <class _Type> struct matrix_element {
    typedef _Type stored, in_memory;
    enum { packed = 1 };
    static __HEDDLE_METHOD stored repeated(stored value)
    {
        return value;
    }
};
template <> struct matrix_element<tf32> : matrix_element<float> {
};

template <class _Word, int _Bits> struct packed_element {
    typedef _Word stored;
    typedef void in_memory;
    enum { packed = 32 / _Bits, ones = (1 << _Bits) - 1 };
    static __HEDDLE_METHOD stored repeated(stored value)
    {
        return (value & ones) * (0xffffffff / ones);
    }
};
template <> struct matrix_element<s4> : packed_element<int, 4> {
};
template <> struct matrix_element<u4> : packed_element<unsigned int, 4> {
};
template <> struct matrix_element<b1> : packed_element<unsigned int, 1> {
};

/* Integers are saturated by their instruction. */
__HEDDLE_DEVICE int made_finite(int x)
{
    return x;
}
__HEDDLE_DEVICE double made_finite(double x)
{
    return x == x ? fmin(fmax(x, -__DBL_MAX__), __DBL_MAX__) : 0;
}
__HEDDLE_DEVICE float made_finite(float x, float most = __FLT_MAX__)
{
    return x == x ? fminf(fmaxf(x, -most), most) : 0;
}
__HEDDLE_DEVICE __half made_finite(__half x)
{
    return __float2half(made_finite(__half2float(x), 65504));
}

template <class _Word, int _Count> struct register_list {
    _Word at[_Count];
};

template <class _Use, int _M, int _N, int _K, class _Type> struct matrix;
template <int _M, int _N, int _K, class _D, class _Factor, class _C> struct matrix_product;

/* A list of registers in an instruction's text, and the operands that it names. */
#define __HEDDLE_TEXT_1(v) "%[" #v "0]"
#define __HEDDLE_TEXT_2(v) __HEDDLE_TEXT_1(v) ", %[" #v "1]"
#define __HEDDLE_TEXT_4(v) __HEDDLE_TEXT_2(v) ", %[" #v "2], %[" #v "3]"
#define __HEDDLE_TEXT_8(v) __HEDDLE_TEXT_4(v) ", %[" #v "4], %[" #v "5], %[" #v "6], %[" #v "7]"
#define __HEDDLE_TEXT(count, v) "{" __HEDDLE_TEXT_##count(v) "}"
#define __HEDDLE_OPERAND(kind, v, index) [v##index] kind(v.at[index])
#define __HEDDLE_LIST_1(kind, v) __HEDDLE_OPERAND(kind, v, 0)
#define __HEDDLE_LIST_2(kind, v) __HEDDLE_LIST_1(kind, v), __HEDDLE_OPERAND(kind, v, 1)
#define __HEDDLE_LIST_4(kind, v) \
    __HEDDLE_LIST_2(kind, v), __HEDDLE_OPERAND(kind, v, 2), __HEDDLE_OPERAND(kind, v, 3)
#define __HEDDLE_LIST_8(kind, v)                                                          \
    __HEDDLE_LIST_4(kind, v), __HEDDLE_OPERAND(kind, v, 4), __HEDDLE_OPERAND(kind, v, 5), \
        __HEDDLE_OPERAND(kind, v, 6), __HEDDLE_OPERAND(kind, v, 7)

/* The kinds of register, by their letter in a constraint. */
typedef unsigned int register_r;
typedef float register_f;
typedef double register_d;

#define __HEDDLE_FORM(m, n, k) ".m" #m "n" #n "k" #k

#define __HEDDLE_LOADER(letter, layout, form, type, count, kind)                     \
    static __HEDDLE_METHOD registers load(const void *from, unsigned int stride,     \
                                          wmma::layout##_major *)                    \
    {                                                                                \
        registers v;                                                                 \
        __asm__ volatile("wmma.load." #letter ".sync.aligned." #layout form "." type \
                         " " __HEDDLE_TEXT(count, v) ", [%[from]], %[stride];"       \
                         : __HEDDLE_LIST_##count("=" #kind, v)                       \
                         : [from] "l"(from), [stride] "r"(stride)                    \
                         : "memory");                                                \
        return v;                                                                    \
    }

#define __HEDDLE_STORER(layout, form, type, count, kind)                                       \
    static __HEDDLE_METHOD void store(void *to, registers v, unsigned int stride,              \
                                      wmma::layout##_major *)                                  \
    {                                                                                          \
        __asm__ volatile("wmma.store.d.sync.aligned." #layout form "." type                    \
                         " [%[to]], " __HEDDLE_TEXT(count, v) ", %[stride];"                   \
                         :                                                                     \
                         : __HEDDLE_LIST_##count(#kind, v), [to] "l"(to), [stride] "r"(stride) \
                         : "memory");                                                          \
    }

#define __HEDDLE_MATRIX(Use, m, n, k, Type, count, kind, ...)    \
    template <> struct matrix<wmma::Use, m, n, k, Type> {        \
        typedef register_list<register_##kind, count> registers; \
        __VA_ARGS__                                              \
    };
#define __HEDDLE_LOADERS(letter, ...) \
    __HEDDLE_LOADER(letter, row, __VA_ARGS__) __HEDDLE_LOADER(letter, col, __VA_ARGS__)

#define __HEDDLE_ACCUMULATOR(m, n, k, Type, type, count, kind)                          \
    __HEDDLE_MATRIX(accumulator, m, n, k, Type, count, kind,                            \
                    __HEDDLE_LOADERS(c, __HEDDLE_FORM(m, n, k), type, count, kind)      \
                        __HEDDLE_STORER(row, __HEDDLE_FORM(m, n, k), type, count, kind) \
                            __HEDDLE_STORER(col, __HEDDLE_FORM(m, n, k), type, count, kind))

#define __HEDDLE_FACTORS(m, n, k, Type, type, in_a, in_b, kind)                    \
    __HEDDLE_MATRIX(matrix_a, m, n, k, Type, in_a, kind,                           \
                    __HEDDLE_LOADERS(a, __HEDDLE_FORM(m, n, k), type, in_a, kind)) \
    __HEDDLE_MATRIX(matrix_b, m, n, k, Type, in_b, kind,                           \
                    __HEDDLE_LOADERS(b, __HEDDLE_FORM(m, n, k), type, in_b, kind))

#define __HEDDLE_MULTIPLY(text, in_d, d_kind, in_a, in_b, kind, in_c, c_kind)                 \
    __asm__ volatile("wmma.mma" text " " __HEDDLE_TEXT(in_d, d) ", " __HEDDLE_TEXT(           \
                         in_a, a) ", " __HEDDLE_TEXT(in_b, b) ", " __HEDDLE_TEXT(in_c, c) ";" \
                     : __HEDDLE_LIST_##in_d("=" #d_kind, d)                                   \
                     : __HEDDLE_LIST_##in_a(#kind, a), __HEDDLE_LIST_##in_b(#kind, b),        \
                       __HEDDLE_LIST_##in_c(#c_kind, c))

/* A product of integers has a variant, which its last argument chooses. */
#define __HEDDLE_ONLY(form, ...) __HEDDLE_MULTIPLY(form, __VA_ARGS__)
#define __HEDDLE_SATURATING(form, ...)                     \
    if (variant)                                           \
        __HEDDLE_MULTIPLY(form ".satfinite", __VA_ARGS__); \
    else                                                   \
        __HEDDLE_MULTIPLY(form, __VA_ARGS__)
#define __HEDDLE_COUNTING(form, ...)                      \
    if (variant)                                          \
        __HEDDLE_MULTIPLY(".and.popc" form, __VA_ARGS__); \
    else                                                  \
        __HEDDLE_MULTIPLY(".xor.popc" form, __VA_ARGS__)

#define __HEDDLE_MULTIPLIER(of_a, of_b, VARIANTS, form, ...)                   \
    static __HEDDLE_METHOD _D multiply(_A a, _B b, _C c, wmma::of_a##_major *, \
                                       wmma::of_b##_major *, bool variant)     \
    {                                                                          \
        _D d;                                                                  \
        VARIANTS(".sync.aligned." #of_a "." #of_b form, __VA_ARGS__);          \
        return d;                                                              \
    }
#define __HEDDLE_ROW_BY_COLUMN(...) __HEDDLE_MULTIPLIER(row, col, __VA_ARGS__)
#define __HEDDLE_ANY_LAYOUT(...)               \
    __HEDDLE_MULTIPLIER(row, row, __VA_ARGS__) \
    __HEDDLE_MULTIPLIER(row, col, __VA_ARGS__) \
    __HEDDLE_MULTIPLIER(col, row, __VA_ARGS__) \
    __HEDDLE_MULTIPLIER(col, col, __VA_ARGS__)

#define __HEDDLE_PRODUCT(m, n, k, D, Factor, C, LAYOUTS, VARIANTS, types, ...) \
    template <> struct matrix_product<m, n, k, D, Factor, C> {                 \
        typedef matrix<wmma::accumulator, m, n, k, D>::registers _D;           \
        typedef matrix<wmma::matrix_a, m, n, k, Factor>::registers _A;         \
        typedef matrix<wmma::matrix_b, m, n, k, Factor>::registers _B;         \
        typedef matrix<wmma::accumulator, m, n, k, C>::registers _C;           \
        LAYOUTS(VARIANTS, __HEDDLE_FORM(m, n, k) types, __VA_ARGS__)           \
    };

#define __HEDDLE_OF_HALVES(m, n, k, D, C, types, in_d, d_kind, in_c, c_kind)                 \
    __HEDDLE_PRODUCT(m, n, k, D, __half, C, __HEDDLE_ANY_LAYOUT, __HEDDLE_ONLY, types, in_d, \
                     d_kind, 8, 8, r, in_c, c_kind)
#define __HEDDLE_OF_INTEGERS(m, n, k, Type, type, in_a, in_b, in_c, LAYOUTS, VARIANTS)         \
    __HEDDLE_FACTORS(m, n, k, Type, type, in_a, in_b, r)                                       \
    __HEDDLE_PRODUCT(m, n, k, int, Type, int, LAYOUTS, VARIANTS, ".s32." type "." type ".s32", \
                     in_c, r, in_a, in_b, r, in_c, r)
#define __HEDDLE_INTO_FLOATS(m, n, k, Type, type, in_a, in_b)                         \
    __HEDDLE_FACTORS(m, n, k, Type, type, in_a, in_b, r)                              \
    __HEDDLE_PRODUCT(m, n, k, float, Type, float, __HEDDLE_ANY_LAYOUT, __HEDDLE_ONLY, \
                     ".f32." type "." type ".f32", 8, f, in_a, in_b, r, 8, f)

/* The counts are the registers that bytes take in a and in b. */
#define __HEDDLE_COMMON_SHAPE(m, n, k, in_a, in_b)                                         \
    __HEDDLE_ACCUMULATOR(m, n, k, __half, "f16", 4, r)                                     \
    __HEDDLE_ACCUMULATOR(m, n, k, float, "f32", 8, f)                                      \
    __HEDDLE_ACCUMULATOR(m, n, k, int, "s32", 8, r)                                        \
    __HEDDLE_FACTORS(m, n, k, __half, "f16", 8, 8, r)                                      \
    __HEDDLE_OF_HALVES(m, n, k, __half, __half, ".f16.f16", 4, r, 4, r)                    \
    __HEDDLE_OF_HALVES(m, n, k, __half, float, ".f16.f32", 4, r, 8, f)                     \
    __HEDDLE_OF_HALVES(m, n, k, float, __half, ".f32.f16", 8, f, 4, r)                     \
    __HEDDLE_OF_HALVES(m, n, k, float, float, ".f32.f32", 8, f, 8, f)                      \
    __HEDDLE_OF_INTEGERS(m, n, k, signed char, "s8", in_a, in_b, 8, __HEDDLE_ANY_LAYOUT,   \
                         __HEDDLE_SATURATING)                                              \
    __HEDDLE_OF_INTEGERS(m, n, k, unsigned char, "u8", in_a, in_b, 8, __HEDDLE_ANY_LAYOUT, \
                         __HEDDLE_SATURATING)

__HEDDLE_COMMON_SHAPE(16, 16, 16, 2, 2)
__HEDDLE_COMMON_SHAPE(32, 8, 16, 4, 1)
__HEDDLE_COMMON_SHAPE(8, 32, 16, 1, 4)

__HEDDLE_ACCUMULATOR(8, 8, 32, int, "s32", 2, r)
__HEDDLE_OF_INTEGERS(8, 8, 32, s4, "s4", 1, 1, 2, __HEDDLE_ROW_BY_COLUMN, __HEDDLE_SATURATING)
__HEDDLE_OF_INTEGERS(8, 8, 32, u4, "u4", 1, 1, 2, __HEDDLE_ROW_BY_COLUMN, __HEDDLE_SATURATING)
__HEDDLE_ACCUMULATOR(8, 8, 128, int, "s32", 2, r)
__HEDDLE_OF_INTEGERS(8, 8, 128, b1, "b1", 1, 1, 2, __HEDDLE_ROW_BY_COLUMN, __HEDDLE_COUNTING)

#if __HEDDLE_HAS_SM_80
__HEDDLE_INTO_FLOATS(16, 16, 16, __nv_bfloat16, "bf16", 4, 4)
__HEDDLE_INTO_FLOATS(32, 8, 16, __nv_bfloat16, "bf16", 8, 2)
__HEDDLE_INTO_FLOATS(8, 32, 16, __nv_bfloat16, "bf16", 2, 8)

__HEDDLE_ACCUMULATOR(16, 16, 8, float, "f32", 8, f)
__HEDDLE_INTO_FLOATS(16, 16, 8, tf32, "tf32", 4, 4)

__HEDDLE_ACCUMULATOR(8, 8, 4, double, "f64", 2, d)
__HEDDLE_FACTORS(8, 8, 4, double, "f64", 1, 1, d)
__HEDDLE_PRODUCT(8, 8, 4, double, double, double, __HEDDLE_ANY_LAYOUT, __HEDDLE_ONLY,
                 ".f64.f64.f64.f64", 2, d, 1, 1, d, 2, d)
#endif
} // namespace __heddle

#endif

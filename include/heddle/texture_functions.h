/*
 * The tex* and surf* functions. Each family is one PTX instruction and a row in
 * texture_functions.def; its overloads differ only in the type that the channels are put in.
 */
#ifndef HEDDLE_TEXTURE_FUNCTIONS_H
#define HEDDLE_TEXTURE_FUNCTIONS_H
#pragma clang system_header

#include "../surface_types.h"
#include "../texture_types.h"
#include "intrinsic.h"

namespace __heddle
{
/* What a fetch gives for a type of texel, and how the texel is made of that. */
template <class _Type> struct texel {
};

#define __HEDDLE_TEXEL(texel_type, scalar, wide, family, reals, ...)   \
    template <> struct texel<texel_type> {                             \
        typedef texel_type type;                                       \
        typedef wide##4 fetched;                                       \
        typedef family##4 gathered;                                    \
        typedef reals fractions;                                       \
        __HEDDLE_DEVICE texel_type from(fetched __v)                   \
        {                                                              \
            scalar __x = __v.x, __y = __v.y, __z = __v.z, __w = __v.w; \
            return type{__VA_ARGS__};                                  \
        }                                                              \
    };
#define __HEDDLE_TEXELS(scalar, wide, family)                         \
    __HEDDLE_TEXEL(scalar, scalar, wide, family, float, __x)          \
    __HEDDLE_TEXEL(family##1, scalar, wide, family, float1, __x)      \
    __HEDDLE_TEXEL(family##2, scalar, wide, family, float2, __x, __y) \
    __HEDDLE_TEXEL(family##4, scalar, wide, family, float4, __x, __y, __z, __w)

__HEDDLE_TEXEL(char, char, int, char, float, __x)
__HEDDLE_TEXELS(signed char, int, char)
__HEDDLE_TEXELS(unsigned char, uint, uchar)
__HEDDLE_TEXELS(short, int, short)
__HEDDLE_TEXELS(unsigned short, uint, ushort)
__HEDDLE_TEXELS(int, int, int)
__HEDDLE_TEXELS(unsigned int, uint, uint)
__HEDDLE_TEXELS(float, float, float)
#undef __HEDDLE_TEXELS
#undef __HEDDLE_TEXEL

/* A surface moves a texel as one to four words. */
template <unsigned _Bytes> struct surface_words;

#define __HEDDLE_WORDS(bytes, word, count)    \
    template <> struct surface_words<bytes> { \
        word __w[count];                      \
    };
__HEDDLE_WORDS(1, unsigned char, 1)
__HEDDLE_WORDS(2, unsigned short, 1)
__HEDDLE_WORDS(4, unsigned int, 1)
__HEDDLE_WORDS(8, unsigned int, 2)
__HEDDLE_WORDS(16, unsigned int, 4)
#undef __HEDDLE_WORDS
} // namespace __heddle

#define __HEDDLE_OPEN(...) __VA_ARGS__

/* ---- Textures ---- */

/* Volatile, or the optimiser would fetch from a handle that a test was to keep it from. */
#define __HEDDLE_FETCH(name, wide, type, letter, opcode, suffix, operands, parameters, inputs) \
    __HEDDLE_DEVICE void __heddle_##name(wide *__v, cudaTextureObject_t __t,                   \
                                         __HEDDLE_OPEN parameters)                             \
    {                                                                                          \
        asm volatile(opcode ".v4." type "." suffix " {%0, %1, %2, %3}, [%4, " operands ";"     \
                     : letter(__v->x), letter(__v->y), letter(__v->z), letter(__v->w)          \
                     : "l"(__t), __HEDDLE_OPEN inputs);                                        \
    }
#define __HEDDLE_FETCHES(name, ...)                       \
    __HEDDLE_FETCH(name, int4, "s32", "=r", __VA_ARGS__)  \
    __HEDDLE_FETCH(name, uint4, "u32", "=r", __VA_ARGS__) \
    __HEDDLE_FETCH(name, float4, "f32", "=f", __VA_ARGS__)

#define __HEDDLE_TEXTURE(name, kind, opcode, suffix, operands, parameters, arguments, inputs)    \
    __HEDDLE_FETCHES(name, opcode, suffix, operands, parameters, inputs)                         \
    template <class _Type>                                                                       \
    __HEDDLE_DEVICE typename __heddle::texel<_Type>::type name(cudaTextureObject_t __t,          \
                                                               __HEDDLE_OPEN parameters)         \
    {                                                                                            \
        typename __heddle::texel<_Type>::fetched __v;                                            \
        __heddle_##name(&__v, __t, __HEDDLE_OPEN arguments);                                     \
        return __heddle::texel<_Type>::from(__v);                                                \
    }                                                                                            \
    template <class _Type, class = typename __heddle::texel<_Type>::type>                        \
    __HEDDLE_DEVICE void name(_Type *__texel, cudaTextureObject_t __t, __HEDDLE_OPEN parameters) \
    {                                                                                            \
        *__texel = name<_Type>(__t, __HEDDLE_OPEN arguments);                                    \
    }

#define __HEDDLE_GATHERS(channel)                                                  \
    __HEDDLE_FETCHES(gather_##channel, "tld4." #channel ".2d", "f32", "{%5, %6}]", \
                     (float __x, float __y), ("f"(__x), "f"(__y)))
__HEDDLE_GATHERS(r)
__HEDDLE_GATHERS(g)
__HEDDLE_GATHERS(b)
__HEDDLE_GATHERS(a)

template <class _Type>
__HEDDLE_DEVICE typename __heddle::texel<_Type>::type
tex2Dgather(cudaTextureObject_t __t, float __x, float __y, int __channel = 0)
{
    typename __heddle::texel<_Type>::fetched __v;
    switch (__channel) {
    case 0: __heddle_gather_r(&__v, __t, __x, __y); break;
    case 1: __heddle_gather_g(&__v, __t, __x, __y); break;
    case 2: __heddle_gather_b(&__v, __t, __x, __y); break;
    default: __heddle_gather_a(&__v, __t, __x, __y);
    }
    return __heddle::texel<_Type>::from(__v);
}

template <class _Type, class = typename __heddle::texel<_Type>::type>
__HEDDLE_DEVICE void tex2Dgather(_Type *__texel, cudaTextureObject_t __t, float __x, float __y,
                                 int __channel = 0)
{
    *__texel = tex2Dgather<_Type>(__t, __x, __y, __channel);
}

/* ---- Surfaces ---- */

/* Every size names four words, so that the handle is always %4 and the coordinates %5 to %7. */
#define __HEDDLE_BY_BOUNDARY(before, after, ...)          \
    if (__mode == cudaBoundaryModeZero)                   \
        asm volatile(before ".zero " after __VA_ARGS__);  \
    else if (__mode == cudaBoundaryModeClamp)             \
        asm volatile(before ".clamp " after __VA_ARGS__); \
    else                                                  \
        asm volatile(before ".trap " after __VA_ARGS__)

#define __HEDDLE_ACCESS(shape, coordinates, bytes, type, word, letter, list)                       \
    __HEDDLE_DEVICE void __heddle_read_##shape(__heddle::surface_words<bytes> &__v,                \
                                               cudaSurfaceObject_t __s, int __x, int __y, int __z, \
                                               cudaSurfaceBoundaryMode __mode)                     \
    {                                                                                              \
        word __w[4];                                                                               \
        __HEDDLE_BY_BOUNDARY("suld.b." #shape type,                                                \
                             list ", [%4, " coordinates "];", : "=" letter(__w[0]),                \
                             "=" letter(__w[1]), "=" letter(__w[2]),                               \
                             "=" letter(__w[3]) : "l"(__s), "r"(__x), "r"(__y), "r"(__z));         \
        for (int __i = 0; __i < (bytes + 3) / 4; __i++)                                            \
            __v.__w[__i] = __w[__i];                                                               \
    }                                                                                              \
    __HEDDLE_DEVICE void __heddle_write_##shape(__heddle::surface_words<bytes> __v,                \
                                                cudaSurfaceObject_t __s, int __x, int __y,         \
                                                int __z, cudaSurfaceBoundaryMode __mode)           \
    {                                                                                              \
        word __w[4];                                                                               \
        for (int __i = 0; __i < 4; __i++)                                                          \
            __w[__i] = __v.__w[__i % ((bytes + 3) / 4)];                                           \
        __HEDDLE_BY_BOUNDARY("sust.b." #shape type,                                                \
                             "[%4, " coordinates "], " list ";", : : letter(__w[0]),               \
                             letter(__w[1]), letter(__w[2]), letter(__w[3]), "l"(__s), "r"(__x),   \
                             "r"(__y), "r"(__z));                                                  \
    }
#define __HEDDLE_ACCESSES(...)                                                \
    __HEDDLE_ACCESS(__VA_ARGS__, 1, ".b8", unsigned short, "h", "{%0}")       \
    __HEDDLE_ACCESS(__VA_ARGS__, 2, ".b16", unsigned short, "h", "{%0}")      \
    __HEDDLE_ACCESS(__VA_ARGS__, 4, ".b32", unsigned int, "r", "{%0}")        \
    __HEDDLE_ACCESS(__VA_ARGS__, 8, ".v2.b32", unsigned int, "r", "{%0, %1}") \
    __HEDDLE_ACCESS(__VA_ARGS__, 16, ".v4.b32", unsigned int, "r", "{%0, %1, %2, %3}")
__HEDDLE_ACCESSES(1d, "{%5}")
__HEDDLE_ACCESSES(2d, "{%5, %6}")
__HEDDLE_ACCESSES(3d, "{%5, %6, %7, %7}")
__HEDDLE_ACCESSES(a1d, "{%7, %5}")
__HEDDLE_ACCESSES(a2d, "{%7, %5, %6, %6}")

#define __HEDDLE_SURFACE(name, kind, shape, parameters, arguments, place)                   \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE void name##read(_Type *__texel, cudaSurfaceObject_t __s,                \
                                    __HEDDLE_OPEN parameters,                               \
                                    cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap)  \
    {                                                                                       \
        __heddle::surface_words<sizeof(_Type)> __v;                                         \
        __heddle_read_##shape(__v, __s, __HEDDLE_OPEN place, __mode);                       \
        __builtin_memcpy((void *)__texel, &__v, sizeof __v);                                \
    }                                                                                       \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE _Type name##read(cudaSurfaceObject_t __s, __HEDDLE_OPEN parameters,     \
                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) \
    {                                                                                       \
        _Type __texel;                                                                      \
        name##read(&__texel, __s, __HEDDLE_OPEN arguments, __mode);                         \
        return __texel;                                                                     \
    }                                                                                       \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE void name##write(_Type __texel, cudaSurfaceObject_t __s,                \
                                     __HEDDLE_OPEN parameters,                              \
                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) \
    {                                                                                       \
        __heddle::surface_words<sizeof(_Type)> __v;                                         \
        __builtin_memcpy(&__v, (const void *)&__texel, sizeof __v);                         \
        __heddle_write_##shape(__v, __s, __HEDDLE_OPEN place, __mode);                      \
    }

#include "texture_functions.def"

#undef __HEDDLE_SURFACE
#undef __HEDDLE_ACCESSES
#undef __HEDDLE_ACCESS
#undef __HEDDLE_BY_BOUNDARY
#undef __HEDDLE_GATHERS
#undef __HEDDLE_TEXTURE
#undef __HEDDLE_FETCHES
#undef __HEDDLE_FETCH

#endif

/*
 * The texture<> and surface<> variables that CUDA 12 removed. Newer programs use these names for
 * their own things, so `heddle cc` adds this header only to a source that needs it.
 */
#ifndef HEDDLE_TEXTURE_REFERENCES_H
#define HEDDLE_TEXTURE_REFERENCES_H
#pragma clang system_header

#include "../cuda_runtime.h"

/* In device code a variable of these types is a handle. */
template <class _Type, int _Kind = cudaTextureType1D,
          enum cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type))
__HEDDLE_OLD("use a cudaTextureObject_t from cudaCreateTextureObject") texture : textureReference {
    __host__ texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                     cudaTextureAddressMode __edges = cudaAddressModeClamp,
                     cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Type>())
        : textureReference()
    {
        normalized = __normalized;
        filterMode = __filter;
        addressMode[0] = addressMode[1] = addressMode[2] = __edges;
        channelDesc = __format;
        __readMode = _Mode;
    }
};

template <class _Type, int _Kind = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type))
__HEDDLE_OLD("use a cudaSurfaceObject_t from cudaCreateSurfaceObject") surface : surfaceReference {
    __host__ surface(cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Type>())
    {
        channelDesc = __format;
    }
};

/* ---- The host's side ---- */

inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__t,
                                   const void *__memory, const cudaChannelFormatDesc &__format,
                                   size_t __bytes = 0xffffffff)
{
    return cudaBindTexture(__offset, &__t, __memory, &__format, __bytes);
}

inline cudaError_t cudaBindTexture(size_t *__offset, const textureReference &__t,
                                   const void *__memory, size_t __bytes = 0xffffffff)
{
    return cudaBindTexture(__offset, &__t, __memory, &__t.channelDesc, __bytes);
}

inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__t,
                                     const void *__memory, const cudaChannelFormatDesc &__format,
                                     size_t __width, size_t __height, size_t __pitch)
{
    return cudaBindTexture2D(__offset, &__t, __memory, &__format, __width, __height, __pitch);
}

inline cudaError_t cudaBindTexture2D(size_t *__offset, const textureReference &__t,
                                     const void *__memory, size_t __width, size_t __height,
                                     size_t __pitch)
{
    return cudaBindTexture2D(__offset, __t, __memory, __t.channelDesc, __width, __height, __pitch);
}

#define __HEDDLE_BIND(name, reference, array)                           \
    inline cudaError_t name(const reference &__t, array __array,        \
                            const cudaChannelFormatDesc &__format = {}) \
    {                                                                   \
        return name(&__t, __array, &__format);                          \
    }
__HEDDLE_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
__HEDDLE_BIND(cudaBindTextureToMipmappedArray, textureReference, cudaMipmappedArray_const_t)
__HEDDLE_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef __HEDDLE_BIND

inline cudaError_t cudaUnbindTexture(const textureReference &__t)
{
    return cudaUnbindTexture(&__t);
}

inline cudaError_t cudaGetTextureAlignmentOffset(size_t *__offset, const textureReference &__t)
{
    return cudaGetTextureAlignmentOffset(__offset, &__t);
}

/* ---- The device's side ---- */

#ifdef __CUDA__
namespace __heddle
{
template <class _Type, cudaTextureReadMode _Mode> struct reading {
    typedef _Type type;
};
template <class _Type> struct reading<_Type, cudaReadModeNormalizedFloat> {
    typedef typename texel<_Type>::fractions type;
};

template <class _Reference> __HEDDLE_DEVICE unsigned long long handle(const _Reference &__reference)
{
    unsigned long long __handle;
    __builtin_memcpy(&__handle, (const void *)&__reference, sizeof __handle);
    return __handle;
}
} // namespace __heddle

#define __HEDDLE_TEXTURE(name, kind, opcode, suffix, operands, parameters, arguments, inputs) \
    template <class _Type, cudaTextureReadMode _Mode>                                         \
    __HEDDLE_DEVICE typename __heddle::reading<_Type, _Mode>::type name(                      \
        texture<_Type, kind, _Mode> __t, __HEDDLE_OPEN parameters)                            \
    {                                                                                         \
        return name<typename __heddle::reading<_Type, _Mode>::type>(__heddle::handle(__t),    \
                                                                    __HEDDLE_OPEN arguments); \
    }

#define __HEDDLE_SURFACE(name, kind, shape, parameters, arguments, place)                   \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE void name##read(_Type *__texel, surface<void, kind> __s,                \
                                    __HEDDLE_OPEN parameters,                               \
                                    cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap)  \
    {                                                                                       \
        name##read(__texel, __heddle::handle(__s), __HEDDLE_OPEN arguments, __mode);        \
    }                                                                                       \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE _Type name##read(surface<void, kind> __s, __HEDDLE_OPEN parameters,     \
                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) \
    {                                                                                       \
        return name##read<_Type>(__heddle::handle(__s), __HEDDLE_OPEN arguments, __mode);   \
    }                                                                                       \
    template <class _Type>                                                                  \
    __HEDDLE_DEVICE void name##write(_Type __texel, surface<void, kind> __s,                \
                                     __HEDDLE_OPEN parameters,                              \
                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) \
    {                                                                                       \
        name##write(__texel, __heddle::handle(__s), __HEDDLE_OPEN arguments, __mode);       \
    }

#include "texture_functions.def"
#undef __HEDDLE_SURFACE
#undef __HEDDLE_TEXTURE

template <class _Type, cudaTextureReadMode _Mode,
          class _Four =
              typename __heddle::texel<typename __heddle::reading<_Type, _Mode>::type>::gathered>
__HEDDLE_DEVICE _Four tex2Dgather(texture<_Type, cudaTextureType2D, _Mode> __t, float __x,
                                  float __y, int __channel = 0)
{
    return tex2Dgather<_Four>(__heddle::handle(__t), __x, __y, __channel);
}
#endif

#endif

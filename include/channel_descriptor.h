/* cudaCreateChannelDesc<T>: the channel format of a scalar or vector type. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc()
{
    return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_CHANNELS(type, count, kind)                                               \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<type>()                 \
    {                                                                                      \
        const int bits = 8 * sizeof(type) / (count);                                       \
        return cudaCreateChannelDesc(bits, (count) > 1 ? bits : 0, (count) > 2 ? bits : 0, \
                                     (count) > 2 ? bits : 0, kind);                        \
    }
#define __HEDDLE_CHANNEL_FAMILY(scalar, vector, kind) \
    __HEDDLE_CHANNELS(scalar, 1, kind)                \
    __HEDDLE_CHANNELS(vector##1, 1, kind)             \
    __HEDDLE_CHANNELS(vector##2, 2, kind)             \
    __HEDDLE_CHANNELS(vector##4, 4, kind)

__HEDDLE_CHANNELS(char, 1,
                  (char)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(signed char, char, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(unsigned char, uchar, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(short, short, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(unsigned short, ushort, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(int, int, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(unsigned int, uint, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(float, float, cudaChannelFormatKindFloat)

#define __HEDDLE_HALVES(suffix, y, z)                                          \
    inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix()           \
    {                                                                          \
        return cudaCreateChannelDesc(16, y, z, z, cudaChannelFormatKindFloat); \
    }
__HEDDLE_HALVES(, 0, 0)
__HEDDLE_HALVES(1, 0, 0)
__HEDDLE_HALVES(2, 16, 0)
__HEDDLE_HALVES(4, 16, 16)

#undef __HEDDLE_HALVES
#undef __HEDDLE_CHANNEL_FAMILY
#undef __HEDDLE_CHANNELS
}
#endif

#endif

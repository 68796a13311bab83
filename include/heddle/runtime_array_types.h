/* The types of arrays and of the resources that textures read. Part of driver_types.h. */
#ifndef HEDDLE_RUNTIME_ARRAY_TYPES_H
#define HEDDLE_RUNTIME_ARRAY_TYPES_H

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20

enum cudaChannelFormatKind {
    cudaChannelFormatKindSigned,
    cudaChannelFormatKindUnsigned,
    cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone
};

struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

enum cudaResourceType {
    cudaResourceTypeArray,
    cudaResourceTypeMipmappedArray,
    cudaResourceTypeLinear,
    cudaResourceTypePitch2D
};

struct cudaArray;
struct cudaMipmappedArray;

#define __HEDDLE_VIEWS(type) \
    cudaResViewFormat##type##1, cudaResViewFormat##type##2, cudaResViewFormat##type##4
enum cudaResourceViewFormat {
    cudaResViewFormatNone,
    __HEDDLE_VIEWS(UnsignedChar),
    __HEDDLE_VIEWS(SignedChar),
    __HEDDLE_VIEWS(UnsignedShort),
    __HEDDLE_VIEWS(SignedShort),
    __HEDDLE_VIEWS(UnsignedInt),
    __HEDDLE_VIEWS(SignedInt),
    __HEDDLE_VIEWS(Half),
    __HEDDLE_VIEWS(Float)
};
#undef __HEDDLE_VIEWS

struct cudaResourceViewDesc {
    enum cudaResourceViewFormat format;
    size_t width, height, depth;
    unsigned int firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            struct cudaArray *array;
        } array;
        struct {
            struct cudaMipmappedArray *mipmap;
        } mipmap;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};

#endif

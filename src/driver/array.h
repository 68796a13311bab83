/* Arrays: texels in rows, slices and layers, with no padding. */
#ifndef HEDDLE_DRIVER_ARRAY_H
#define HEDDLE_DRIVER_ARRAY_H

#include "device/resource.h"
#include "ir/texture.h"

typedef struct CUarray_st {
    Resource resource;
    CUDA_ARRAY3D_DESCRIPTOR shape;
    IrTextureLevel layout;
    bool is_level; /* of a mipmap, which frees it */
} Array;

typedef struct CUmipmappedArray_st {
    Resource resource;
    unsigned count;
    Array *levels[IR_TEXTURE_LEVELS];
} Mipmap;

/* NULL for a handle that names none. */
const Array *array_find(CUarray handle);
const Mipmap *array_find_mipmap(CUmipmappedArray handle);

/* A mode with only the format filled in; 0 if there is no such format. */
IrTextureMode array_format(CUarray_format format, unsigned channels);
IrTextureMode array_view_format(CUresourceViewFormat format);

static inline unsigned array_texel_bytes(IrTextureMode mode)
{
    return mode.channels * mode.channel_bytes;
}

/* A limit of the current context's device. */
size_t array_limit(const Context *context, CUdevice_attribute attribute);

#endif

/* Texture and surface objects: their checks, and the descriptors that kernels get. */
#include "device/texture.h"
#include "driver/array.h"
#include "driver/driver.h"

#include <math.h>
#include <string.h>

#define LIMIT(name) array_limit(context, CU_DEVICE_ATTRIBUTE_##name)

static CUresult describe_arrays(Array *const *levels, unsigned count, IrTexture *out)
{
    const CUDA_ARRAY3D_DESCRIPTOR *shape = &levels[0]->shape;
    out->mode = array_format(shape->Format, shape->NumChannels);
    out->level_count = count;
    if (shape->Flags & CUDA_ARRAY3D_LAYERED)
        out->layer_count =
            (uint32_t)shape->Depth / (shape->Flags & CUDA_ARRAY3D_CUBEMAP ? IR_CUBE_FACES : 1);
    for (unsigned i = 0; i < count; i++)
        out->levels[i] = levels[i]->layout;
    return CUDA_SUCCESS;
}

static CUresult describe_memory(const Context *context, const CUDA_RESOURCE_DESC *source,
                                IrTexture *out)
{
    /* The two forms start alike. */
    CUdeviceptr base = source->res.linear.devPtr;
    out->mode = array_format(source->res.linear.format, source->res.linear.numChannels);
    unsigned texel = array_texel_bytes(out->mode);
    if (!texel || !base || base % LIMIT(TEXTURE_ALIGNMENT))
        return CUDA_ERROR_INVALID_VALUE;
    if (source->resType == CU_RESOURCE_TYPE_LINEAR) {
        size_t width = source->res.linear.sizeInBytes / texel;
        out->mode.is_buffer = true;
        out->levels[0] = (IrTextureLevel){base, {(uint32_t)width, 1, 1}, .pitch = (uint32_t)width};
        return width - 1 < LIMIT(MAXIMUM_TEXTURE1D_LINEAR_WIDTH) ? CUDA_SUCCESS
                                                                 : CUDA_ERROR_INVALID_VALUE;
    }
    size_t width = source->res.pitch2D.width, height = source->res.pitch2D.height,
           pitch = source->res.pitch2D.pitchInBytes;
    out->levels[0] = (IrTextureLevel){
        base, {(uint32_t)width, (uint32_t)height, 1}, .pitch = (uint32_t)(pitch / texel)};
    bool fits = width - 1 < LIMIT(MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
                height - 1 < LIMIT(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) && width * texel <= pitch &&
                pitch <= LIMIT(MAXIMUM_TEXTURE2D_LINEAR_PITCH) &&
                pitch % LIMIT(TEXTURE_PITCH_ALIGNMENT) == 0;
    return fits ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult describe_source(const Context *context, const CUDA_RESOURCE_DESC *source,
                                IrTexture *out)
{
    *out = (IrTexture){.level_count = 1, .layer_count = 1};
    CUmipmappedArray mipmap = source->res.mipmap.hMipmappedArray;
    switch (source->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return array_find(source->res.array.hArray)
                   ? describe_arrays(&source->res.array.hArray, 1, out)
                   : CUDA_ERROR_INVALID_HANDLE;
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        return array_find_mipmap(mipmap) ? describe_arrays(mipmap->levels, mipmap->count, out)
                                         : CUDA_ERROR_INVALID_HANDLE;
    case CU_RESOURCE_TYPE_LINEAR:
    case CU_RESOURCE_TYPE_PITCH2D: return describe_memory(context, source, out);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

static CUresult apply_view(const CUDA_RESOURCE_VIEW_DESC *view, IrTexture *out)
{
    IrTextureMode format = view->format ? array_view_format(view->format) : out->mode;
    if (!format.bits)
        return driver_unsupported("a block-compressed texture");
    if (array_texel_bytes(format) != array_texel_bytes(out->mode) ||
        view->width != out->levels[0].extent[0] || view->firstMipmapLevel > view->lastMipmapLevel ||
        view->lastMipmapLevel >= out->level_count || view->firstLayer > view->lastLayer ||
        view->lastLayer >= out->layer_count)
        return CUDA_ERROR_INVALID_VALUE;
    out->mode = format;
    out->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    uint32_t layers = view->lastLayer - view->firstLayer + 1;
    for (uint32_t i = 0; i < out->level_count; i++) {
        IrTextureLevel level = out->levels[view->firstMipmapLevel + i];
        uint32_t slices = level.extent[2] / out->layer_count;
        level.base += (uint64_t)view->firstLayer * slices * level.extent[1] * level.pitch_bytes;
        level.extent[2] = layers * slices;
        out->levels[i] = level;
    }
    out->layer_count = layers;
    return CUDA_SUCCESS;
}

/* Settings that can have no effect are left out of the mode, so that kernels share their code. */
static void apply_sampling(const CUDA_TEXTURE_DESC *sampling, IrTexture *out)
{
    IrTextureMode *mode = &out->mode;
    mode->reads_fractions = mode->kind != IR_TEXEL_FLOAT && mode->channel_bytes < 4 &&
                            !(sampling->flags & CU_TRSF_READ_AS_INTEGER);
    mode->is_srgb = sampling->flags & CU_TRSF_SRGB && mode->reads_fractions &&
                    mode->kind == IR_TEXEL_UNSIGNED && mode->channel_bytes == 1;
    if (mode->is_buffer) {
        mode->edges = IR_EDGE_BORDER;
        return;
    }
    const IrTextureLevel *first = &out->levels[0];
    bool gives_floats = mode->kind == IR_TEXEL_FLOAT || mode->reads_fractions;
    mode->is_huge = (uint64_t)first->pitch * first->extent[1] * first->extent[2] > INT32_MAX;
    mode->is_normalised = out->is_normalised =
        (sampling->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
    mode->filters = gives_floats && sampling->filterMode == CU_TR_FILTER_MODE_LINEAR;
    for (int axis = 0; axis < 3; axis++) {
        IrEdge edge = (IrEdge)sampling->addressMode[axis];
        mode->edges |= (mode->is_normalised || edge == IR_EDGE_BORDER ? edge : IR_EDGE_CLAMP)
                       << 2 * axis;
    }
    memcpy(out->border, sampling->borderColor, sizeof out->border);

    float last = (float)(out->level_count - 1);
    out->bias = sampling->mipmapLevelBias;
    out->least_level = fminf(fmaxf(sampling->minMipmapLevelClamp, 0), last);
    out->most_level = fminf(fmaxf(sampling->maxMipmapLevelClamp, 0), last);
    mode->is_mipmapped = out->most_level > 0;
    mode->filters_levels = gives_floats && mode->is_mipmapped &&
                           sampling->mipmapFilterMode == CU_TR_FILTER_MODE_LINEAR;
}

static CUresult check_sampling(const CUDA_TEXTURE_DESC *sampling)
{
    const CUaddress_mode *edges = sampling->addressMode;
    if ((unsigned)(edges[0] | edges[1] | edges[2]) > CU_TR_ADDRESS_MODE_BORDER ||
        (unsigned)(sampling->filterMode | sampling->mipmapFilterMode) > CU_TR_FILTER_MODE_LINEAR)
        return CUDA_ERROR_INVALID_VALUE;
    return sampling->flags & CU_TRSF_SEAMLESS_CUBEMAP && sampling->filterMode
               ? driver_unsupported("filtering across the edges of a cubemap")
               : CUDA_SUCCESS;
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    Context *context;
    DRIVER_TRY(driver_context(&context));
    if (!texture || !resource || !sampling || resource->flags ||
        (view && resource->resType > CU_RESOURCE_TYPE_MIPMAPPED_ARRAY))
        return CUDA_ERROR_INVALID_VALUE;
    IrTexture descriptor;
    DRIVER_TRY(describe_source(context, resource, &descriptor));
    if (!descriptor.mode.is_buffer)
        DRIVER_TRY(check_sampling(sampling));
    if (view)
        DRIVER_TRY(apply_view(view, &descriptor));
    apply_sampling(sampling, &descriptor);
    Texture *made;
    DRIVER_TRY(texture_create(context, RESOURCE_TEXTURE, &descriptor, &made));
    made->source = *resource;
    made->sampling = *sampling;
    if (view)
        made->view = *view;
    *texture = made->resource.handle;
    return CUDA_SUCCESS;
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource)
{
    Context *context;
    DRIVER_TRY(driver_context(&context));
    if (!surface || !resource || resource->resType != CU_RESOURCE_TYPE_ARRAY || resource->flags)
        return CUDA_ERROR_INVALID_VALUE;
    IrTexture descriptor;
    DRIVER_TRY(describe_source(context, resource, &descriptor));
    Texture *made;
    DRIVER_TRY(texture_create(context, RESOURCE_SURFACE, &descriptor, &made));
    made->source = *resource;
    *surface = made->resource.handle;
    return CUDA_SUCCESS;
}

static CUresult find(ResourceKind kind, uint64_t handle, const void *answer, Texture **texture)
{
    DRIVER_TRY(driver_ready());
    *texture = resource_find(kind, handle);
    return *texture && answer ? driver_usable((*texture)->resource.context)
                              : CUDA_ERROR_INVALID_VALUE;
}

/* Programs destroy an object straight after a launch that uses it, and a GPU lets them. */
static CUresult destroy(ResourceKind kind, uint64_t handle)
{
    if (!handle)
        return driver_ready();
    Texture *texture;
    DRIVER_TRY(find(kind, handle, &handle, &texture));
    stream_wait_all(texture->resource.context);
    resource_destroy(&texture->resource);
    return CUDA_SUCCESS;
}

CUresult cuTexObjectDestroy(CUtexObject texture)
{
    return destroy(RESOURCE_TEXTURE, texture);
}

CUresult cuSurfObjectDestroy(CUsurfObject surface)
{
    return destroy(RESOURCE_SURFACE, surface);
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject texture)
{
    Texture *found;
    DRIVER_TRY(find(RESOURCE_TEXTURE, texture, resource, &found));
    *resource = found->source;
    return CUDA_SUCCESS;
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject texture)
{
    Texture *found;
    DRIVER_TRY(find(RESOURCE_TEXTURE, texture, sampling, &found));
    *sampling = found->sampling;
    return CUDA_SUCCESS;
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view, CUtexObject texture)
{
    Texture *found;
    DRIVER_TRY(find(RESOURCE_TEXTURE, texture, view, &found));
    if (!found->view.width)
        return CUDA_ERROR_INVALID_VALUE;
    *view = found->view;
    return CUDA_SUCCESS;
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject surface)
{
    Texture *found;
    DRIVER_TRY(find(RESOURCE_SURFACE, surface, resource, &found));
    *resource = found->source;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format,
                                            unsigned int channels, CUdevice device)
{
    int most;
    DRIVER_TRY(
        cuDeviceGetAttribute(&most, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH, device));
    if (!width || !array_format(format, channels).bits)
        return CUDA_ERROR_INVALID_VALUE;
    *width = (size_t)most;
    return CUDA_SUCCESS;
}

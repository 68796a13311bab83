/* Texture and surface objects: the runtime's descriptions in the driver's terms, and back. */
#include "runtime/texture.h"

#include <string.h>

_Static_assert(offsetof(struct cudaResourceViewDesc, lastLayer) ==
                   offsetof(CUDA_RESOURCE_VIEW_DESC, lastLayer),
               "the driver's only adds reserved words");

Status texture_resource_to_driver(const struct cudaResourceDesc *resource, CUDA_RESOURCE_DESC *out,
                                  struct cudaChannelFormatDesc *format)
{
    if (!resource)
        return cudaErrorInvalidValue;
    memset(out, 0, sizeof *out);
    out->resType = (CUresourcetype)resource->resType;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        out->res.array.hArray = (CUarray)resource->res.array.array;
        return array_format_of(resource->res.array.array, format);
    case cudaResourceTypeMipmappedArray:
        out->res.mipmap.hMipmappedArray = (CUmipmappedArray)resource->res.mipmap.mipmap;
        return array_format_of_mipmap(resource->res.mipmap.mipmap, format);
    case cudaResourceTypeLinear:
        out->res.linear.sizeInBytes = resource->res.linear.sizeInBytes;
        break;
    case cudaResourceTypePitch2D:
        out->res.pitch2D.width = resource->res.pitch2D.width;
        out->res.pitch2D.height = resource->res.pitch2D.height;
        out->res.pitch2D.pitchInBytes = resource->res.pitch2D.pitchInBytes;
        break;
    default: return cudaErrorInvalidValue;
    }
    /* The two forms of plain memory start alike. */
    *format = resource->res.linear.desc;
    out->res.linear.devPtr = driver_address(resource->res.linear.devPtr);
    return array_format_to_driver(format, &out->res.linear.format, &out->res.linear.numChannels);
}

static struct cudaResourceDesc resource_from_driver(const CUDA_RESOURCE_DESC *given)
{
    struct cudaResourceDesc out = {(enum cudaResourceType)given->resType, .res.pitch2D = {0}};
    if (given->resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
        out.res.array.array = (cudaArray_t)given->res.array.hArray;
        return out;
    }
    out.res.linear.devPtr = (void *)(uintptr_t)given->res.linear.devPtr;
    out.res.linear.desc =
        array_format_from_driver(given->res.linear.format, given->res.linear.numChannels);
    if (given->resType == CU_RESOURCE_TYPE_LINEAR) {
        out.res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        return out;
    }
    out.res.pitch2D.width = given->res.pitch2D.width;
    out.res.pitch2D.height = given->res.pitch2D.height;
    out.res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
    return out;
}

Status texture_sampling_to_driver(const struct cudaTextureDesc *sampling,
                                  struct cudaChannelFormatDesc format, bool is_buffer,
                                  CUDA_TEXTURE_DESC *out)
{
    bool is_integer = format.f != cudaChannelFormatKindFloat;
    bool reads_integers = is_integer && sampling->readMode == cudaReadModeElementType;
    if (reads_integers && !is_buffer && sampling->filterMode == cudaFilterModeLinear)
        return cudaErrorInvalidFilterSetting;
    if (sampling->readMode == cudaReadModeNormalizedFloat && format.x > 16)
        return cudaErrorInvalidNormSetting;
    *out = (CUDA_TEXTURE_DESC){
        .filterMode = (CUfilter_mode)sampling->filterMode,
        .flags =
            (reads_integers ? CU_TRSF_READ_AS_INTEGER : 0) |
            (sampling->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
            (sampling->sRGB ? CU_TRSF_SRGB : 0) |
            (sampling->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
            (sampling->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0),
        .maxAnisotropy = sampling->maxAnisotropy,
        .mipmapFilterMode = (CUfilter_mode)sampling->mipmapFilterMode,
        .mipmapLevelBias = sampling->mipmapLevelBias,
        .minMipmapLevelClamp = sampling->minMipmapLevelClamp,
        .maxMipmapLevelClamp = sampling->maxMipmapLevelClamp,
    };
    memcpy(out->addressMode, sampling->addressMode, sizeof out->addressMode);
    memcpy(out->borderColor, sampling->borderColor, sizeof out->borderColor);
    return cudaSuccess;
}

static Status create_texture(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                             const struct cudaTextureDesc *sampling,
                             const struct cudaResourceViewDesc *view)
{
    CUDA_RESOURCE_DESC source;
    CUDA_TEXTURE_DESC how;
    CUDA_RESOURCE_VIEW_DESC seen = {0};
    struct cudaChannelFormatDesc format;
    Status status =
        sampling ? texture_resource_to_driver(resource, &source, &format) : cudaErrorInvalidValue;
    if (status)
        return status;
    if (view)
        memcpy(&seen, view, sizeof *view);
    if (view && view->format)
        format = array_format_of_view(view->format);
    status = texture_sampling_to_driver(sampling, format, source.resType == CU_RESOURCE_TYPE_LINEAR,
                                        &how);
    return status ? status
                  : (Status)driver.cuTexObjectCreate(texture, &source, &how, view ? &seen : NULL);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view)
{
    return IN_CONTEXT(create_texture(texture, resource, sampling, view));
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource)
{
    CUDA_RESOURCE_DESC source;
    struct cudaChannelFormatDesc format;
    cudaError_t error = IN_CONTEXT(texture_resource_to_driver(resource, &source, &format));
    return error ? error : error_record(driver.cuSurfObjectCreate(surface, &source));
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture)
{
    return IN_CONTEXT(texture ? driver.cuTexObjectDestroy(texture) : CUDA_SUCCESS);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface)
{
    return IN_CONTEXT(surface ? driver.cuSurfObjectDestroy(surface) : CUDA_SUCCESS);
}

static Status get_resource(__typeof__(cuTexObjectGetResourceDesc) *get,
                           struct cudaResourceDesc *resource, uint64_t object)
{
    CUDA_RESOURCE_DESC source;
    Status status = resource ? (Status)get(&source, object) : cudaErrorInvalidValue;
    if (!status)
        *resource = resource_from_driver(&source);
    return status;
}

cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture)
{
    return IN_CONTEXT(get_resource(driver.cuTexObjectGetResourceDesc, resource, texture));
}

cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface)
{
    return IN_CONTEXT(get_resource(driver.cuSurfObjectGetResourceDesc, resource, surface));
}

static Status get_sampling(struct cudaTextureDesc *sampling, cudaTextureObject_t texture)
{
    struct cudaResourceDesc resource;
    struct cudaChannelFormatDesc format;
    CUDA_TEXTURE_DESC how;
    Status status = get_resource(driver.cuTexObjectGetResourceDesc, &resource, texture);
    if (!status)
        status = texture_resource_to_driver(&resource, &(CUDA_RESOURCE_DESC){0}, &format);
    if (!status)
        status = sampling ? (Status)driver.cuTexObjectGetTextureDesc(&how, texture)
                          : cudaErrorInvalidValue;
    if (status)
        return status;
    bool is_fraction = format.f != cudaChannelFormatKindFloat && format.x <= 16 &&
                       !(how.flags & CU_TRSF_READ_AS_INTEGER);
    *sampling = (struct cudaTextureDesc){
        .filterMode = (enum cudaTextureFilterMode)how.filterMode,
        .readMode = is_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = !!(how.flags & CU_TRSF_SRGB),
        .normalizedCoords = !!(how.flags & CU_TRSF_NORMALIZED_COORDINATES),
        .maxAnisotropy = how.maxAnisotropy,
        .mipmapFilterMode = (enum cudaTextureFilterMode)how.mipmapFilterMode,
        .mipmapLevelBias = how.mipmapLevelBias,
        .minMipmapLevelClamp = how.minMipmapLevelClamp,
        .maxMipmapLevelClamp = how.maxMipmapLevelClamp,
        .disableTrilinearOptimization = !!(how.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
        .seamlessCubemap = !!(how.flags & CU_TRSF_SEAMLESS_CUBEMAP),
    };
    memcpy(sampling->addressMode, how.addressMode, sizeof how.addressMode);
    memcpy(sampling->borderColor, how.borderColor, sizeof how.borderColor);
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture)
{
    return IN_CONTEXT(get_sampling(sampling, texture));
}

cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture)
{
    CUDA_RESOURCE_VIEW_DESC seen;
    cudaError_t error =
        IN_CONTEXT(driver.cuTexObjectGetResourceViewDesc(view ? &seen : NULL, texture));
    if (!error && view)
        memcpy(view, &seen, sizeof *view);
    return error;
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                 const struct cudaChannelFormatDesc *format,
                                                 int device)
{
    CUarray_format name;
    unsigned channels;
    cudaError_t error = ON_DEVICE(device, array_format_to_driver(format, &name, &channels));
    return error ? error
                 : error_record(
                       driver.cuDeviceGetTexture1DLinearMaxWidth(width, name, channels, device));
}

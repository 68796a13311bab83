/*
 * Texture and surface references. Each is a variable of a module that holds the handle of an
 * object. A change waits for the kernels that may use the old object, and then makes a new one.
 */
#include "device/module.h"
#include "driver/array.h"
#include "driver/driver.h"

#include <string.h>

/* Its handle is the identifier of the variable's memory, which no later module can have. */
typedef struct {
    Resource resource;
    uint64_t *variable;
    bool is_bound;
    CUDA_RESOURCE_DESC source;
    CUarray_format format; /* of memory that is not an array */
    unsigned channels;
    CUDA_TEXTURE_DESC sampling;
} Reference;

static CUresult look_up(void **out, CUmodule module, const char *name)
{
    CUdeviceptr address;
    DRIVER_TRY(cuModuleGetGlobal(&address, NULL, module, name));
    uint32_t index = 0;
    while (module->symbols[index] != address)
        index++;
    if (!module->ir->variables.items[index].is_reference)
        return CUDA_ERROR_NOT_FOUND;
    if (!out)
        return CUDA_ERROR_INVALID_VALUE;
    uint64_t handle = module->variables[index].id;
    *out = (void *)(uintptr_t)handle;
    if (resource_find(RESOURCE_REFERENCE, handle))
        return CUDA_SUCCESS;
    Reference *reference = malloc(sizeof *reference);
    if (!reference)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *reference = (Reference){{RESOURCE_REFERENCE, handle, .context = module->context},
                             (uint64_t *)(uintptr_t)address,
                             .format = CU_AD_FORMAT_FLOAT,
                             .channels = 1};
    return resource_add(&reference->resource);
}

CUresult cuModuleGetTexRef(CUtexref *reference, CUmodule module, const char *name)
{
    return look_up((void **)reference, module, name);
}

CUresult cuModuleGetSurfRef(CUsurfref *reference, CUmodule module, const char *name)
{
    return look_up((void **)reference, module, name);
}

/* Takes away its object. */
static CUresult open_reference(const void *handle, Reference **out)
{
    DRIVER_TRY(driver_ready());
    Reference *reference = *out = resource_find(RESOURCE_REFERENCE, (uintptr_t)handle);
    Allocation memory;
    if (!reference || !memory_find((uintptr_t)reference->variable, &memory) ||
        memory.id != reference->resource.handle)
        return CUDA_ERROR_INVALID_HANDLE;
    DRIVER_TRY(driver_usable(reference->resource.context));
    stream_wait_all(reference->resource.context);
    if (cuTexObjectDestroy(*reference->variable))
        cuSurfObjectDestroy(*reference->variable);
    *reference->variable = 0;
    return CUDA_SUCCESS;
}

static CUresult close_reference(Reference *reference)
{
    CUDA_RESOURCE_DESC source = reference->source;
    if (source.resType >= CU_RESOURCE_TYPE_LINEAR) {
        source.res.linear.format = reference->format;
        source.res.linear.numChannels = reference->channels;
    }
    if (!reference->is_bound)
        return CUDA_SUCCESS;
    return cuTexObjectCreate((CUtexObject *)reference->variable, &source, &reference->sampling,
                             NULL);
}

/* What it was bound to may be gone, or may fit only once all settings have been made. */
#define CHANGE(handle, is_valid, ...)             \
    Reference *changed;                           \
    if (!(is_valid))                              \
        return CUDA_ERROR_INVALID_VALUE;          \
    DRIVER_TRY(open_reference(handle, &changed)); \
    __VA_ARGS__;                                  \
    close_reference(changed);                     \
    return CUDA_SUCCESS

static CUresult bind(CUtexref handle, CUDA_RESOURCE_DESC source, bool is_bound)
{
    Reference *reference;
    DRIVER_TRY(open_reference(handle, &reference));
    reference->source = source;
    reference->is_bound = is_bound;
    return close_reference(reference);
}

CUresult cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned int flags)
{
    Reference *found;
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    DRIVER_TRY(open_reference(reference, &found));
    return cuSurfObjectCreate((CUsurfObject *)found->variable,
                              &(CUDA_RESOURCE_DESC){.res.array.hArray = array});
}

CUresult cuTexRefSetArray(CUtexref reference, CUarray array, unsigned int flags)
{
    return flags > CU_TRSA_OVERRIDE_FORMAT
               ? CUDA_ERROR_INVALID_VALUE
               : bind(reference, (CUDA_RESOURCE_DESC){.res.array.hArray = array}, true);
}

CUresult cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray mipmap, unsigned int flags)
{
    CUDA_RESOURCE_DESC source = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, .res.mipmap = {mipmap}};
    return flags > CU_TRSA_OVERRIDE_FORMAT ? CUDA_ERROR_INVALID_VALUE
                                           : bind(reference, source, true);
}

CUresult cuTexRefSetAddress(size_t *offset, CUtexref reference, CUdeviceptr address, size_t bytes)
{
    Context *context;
    DRIVER_TRY(driver_context(&context));
    size_t excess = address % array_limit(context, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
    if (offset)
        *offset = excess;
    else if (excess)
        return CUDA_ERROR_INVALID_VALUE;
    CUDA_RESOURCE_DESC source = {
        CU_RESOURCE_TYPE_LINEAR,
        .res.linear = {address - excess, CU_AD_FORMAT_FLOAT, .sizeInBytes = bytes + excess}};
    return bind(reference, source, address && bytes);
}

CUresult cuTexRefSetAddress2D(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *shape,
                              CUdeviceptr address, size_t pitch)
{
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    DRIVER_TRY(cuTexRefSetFormat(reference, shape->Format, (int)shape->NumChannels));
    CUDA_RESOURCE_DESC source = {
        CU_RESOURCE_TYPE_PITCH2D,
        .res.pitch2D = {address, shape->Format, .width = shape->Width, shape->Height, pitch}};
    return bind(reference, source, true);
}

CUresult cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels)
{
    CHANGE(reference, array_format(format, (unsigned)channels).bits, changed->format = format,
           changed->channels = (unsigned)channels);
}

CUresult cuTexRefSetAddressMode(CUtexref reference, int axis, CUaddress_mode mode)
{
    CHANGE(reference, (unsigned)axis < 3 && (unsigned)mode <= CU_TR_ADDRESS_MODE_BORDER,
           changed->sampling.addressMode[axis] = mode);
}

CUresult cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode mode)
{
    CHANGE(reference, (unsigned)mode <= CU_TR_FILTER_MODE_LINEAR,
           changed->sampling.filterMode = mode);
}

CUresult cuTexRefSetFlags(CUtexref reference, unsigned int flags)
{
    CHANGE(reference, flags < CU_TRSF_SEAMLESS_CUBEMAP, changed->sampling.flags = flags);
}

CUresult cuTexRefSetMipmapFilterMode(CUtexref reference, CUfilter_mode mode)
{
    CHANGE(reference, (unsigned)mode <= CU_TR_FILTER_MODE_LINEAR,
           changed->sampling.mipmapFilterMode = mode);
}

CUresult cuTexRefSetMipmapLevelBias(CUtexref reference, float bias)
{
    CHANGE(reference, true, changed->sampling.mipmapLevelBias = bias);
}

CUresult cuTexRefSetMipmapLevelClamp(CUtexref reference, float least, float most)
{
    CHANGE(reference, true, changed->sampling.minMipmapLevelClamp = least,
           changed->sampling.maxMipmapLevelClamp = most);
}

// NOLINTNEXTLINE(readability-non-const-parameter): CUDA declares it so
CUresult cuTexRefSetBorderColor(CUtexref reference, float *colour)
{
    CHANGE(reference, colour,
           memcpy(changed->sampling.borderColor, colour, sizeof changed->sampling.borderColor));
}

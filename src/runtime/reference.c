/* Texture and surface references. The settings live in the program's variable, not in the driver.
 */
#include "runtime/registry.h"
#include "runtime/texture.h"

#include <string.h>

/* A reference that is bound in one context. */
typedef struct Binding {
    struct Binding *next;
    const struct textureReference *reference;
    const Context *context;
    struct textureReference applied;
    struct cudaChannelFormatDesc format;
    bool is_buffer;
    size_t offset;
} Binding;

atomic_bool texture_references_are_bound;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Binding *bindings;

static Status find_in_module(const void *reference, bool is_surface, void **handle)
{
    CUmodule module;
    const char *name;
    Status status = registry_reference(reference, &module, &name);
    if (!status)
        status = is_surface ? driver.cuModuleGetSurfRef((CUsurfref *)handle, module, name)
                            : driver.cuModuleGetTexRef((CUtexref *)handle, module, name);
    if (status == CUDA_ERROR_NOT_FOUND)
        return is_surface ? cudaErrorInvalidSurface : cudaErrorInvalidTexture;
    return status;
}

static Status apply(Binding *binding, CUtexref *handle)
{
    const struct textureReference *given = binding->reference;
    /* Old runtimes let floats be declared as normalised. */
    bool is_float = binding->format.f == cudaChannelFormatKindFloat;
    struct cudaTextureDesc sampling = {.filterMode = given->filterMode,
                                       .readMode =
                                           is_float ? cudaReadModeElementType : given->__readMode,
                                       .sRGB = given->sRGB,
                                       .normalizedCoords = given->normalized};
    CUDA_TEXTURE_DESC how;
    binding->applied = *given;
    Status status = find_in_module(given, false, (void **)handle);
    if (!status)
        status = texture_sampling_to_driver(&sampling, binding->format, binding->is_buffer, &how);
    for (int axis = 0; axis < 3 && !status; axis++)
        status =
            driver.cuTexRefSetAddressMode(*handle, axis, (CUaddress_mode)given->addressMode[axis]);
    if (!status)
        status = driver.cuTexRefSetFlags(*handle, how.flags);
    if (!status)
        status = driver.cuTexRefSetFilterMode(*handle, how.filterMode);
    if (!status)
        status =
            driver.cuTexRefSetMipmapFilterMode(*handle, (CUfilter_mode)given->mipmapFilterMode);
    if (!status)
        status = driver.cuTexRefSetMipmapLevelBias(*handle, given->mipmapLevelBias);
    return status ? status
                  : (Status)driver.cuTexRefSetMipmapLevelClamp(*handle, given->minMipmapLevelClamp,
                                                               given->maxMipmapLevelClamp);
}

/* The link that holds the binding in this thread's context, or the end of the list. */
static Binding **find_binding(const struct textureReference *reference)
{
    Binding **link = &bindings;
    while (*link && ((*link)->reference != reference || (*link)->context != context_of_thread))
        link = &(*link)->next;
    return link;
}

void texture_refresh_references(const Context *context)
{
    pthread_mutex_lock(&lock);
    for (Binding *binding = bindings; binding; binding = binding->next) {
        CUtexref handle;
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any change of bits counts
        bool has_changed =
            memcmp(&binding->applied, binding->reference, sizeof binding->applied) != 0;
        if (binding->context == context && has_changed)
            error_record(apply(binding, &handle));
    }
    pthread_mutex_unlock(&lock);
}

static void drop(Binding **link)
{
    Binding *binding = *link;
    *link = binding->next;
    free(binding);
}

void texture_forget_reference(const void *reference)
{
    pthread_mutex_lock(&lock);
    for (Binding **link = &bindings; *link;)
        if ((*link)->reference == reference)
            drop(link);
        else
            link = &(*link)->next;
    pthread_mutex_unlock(&lock);
}

static Status attach_buffer(CUtexref handle, const CUDA_RESOURCE_DESC *source, size_t *offset)
{
    /* The default size stands for all that there is. */
    CUdeviceptr address = source->res.linear.devPtr, start;
    size_t bytes = source->res.linear.sizeInBytes, size;
    if (!driver.cuMemGetAddressRange(&start, &size, address) && bytes > start + size - address)
        bytes = start + size - address;
    Status status = driver.cuTexRefSetFormat(handle, source->res.linear.format,
                                             (int)source->res.linear.numChannels);
    return status ? status : (Status)driver.cuTexRefSetAddress(offset, handle, address, bytes);
}

static Status attach(CUtexref handle, const CUDA_RESOURCE_DESC *source, size_t *offset)
{
    switch (source->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        return driver.cuTexRefSetArray(handle, source->res.array.hArray, CU_TRSA_OVERRIDE_FORMAT);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        return driver.cuTexRefSetMipmappedArray(handle, source->res.mipmap.hMipmappedArray,
                                                CU_TRSA_OVERRIDE_FORMAT);
    case CU_RESOURCE_TYPE_LINEAR: return attach_buffer(handle, source, offset);
    default: {
        CUDA_ARRAY_DESCRIPTOR shape = {source->res.pitch2D.width, source->res.pitch2D.height,
                                       source->res.pitch2D.format, source->res.pitch2D.numChannels};
        return driver.cuTexRefSetAddress2D(handle, &shape, source->res.pitch2D.devPtr,
                                           source->res.pitch2D.pitchInBytes);
    }
    }
}

static Status bind(size_t *offset, const struct textureReference *reference,
                   struct cudaResourceDesc resource)
{
    if (!reference)
        return cudaErrorInvalidTexture;
    Binding wanted = {.reference = reference,
                      .context = context_of_thread,
                      .is_buffer = resource.resType == cudaResourceTypeLinear};
    CUDA_RESOURCE_DESC source;
    CUtexref handle;
    Status status = texture_resource_to_driver(&resource, &source, &wanted.format);
    if (!status)
        status = apply(&wanted, &handle);
    if (!status)
        status = attach(handle, &source, offset ? &wanted.offset : NULL);
    if (status)
        return status;
    if (offset)
        *offset = wanted.offset;
    pthread_mutex_lock(&lock);
    Binding **link = find_binding(reference);
    wanted.next = *link ? (*link)->next : NULL;
    Binding *binding = *link = *link ? *link : malloc(sizeof *binding);
    if (binding)
        *binding = wanted;
    pthread_mutex_unlock(&lock);
    texture_references_are_bound = true;
    return binding ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *reference,
                            const void *memory, const struct cudaChannelFormatDesc *format,
                            size_t bytes)
{
    if (!format)
        return error_record(cudaErrorInvalidChannelDescriptor);
    struct cudaResourceDesc resource = {cudaResourceTypeLinear,
                                        .res.linear = {(void *)memory, *format, bytes}};
    return IN_CONTEXT(bind(offset, reference, resource));
}

cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *reference,
                              const void *memory, const struct cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch)
{
    if (!format)
        return error_record(cudaErrorInvalidChannelDescriptor);
    struct cudaResourceDesc resource = {
        cudaResourceTypePitch2D, .res.pitch2D = {(void *)memory, *format, width, height, pitch}};
    return IN_CONTEXT(bind(offset, reference, resource));
}

/* An array knows its own format. */
cudaError_t cudaBindTextureToArray(const struct textureReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    (void)format;
    struct cudaResourceDesc resource = {cudaResourceTypeArray, .res.array = {(cudaArray_t)array}};
    return IN_CONTEXT(bind(NULL, reference, resource));
}

cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference *reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const struct cudaChannelFormatDesc *format)
{
    (void)format;
    struct cudaResourceDesc resource = {cudaResourceTypeMipmappedArray,
                                        .res.mipmap = {(cudaMipmappedArray_t)mipmap}};
    return IN_CONTEXT(bind(NULL, reference, resource));
}

cudaError_t cudaUnbindTexture(const struct textureReference *reference)
{
    void *handle;
    cudaError_t error = IN_CONTEXT(find_in_module(reference, false, &handle));
    if (error)
        return error;
    pthread_mutex_lock(&lock);
    Binding **link = find_binding(reference);
    if (*link)
        drop(link);
    pthread_mutex_unlock(&lock);
    return error_record(driver.cuTexRefSetAddress(NULL, handle, 0, 0));
}

cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const struct textureReference *reference)
{
    if (!context_enter())
        return error_last;
    pthread_mutex_lock(&lock);
    const Binding *binding = *find_binding(reference);
    Status status = !offset   ? cudaErrorInvalidValue
                    : binding ? cudaSuccess
                              : cudaErrorInvalidTextureBinding;
    if (!status)
        *offset = binding->offset;
    pthread_mutex_unlock(&lock);
    return error_record(status);
}

cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format)
{
    (void)format;
    void *handle;
    cudaError_t error = IN_CONTEXT(find_in_module(reference, true, &handle));
    return error ? error : error_record(driver.cuSurfRefSetArray(handle, (CUarray)array, 0));
}

static Status get_reference(const void **reference, const void *symbol, bool is_surface)
{
    void *handle;
    Status status = reference ? find_in_module(symbol, is_surface, &handle) : cudaErrorInvalidValue;
    if (!status)
        *reference = symbol;
    return status;
}

cudaError_t cudaGetTextureReference(const struct textureReference **reference, const void *symbol)
{
    return IN_CONTEXT(get_reference((const void **)reference, symbol, false));
}

cudaError_t cudaGetSurfaceReference(const struct surfaceReference **reference, const void *symbol)
{
    return IN_CONTEXT(get_reference((const void **)reference, symbol, true));
}

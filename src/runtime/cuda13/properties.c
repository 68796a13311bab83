/* CUDA 13's cudaDeviceProp: that of CUDA 12 less some fields, with a few more at the end. */
#include <string.h>

#include "runtime/context.h"
#include "runtime/version.h"

const int version_of_runtime = VERSION_CUDA_13;

enum { PROPERTIES_SIZE = 1008 };

/* The runs of fields that stayed, each packed after the one before as its first field allows. */
#define FIELD(name) (((struct cudaDeviceProp *)0)->name)
#define RUN(first, last)                     \
    {offsetof(struct cudaDeviceProp, first), \
     offsetof(struct cudaDeviceProp, last) + sizeof FIELD(last), __alignof__(FIELD(first))}

static const struct {
    size_t start, end, alignment;
} runs[] = {
    RUN(name, maxGridSize),
    RUN(totalConstMem, texturePitchAlignment),
    RUN(multiProcessorCount, multiProcessorCount),
    RUN(integrated, canMapHostMemory),
    RUN(maxTexture1D, maxTexture1DMipmap),
    RUN(maxTexture2D, maxSurfaceCubemapLayered),
    RUN(surfaceAlignment, unifiedAddressing),
    RUN(memoryBusWidth, localL1CacheSupported),
    RUN(sharedMemPerMultiprocessor, hostNativeAtomicSupported),
    RUN(pageableMemoryAccess, cooperativeLaunch),
    RUN(sharedMemPerBlockOptin, unifiedFunctionPointers),
};

static const CUdevice_attribute added[] = {
    CU_DEVICE_ATTRIBUTE_NUMA_CONFIG, CU_DEVICE_ATTRIBUTE_NUMA_ID, CU_DEVICE_ATTRIBUTE_MPS_ENABLED,
    CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID};

/* Copies the common fields one way or the other. Returns where they end in the newer layout. */
static size_t exchange(struct cudaDeviceProp *older, char *newer, bool to_newer)
{
    size_t at = 0;
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        char *field = (char *)older + runs[i].start;
        size_t size = runs[i].end - runs[i].start;
        at += -at % runs[i].alignment;
        memcpy(to_newer ? newer + at : field, to_newer ? field : newer + at, size);
        at += size;
    }
    return at;
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(misc-use-internal-linkage): names.txt gives them their public names */

cudaError_t cuda13_get_properties(char *properties, int device)
{
    struct cudaDeviceProp older;
    if (cudaGetDeviceProperties(properties ? &older : NULL, device) || !properties)
        return error_last;
    memset(properties, 0, PROPERTIES_SIZE);
    int *field = (int *)(properties + exchange(&older, properties, true));
    for (size_t i = 0; i < sizeof added / sizeof *added; i++)
        driver.cuDeviceGetAttribute(&field[i], added[i], device);
    return cudaSuccess;
}

cudaError_t cuda13_choose_device(int *device, const char *wanted)
{
    struct cudaDeviceProp older = {0};
    if (wanted)
        exchange(&older, (char *)wanted, false);
    return cudaChooseDevice(device, wanted ? &older : NULL);
}

/* NOLINTEND(misc-use-internal-linkage) */
#pragma GCC visibility pop

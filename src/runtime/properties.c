/* What the devices are. None of this needs a context, so it still answers after a fault. */
#include <string.h>

#include "runtime/context.h"
#include "runtime/version.h"

typedef struct {
    enum cudaDeviceAttr attribute;
    size_t offset, size;
} Property;

static const Property properties_table[] = {
#define __HEDDLE_ATTRIBUTE(name, number)
#define __HEDDLE_PROPERTY(name, number, field) \
    {name, offsetof(struct cudaDeviceProp, field), sizeof((struct cudaDeviceProp *)0)->field},
#include <heddle/runtime_attributes.def>
#undef __HEDDLE_ATTRIBUTE
#undef __HEDDLE_PROPERTY
};

cudaError_t cudaRuntimeGetVersion(int *version)
{
    if (!version)
        return error_record(cudaErrorInvalidValue);
    *version = version_of_runtime;
    return cudaSuccess;
}

/* Version 0 is the documented way of saying that there is no driver. */
cudaError_t cudaDriverGetVersion(int *version)
{
    if (!version)
        return error_record(cudaErrorInvalidValue);
    cudaError_t before = error_last;
    if (context_start())
        return error_record(driver.cuDriverGetVersion(version));
    error_last = before;
    *version = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    if (!count)
        return error_record(cudaErrorInvalidValue);
    bool started = context_start();
    *count = context_device_count;
    return started ? cudaSuccess : error_last;
}

static Status read_properties(struct cudaDeviceProp *properties, int device)
{
    memset(properties, 0, sizeof *properties);
    Status status = driver.cuDeviceGetName(properties->name, sizeof properties->name, device);
    if (!status)
        status = driver.cuDeviceGetUuid_v2(&properties->uuid, device);
    if (!status)
        status = driver.cuDeviceTotalMem(&properties->totalGlobalMem, device);
    for (size_t i = 0; i < sizeof properties_table / sizeof *properties_table; i++) {
        const Property *property = &properties_table[i];
        void *field = (char *)properties + property->offset;
        int value;
        /* A driver that is too old to know of a feature does not have it. */
        if (driver.cuDeviceGetAttribute(&value, (CUdevice_attribute)property->attribute, device))
            continue;
        if (property->size == sizeof(int))
            *(int *)field = value;
        else
            *(size_t *)field = value;
    }
    return status;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    if (!properties)
        return error_record(cudaErrorInvalidValue);
    return ON_DEVICE(device, read_properties(properties, device));
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    return ON_DEVICE(device,
                     driver.cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device));
}

static int wishes_met(const struct cudaDeviceProp *has, const struct cudaDeviceProp *wanted)
{
    return !strncmp(has->name, wanted->name, sizeof has->name) +
           (has->major > wanted->major ||
            (has->major == wanted->major && has->minor >= wanted->minor)) +
           (has->totalGlobalMem >= wanted->totalGlobalMem) +
           (has->multiProcessorCount >= wanted->multiProcessorCount);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    if (!device || !wanted)
        return error_record(cudaErrorInvalidValue);
    if (!context_start())
        return error_last;
    for (int candidate = 0, best = -1; candidate < context_device_count; candidate++) {
        struct cudaDeviceProp has;
        if (error_record(read_properties(&has, candidate)))
            return error_last;
        int met = wishes_met(&has, wanted);
        if (met > best) {
            best = met;
            *device = candidate;
        }
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int length, int device)
{
    return ON_DEVICE(device, driver.cuDeviceGetPCIBusId(id, length, device));
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *id)
{
    return WITH_DRIVER(driver.cuDeviceGetByPCIBusId(device, id));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    if (!context_start_device(device) || !context_start_device(peer))
        return error_last;
    if (can && device == peer) {
        *can = 0;
        return cudaSuccess;
    }
    return error_record(driver.cuDeviceCanAccessPeer(can, device, peer));
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int from,
                                      int to)
{
    return WITH_DRIVER(
        driver.cuDeviceGetP2PAttribute(value, (CUdevice_P2PAttribute)attribute, from, to));
}

/* The calling thread's device: choosing, configuring, waiting and resetting. */
#include <cuda_profiler_api.h>

#include "runtime/registry.h"

cudaError_t cudaSetDevice(int device)
{
    TRACE_CALL;
    return context_select(device) ? cudaSuccess : error_last;
}

cudaError_t cudaGetDevice(int *device)
{
    if (!device)
        return error_record(cudaErrorInvalidValue);
    return WITH_DRIVER(context_current_device(device));
}

/* Host memory is always mapped, and a primary context refuses the flag that asks for it. */
static Status set_flags(int device, unsigned flags)
{
    unsigned schedule = flags & cudaDeviceScheduleMask;
    if ((flags & ~cudaDeviceMask) || (schedule & (schedule - 1)))
        return cudaErrorInvalidValue;
    return driver.cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost);
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    int device;
    return cudaGetDevice(&device) ? error_last : error_record(set_flags(device, flags));
}

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    int device, active;
    if (!flags)
        return error_record(cudaErrorInvalidValue);
    if (cudaGetDevice(&device) ||
        error_record(driver.cuDevicePrimaryCtxGetState(device, flags, &active)))
        return error_last;
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags)
{
    if (flags & ~cudaInitDeviceFlagsAreValid)
        return error_record(cudaErrorInvalidValue);
    if (flags && ON_DEVICE(device, set_flags(device, deviceFlags)))
        return error_last;
    return context_primary(device) ? cudaSuccess : error_last;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return IN_CONTEXT(driver.cuCtxSynchronize());
}

cudaError_t cudaDeviceReset(void)
{
    TRACE_CALL;
    int device;
    if (cudaGetDevice(&device) || error_record(context_reset(device)))
        return error_last;
    error_last = cudaSuccess;
    registry_restore_managed();
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    return IN_CONTEXT(driver.cuCtxSetLimit((CUlimit)limit, value));
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    return IN_CONTEXT(driver.cuCtxGetLimit(value, (CUlimit)limit));
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
    return IN_CONTEXT(driver.cuCtxSetCacheConfig((CUfunc_cache)config));
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
    return IN_CONTEXT(driver.cuCtxGetCacheConfig((CUfunc_cache *)config));
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
    return IN_CONTEXT(driver.cuCtxSetSharedMemConfig((CUsharedconfig)config));
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
    return IN_CONTEXT(driver.cuCtxGetSharedMemConfig((CUsharedconfig *)config));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    return IN_CONTEXT(driver.cuCtxGetStreamPriorityRange(least, greatest));
}

cudaError_t cudaCtxResetPersistingL2Cache(void)
{
    return IN_CONTEXT(driver.cuCtxResetPersistingL2Cache());
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    TRACE_CALL;
    const Context *other = context_primary(peer), *own = other ? context_enter() : NULL;
    if (!own)
        return error_last;
    if (own == other)
        return error_record(cudaErrorPeerAccessUnsupported);
    return error_record(driver.cuCtxEnablePeerAccess(other->handle, flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    const Context *other = context_primary(peer);
    return other ? IN_CONTEXT(driver.cuCtxDisablePeerAccess(other->handle)) : error_last;
}

cudaError_t cudaProfilerStart(void)
{
    return IN_CONTEXT(driver.cuProfilerStart());
}

cudaError_t cudaProfilerStop(void)
{
    return IN_CONTEXT(driver.cuProfilerStop());
}

cudaError_t cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaThreadExit(void)
{
    return cudaDeviceReset();
}

cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
    return cudaDeviceSetLimit(limit, value);
}

cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
    return cudaDeviceGetLimit(value, limit);
}

cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
    return cudaDeviceSetCacheConfig(config);
}

cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
    return cudaDeviceGetCacheConfig(config);
}

/* Streams and events. Their handles and flags are the driver's own. */
#include "runtime/context.h"

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    return IN_CONTEXT(driver.cuStreamCreateWithPriority(stream, flags, priority));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return IN_CONTEXT(driver.cuStreamDestroy(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return IN_CONTEXT(driver.cuStreamSynchronize(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return IN_CONTEXT(driver.cuStreamQuery(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    return IN_CONTEXT(driver.cuStreamWaitEvent(stream, event, flags));
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
{
    return IN_CONTEXT(driver.cuStreamGetFlags(stream, flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
{
    return IN_CONTEXT(driver.cuStreamGetPriority(stream, priority));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
{
    CUcontext owner;
    if (IN_CONTEXT(driver.cuStreamGetCtx(stream, &owner)) ||
        error_record(driver.cuCtxPushCurrent(owner)))
        return error_last;
    Status status = driver.cuCtxGetDevice(device);
    driver.cuCtxPopCurrent(&owner);
    return error_record(status);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
{
    return IN_CONTEXT(driver.cuStreamGetId(stream, id));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    return IN_CONTEXT(driver.cuStreamIsCapturing(stream, (CUstreamCaptureStatus *)status));
}

/* The two kinds of callback differ only in the name of the error's type. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    return IN_CONTEXT(
        driver.cuStreamAddCallback(stream, (CUstreamCallback)callback, userData, flags));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData)
{
    return IN_CONTEXT(driver.cuLaunchHostFunc(stream, function, userData));
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return IN_CONTEXT(driver.cuEventCreate(event, flags));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return IN_CONTEXT(driver.cuEventDestroy(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return IN_CONTEXT(driver.cuEventRecord(event, stream));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    return IN_CONTEXT(driver.cuEventRecordWithFlags(event, stream, flags));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return IN_CONTEXT(driver.cuEventQuery(event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return IN_CONTEXT(driver.cuEventSynchronize(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    if (!milliseconds)
        return error_record(cudaErrorInvalidValue);
    return IN_CONTEXT(driver.cuEventElapsedTime(milliseconds, start, end));
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value)
{
    return IN_CONTEXT(driver.cuStreamGetAttribute(stream, (CUlaunchAttributeID)attribute,
                                                  (CUlaunchAttributeValue *)value));
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value)
{
    return IN_CONTEXT(driver.cuStreamSetAttribute(stream, (CUlaunchAttributeID)attribute,
                                                  (const CUlaunchAttributeValue *)value));
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from)
{
    return IN_CONTEXT(driver.cuStreamCopyAttributes(to, from));
}

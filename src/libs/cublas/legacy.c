/* The legacy interface: one handle for the process, and a status to ask for afterwards. */
#include "libs/cublas/call.h"

#include <cublas.h>

static struct cublasContext handle;
static _Thread_local cublasStatus_t last_status;

void call_submit_legacy(Call *call)
{
    call->handle = &handle;
    last_status = call_submit(call);
}

cublasStatus_t cublasGetError(void)
{
    cublasStatus_t status = last_status;
    last_status = CUBLAS_STATUS_SUCCESS;
    return status;
}

cublasStatus_t cublasInit(void)
{
    return library_start() ? CUBLAS_STATUS_NOT_INITIALIZED : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasShutdown(void)
{
    cuCtxSynchronize();
    handle.stream = NULL;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion(int *version)
{
    return cublasGetVersion_v2(&handle, version);
}

cublasStatus_t cublasSetKernelStream(cudaStream_t stream)
{
    return cublasSetStream_v2(&handle, stream);
}

cublasStatus_t cublasAlloc(int n, int elemSize, void **pointer)
{
    if (n <= 0 || elemSize <= 0 || !pointer)
        return call_refuse(__func__, CUBLAS_STATUS_INVALID_VALUE, "sizes must be above 0");
    CUdeviceptr address;
    if (library_start() || cuMemAlloc(&address, (size_t)n * (size_t)elemSize))
        return CUBLAS_STATUS_ALLOC_FAILED;
    *pointer = (void *)address;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasFree(void *pointer)
{
    return library_start() || (pointer && cuMemFree((uintptr_t)pointer))
               ? CUBLAS_STATUS_INTERNAL_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

/* Memory and events that devices and processes share. */
#include <string.h>

#include "runtime/context.h"

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *access,
                                 size_t count)
{
    return IN_CONTEXT(driver.cuMemPoolSetAccess(pool, (const CUmemAccessDesc *)access, count));
}

cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 struct cudaMemLocation *location)
{
    return IN_CONTEXT(
        driver.cuMemPoolGetAccess((CUmemAccess_flags *)flags, pool, (CUmemLocation *)location));
}

cudaError_t cudaMemPoolExportToShareableHandle(void *shareable, cudaMemPool_t pool,
                                               enum cudaMemAllocationHandleType type,
                                               unsigned int flags)
{
    return IN_CONTEXT(driver.cuMemPoolExportToShareableHandle(
        shareable, pool, (CUmemAllocationHandleType)type, flags));
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shareable,
                                                 enum cudaMemAllocationHandleType type,
                                                 unsigned int flags)
{
    return IN_CONTEXT(driver.cuMemPoolImportFromShareableHandle(
        pool, shareable, (CUmemAllocationHandleType)type, flags));
}

cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *data, void *pointer)
{
    return IN_CONTEXT(
        driver.cuMemPoolExportPointer((CUmemPoolPtrExportData *)data, driver_address(pointer)));
}

cudaError_t cudaMemPoolImportPointer(void **pointer, cudaMemPool_t pool,
                                     struct cudaMemPoolPtrExportData *data)
{
    return IN_CONTEXT(driver.cuMemPoolImportPointer((CUdeviceptr *)pointer, pool,
                                                    (CUmemPoolPtrExportData *)data));
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer)
{
    return IN_CONTEXT(driver.cuIpcGetMemHandle((CUipcMemHandle *)handle, driver_address(pointer)));
}

cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle, unsigned int flags)
{
    CUipcMemHandle same;
    memcpy(&same, &handle, sizeof same);
    return IN_CONTEXT(driver.cuIpcOpenMemHandle((CUdeviceptr *)pointer, same, flags));
}

cudaError_t cudaIpcCloseMemHandle(void *pointer)
{
    return IN_CONTEXT(driver.cuIpcCloseMemHandle(driver_address(pointer)));
}

cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event)
{
    return IN_CONTEXT(driver.cuIpcGetEventHandle((CUipcEventHandle *)handle, event));
}

cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle)
{
    CUipcEventHandle same;
    memcpy(&same, &handle, sizeof same);
    return IN_CONTEXT(driver.cuIpcOpenEventHandle(event, same));
}

/* Handles and their settings, in the three interfaces; versions and the names of statuses. */
#include "libs/cublas/call.h"

#include <cublasXt.h>
#include <cuda_runtime_api.h>
#include <stdatomic.h>
#include <stdlib.h>

static cublasStatus_t check_setting(const char *name, const void *handle, bool is_valid)
{
    if (!handle)
        return call_refuse(name, CUBLAS_STATUS_NOT_INITIALIZED, "the handle is null");
    return is_valid ? CUBLAS_STATUS_SUCCESS
                    : call_refuse(name, CUBLAS_STATUS_INVALID_VALUE, "its argument is not valid");
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define SETTING(set, get, Handle, Type, member, value, is_valid)       \
    cublasStatus_t set(Handle handle, Type value)                      \
    {                                                                  \
        cublasStatus_t status = check_setting(#set, handle, is_valid); \
        if (!status)                                                   \
            ((cublasHandle_t)handle)->member = value;                  \
        return status;                                                 \
    }                                                                  \
    cublasStatus_t get(Handle handle, Type *value)                     \
    {                                                                  \
        cublasStatus_t status = check_setting(#get, handle, value);    \
        if (!status)                                                   \
            *value = (Type)((cublasHandle_t)handle)->member;           \
        return status;                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* CUDA 13 has more modes, which like these allow an accuracy that we exceed. */
enum { MATH_MODES = 0x1f };

SETTING(cublasSetStream_v2, cublasGetStream_v2, cublasHandle_t, cudaStream_t, stream, stream, true)
SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, cublasHandle_t, cublasPointerMode_t,
        pointer_mode, mode, mode <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(cublasSetAtomicsMode, cublasGetAtomicsMode, cublasHandle_t, cublasAtomicsMode_t,
        atomics_mode, mode, mode <= CUBLAS_ATOMICS_ALLOWED)
SETTING(cublasSetMathMode, cublasGetMathMode, cublasHandle_t, cublasMath_t, math_mode, mode,
        !(mode & ~MATH_MODES))
SETTING(cublasSetSmCountTarget, cublasGetSmCountTarget, cublasHandle_t, int, multiprocessors, count,
        count >= 0)
SETTING(cublasXtSetBlockDim, cublasXtGetBlockDim, cublasXtHandle_t, int, block_size, blockDim,
        blockDim > 0)
SETTING(cublasXtSetPinningMemMode, cublasXtGetPinningMemMode, cublasXtHandle_t,
        cublasXtPinnedMemMode_t, pinning_mode, mode, mode <= CUBLASXT_PINNING_ENABLED)

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size)
{
    (void)size; /* the host's memory serves instead */
    return check_setting("cublasSetWorkspace", handle, (uintptr_t)workspace % 256 == 0);
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle)
{
    if (!handle)
        return call_refuse("cublasCreate", CUBLAS_STATUS_INVALID_VALUE, "its argument is null");
    if (library_start())
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

/* NVIDIA's frees device memory, which waits for the device; programs come to rely on that. */
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    cuCtxSynchronize();
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

/* ---- cublasXt ---- */

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
    cublasHandle_t *made = (cublasHandle_t *)handle;
    cublasStatus_t status = cublasCreate_v2(made);
    if (!status)
        **made = (struct cublasContext){.is_xt = true, .block_size = 1024};
    return status;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle)
{
    return cublasDestroy_v2((cublasHandle_t)handle);
}

/* All devices are the same cores, so it does not matter which are chosen. */
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[])
{
    bool is_valid = count > 0 && devices;
    for (int i = 0; is_valid && i < count; i++)
        is_valid = !cuDeviceGet(&(CUdevice){0}, devices[i]);
    return check_setting(__func__, handle, is_valid);
}

/* ---- Versions and names ---- */

cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    if (type > PATCH_LEVEL || !value)
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = parts[type];
    return CUBLAS_STATUS_SUCCESS;
}

size_t cublasGetCudartVersion(void)
{
    return CUDART_VERSION;
}

typedef struct {
    const char *name, *text;
} StatusWords;

static StatusWords words_for(cublasStatus_t status)
{
#define STATUS(name, text) [CUBLAS_STATUS_##name] = { "CUBLAS_STATUS_" #name, text }
    static const StatusWords words[] = {
        STATUS(SUCCESS, "success"),
        STATUS(NOT_INITIALIZED, "the library was not initialized"),
        STATUS(ALLOC_FAILED, "memory could not be allocated"),
        STATUS(INVALID_VALUE, "an argument is not valid"),
        STATUS(ARCH_MISMATCH, "the device lacks a feature"),
        STATUS(MAPPING_ERROR, "the device's memory could not be reached"),
        STATUS(EXECUTION_FAILED, "the work failed on the device"),
        STATUS(INTERNAL_ERROR, "the library failed"),
        STATUS(NOT_SUPPORTED, "the request is not supported"),
        STATUS(LICENSE_ERROR, "a licence is missing"),
    };
    return status <= CUBLAS_STATUS_LICENSE_ERROR && words[status].name
               ? words[status]
               : (StatusWords){"<unknown>", "<unknown>"};
}

const char *cublasGetStatusName(cublasStatus_t status)
{
    return words_for(status).name;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return words_for(status).text;
}

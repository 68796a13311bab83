/* Copies of vectors and matrices between the host and the device. */
#include "libs/cublas/call.h"

typedef struct {
    const char *name;
    bool is_upload, is_async;
    CUstream stream;
} Way;

static cublasStatus_t copy(Way way, int64_t rows, int64_t columns, int64_t size, const void *from,
                           int64_t from_ld, void *to, int64_t to_ld)
{
    if (rows < 0 || columns < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
        return call_refuse(way.name, CUBLAS_STATUS_INVALID_VALUE,
                           "a size is negative, or the element's size or a stride is not above 0");
    if (!rows || !columns)
        return CUBLAS_STATUS_SUCCESS;
    bool is_dense = columns == 1 || (from_ld == rows && to_ld == rows);
    size_t width = (size_t)rows * (size_t)size * (size_t)(is_dense ? columns : 1);
    CUDA_MEMCPY2D shape = {
        .srcMemoryType = way.is_upload ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_DEVICE,
        .srcDevice = (uintptr_t)from,
        .srcPitch = is_dense ? width : (size_t)from_ld * (size_t)size,
        .dstMemoryType = way.is_upload ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED,
        .dstDevice = (uintptr_t)to,
        .dstPitch = is_dense ? width : (size_t)to_ld * (size_t)size,
        .WidthInBytes = width,
        .Height = is_dense ? 1 : (size_t)columns};
    CUresult result = library_start();
    if (!result)
        result = way.is_async ? cuMemcpy2DAsync(&shape, way.stream) : cuMemcpy2DUnaligned(&shape);
    if (result == CUDA_ERROR_INVALID_VALUE)
        return call_refuse(way.name, CUBLAS_STATUS_MAPPING_ERROR,
                           "the elements do not lie in one allocation on the device");
    return result ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

#define COPIES(Int, verb, suffix, is_upload, is_async, stream, ...)                                \
    cublasStatus_t cublas##verb##Vector##suffix(Int n, Int elemSize, const void *x, Int incx,      \
                                                void *y, Int incy, ##__VA_ARGS__)                  \
    {                                                                                              \
        return copy((Way){__func__, is_upload, is_async, stream}, 1, n, elemSize, x, incx, y,      \
                    incy);                                                                         \
    }                                                                                              \
    cublasStatus_t cublas##verb##Matrix##suffix(Int rows, Int cols, Int elemSize, const void *A,   \
                                                Int lda, void *B, Int ldb, ##__VA_ARGS__)          \
    {                                                                                              \
        return copy((Way){__func__, is_upload, is_async, stream}, rows, cols, elemSize, A, lda, B, \
                    ldb);                                                                          \
    }
#define BOTH_WAYS(Int, suffix, ...)             \
    COPIES(Int, Set, suffix, true, __VA_ARGS__) \
    COPIES(Int, Get, suffix, false, __VA_ARGS__)

BOTH_WAYS(int, , false, NULL)
BOTH_WAYS(int64_t, _64, false, NULL)
BOTH_WAYS(int, Async, true, stream, cudaStream_t stream)
BOTH_WAYS(int64_t, Async_64, true, stream, cudaStream_t stream)

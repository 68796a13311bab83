/* The runtime's calls for device code, which need -rdc=true. They overload the host's. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"

#if defined(__CUDA__) && defined(__CUDACC_RDC__)
#include "heddle/intrinsic.h"

extern "C" {
/* What <<< >>> turns into. */
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned int sharedBytes, cudaStream_t stream);
__device__ void *cudaGetParameterBufferV2(void *kernel, dim3 grid, dim3 block,
                                          unsigned int sharedBytes);
__device__ cudaError_t cudaLaunchDeviceV2(void *parameters, cudaStream_t stream);
__device__ cudaError_t __cudaCDP2FuncGetAttributes(cudaFuncAttributes *attributes,
                                                   const void *kernel);
}

/* A name of its own keeps each apart from the host's, which may have a label. */
#define __HEDDLE_CALL(result, name, ...) \
    extern "C" __device__ result cuda##name(__VA_ARGS__) __asm__("__cudaCDP2" #name);

__HEDDLE_OLD("wait with a launch in cudaStreamTailLaunch")
__HEDDLE_CALL(cudaError_t, DeviceSynchronize)

__HEDDLE_CALL(cudaError_t, StreamCreateWithFlags, cudaStream_t *stream, unsigned int flags)
__HEDDLE_CALL(cudaError_t, StreamDestroy, cudaStream_t stream)
__HEDDLE_CALL(cudaError_t, StreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
              unsigned int flags = 0)
__HEDDLE_CALL(cudaError_t, EventCreateWithFlags, cudaEvent_t *event, unsigned int flags)
__HEDDLE_CALL(cudaError_t, EventDestroy, cudaEvent_t event)
__HEDDLE_CALL(cudaError_t, EventRecord, cudaEvent_t event, cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, EventRecordWithFlags, cudaEvent_t event, cudaStream_t stream = 0,
              unsigned int flags = 0)

__HEDDLE_CALL(cudaError_t, Malloc, void **pointer, size_t bytes)
__HEDDLE_CALL(cudaError_t, Free, void *pointer)
__HEDDLE_CALL(cudaError_t, MemcpyAsync, void *to, const void *from, size_t bytes,
              cudaMemcpyKind kind, cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, Memcpy2DAsync, void *to, size_t toPitch, const void *from,
              size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind,
              cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, Memcpy3DAsync, const cudaMemcpy3DParms *copy, cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, MemsetAsync, void *to, int byte, size_t bytes, cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, Memset2DAsync, void *to, size_t pitch, int byte, size_t width,
              size_t height, cudaStream_t stream = 0)
__HEDDLE_CALL(cudaError_t, Memset3DAsync, cudaPitchedPtr to, int byte, cudaExtent extent,
              cudaStream_t stream = 0)

__HEDDLE_CALL(cudaError_t, GetLastError)
__HEDDLE_CALL(cudaError_t, PeekAtLastError)
__HEDDLE_CALL(const char *, GetErrorName, cudaError_t error)
__HEDDLE_CALL(const char *, GetErrorString, cudaError_t error)
__HEDDLE_CALL(cudaError_t, RuntimeGetVersion, int *version)
__HEDDLE_CALL(cudaError_t, GetDevice, int *device)
__HEDDLE_CALL(cudaError_t, GetDeviceCount, int *count)
__HEDDLE_CALL(cudaError_t, DeviceGetAttribute, int *value, cudaDeviceAttr attribute, int device)
__HEDDLE_CALL(cudaError_t, DeviceGetLimit, size_t *value, cudaLimit limit)
__HEDDLE_CALL(cudaError_t, DeviceGetCacheConfig, cudaFuncCache *config)
__HEDDLE_CALL(cudaError_t, DeviceGetSharedMemConfig, cudaSharedMemConfig *config)
__HEDDLE_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessor, int *blocks,
              const void *kernel, int blockSize, size_t sharedBytes)
__HEDDLE_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks,
              const void *kernel, int blockSize, size_t sharedBytes, unsigned int flags)
#undef __HEDDLE_CALL

__HEDDLE_DEVICE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                                  const void *kernel)
{
    *attributes = cudaFuncAttributes();
    return __cudaCDP2FuncGetAttributes(attributes, kernel);
}

template <class T> __HEDDLE_DEVICE cudaError_t cudaMalloc(T **pointer, size_t bytes)
{
    return ::cudaMalloc((void **)pointer, bytes);
}

template <class T>
__HEDDLE_DEVICE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return ::cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
__HEDDLE_DEVICE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                          int blockSize,
                                                                          size_t sharedBytes)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                           sharedBytes);
}

template <class T>
__HEDDLE_DEVICE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, T kernel, int blockSize, size_t sharedBytes, unsigned int flags)
{
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                    blockSize, sharedBytes, flags);
}

#endif
#endif

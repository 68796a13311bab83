/* The entry points of programs built for per-thread default streams. */
#include "driver/driver.h"

#define PER_THREAD(name, suffix, parameters, arguments) \
    DRIVER_EXPORT CUresult name##_##suffix parameters   \
    {                                                   \
        driver_per_thread = true;                       \
        CUresult result = name arguments;               \
        driver_per_thread = false;                      \
        return result;                                  \
    }

// NOLINTBEGIN(misc-use-internal-linkage): cuda.h declares these only for such programs
/* clang-format off */
PER_THREAD(cuMemcpyHtoD_v2, ptds, (CUdeviceptr to, const void *from, size_t bytes), (to, from,
           bytes))
PER_THREAD(cuMemcpyDtoH_v2, ptds, (void *to, CUdeviceptr from, size_t bytes), (to, from, bytes))
PER_THREAD(cuMemcpyDtoD_v2, ptds, (CUdeviceptr to, CUdeviceptr from, size_t bytes), (to, from,
           bytes))
PER_THREAD(cuMemcpy2D_v2, ptds, (const CUDA_MEMCPY2D *copy), (copy))
PER_THREAD(cuMemcpy2DUnaligned_v2, ptds, (const CUDA_MEMCPY2D *copy), (copy))
PER_THREAD(cuMemcpyHtoA_v2, ptds, (CUarray to, size_t offset, const void *from, size_t bytes), (to,
           offset, from, bytes))
PER_THREAD(cuMemcpyAtoH_v2, ptds, (void *to, CUarray from, size_t offset, size_t bytes), (to, from,
           offset, bytes))
PER_THREAD(cuMemcpyDtoA_v2, ptds, (CUarray to, size_t offset, CUdeviceptr from, size_t bytes), (to,
           offset, from, bytes))
PER_THREAD(cuMemcpyAtoD_v2, ptds, (CUdeviceptr to, CUarray from, size_t offset, size_t bytes), (to,
           from, offset, bytes))
PER_THREAD(cuMemcpyAtoA_v2, ptds, (CUarray to, size_t toOffset, CUarray from, size_t fromOffset,
           size_t bytes), (to, toOffset, from, fromOffset, bytes))
PER_THREAD(cuMemcpyHtoAAsync_v2, ptsz, (CUarray to, size_t offset, const void *from, size_t bytes,
           CUstream stream), (to, offset, from, bytes, stream))
PER_THREAD(cuMemcpyAtoHAsync_v2, ptsz, (void *to, CUarray from, size_t offset, size_t bytes,
           CUstream stream), (to, from, offset, bytes, stream))
PER_THREAD(cuMemcpy3D_v2, ptds, (const CUDA_MEMCPY3D *copy), (copy))
PER_THREAD(cuMemsetD8_v2, ptds, (CUdeviceptr to, unsigned char value, size_t count), (to, value,
           count))
PER_THREAD(cuMemsetD16_v2, ptds, (CUdeviceptr to, unsigned short value, size_t count), (to, value,
           count))
PER_THREAD(cuMemsetD32_v2, ptds, (CUdeviceptr to, unsigned int value, size_t count), (to, value,
           count))
PER_THREAD(cuMemsetD2D8_v2, ptds, (CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
           size_t height), (to, pitch, value, width, height))
PER_THREAD(cuMemsetD2D16_v2, ptds, (CUdeviceptr to, size_t pitch, unsigned short value, size_t
           width, size_t height), (to, pitch, value, width, height))
PER_THREAD(cuMemsetD2D32_v2, ptds, (CUdeviceptr to, size_t pitch, unsigned int value, size_t width,
           size_t height), (to, pitch, value, width, height))
PER_THREAD(cuMemcpyHtoDAsync_v2, ptsz, (CUdeviceptr to, const void *from, size_t bytes, CUstream
           stream), (to, from, bytes, stream))
PER_THREAD(cuMemcpyDtoHAsync_v2, ptsz, (void *to, CUdeviceptr from, size_t bytes, CUstream stream),
           (to, from, bytes, stream))
PER_THREAD(cuMemcpyDtoDAsync_v2, ptsz, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream
           stream), (to, from, bytes, stream))
PER_THREAD(cuMemcpy2DAsync_v2, ptsz, (const CUDA_MEMCPY2D *copy, CUstream stream), (copy, stream))
PER_THREAD(cuMemcpy3DAsync_v2, ptsz, (const CUDA_MEMCPY3D *copy, CUstream stream), (copy, stream))
PER_THREAD(cuMemcpy, ptds, (CUdeviceptr to, CUdeviceptr from, size_t bytes), (to, from, bytes))
PER_THREAD(cuMemcpyPeer, ptds, (CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext
           fromContext, size_t bytes), (to, toContext, from, fromContext, bytes))
PER_THREAD(cuMemcpyAsync, ptsz, (CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream),
           (to, from, bytes, stream))
PER_THREAD(cuMemcpyPeerAsync, ptsz, (CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
           CUcontext fromContext, size_t bytes, CUstream stream), (to, toContext, from, fromContext,
           bytes, stream))
PER_THREAD(cuMemsetD8Async, ptsz, (CUdeviceptr to, unsigned char value, size_t count, CUstream
           stream), (to, value, count, stream))
PER_THREAD(cuMemsetD16Async, ptsz, (CUdeviceptr to, unsigned short value, size_t count, CUstream
           stream), (to, value, count, stream))
PER_THREAD(cuMemsetD32Async, ptsz, (CUdeviceptr to, unsigned int value, size_t count, CUstream
           stream), (to, value, count, stream))
PER_THREAD(cuMemsetD2D8Async, ptsz, (CUdeviceptr to, size_t pitch, unsigned char value, size_t
           width, size_t height, CUstream stream), (to, pitch, value, width, height, stream))
PER_THREAD(cuMemsetD2D16Async, ptsz, (CUdeviceptr to, size_t pitch, unsigned short value, size_t
           width, size_t height, CUstream stream), (to, pitch, value, width, height, stream))
PER_THREAD(cuMemsetD2D32Async, ptsz, (CUdeviceptr to, size_t pitch, unsigned int value, size_t
           width, size_t height, CUstream stream), (to, pitch, value, width, height, stream))
PER_THREAD(cuMemPrefetchAsync, ptsz, (CUdeviceptr address, size_t bytes, CUdevice device, CUstream
           stream), (address, bytes, device, stream))
PER_THREAD(cuMemAllocAsync, ptsz, (CUdeviceptr *address, size_t bytes, CUstream stream), (address,
           bytes, stream))
PER_THREAD(cuMemFreeAsync, ptsz, (CUdeviceptr address, CUstream stream), (address, stream))
PER_THREAD(cuMemAllocFromPoolAsync, ptsz, (CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
           CUstream stream), (address, bytes, pool, stream))
PER_THREAD(cuStreamGetPriority, ptsz, (CUstream stream, int *priority), (stream, priority))
PER_THREAD(cuStreamGetFlags, ptsz, (CUstream stream, unsigned int *flags), (stream, flags))
PER_THREAD(cuStreamGetId, ptsz, (CUstream stream, unsigned long long *id), (stream, id))
PER_THREAD(cuStreamGetCtx, ptsz, (CUstream stream, CUcontext *context), (stream, context))
PER_THREAD(cuStreamWaitEvent, ptsz, (CUstream stream, CUevent event, unsigned int flags), (stream,
           event, flags))
PER_THREAD(cuStreamAddCallback, ptsz, (CUstream stream, CUstreamCallback callback, void *userData,
           unsigned int flags), (stream, callback, userData, flags))
PER_THREAD(cuStreamAttachMemAsync, ptsz, (CUstream stream, CUdeviceptr address, size_t bytes,
           unsigned int flags), (stream, address, bytes, flags))
PER_THREAD(cuStreamQuery, ptsz, (CUstream stream), (stream))
PER_THREAD(cuStreamSynchronize, ptsz, (CUstream stream), (stream))
PER_THREAD(cuStreamIsCapturing, ptsz, (CUstream stream, CUstreamCaptureStatus *status), (stream,
           status))
PER_THREAD(cuEventRecord, ptsz, (CUevent event, CUstream stream), (event, stream))
PER_THREAD(cuEventRecordWithFlags, ptsz, (CUevent event, CUstream stream, unsigned int flags),
           (event, stream, flags))
PER_THREAD(cuLaunchKernel, ptsz, (CUfunction function, unsigned int gridX, unsigned int gridY,
           unsigned int gridZ, unsigned int blockX, unsigned int blockY, unsigned int blockZ,
           unsigned int sharedBytes, CUstream stream, void **parameters, void **extra), (function,
           gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra))
PER_THREAD(cuLaunchKernelEx, ptsz, (const CUlaunchConfig *config, CUfunction function, void
           **parameters, void **extra), (config, function, parameters, extra))
PER_THREAD(cuLaunchHostFunc, ptsz, (CUstream stream, CUhostFn function, void *userData), (stream,
           function, userData))
PER_THREAD(cuLaunchCooperativeKernel, ptsz, (CUfunction function, unsigned int gridX, unsigned int
           gridY, unsigned int gridZ, unsigned int blockX, unsigned int blockY, unsigned int blockZ,
           unsigned int sharedBytes, CUstream stream, void **parameters), (function, gridX, gridY,
           gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters))
PER_THREAD(cuMemcpy3DPeer, ptds, (const CUDA_MEMCPY3D_PEER *copy), (copy))
PER_THREAD(cuMemcpy3DPeerAsync, ptsz, (const CUDA_MEMCPY3D_PEER *copy, CUstream stream), (copy,
           stream))
PER_THREAD(cuStreamGetAttribute, ptsz, (CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue
           *value), (stream, attribute, value))
PER_THREAD(cuStreamSetAttribute, ptsz, (CUstream stream, CUstreamAttrID attribute, const
           CUstreamAttrValue *value), (stream, attribute, value))
PER_THREAD(cuStreamCopyAttributes, ptsz, (CUstream to, CUstream from), (to, from))
PER_THREAD(cuGraphInstantiateWithParams, ptsz, (CUgraphExec *exec, CUgraph graph,
           CUDA_GRAPH_INSTANTIATE_PARAMS *parameters), (exec, graph, parameters))
PER_THREAD(cuGraphUpload, ptsz, (CUgraphExec exec, CUstream stream), (exec, stream))
PER_THREAD(cuGraphLaunch, ptsz, (CUgraphExec exec, CUstream stream), (exec, stream))
PER_THREAD(cuStreamBeginCapture_v2, ptsz, (CUstream stream, CUstreamCaptureMode mode), (stream,
           mode))
PER_THREAD(cuStreamBeginCaptureToGraph, ptsz, (CUstream stream, CUgraph graph, const CUgraphNode
           *after, const CUgraphEdgeData *edges, size_t count, CUstreamCaptureMode mode), (stream,
           graph, after, edges, count, mode))
PER_THREAD(cuStreamEndCapture, ptsz, (CUstream stream, CUgraph *graph), (stream, graph))
PER_THREAD(cuStreamGetCaptureInfo_v2, ptsz, (CUstream stream, CUstreamCaptureStatus *status,
           cuuint64_t *id, CUgraph *graph, const CUgraphNode **after, size_t *count), (stream,
           status, id, graph, after, count))
PER_THREAD(cuStreamUpdateCaptureDependencies, ptsz, (CUstream stream, CUgraphNode *after, size_t
           count, unsigned int flags), (stream, after, count, flags))
PER_THREAD(cuMemPrefetchAsync_v2, ptsz, (CUdeviceptr address, size_t bytes, CUmemLocation location,
           unsigned int flags, CUstream stream), (address, bytes, location, flags, stream))
PER_THREAD(cuStreamGetCtx_v2, ptsz, (CUstream stream, CUcontext *context, CUgreenCtx *green),
           (stream, context, green))
PER_THREAD(cuStreamGetCaptureInfo_v3, ptsz, (CUstream stream, CUstreamCaptureStatus *status,
           cuuint64_t *id, CUgraph *graph, const CUgraphNode **after, const CUgraphEdgeData **edges,
           size_t *count), (stream, status, id, graph, after, edges, count))
PER_THREAD(cuStreamUpdateCaptureDependencies_v2, ptsz, (CUstream stream, CUgraphNode *after, const
           CUgraphEdgeData *edges, size_t count, unsigned int flags), (stream, after, edges, count,
           flags))
/* clang-format on */
// NOLINTEND(misc-use-internal-linkage)

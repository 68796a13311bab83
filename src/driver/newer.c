/*
 * The later forms of calls, in terms of the earlier. The data of a graph's edge can only allow
 * kernels to overlap, which need not happen; so every edge is of the default kind.
 */
#include "driver/capture.h"

#include <string.h>

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                        unsigned int flags, CUdevice device)
{
    return affinities && count ? CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY
                               : cuCtxCreate(context, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters, unsigned int flags,
                        CUdevice device)
{
    if (!parameters)
        return cuCtxCreate(context, flags, device);
    if (parameters->cigParams)
        return driver_unsupported("a context shared with graphics");
    return cuCtxCreate_v3(context, parameters->execAffinityParams,
                          parameters->numExecAffinityParams, flags, device);
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context)
{
    if (!context)
        return cuCtxGetDevice(device);
    DRIVER_TRY(driver_check(device));
    *device = context->device;
    return context->alive ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

CUresult cuCtxSynchronize_v2(CUcontext context)
{
    if (!context)
        DRIVER_TRY(driver_current(&context));
    DRIVER_TRY(driver_usable(context));
    DRIVER_TRY(capture_forbid_context(context));
    return context_synchronize(context);
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
    if (green)
        *green = NULL;
    return cuStreamGetCtx(stream, context ? context : &(CUcontext){0});
}

CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    return cuEventElapsedTime(milliseconds, start, end);
}

static CUdevice device_at(CUmemLocation location)
{
    if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
        return location.id < 0 ? CU_DEVICE_INVALID : location.id;
    return location.type >= CU_MEM_LOCATION_TYPE_HOST &&
                   location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT
               ? CU_DEVICE_CPU
               : CU_DEVICE_INVALID;
}

CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                        CUmemLocation location)
{
    return cuMemAdvise(address, bytes, advice, device_at(location));
}

CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation location,
                               unsigned int flags, CUstream stream)
{
    return flags ? CUDA_ERROR_INVALID_VALUE
                 : cuMemPrefetchAsync(address, bytes, device_at(location), stream);
}

/* A null array stands for default edges. */
CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **after,
                                   const CUgraphEdgeData **edges, size_t *count)
{
    if (edges)
        *edges = NULL;
    return cuStreamGetCaptureInfo(stream, status, id, graph, after, count);
}

CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode *after,
                                              const CUgraphEdgeData *edges, size_t count,
                                              unsigned int flags)
{
    (void)edges;
    return cuStreamUpdateCaptureDependencies(stream, after, count, flags);
}

CUresult cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                           const CUgraphEdgeData *edges, size_t count,
                           CUgraphNodeParams *parameters)
{
    (void)edges;
    return cuGraphAddNode(node, graph, after, count, parameters);
}

CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edges, size_t count)
{
    (void)edges;
    return cuGraphAddDependencies(graph, from, to, count);
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edges, size_t count)
{
    (void)edges;
    return cuGraphRemoveDependencies(graph, from, to, count);
}

static CUresult give_defaults(CUgraphEdgeData *edges, const CUgraphNode *nodes, const size_t *count)
{
    DRIVER_TRY(driver_check(count && (nodes || !edges)));
    if (edges)
        memset(edges, 0, *count * sizeof *edges);
    return CUDA_SUCCESS;
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edges, size_t *count)
{
    DRIVER_TRY(give_defaults(edges, from, count));
    return cuGraphGetEdges(graph, from, to, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count)
{
    DRIVER_TRY(give_defaults(edges, nodes, count));
    return cuGraphNodeGetDependencies(node, nodes, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edges, size_t *count)
{
    DRIVER_TRY(give_defaults(edges, nodes, count));
    return cuGraphNodeGetDependentNodes(node, nodes, count);
}

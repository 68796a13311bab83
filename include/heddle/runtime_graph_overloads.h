/* The C++ interface of graphs, in the forms of CUDA 11, 12 and 13. */
#ifndef HEDDLE_RUNTIME_GRAPH_OVERLOADS_H
#define HEDDLE_RUNTIME_GRAPH_OVERLOADS_H

#include "../cuda_runtime_api.h"

extern "C++" {

/* CUDA 11's forms. */

static inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                               cudaGraphNode_t *, char *, size_t)
{
    return ::cudaGraphInstantiate(exec, graph, 0);
}

static inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                              cudaGraphNode_t *errorNode,
                                              enum cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateError, 0, 0};
    cudaError_t error = ::cudaGraphExecUpdate(exec, graph, &info);
    if (errorNode)
        *errorNode = info.errorNode;
    if (result)
        *result = info.result;
    return error;
}

/* CUDA 13's forms, with data for each edge. */

static inline cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
                                            cudaGraphNode_t *to, cudaGraphEdgeData *edges,
                                            size_t *count)
{
    return ::cudaGraphGetEdges_v2(graph, from, to, edges, count);
}

static inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                                       cudaGraphEdgeData *edges, size_t *count)
{
    return ::cudaGraphNodeGetDependencies_v2(node, nodes, edges, count);
}

static inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
                                                         cudaGraphNode_t *nodes,
                                                         cudaGraphEdgeData *edges, size_t *count)
{
    return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, edges, count);
}

static inline cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                                   const cudaGraphNode_t *to,
                                                   const cudaGraphEdgeData *edges, size_t count)
{
    return ::cudaGraphAddDependencies_v2(graph, from, to, edges, count);
}

static inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
                                                      const cudaGraphNode_t *from,
                                                      const cudaGraphNode_t *to,
                                                      const cudaGraphEdgeData *edges, size_t count)
{
    return ::cudaGraphRemoveDependencies_v2(graph, from, to, edges, count);
}

static inline cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after,
                                           const cudaGraphEdgeData *edges, size_t count,
                                           struct cudaGraphNodeParams *parameters)
{
    return ::cudaGraphAddNode_v2(node, graph, after, edges, count, parameters);
}

static inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                                   enum cudaStreamCaptureStatus *status,
                                                   unsigned long long *id, cudaGraph_t *graph,
                                                   const cudaGraphNode_t **after,
                                                   const cudaGraphEdgeData **edges, size_t *count)
{
    return ::cudaStreamGetCaptureInfo_v3(stream, status, id, graph, after, edges, count);
}

static inline cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
                                                              cudaGraphNode_t *after,
                                                              const cudaGraphEdgeData *edges,
                                                              size_t count, unsigned int flags = 0)
{
    return ::cudaStreamUpdateCaptureDependencies_v2(stream, after, edges, count, flags);
}

/* Symbols and objects. */

template <class T>
static inline cudaError_t
cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                               const cudaGraphNode_t *after, size_t count, const T &symbol,
                               const void *from, size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count,
                                            (const void *)__builtin_addressof(symbol), from, bytes,
                                            offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol, const void *from,
                                     size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsToSymbol(node, (const void *)__builtin_addressof(symbol),
                                                  from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                         const T &symbol, const void *from, size_t bytes,
                                         size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(
        exec, node, (const void *)__builtin_addressof(symbol), from, bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count, void *to,
                                 const T &symbol, size_t bytes, size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to,
                                              (const void *)__builtin_addressof(symbol), bytes,
                                              offset, kind);
}

template <class T>
static inline cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                                 const T &symbol, size_t bytes,
                                                                 size_t offset, cudaMemcpyKind kind)
{
    return ::cudaGraphMemcpyNodeSetParamsFromSymbol(
        node, to, (const void *)__builtin_addressof(symbol), bytes, offset, kind);
}

template <class T>
static inline cudaError_t
cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                           const T &symbol, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind)
{
    return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(
        exec, node, to, (const void *)__builtin_addressof(symbol), bytes, offset, kind);
}

template <class T> static void __heddle_delete(void *object)
{
    delete static_cast<T *>(object);
}

template <class T>
static inline cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, T *owned,
                                               unsigned int count, unsigned int flags)
{
    return ::cudaUserObjectCreate(object, owned, __heddle_delete<T>, count, flags);
}
}

#endif

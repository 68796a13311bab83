/* The nodes of graphs. Each call that adds or sets one becomes the driver's call for any type. */
#include <string.h>

#include "runtime/copy.h"
#include "runtime/registry.h"

typedef struct cudaGraphNodeParams Parameters;

_Static_assert(sizeof(Parameters) == sizeof(CUgraphNodeParams),
               "most types are passed on unchanged");

/* What is to get some parameters. */
typedef struct {
    enum { NEW_NODE, NODE, EXECUTABLE_NODE } kind;
    CUgraphNode *fresh, node;
    CUgraph graph;
    const CUgraphNode *after;
    const CUgraphEdgeData *edges;
    size_t count;
    CUgraphExec exec;
} Target;

static Target adding(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count)
{
    return (Target){
        .kind = NEW_NODE, .fresh = node, .graph = graph, .after = after, .count = count};
}

static Target setting(CUgraphNode node)
{
    return (Target){.kind = NODE, .node = node};
}

static Target updating(CUgraphExec exec, CUgraphNode node)
{
    return (Target){.kind = EXECUTABLE_NODE, .node = node, .exec = exec};
}

static Status translate(const Parameters *given, CUcontext context, CUgraphNodeParams *out)
{
    const struct cudaKernelNodeParamsV2 *kernel = &given->kernel;
    memcpy(out, given, sizeof *out);
    switch (given->type) {
    case cudaGraphNodeTypeKernel:
        out->kernel = (CUDA_KERNEL_NODE_PARAMS){registry_kernel(kernel->func),
                                                kernel->gridDim.x,
                                                kernel->gridDim.y,
                                                kernel->gridDim.z,
                                                kernel->blockDim.x,
                                                kernel->blockDim.y,
                                                kernel->blockDim.z,
                                                kernel->sharedMemBytes,
                                                kernel->kernelParams,
                                                kernel->extra,
                                                NULL,
                                                NULL};
        return out->kernel.func ? cudaSuccess : error_last;
    case cudaGraphNodeTypeMemcpy:
        out->memcpy.copyCtx = context;
        return copy_describe(&given->memcpy.copyParams, &out->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: out->memset.ctx = context; return cudaSuccess;
    case cudaGraphNodeTypeConditional: out->conditional.ctx = context; return cudaSuccess;
    default: return cudaSuccess;
    }
}

static Status deliver(const Target *target, CUgraphNodeParams *parameters)
{
    if (target->kind == NODE)
        return driver.cuGraphNodeSetParams(target->node, parameters);
    if (target->kind == EXECUTABLE_NODE)
        return driver.cuGraphExecNodeSetParams(target->exec, target->node, parameters);
    return driver.cuGraphAddNode_v2(target->fresh, target->graph, target->after, target->edges,
                                    target->count, parameters);
}

static cudaError_t apply(Target target, Parameters *given)
{
    const Context *context = context_enter();
    CUgraphNodeParams parameters;
    if (!context ||
        error_record(given ? translate(given, context->handle, &parameters)
                           : cudaErrorInvalidValue) ||
        error_record(deliver(&target, &parameters)))
        return error_last;
    if (given->type == cudaGraphNodeTypeMemAlloc)
        given->alloc.dptr = (void *)(uintptr_t)parameters.alloc.dptr;
    if (given->type == cudaGraphNodeTypeConditional)
        given->conditional.phGraph_out = parameters.conditional.phGraph_out;
    return cudaSuccess;
}

/* NVIDIA's driver wants zeros in all of the union that the type's own member leaves over. */
static cudaError_t apply_member(Target target, enum cudaGraphNodeType type, const void *member,
                                size_t size)
{
    Parameters parameters = {.type = type};
    if (member)
        memcpy(parameters.reserved1, member, size);
    return apply(target, member ? &parameters : NULL);
}

static cudaError_t apply_kernel(Target target, const struct cudaKernelNodeParams *launch)
{
    return apply_member(target, cudaGraphNodeTypeKernel, launch, sizeof *launch);
}

static cudaError_t apply_copy(Target target, const struct cudaMemcpy3DParms *copy)
{
    if (!copy)
        return apply(target, NULL);
    struct cudaMemcpyNodeParams member = {.copyParams = *copy};
    return apply_member(target, cudaGraphNodeTypeMemcpy, &member, sizeof member);
}

static cudaError_t apply_row(Target target, void *to, const void *from, size_t bytes,
                             enum cudaMemcpyKind kind)
{
    return apply_copy(target, &(struct cudaMemcpy3DParms){.srcPtr.ptr = (void *)from,
                                                          .dstPtr.ptr = to,
                                                          .extent = {bytes, 1, 1},
                                                          .kind = kind});
}

static cudaError_t apply_to_symbol(Target target, const void *symbol, const void *from,
                                   size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    void *to = copy_find_part(symbol, bytes, offset, kind, cudaMemcpyHostToDevice);
    return to ? apply_row(target, to, from, bytes, kind) : error_last;
}

static cudaError_t apply_from_symbol(Target target, void *to, const void *symbol, size_t bytes,
                                     size_t offset, enum cudaMemcpyKind kind)
{
    const void *from = copy_find_part(symbol, bytes, offset, kind, cudaMemcpyDeviceToHost);
    return from ? apply_row(target, to, from, bytes, kind) : error_last;
}

static cudaError_t apply_fill(Target target, const struct cudaMemsetParams *fill)
{
    return apply_member(target, cudaGraphNodeTypeMemset, fill, sizeof *fill);
}

static cudaError_t apply_call(Target target, const struct cudaHostNodeParams *call)
{
    return apply_member(target, cudaGraphNodeTypeHost, call, sizeof *call);
}

static cudaError_t apply_child(Target target, cudaGraph_t child)
{
    struct cudaChildGraphNodeParams member = {child};
    return apply_member(target, cudaGraphNodeTypeGraph, &member, sizeof member);
}

static cudaError_t apply_record(Target target, cudaEvent_t event)
{
    struct cudaEventRecordNodeParams member = {event};
    return apply_member(target, cudaGraphNodeTypeEventRecord, &member, sizeof member);
}

static cudaError_t apply_wait(Target target, cudaEvent_t event)
{
    struct cudaEventWaitNodeParams member = {event};
    return apply_member(target, cudaGraphNodeTypeWaitEvent, &member, sizeof member);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             size_t count, struct cudaGraphNodeParams *parameters)
{
    return apply(adding(node, graph, after, count), parameters);
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
                                const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
                                size_t count, struct cudaGraphNodeParams *parameters)
{
    Target target = adding(node, graph, after, count);
    target.edges = (const CUgraphEdgeData *)edges;
    return apply(target, parameters);
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *parameters)
{
    return apply(setting(node), parameters);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *parameters)
{
    return apply(updating(exec, node), parameters);
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaKernelNodeParams *launch)
{
    return apply_kernel(adding(node, graph, after, count), launch);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *launch)
{
    return apply_kernel(setting(node), launch);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *launch)
{
    return apply_kernel(updating(exec, node), launch);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaMemcpy3DParms *copy)
{
    return apply_copy(adding(node, graph, after, count), copy);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const struct cudaMemcpy3DParms *copy)
{
    return apply_copy(setting(node), copy);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemcpy3DParms *copy)
{
    return apply_copy(updating(exec, node), copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *to,
                                     const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return apply_row(adding(node, graph, after, count), to, from, bytes, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t bytes, enum cudaMemcpyKind kind)
{
    return apply_row(setting(node), to, from, bytes, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t bytes,
                                               enum cudaMemcpyKind kind)
{
    return apply_row(updating(exec, node), to, from, bytes, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t count,
                                           const void *symbol, const void *from, size_t bytes,
                                           size_t offset, enum cudaMemcpyKind kind)
{
    return apply_to_symbol(adding(node, graph, after, count), symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *from, size_t bytes, size_t offset,
                                                 enum cudaMemcpyKind kind)
{
    return apply_to_symbol(setting(node), symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *from,
                                                     size_t bytes, size_t offset,
                                                     enum cudaMemcpyKind kind)
{
    return apply_to_symbol(updating(exec, node), symbol, from, bytes, offset, kind);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *after, size_t count, void *to,
                                             const void *symbol, size_t bytes, size_t offset,
                                             enum cudaMemcpyKind kind)
{
    return apply_from_symbol(adding(node, graph, after, count), to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   enum cudaMemcpyKind kind)
{
    return apply_from_symbol(setting(node), to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *to, const void *symbol, size_t bytes,
                                                       size_t offset, enum cudaMemcpyKind kind)
{
    return apply_from_symbol(updating(exec, node), to, symbol, bytes, offset, kind);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const struct cudaMemsetParams *fill)
{
    return apply_fill(adding(node, graph, after, count), fill);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const struct cudaMemsetParams *fill)
{
    return apply_fill(setting(node), fill);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *fill)
{
    return apply_fill(updating(exec, node), fill);
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const struct cudaHostNodeParams *call)
{
    return apply_call(adding(node, graph, after, count), call);
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const struct cudaHostNodeParams *call)
{
    return apply_call(setting(node), call);
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *call)
{
    return apply_call(updating(exec, node), call);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       cudaGraph_t child)
{
    return apply_child(adding(node, graph, after, count), child);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    return apply_child(updating(exec, node), child);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t count,
                                        cudaEvent_t event)
{
    return apply_record(adding(node, graph, after, count), event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return apply_record(setting(node), event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event)
{
    return apply_record(updating(exec, node), event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t count, cudaEvent_t event)
{
    return apply_wait(adding(node, graph, after, count), event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
    return apply_wait(setting(node), event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event)
{
    return apply_wait(updating(exec, node), event);
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count)
{
    return IN_CONTEXT(driver.cuGraphAddEmptyNode(node, graph, after, count));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count,
                                     struct cudaMemAllocNodeParams *allocation)
{
    return IN_CONTEXT(driver.cuGraphAddMemAllocNode(node, graph, after, count,
                                                    (CUDA_MEM_ALLOC_NODE_PARAMS *)allocation));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *after, size_t count, void *pointer)
{
    return IN_CONTEXT(
        driver.cuGraphAddMemFreeNode(node, graph, after, count, driver_address(pointer)));
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, struct cudaKernelNodeParams *launch)
{
    CUDA_KERNEL_NODE_PARAMS kept;
    if (!launch)
        return error_record(cudaErrorInvalidValue);
    if (IN_CONTEXT(driver.cuGraphKernelNodeGetParams(node, &kept)))
        return error_last;
    *launch = (struct cudaKernelNodeParams){(void *)registry_stub(kept.func),
                                            {kept.gridDimX, kept.gridDimY, kept.gridDimZ},
                                            {kept.blockDimX, kept.blockDimY, kept.blockDimZ},
                                            kept.sharedMemBytes,
                                            kept.kernelParams,
                                            kept.extra};
    return launch->func ? cudaSuccess : error_record(cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, struct cudaMemcpy3DParms *copy)
{
    CUDA_MEMCPY3D kept;
    if (!copy)
        return error_record(cudaErrorInvalidValue);
    if (IN_CONTEXT(driver.cuGraphMemcpyNodeGetParams(node, &kept)))
        return error_last;
    return error_record(copy_tell(&kept, copy));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *fill)
{
    return IN_CONTEXT(driver.cuGraphMemsetNodeGetParams(node, (CUDA_MEMSET_NODE_PARAMS *)fill));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *call)
{
    return IN_CONTEXT(driver.cuGraphHostNodeGetParams(node, (CUDA_HOST_NODE_PARAMS *)call));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    return IN_CONTEXT(driver.cuGraphChildGraphNodeGetGraph(node, child));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return IN_CONTEXT(driver.cuGraphEventRecordNodeGetEvent(node, event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return IN_CONTEXT(driver.cuGraphEventWaitNodeGetEvent(node, event));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           struct cudaMemAllocNodeParams *allocation)
{
    return IN_CONTEXT(
        driver.cuGraphMemAllocNodeGetParams(node, (CUDA_MEM_ALLOC_NODE_PARAMS *)allocation));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *address)
{
    return IN_CONTEXT(driver.cuGraphMemFreeNodeGetParams(node, address));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue *value)
{
    return IN_CONTEXT(driver.cuGraphKernelNodeGetAttribute(node, (CUlaunchAttributeID)attribute,
                                                           (CUlaunchAttributeValue *)value));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue *value)
{
    return IN_CONTEXT(driver.cuGraphKernelNodeSetAttribute(node, (CUlaunchAttributeID)attribute,
                                                           (const CUlaunchAttributeValue *)value));
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    return IN_CONTEXT(driver.cuGraphKernelNodeCopyAttributes(to, from));
}

/* The calls for one type of node each. Those that add or set are the general call in disguise. */
#include "driver/graph.h"

/* Missing parameters make a type that the general calls refuse. */
static const CUgraphNodeParams missing = {.type = (CUgraphNodeType)-1};

static CUgraphNodeParams of_kernel(const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return launch ? (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_KERNEL, .kernel = *launch}
                  : missing;
}

static CUgraphNodeParams of_copy(const CUDA_MEMCPY3D *copy, CUcontext context)
{
    if (!copy)
        return missing;
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMCPY,
                               .memcpy = {.copyCtx = context, .copyParams = *copy}};
}

static CUgraphNodeParams of_fill(const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    if (!fill)
        return missing;
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMSET,
                               .memset = {fill->dst, fill->pitch, fill->value, fill->elementSize,
                                          fill->width, fill->height, context}};
}

static CUgraphNodeParams of_call(const CUDA_HOST_NODE_PARAMS *call)
{
    return call ? (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_HOST, .host = *call} : missing;
}

static CUgraphNodeParams of_child(CUgraph child)
{
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {child}};
}

static CUgraphNodeParams of_record(CUevent event)
{
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord = {event}};
}

static CUgraphNodeParams of_wait(CUevent event)
{
    return (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait = {event}};
}

/* ---- Adding ---- */

static CUresult add(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                    CUgraphNodeParams parameters)
{
    return cuGraphAddNode(node, graph, after, count, &parameters);
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return add(node, graph, after, count, of_kernel(launch));
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context)
{
    return add(node, graph, after, count, of_copy(copy, context));
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    return add(node, graph, after, count, of_fill(fill, context));
}

CUresult cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                            size_t count, const CUDA_HOST_NODE_PARAMS *call)
{
    return add(node, graph, after, count, of_call(call));
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                  size_t count, CUgraph child)
{
    return add(node, graph, after, count, of_child(child));
}

CUresult cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                   size_t count, CUevent event)
{
    return add(node, graph, after, count, of_record(event));
}

CUresult cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                 size_t count, CUevent event)
{
    return add(node, graph, after, count, of_wait(event));
}

CUresult cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                             size_t count)
{
    return add(node, graph, after, count, (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EMPTY});
}

CUresult cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *allocation)
{
    DRIVER_TRY(driver_check(allocation));
    CUgraphNodeParams parameters = {.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .alloc = *allocation};
    DRIVER_TRY(cuGraphAddNode(node, graph, after, count, &parameters));
    allocation->dptr = parameters.alloc.dptr;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                               size_t count, CUdeviceptr address)
{
    return add(node, graph, after, count,
               (CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEM_FREE, .free = {address}});
}

/* ---- Setting ---- */

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *parameters)
{
    DRIVER_TRY(driver_check(node && parameters));
    return action_replace(node, parameters, false);
}

static CUresult set(CUgraphNode node, CUgraphNodeParams parameters)
{
    return cuGraphNodeSetParams(node, &parameters);
}

CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return set(node, of_kernel(launch));
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *copy)
{
    return set(node, of_copy(copy, NULL));
}

CUresult cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *fill)
{
    return set(node, of_fill(fill, NULL));
}

CUresult cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *call)
{
    return set(node, of_call(call));
}

CUresult cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event)
{
    return set(node, of_record(event));
}

CUresult cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event)
{
    return set(node, of_wait(event));
}

static CUresult set_in(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams parameters)
{
    return cuGraphExecNodeSetParams(exec, node, &parameters);
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS *launch)
{
    return set_in(exec, node, of_kernel(launch));
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D *copy, CUcontext context)
{
    return set_in(exec, node, of_copy(copy, context));
}

CUresult cuGraphExecMemsetNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    return set_in(exec, node, of_fill(fill, context));
}

CUresult cuGraphExecHostNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                      const CUDA_HOST_NODE_PARAMS *call)
{
    return set_in(exec, node, of_call(call));
}

CUresult cuGraphExecChildGraphNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraph child)
{
    return set_in(exec, node, of_child(child));
}

CUresult cuGraphExecEventRecordNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event)
{
    return set_in(exec, node, of_record(event));
}

CUresult cuGraphExecEventWaitNodeSetEvent(CUgraphExec exec, CUgraphNode node, CUevent event)
{
    return set_in(exec, node, of_wait(event));
}

/* ---- Getting ---- */

static CUresult check_type(const Node *node, CUgraphNodeType type, const void *other)
{
    return driver_check(node && other && node->action.given.type == type);
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *launch)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_KERNEL, launch));
    *launch = node->action.given.kernel;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *copy)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_MEMCPY, copy));
    *copy = node->action.given.memcpy.copyParams;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *fill)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_MEMSET, fill));
    const CUDA_MEMSET_NODE_PARAMS_v2 *kept = &node->action.given.memset;
    *fill = (CUDA_MEMSET_NODE_PARAMS){kept->dst,         kept->pitch, kept->value,
                                      kept->elementSize, kept->width, kept->height};
    return CUDA_SUCCESS;
}

CUresult cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *call)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_HOST, call));
    *call = node->action.given.host;
    return CUDA_SUCCESS;
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_GRAPH, child));
    *child = node->action.given.graph.graph;
    return CUDA_SUCCESS;
}

CUresult cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_EVENT_RECORD, event));
    *event = node->action.given.eventRecord.event;
    return CUDA_SUCCESS;
}

CUresult cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_WAIT_EVENT, event));
    *event = node->action.given.eventWait.event;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *allocation)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_MEM_ALLOC, allocation));
    *allocation = node->action.given.alloc;
    return CUDA_SUCCESS;
}

CUresult cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_MEM_FREE, address));
    *address = node->action.given.free.dptr;
    return CUDA_SUCCESS;
}

/* ---- Attributes of kernels. All but cooperation are hints, kept to be read back. ---- */

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue *value)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_KERNEL, value));
    switch (attribute) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW: value->accessPolicyWindow = node->window; break;
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        value->cooperative = node->action.launch.is_cooperative;
        break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY: value->priority = node->priority; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value)
{
    DRIVER_TRY(check_type(node, CU_GRAPH_NODE_TYPE_KERNEL, value));
    switch (attribute) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW: node->window = value->accessPolicyWindow; break;
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        node->action.launch.is_cooperative = value->cooperative;
        break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY: node->priority = value->priority; break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from)
{
    DRIVER_TRY(check_type(to, CU_GRAPH_NODE_TYPE_KERNEL, from));
    DRIVER_TRY(check_type(from, CU_GRAPH_NODE_TYPE_KERNEL, to));
    to->window = from->window;
    to->priority = from->priority;
    to->action.launch.is_cooperative = from->action.launch.is_cooperative;
    return CUDA_SUCCESS;
}

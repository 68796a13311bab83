/* Executable graphs: making, launching and updating them. */
#include "driver/graph.h"

#include "driver/capture.h"

struct CUgraphExec_st {
    pthread_mutex_t lock; /* several threads may launch it */
    Graph *graph;
    cuuint64_t flags;
    Mark end; /* of the latest launch, which the next follows */
};

/*
 * Depth first from the oldest root, which keeps a chain together; a node waits for its last
 * dependency. Nodes on a cycle are never reached.
 */
static CUresult sort_with(Graph *graph, size_t *waits, NodeList *ready)
{
    for (size_t i = graph->nodes.count; i--;) {
        waits[i] = graph->nodes.items[i]->before.count;
        if (!waits[i] && !node_list_push(ready, graph->nodes.items[i]))
            return CUDA_ERROR_OUT_OF_MEMORY;
    }
    while (ready->count) {
        Node *node = ready->items[--ready->count];
        if (!node_list_push(&graph->order, node))
            return CUDA_ERROR_OUT_OF_MEMORY;
        for (size_t i = node->after.count; i--;)
            if (!--waits[node->after.items[i]->index] &&
                !node_list_push(ready, node->after.items[i]))
                return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return graph->order.count == graph->nodes.count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult sort(Graph *graph)
{
    NodeList ready = {0};
    size_t *waits = calloc(graph->nodes.count + 1, sizeof *waits);
    CUresult result = waits ? sort_with(graph, waits, &ready) : CUDA_ERROR_OUT_OF_MEMORY;
    node_list_clear(&ready);
    free(waits);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Action *action = &graph->nodes.items[i]->action;
        for (unsigned j = 0; j < action->child_count && !result; j++)
            result = sort(action->children[j]);
    }
    return result;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph, unsigned long long flags)
{
    DRIVER_TRY(
        driver_check(exec && graph && flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY));
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        return driver_unsupported("a graph that kernels launch");
    Graph *clone;
    DRIVER_TRY(graph_clone(graph, 0, &clone));
    CUresult result = sort(clone);
    CUgraphExec fresh = result ? NULL : malloc(sizeof *fresh);
    if (!fresh) {
        graph_destroy(clone);
        return result ? result : CUDA_ERROR_OUT_OF_MEMORY;
    }
    *fresh =
        (struct CUgraphExec_st){.lock = PTHREAD_MUTEX_INITIALIZER,
                                .graph = clone,
                                .flags = flags & ~(cuuint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD};
    *exec = fresh;
    return CUDA_SUCCESS;
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *exec, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *parameters)
{
    DRIVER_TRY(driver_check(parameters));
    CUresult result = cuGraphInstantiateWithFlags(exec, graph, parameters->flags);
    parameters->hErrNode_out = NULL;
    parameters->result_out = result ? CUDA_GRAPH_INSTANTIATE_ERROR : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return result;
}

CUresult cuGraphExecGetFlags(CUgraphExec exec, cuuint64_t *flags)
{
    DRIVER_TRY(driver_check(exec && flags));
    *flags = exec->flags;
    return CUDA_SUCCESS;
}

static bool has_holds(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Action *action = &graph->nodes.items[i]->action;
        for (unsigned j = 0; j < action->child_count; j++)
            if (has_holds(action->children[j]))
                return true;
    }
    return graph->holds;
}

/* Submitted work has its own copy of a node, but may use the user's objects. */
static void wait_to_let_go(const struct CUgraphExec_st *exec)
{
    if (has_holds(exec->graph))
        stream_wait_for(exec->end);
}

CUresult cuGraphExecDestroy(CUgraphExec exec)
{
    DRIVER_TRY(driver_check(exec));
    wait_to_let_go(exec);
    graph_destroy(exec->graph);
    free(exec);
    return CUDA_SUCCESS;
}

/* The graph is where it runs already. */
CUresult cuGraphUpload(CUgraphExec exec, CUstream stream)
{
    DRIVER_TRY(driver_stream(stream, &stream));
    return driver_check(exec);
}

/* The first node to name some memory must find it free if it allocates, and live if it frees. */
static CUresult check_memory(const struct CUgraphExec_st *exec)
{
    for (size_t i = 0; i < exec->graph->nodes.count; i++) {
        const Node *node = exec->graph->nodes.items[i];
        if (!node->action.memory || !node->action.is_first_use)
            continue;
        bool live = graph_memory_is_live(node->action.memory);
        if (node->action.given.type == CU_GRAPH_NODE_TYPE_MEM_FREE
                ? !live
                : live && !(exec->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH))
            return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

static CUresult launch(CUgraphExec exec, Stream *stream)
{
    DRIVER_TRY(check_memory(exec));
    if (exec->end.stream && exec->end.stream != stream)
        DRIVER_TRY(stream_follow(stream, exec->end, NULL));
    CUresult result = graph_run(exec->graph, stream);
    DRIVER_TRY(stream_follow(stream, (Mark){0}, &exec->end));
    return result;
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
    DRIVER_TRY(driver_check(exec));
    bool captured;
    DRIVER_TRY(capture_stream(stream, &stream, &captured));
    if (captured)
        return capture_add(
            stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_GRAPH, .graph = {exec->graph}},
            NULL);
    pthread_mutex_lock(&exec->lock);
    CUresult result = launch(exec, stream);
    pthread_mutex_unlock(&exec->lock);
    return result;
}

/* ---- Updating ---- */

static bool refuse(CUgraphExecUpdateResultInfo *info, CUgraphExecUpdateResult why, Node *node)
{
    info->result = why;
    info->errorNode = node;
    return false;
}

static bool can_update(const Graph *old, const Graph *graph, CUgraphExecUpdateResultInfo *info);

static bool can_update_node(const Node *old, Node *node, CUgraphExecUpdateResultInfo *info)
{
    const Action *was = &old->action, *is = &node->action;
    if (old->before.count != node->before.count)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node);
    for (size_t i = 0; i < node->before.count; i++) {
        if (old->before.items[i]->index != node->before.items[i]->index) {
            info->errorFromNode = node->before.items[i];
            return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node);
        }
    }
    if (was->given.type != is->given.type)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node);
    if (is->given.type == CU_GRAPH_NODE_TYPE_KERNEL && was->context != is->context)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE, node);
    if (was->launch.is_cooperative != is->launch.is_cooperative)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED, node);
    if (was->child_count != is->child_count)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, node);
    for (unsigned i = 0; i < is->child_count; i++)
        if (!can_update(was->children[i], is->children[i], info))
            return false;
    return true;
}

/* Nodes are paired in the order in which they were added. */
static bool can_update(const Graph *old, const Graph *graph, CUgraphExecUpdateResultInfo *info)
{
    if (old->nodes.count != graph->nodes.count)
        return refuse(info, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, NULL);
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!can_update_node(old->nodes.items[i], graph->nodes.items[i], info))
            return false;
    return true;
}

/* The program goes on naming nodes by those of the graph that it instantiated. */
static void inherit(Graph *fresh, Graph *old)
{
    fresh->lanes = old->lanes;
    old->lanes = NULL;
    for (size_t i = 0; i < fresh->nodes.count; i++) {
        Node *node = fresh->nodes.items[i];
        const Node *former = old->nodes.items[i];
        node->original = former->original;
        node->disabled = former->disabled;
        for (unsigned j = 0; j < node->action.child_count; j++)
            inherit(node->action.children[j], former->action.children[j]);
    }
}

static CUresult update(CUgraphExec exec, Graph **place, const Graph *graph,
                       CUgraphExecUpdateResultInfo *info)
{
    *info = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    if (!can_update(*place, graph, info))
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    Graph *fresh;
    DRIVER_TRY(graph_clone(graph, (*place)->depth, &fresh));
    CUresult result = sort(fresh);
    if (result) {
        graph_destroy(fresh);
        return result;
    }
    wait_to_let_go(exec);
    inherit(fresh, *place);
    graph_destroy(*place);
    *place = fresh;
    info->result = CU_GRAPH_EXEC_UPDATE_SUCCESS;
    return CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo *result)
{
    DRIVER_TRY(driver_check(exec && graph && result));
    return update(exec, &exec->graph, graph, result);
}

static Node *find_clone(const Graph *graph, const Node *original)
{
    Node *const *nodes = graph->nodes.items;
    if (original->index < graph->nodes.count && nodes[original->index]->original == original->id)
        return nodes[original->index];
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *found = nodes[i]->original == original->id ? nodes[i] : NULL;
        for (unsigned j = 0; !found && j < nodes[i]->action.child_count; j++)
            found = find_clone(nodes[i]->action.children[j], original);
        if (found)
            return found;
    }
    return NULL;
}

static CUresult find(CUgraphExec exec, CUgraphNode *node, bool arguments_valid)
{
    DRIVER_TRY(driver_check(exec && *node && arguments_valid));
    *node = find_clone(exec->graph, *node);
    return *node ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node, CUgraphNodeParams *parameters)
{
    DRIVER_TRY(find(exec, &node, parameters));
    Action *action = &node->action;
    if (action->given.type != CU_GRAPH_NODE_TYPE_GRAPH)
        return action_replace(node, parameters, true);
    DRIVER_TRY(driver_check(parameters->type == action->given.type && parameters->graph.graph));
    CUresult result = update(exec, &action->children[0], parameters->graph.graph,
                             &(CUgraphExecUpdateResultInfo){0});
    return result == CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE ? CUDA_ERROR_INVALID_VALUE : result;
}

CUresult cuGraphNodeSetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int enabled)
{
    DRIVER_TRY(find(exec, &node, node && node->action.given.type <= CU_GRAPH_NODE_TYPE_MEMSET));
    node->disabled = !enabled;
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetEnabled(CUgraphExec exec, CUgraphNode node, unsigned int *enabled)
{
    DRIVER_TRY(
        find(exec, &node, enabled && node && node->action.given.type <= CU_GRAPH_NODE_TYPE_MEMSET));
    *enabled = !node->disabled;
    return CUDA_SUCCESS;
}

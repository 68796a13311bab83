/* The structure of graphs: making, cloning, linking and listing their nodes. */
#include "driver/graph.h"

#include <string.h>

static _Atomic uint64_t last_id, last_search;

bool node_list_push(NodeList *list, Node *node)
{
    if (list->count == list->capacity) {
        size_t capacity = list->capacity ? 2 * list->capacity : 2;
        Node **items = (Node **)reallocarray((void *)list->items, capacity, sizeof(Node *));
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = node;
    return true;
}

static size_t position_in(const NodeList *list, const Node *node)
{
    size_t i = 0;
    while (i < list->count && list->items[i] != node)
        i++;
    return i;
}

bool node_list_has(const NodeList *list, const Node *node)
{
    return position_in(list, node) < list->count;
}

/* Keeps the order, by which an update pairs nodes. */
static void remove_from(NodeList *list, const Node *node)
{
    size_t i = position_in(list, node);
    if (i < list->count)
        memmove((void *)&list->items[i], (const void *)&list->items[i + 1],
                (--list->count - i) * sizeof(Node *));
}

void node_list_clear(NodeList *list)
{
    free((void *)list->items);
    *list = (NodeList){0};
}

static void remove_edge(Node *from, Node *to)
{
    remove_from(&from->after, to);
    remove_from(&to->before, from);
}

static CUresult add_edge(Node *from, Node *to)
{
    if (from == to || node_list_has(&to->before, from))
        return CUDA_ERROR_INVALID_VALUE;
    if (node_list_push(&to->before, from) && node_list_push(&from->after, to))
        return CUDA_SUCCESS;
    remove_edge(from, to);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

static Node *append_node(Graph *graph)
{
    Node *node = calloc(1, sizeof *node);
    if (!node || !node_list_push(&graph->nodes, node)) {
        free(node);
        return NULL;
    }
    node->graph = graph;
    node->id = ++last_id;
    node->index = graph->nodes.count - 1;
    return node;
}

static void free_node(Node *node)
{
    action_destroy(&node->action);
    node_list_clear(&node->before);
    node_list_clear(&node->after);
    free(node);
}

static void remove_node(Node *node)
{
    NodeList *nodes = &node->graph->nodes;
    while (node->before.count)
        remove_edge(node->before.items[0], node);
    while (node->after.count)
        remove_edge(node, node->after.items[0]);
    remove_from(nodes, node);
    for (size_t i = node->index; i < nodes->count; i++)
        nodes->items[i]->index = i;
    free_node(node);
}

Graph *graph_create(unsigned depth)
{
    Graph *graph = calloc(1, sizeof *graph);
    if (graph)
        graph->depth = depth;
    return graph;
}

void graph_destroy(Graph *graph)
{
    if (!graph)
        return;
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(graph->nodes.items[i]);
    node_list_clear(&graph->nodes);
    node_list_clear(&graph->order);
    graph_destroy_lanes(graph);
    graph_holds_release(graph);
    free(graph);
}

static CUresult copy_into(Graph *clone, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *original = graph->nodes.items[i];
        Node *node = append_node(clone);
        if (!node)
            return CUDA_ERROR_OUT_OF_MEMORY;
        node->original = original->id;
        node->window = original->window;
        node->priority = original->priority;
        DRIVER_TRY(action_clone(&node->action, &original->action, clone->depth + 1));
    }
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const NodeList *before = &graph->nodes.items[i]->before;
        for (size_t j = 0; j < before->count; j++)
            DRIVER_TRY(
                add_edge(clone->nodes.items[before->items[j]->index], clone->nodes.items[i]));
    }
    return graph_holds_copy(clone, graph);
}

CUresult graph_clone(const Graph *graph, unsigned depth, Graph **clone)
{
    if (depth > GRAPH_MOST_DEPTH)
        return driver_unsupported("nesting graphs more than 64 deep");
    Graph *fresh = graph_create(depth);
    CUresult result = fresh ? copy_into(fresh, graph) : CUDA_ERROR_OUT_OF_MEMORY;
    if (result)
        graph_destroy(fresh);
    else
        *clone = fresh;
    return result;
}

bool graph_has_all(const Graph *graph, const CUgraphNode *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!nodes || !nodes[i] || nodes[i]->graph != graph)
            return false;
    return true;
}

static bool visit_all(const NodeList *nodes, uint64_t search, NodeList *queue)
{
    for (size_t i = 0; i < nodes->count; i++) {
        Node *node = nodes->items[i];
        if (node->visit != search && !node_list_push(queue, node))
            return false;
        node->visit = search;
    }
    return true;
}

CUresult graph_search_back(const NodeList *nodes, bool (*wanted)(const Node *, const void *),
                           const void *data, Node **found, uint64_t *search)
{
    NodeList queue = {0};
    *search = ++last_search;
    *found = NULL;
    bool has_room = visit_all(nodes, *search, &queue);
    for (size_t i = 0; has_room && !*found && i < queue.count; i++) {
        if (wanted && wanted(queue.items[i], data))
            *found = queue.items[i];
        has_room = visit_all(&queue.items[i]->before, *search, &queue);
    }
    node_list_clear(&queue);
    return has_room ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

bool graph_is_unique(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Action *action = &graph->nodes.items[i]->action;
        if (action->memory || action->given.type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
            return true;
    }
    return false;
}

/* ---- Entry points ---- */

CUresult cuGraphCreate(CUgraph *graph, unsigned int flags)
{
    DRIVER_TRY(driver_check(graph && !flags));
    *graph = graph_create(0);
    return *graph ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuGraphClone(CUgraph *clone, CUgraph graph)
{
    DRIVER_TRY(driver_check(clone && graph));
    return graph_is_unique(graph) ? CUDA_ERROR_NOT_SUPPORTED : graph_clone(graph, 0, clone);
}

CUresult cuGraphDestroy(CUgraph graph)
{
    DRIVER_TRY(driver_check(graph && !graph->depth));
    if (graph->is_captured)
        return CUDA_ERROR_ILLEGAL_STATE;
    graph_destroy(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count,
                        CUgraphNodeParams *parameters)
{
    DRIVER_TRY(driver_check(node && graph && parameters && graph_has_all(graph, after, count)));
    Node *fresh = append_node(graph);
    if (!fresh)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; i < count && !result; i++)
        result = add_edge(after[i], fresh);
    if (!result)
        result = action_create(fresh, parameters);
    if (result)
        remove_node(fresh);
    else
        *node = fresh;
    return result;
}

/* Memory is shared out by the order of nodes, so that order may not be undone. */
static CUresult check_removal(const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->action.memory)
            return CUDA_ERROR_NOT_SUPPORTED;
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroyNode(CUgraphNode node)
{
    DRIVER_TRY(driver_check(node));
    if (node->graph->is_captured)
        return CUDA_ERROR_ILLEGAL_STATE;
    DRIVER_TRY(check_removal(node->graph));
    remove_node(node);
    return CUDA_SUCCESS;
}

static CUresult check_edges(const Graph *graph, const CUgraphNode *from, const CUgraphNode *to,
                            size_t count)
{
    return driver_check(graph && graph_has_all(graph, from, count) &&
                        graph_has_all(graph, to, count));
}

/* A cycle is found when the graph is instantiated. */
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                size_t count)
{
    DRIVER_TRY(check_edges(graph, from, to, count));
    for (size_t i = 0; i < count; i++) {
        CUresult result = add_edge(from[i], to[i]);
        if (!result)
            continue;
        while (i--)
            remove_edge(from[i], to[i]);
        return result;
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   size_t count)
{
    DRIVER_TRY(check_edges(graph, from, to, count));
    DRIVER_TRY(check_removal(graph));
    for (size_t i = 0; i < count; i++)
        if (!node_list_has(&to[i]->before, from[i]))
            return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count; i++)
        remove_edge(from[i], to[i]);
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeFindInClone(CUgraphNode *found, CUgraphNode original, CUgraph clone)
{
    DRIVER_TRY(driver_check(found && original && clone));
    for (size_t i = 0; i < clone->nodes.count; i++) {
        if (clone->nodes.items[i]->original == original->id) {
            *found = clone->nodes.items[i];
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    DRIVER_TRY(driver_check(node && type));
    *type = node->action.given.type;
    return CUDA_SUCCESS;
}

/* An array that the caller wants filled, or, if there is none, only counted. */
typedef struct {
    CUgraphNode *items;
    size_t room, count;
} Answer;

static void give(Answer *answer, Node *node)
{
    if (!answer->items)
        answer->count++;
    else if (answer->count < answer->room)
        answer->items[answer->count++] = node;
}

static CUresult finish(const Answer *answer, size_t *count)
{
    for (size_t i = answer->count; answer->items && i < answer->room; i++)
        answer->items[i] = NULL;
    *count = answer->count;
    return CUDA_SUCCESS;
}

static CUresult give_list(const NodeList *list, bool only_roots, CUgraphNode *nodes, size_t *count)
{
    DRIVER_TRY(driver_check(list && count));
    Answer answer = {nodes, nodes ? *count : 0, 0};
    for (size_t i = 0; i < list->count; i++)
        if (!only_roots || !list->items[i]->before.count)
            give(&answer, list->items[i]);
    return finish(&answer, count);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return give_list(graph ? &graph->nodes : NULL, false, nodes, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return give_list(graph ? &graph->nodes : NULL, true, nodes, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return give_list(node ? &node->before : NULL, false, nodes, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return give_list(node ? &node->after : NULL, false, nodes, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    DRIVER_TRY(driver_check(graph && count && !from == !to));
    Answer starts = {from, from ? *count : 0, 0}, ends = {to, starts.room, 0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        for (size_t j = 0; j < node->before.count; j++) {
            give(&starts, node->before.items[j]);
            give(&ends, node);
        }
    }
    finish(&starts, count);
    return finish(&ends, count);
}

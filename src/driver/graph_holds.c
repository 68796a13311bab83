/* What a graph and its clones keep alive between them: the user's objects, and conditions. */
#include "driver/graph.h"

#include "device/pages.h"

#include <limits.h>

enum { CONDITION_MARK = 0x636f6e64 }; /* in the `flags` of its allocation */

struct CUuserObject_st {
    _Atomic uint64_t users;
    CUhostFn destroy;
    void *data;
};

typedef struct {
    Allocation allocation;
    unsigned first_value;
    bool is_reset; /* by each launch */
} Condition;

struct GraphHold {
    GraphHold *next;
    CUuserObject object;
    uint64_t count;
};

static void release(CUuserObject object, uint64_t count)
{
    if (atomic_fetch_sub(&object->users, count) != count)
        return;
    object->destroy(object->data);
    free(object);
}

static GraphHold **link_to(Graph *graph, const struct CUuserObject_st *object)
{
    GraphHold **link = &graph->holds;
    while (*link && (*link)->object != object)
        link = &(*link)->next;
    return link;
}

/* Gives the graph references that the caller has. */
static CUresult hand_over(Graph *graph, CUuserObject object, uint64_t count)
{
    GraphHold **link = link_to(graph, object);
    if (!*link && !(*link = calloc(1, sizeof **link)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    (*link)->object = object;
    (*link)->count += count;
    return CUDA_SUCCESS;
}

CUresult graph_holds_copy(Graph *to, const Graph *from)
{
    for (const GraphHold *hold = from->holds; hold; hold = hold->next) {
        DRIVER_TRY(hand_over(to, hold->object, hold->count));
        hold->object->users += hold->count;
    }
    return CUDA_SUCCESS;
}

void graph_holds_release(Graph *graph)
{
    for (GraphHold *hold = graph->holds, *next; hold; hold = next) {
        next = hold->next;
        release(hold->object, hold->count);
        free(hold);
    }
}

static CUresult check_count(const void *object, unsigned count)
{
    return driver_check(object && count && count <= INT_MAX);
}

CUresult cuUserObjectCreate(CUuserObject *object, void *data, CUhostFn destroy, unsigned int count,
                            unsigned int flags)
{
    DRIVER_TRY(check_count(object, count));
    DRIVER_TRY(driver_check(destroy && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    *object = malloc(sizeof **object);
    if (!*object)
        return CUDA_ERROR_OUT_OF_MEMORY;
    **object = (struct CUuserObject_st){count, destroy, data};
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRetain(CUuserObject object, unsigned int count)
{
    DRIVER_TRY(check_count(object, count));
    object->users += count;
    return CUDA_SUCCESS;
}

CUresult cuUserObjectRelease(CUuserObject object, unsigned int count)
{
    DRIVER_TRY(check_count(object, count));
    DRIVER_TRY(driver_check(count <= object->users));
    release(object, count);
    return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count,
                                 unsigned int flags)
{
    DRIVER_TRY(check_count(object, count));
    DRIVER_TRY(driver_check(graph && flags <= CU_GRAPH_USER_OBJECT_MOVE));
    DRIVER_TRY(hand_over(graph, object, count));
    object->users += flags ? 0 : count;
    return CUDA_SUCCESS;
}

CUresult cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count)
{
    DRIVER_TRY(check_count(graph, count));
    GraphHold **link = link_to(graph, object), *hold = *link;
    DRIVER_TRY(driver_check(hold && count <= hold->count));
    hold->count -= count;
    if (!hold->count) {
        *link = hold->next;
        free(hold);
    }
    release(object, count);
    return CUDA_SUCCESS;
}

/* ---- Conditions ---- */

static void destroy_condition(void *data)
{
    memory_free(&((Condition *)data)->allocation);
    free(data);
}

CUresult cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph,
                                        CUcontext context, unsigned int value, unsigned int flags)
{
    DRIVER_TRY(driver_check(handle && graph && context && flags <= CU_GRAPH_COND_ASSIGN_DEFAULT));
    DRIVER_TRY(driver_usable(context));
    Condition *condition = malloc(sizeof *condition);
    if (!condition)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *condition = (Condition){.allocation = {.size = sizeof value,
                                            .is_internal = true,
                                            .flags = CONDITION_MARK,
                                            .context = context,
                                            .device = context->device},
                             .first_value = value,
                             .is_reset = flags};
    CUuserObject object;
    if (memory_allocate(&condition->allocation, PAGES_ALIGNMENT) ||
        cuUserObjectCreate(&object, condition, destroy_condition, 1,
                           CU_USER_OBJECT_NO_DESTRUCTOR_SYNC)) {
        destroy_condition(condition);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *handle = condition->allocation.start;
    CUresult result = hand_over(graph, object, 1);
    if (result)
        release(object, 1);
    return result;
}

bool graph_is_condition(CUgraphConditionalHandle handle)
{
    Allocation allocation;
    return memory_find(handle, &allocation) && allocation.start == handle &&
           allocation.flags == CONDITION_MARK;
}

CUresult graph_reset_conditions(const Graph *graph, Stream *stream)
{
    for (const GraphHold *hold = graph->holds; hold; hold = hold->next) {
        const Condition *condition = hold->object->data;
        if (hold->object->destroy != destroy_condition || !condition->is_reset)
            continue;
        Transfer fill = {.to.start = (char *)condition->allocation.start,
                         .pattern = condition->first_value,
                         .width = sizeof condition->first_value,
                         .height = 1,
                         .depth = 1};
        DRIVER_TRY(transfer_submit(stream, &fill, TRANSFER_ASYNCHRONOUS));
    }
    return CUDA_SUCCESS;
}

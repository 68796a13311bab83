/* Finds the functions and shared variables that a kernel reaches, and the memory they need. */
#include "ir/kernel.h"

#include "ir/helpers.h"

enum {
    LEAST_ALIGN = 16,
    SIZE_CEILING = 1 << 30, /* sizes saturate here, far above what any device grants */
};

typedef enum { UNSEEN, OPEN, CLOSED } State;

typedef struct {
    State state;
    IrFunctionList callees;
    uint32_t next_callee;
    uint64_t below; /* local memory of the deepest chain of its callees */
} Node;

typedef struct {
    Arena *arena;
    IrKernel *kernel;
    Node *nodes; /* by function */
    bool *used;  /* by variable */
    LIST(Node *) path;
} Walk;

static uint64_t saturate(uint64_t size)
{
    return size < SIZE_CEILING ? size : SIZE_CEILING;
}

static uint64_t align_up(uint64_t size, uint64_t align)
{
    return align > 1 ? (size + align - 1) / align * align : size;
}

/* A target without a body is left out: it must not fail the kernels that never call it. */
static void add_indirect_callees(Walk *walk, Node *node, const IrValue *call)
{
    const IrFunctionList *functions = &walk->kernel->module->functions;
    for (uint32_t i = 0; i < functions->count; i++) {
        IrFunction *target = functions->items[i];
        if (target->address_taken && !target->unsupported && ir_call_fits(call, target))
            LIST_PUSH(walk->arena, node->callees, target);
    }
}

static void open_function(Walk *walk, IrFunction *function)
{
    Node *node = &walk->nodes[function->index];
    node->state = OPEN;
    LIST_PUSH(walk->arena, walk->path, node);
    LIST_PUSH(walk->arena, walk->kernel->functions, function);
    if (function->unsupported) {
        if (!walk->kernel->unsupported)
            walk->kernel->unsupported = function->unsupported;
        return;
    }
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            if (value->op == IR_SYMBOL)
                walk->used[value->imm] = true;
            else if (value->op == IR_HELPER)
                walk->kernel->calls_runtime |= value->imm == IR_HELPER_RUNTIME;
            else if (value->op == IR_CALL && value->callee)
                LIST_PUSH(walk->arena, node->callees, value->callee);
            else if (value->op == IR_CALL)
                add_indirect_callees(walk, node, value);
        }
}

/* With room to align it after a caller's frame of any size. */
static uint64_t callee_frame(const IrFunction *function)
{
    return function->frame_size ? (uint64_t)function->frame_size + function->frame_align - 1 : 0;
}

static void walk_calls(Walk *walk, IrFunction *entry)
{
    open_function(walk, entry);
    while (walk->path.count) {
        Node *node = walk->path.items[walk->path.count - 1];
        if (node->next_callee == node->callees.count) {
            node->state = CLOSED;
            walk->path.count--;
            continue;
        }
        IrFunction *callee = node->callees.items[node->next_callee];
        const Node *target = &walk->nodes[callee->index];
        if (target->state == UNSEEN) {
            open_function(walk, callee);
            continue;
        }
        uint64_t chain = callee_frame(callee) + target->below;
        if (target->state == OPEN)
            walk->kernel->recurses = true;
        else if (chain > node->below)
            node->below = chain;
        node->next_callee++;
    }
}

static void place_shared(IrKernel *kernel, const bool *used)
{
    const IrVariable *variables = kernel->module->variables.items;
    uint32_t count = kernel->module->variables.count, dynamic_align = 1;
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!used[i] || variables[i].space != IR_SPACE_SHARED)
            continue;
        if (variables[i].is_dynamic) {
            uint32_t align = variables[i].align > LEAST_ALIGN ? variables[i].align : LEAST_ALIGN;
            dynamic_align = align > dynamic_align ? align : dynamic_align;
        } else {
            kernel->shared_offsets[i] = (uint32_t)saturate(align_up(size, variables[i].align));
            size = saturate(kernel->shared_offsets[i] + saturate(variables[i].size));
        }
    }
    kernel->shared_size = (uint32_t)saturate(align_up(size, dynamic_align));
    for (uint32_t i = 0; i < count; i++)
        if (variables[i].is_dynamic)
            kernel->shared_offsets[i] = kernel->shared_size;
}

IrKernel *ir_kernel_create(Arena *arena, const IrModule *module, const IrFunction *entry)
{
    IrKernel *kernel = ARENA_NEW(arena, IrKernel, 1);
    kernel->module = module;
    kernel->entry = entry;
    kernel->shared_offsets = ARENA_NEW(arena, uint32_t, module->variables.count);
    Walk walk = {.arena = arena,
                 .kernel = kernel,
                 .nodes = ARENA_NEW(arena, Node, module->functions.count),
                 .used = ARENA_NEW(arena, bool, module->variables.count)};
    walk_calls(&walk, module->functions.items[entry->index]);
    kernel->local_size = (uint32_t)saturate(entry->frame_size + walk.nodes[entry->index].below);
    place_shared(kernel, walk.used);
    return kernel;
}

/* Natural loops: finding them, laying them out, and giving them the form the vectoriser needs. */
#include "ir/builder.h"
#include "ir/passes.h"

static IrLoop *outermost(IrLoop *loop)
{
    while (loop->parent)
        loop = loop->parent;
    return loop;
}

/* Walks back from the latches. Inner loops were found first; `end` counts the blocks for now. */
static void find_loop(Arena *arena, IrBlock *header, IrBlockList *work)
{
    for (uint32_t p = 0; p < header->predecessors.count; p++)
        if (ir_dominates(header, header->predecessors.items[p]))
            LIST_PUSH(arena, *work, header->predecessors.items[p]);
    if (!work->count)
        return;
    IrLoop *loop = header->loop = ARENA_NEW(arena, IrLoop, 1);
    *loop = (IrLoop){.header = header, .end = 1};
    while (work->count) {
        IrBlock *block = work->items[--work->count];
        if (block->loop) {
            IrLoop *inner = outermost(block->loop);
            if (inner == loop)
                continue;
            inner->parent = loop;
            loop->end += inner->end;
            block = inner->header;
        } else {
            block->loop = loop;
            loop->end++;
        }
        for (uint32_t p = 0; p < block->predecessors.count; p++)
            LIST_PUSH(arena, *work, block->predecessors.items[p]);
    }
}

void ir_analyse_loops(IrFunction *function)
{
    IrBlockList order = ir_analyse_flow(function), work = {0};
    IR_EACH_BLOCK (block, function)
        block->loop = NULL;
    for (uint32_t i = order.count; i--;)
        find_loop(function->arena, order.items[i], &work);

    /* A header reserves room for its whole loop; `end` then moves through that room. */
    uint32_t outside = 0;
    for (uint32_t i = 0; i < order.count; i++) {
        IrBlock *block = order.items[i];
        IrLoop *loop = block->loop;
        if (ir_is_header(block)) {
            uint32_t *next = loop->parent ? &loop->parent->end : &outside, size = loop->end;
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            loop->end = *next;
            *next += size;
        }
        block->index = loop ? loop->end++ : outside++;
        function->blocks.items[block->index] = block;
    }
}

/* Leads those edges into `header` that come from inside its loop, or outside, through one block. */
static void funnel(IrFunction *function, IrBlock *header, IrBlockList sources)
{
    IrBuilder builder = {function, ir_block_create(function), NULL, header->first->location};
    ir_jump(&builder, header);
    builder.before = builder.block->last;
    IR_EACH_PHI (phi, header) {
        IrValue *merged = ir_phi_input(phi, sources.items[0]);
        if (sources.count > 1) {
            merged = ir_emit(&builder, IR_PHI, phi->type, 0, NULL);
            for (uint32_t i = 0; i < sources.count; i++)
                ir_phi_add(function, merged, sources.items[i], ir_phi_input(phi, sources.items[i]));
        }
        ir_phi_add(function, phi, builder.block, merged);
    }
    for (uint32_t i = 0; i < sources.count; i++) {
        IrValue *end = sources.items[i]->last;
        end->targets[end->targets[0] != header] = builder.block;
    }
}

void ir_normalise_loops(IrFunction *function)
{
    ir_analyse_loops(function);
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *header = function->blocks.items[i];
        if (!ir_is_header(header))
            continue;
        IrBlockList sides[2] = {{0}, {0}};
        for (uint32_t p = 0; p < header->predecessors.count; p++) {
            IrBlock *source = header->predecessors.items[p];
            LIST_PUSH(function->arena, sides[ir_loop_contains(header->loop, source)], source);
        }
        if (sides[0].count > 1 || (sides[0].count && sides[0].items[0]->last->op != IR_JUMP))
            funnel(function, header, sides[0]);
        if (sides[1].count > 1 || (sides[1].count && sides[1].items[0]->last->op != IR_JUMP))
            funnel(function, header, sides[1]);
    }
    ir_analyse_loops(function);
    ir_analyse_flow(function); /* lists the predecessors in the new order */
}

/* Each way out of a loop gets a block of its own, so that its phis belong to that edge alone. */
static void split_exits(IrFunction *function)
{
    for (uint32_t i = 0, count = function->blocks.count; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        for (unsigned s = 0; s < ir_successor_count(block); s++)
            if (!ir_loop_contains(block->loop, block->last->targets[s]))
                ir_split_edge(function, block, block->last->targets[s]);
    }
    ir_analyse_loops(function);
}

/* Sends `value` through a variable that is set, from a phi, on each exit that it dominates. */
static uint32_t export_value(IrFunction *function, IrValue *value)
{
    uint32_t variable = ir_variable_create(function, value->type);
    const IrLoop *loop = value->block->loop;
    for (uint32_t i = value->block->index; i < loop->end; i++) {
        IrBlock *block = function->blocks.items[i];
        for (unsigned s = 0; s < ir_successor_count(block); s++) {
            IrBlock *exit = block->last->targets[s];
            if (ir_loop_contains(loop, exit) || !ir_dominates(value->block, block))
                continue;
            IrBuilder builder = {function, exit, exit->first, value->location};
            IrValue *phi = ir_emit(&builder, IR_PHI, value->type, 0, NULL);
            ir_phi_add(function, phi, block, value);
            for (builder.before = phi; builder.before->op == IR_PHI;)
                builder.before = builder.before->next;
            ir_set(&builder, variable, phi);
        }
    }
    return variable;
}

/* Closes the innermost loop of each value. The new phis may need closing in turn. */
static bool close_one_level(IrFunction *function)
{
    uint32_t known = function->value_count;
    uint32_t *variables = ARENA_NEW(function->arena, uint32_t, known);
    bool changed = false;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (user, block)
            for (uint32_t i = 0; i < user->count && user->id < known; i++) {
                IrValue *value = user->operands[i];
                IrBlock *place = user->op == IR_PHI ? user->sources[i] : block;
                if (!value->block || ir_loop_contains(value->block->loop, place))
                    continue;
                if (!variables[value->id])
                    variables[value->id] = 1 + export_value(function, value);
                IrBuilder builder = {function, place, user->op == IR_PHI ? place->last : user,
                                     user->location};
                user->operands[i] = ir_get(&builder, variables[value->id] - 1);
                changed = true;
            }
    return changed;
}

void ir_close_loops(IrFunction *function)
{
    split_exits(function);
    while (close_one_level(function)) {
        ir_build_ssa(function);
        ir_remove_dead_values(function);
    }
    ir_analyse_flow(function);
}

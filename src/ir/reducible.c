/*
 * Loops with several entries, as `goto` makes them, get one. Every edge to an old entry notes in a
 * variable where it was going and leads to a new header, which branches on that variable.
 */
#include "ir/builder.h"
#include "ir/passes.h"

enum { REACHED = 1, REACHES = 2, IN_CYCLE = REACHED | REACHES };

/* The target of an edge that closes a cycle without dominating its source; or NULL. */
static IrBlock *find_side_entry(IrFunction *function, IrBlock **above)
{
    IrBlockList order = ir_analyse_flow(function);
    bool *earlier = ARENA_NEW(function->arena, bool, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        IrBlock *block = order.items[i];
        earlier[block->index] = true;
        for (unsigned s = 0; s < ir_successor_count(block); s++) {
            IrBlock *target = block->last->targets[s];
            if (!earlier[target->index] || ir_dominates(target, block))
                continue;
            for (*above = target; !ir_dominates(*above, block);)
                *above = (*above)->dominator;
            return target;
        }
    }
    return NULL;
}

/* Marks what `start` reaches, or is reached from, among the blocks strictly below `above`. */
static void spread(Arena *arena, IrBlock *start, const IrBlock *above, uint8_t *marks, uint8_t mark)
{
    IrBlockList work = {0};
    LIST_PUSH(arena, work, start);
    while (work.count) {
        IrBlock *block = work.items[--work.count];
        if (marks[block->index] & mark || block == above || !ir_dominates(above, block))
            continue;
        marks[block->index] |= mark;
        IrBlock **next = mark == REACHED ? block->last->targets : block->predecessors.items;
        uint32_t count = mark == REACHED ? ir_successor_count(block) : block->predecessors.count;
        for (uint32_t i = 0; i < count; i++)
            LIST_PUSH(arena, work, next[i]);
    }
}

static void add_header(IrFunction *function, IrBlockList entries)
{
    uint32_t choice = ir_variable_create(function, IR_I32);
    IrBlock *header = ir_block_create(function);
    IrBuilder chooser = {function, header, NULL, entries.items[0]->first->location};
    IrValue *chosen = ir_get(&chooser, choice);
    for (uint32_t i = 0; i < entries.count; i++) {
        IrBlock *entry = entries.items[i];
        for (uint32_t p = 0; p < entry->predecessors.count; p++) {
            IrBlock *edge = ir_split_edge(function, entry->predecessors.items[p], entry);
            IrBuilder builder = {function, edge, edge->last, edge->last->location};
            ir_set(&builder, choice, ir_constant(&builder, IR_I32, i));
            edge->last->targets[0] = header;
        }
        if (i + 1 == entries.count) {
            ir_jump(&chooser, entry);
        } else {
            IrBlock *other = ir_block_create(function);
            ir_branch(&chooser, ir_binary_imm(&chooser, IR_EQ, chosen, i), entry, other);
            chooser.block = other;
        }
    }
}

void ir_make_reducible(IrFunction *function)
{
    Arena *arena = function->arena;
    for (IrBlock *start, *above; (start = find_side_entry(function, &above));) {
        uint8_t *marks = ARENA_NEW(arena, uint8_t, function->blocks.count);
        spread(arena, start, above, marks, REACHED);
        spread(arena, start, above, marks, REACHES);
        IrBlockList entries = {0};
        IR_EACH_BLOCK (block, function) {
            bool entered = false;
            for (uint32_t p = 0; p < block->predecessors.count; p++)
                entered |= marks[block->predecessors.items[p]->index] != IN_CYCLE;
            if (entered && marks[block->index] == IN_CYCLE)
                LIST_PUSH(arena, entries, block);
        }
        if (entries.count)
            add_header(function, entries);
    }
}

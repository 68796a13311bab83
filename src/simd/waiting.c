/* What a loop is for: whether it waits for another thread, or walks through memory with the grid.
 */
#include "simd/unit.h"

typedef struct {
    const Unit *unit;
    const IrLoop *loop;
    bool *seen;
    IrValueList work;
    unsigned spaces; /* a bit for each whose stores are followed */
} Slice;

static Slice start_slice(const Unit *unit, const IrLoop *loop)
{
    return (Slice){.unit = unit,
                   .loop = loop,
                   .seen = ARENA_NEW(unit->vectoriser->arena, bool, unit->source->value_count)};
}

static void follow(Slice *slice, IrValue *value)
{
    if (value->block && !slice->seen[value->id] && ir_loop_contains(slice->loop, value->block)) {
        slice->seen[value->id] = true;
        LIST_PUSH(slice->unit->vectoriser->arena, slice->work, value);
    }
}

/* Follows the branches from `first` up to `last`, which covers all that decide between them. */
static void follow_branches(Slice *slice, const IrBlock *first, const IrBlock *last)
{
    for (uint32_t i = first->index; i <= last->index; i++)
        if (slice->unit->source->blocks.items[i]->last->op == IR_BRANCH)
            follow(slice, slice->unit->source->blocks.items[i]->last);
}

/* What was polled may reach the test through memory, as a value or by deciding a store. */
static void follow_stores(Slice *slice, IrSpace space)
{
    if (space == IR_SPACE_GLOBAL || space == IR_SPACE_PARAM || slice->spaces >> space & 1)
        return;
    slice->spaces |= 1U << space;
    for (uint32_t i = slice->loop->header->index; i < slice->loop->end; i++)
        IR_EACH_VALUE (store, slice->unit->source->blocks.items[i]) {
            if (store->op != IR_STORE || store->access.space == IR_SPACE_GLOBAL ||
                (store->access.space != space && space != IR_SPACE_GENERIC &&
                 store->access.space != IR_SPACE_GENERIC))
                continue;
            follow(slice, store);
            follow_branches(slice, slice->loop->header, store->block);
        }
}

/* Tests whether a compare-and-swap found what it last read. Each failure is another's success. */
static bool is_retry(const IrLoop *loop, const IrValue *test)
{
    for (int i = 0; i < 2 && (test->op == IR_EQ || test->op == IR_NE); i++) {
        const IrValue *swap = test->operands[i], *expected = test->operands[1 - i];
        if (swap->op == IR_ATOMIC && swap->access.atomic == IR_ATOMIC_CAS &&
            swap->operands[1] == expected && expected->op == IR_PHI &&
            expected->block == loop->header &&
            ir_phi_input(expected, loop->header->predecessors.items[1]) == swap)
            return true;
    }
    return false;
}

static bool reads_from_others(const IrFunction *function, uint32_t first, uint32_t end,
                              bool *fenced)
{
    bool found = false;
    for (uint32_t i = first; i < end; i++)
        IR_EACH_VALUE (value, function->blocks.items[i]) {
            *fenced |= value->op == IR_FENCE;
            found |= value->op == IR_ATOMIC ||
                     (value->op == IR_LOAD && value->access.order != IR_ORDER_PLAIN);
        }
    return found || *fenced;
}

/* Whether a function that stayed a call could see another thread's writes. */
static bool callees_read_from_others(const Vectoriser *vectoriser)
{
    bool fenced = false;
    for (uint32_t i = 1; i < vectoriser->units.count; i++) {
        const IrFunction *function = vectoriser->units.items[i]->source;
        if (reads_from_others(function, 0, function->blocks.count, &fenced))
            return true;
    }
    return false;
}

bool simd_loop_polls(const Unit *unit, const IrLoop *loop)
{
    IrBlock **blocks = unit->source->blocks.items;
    bool fenced = false, through_calls = callees_read_from_others(unit->vectoriser);
    if (!reads_from_others(unit->source, loop->header->index, loop->end, &fenced) && !through_calls)
        return false;
    Slice slice = start_slice(unit, loop);
    bool ends = false;
    for (uint32_t i = loop->header->index; i < loop->end; i++)
        for (unsigned s = 0; s < ir_successor_count(blocks[i]); s++)
            if (!ir_loop_contains(loop, blocks[i]->last->targets[s])) {
                const IrBlock *certain = blocks[i];
                while (!ir_dominates(certain, blocks[loop->end - 1]))
                    certain = certain->dominator;
                follow_branches(&slice, certain, blocks[i]);
                ends = true;
            }
    while (slice.work.count) {
        IrValue *value = slice.work.items[--slice.work.count];
        if (value->op == IR_ATOMIC || (value->op == IR_CALL && through_calls) ||
            (value->op == IR_LOAD && !value->access.invariant &&
             (fenced || value->access.order != IR_ORDER_PLAIN)))
            return true;
        if (value->op == IR_LOAD && !value->access.invariant)
            follow_stores(&slice, value->access.space);
        if (value->op == IR_PHI && !ir_is_header(value->block))
            follow_branches(&slice, value->block->dominator, blocks[value->block->index - 1]);
        for (uint32_t i = 0; i < value->count && !is_retry(loop, value); i++)
            follow(&slice, value->operands[i]);
    }
    return !ends;
}

static bool is_scaled_alike(const IrValue *a, const IrValue *b)
{
    return (a->op == IR_MUL || a->op == IR_SHL) && a->op == b->op &&
           ir_is_constant(a->operands[1]) && ir_equals(b->operands[1], a->operands[1]->imm);
}

/* A kernel may be told the grid's size: then it starts at blockIdx * tile, and adds n * tile. */
static bool strides_by_tiles(const Unit *unit, const IrValue *phi)
{
    const IrValue *step = simd_induction_step(phi);
    Slice slice = start_slice(unit, NULL);
    follow(&slice, ir_phi_input(phi, phi->block->predecessors.items[0]));
    while (slice.work.count) {
        const IrValue *value = slice.work.items[--slice.work.count];
        if (is_scaled_alike(value, step) && value->operands[0]->op == IR_SPECIAL &&
            value->operands[0]->imm == IR_BLOCK_INDEX)
            return true;
        for (uint32_t i = 0; i < value->count && value->op == IR_ADD; i++)
            follow(&slice, value->operands[i]);
    }
    return false;
}

bool simd_loop_strides_grid(const Unit *unit, const IrLoop *loop)
{
    bool streams = false;
    for (uint32_t i = loop->header->index; i < loop->end; i++)
        IR_EACH_VALUE (value, unit->source->blocks.items[i]) {
            if (simd_is_barrier(value))
                return false;
            streams |= simd_is_global_access(value) && value->block->loop == loop;
        }
    if (!streams)
        return false;
    Slice slice = start_slice(unit, NULL);
    IR_EACH_PHI (phi, loop->header) {
        if (!simd_induction_step(phi))
            continue;
        if (strides_by_tiles(unit, phi))
            return true;
        follow(&slice, simd_induction_step(phi));
    }
    while (slice.work.count) {
        const IrValue *value = slice.work.items[--slice.work.count];
        if (value->op == IR_SPECIAL && value->imm == IR_GRID_SIZE)
            return true;
        for (uint32_t i = 0; i < value->count && ir_op_is(value->op, OP_LANEWISE); i++)
            follow(&slice, value->operands[i]);
    }
    return false;
}

bool simd_loop_is_small(const Unit *unit, const IrLoop *loop)
{
    enum { SMALL_LOOP = 150 };
    uint32_t size = 0;
    for (uint32_t i = loop->header->index; i < loop->end; i++)
        IR_EACH_VALUE (value, unit->source->blocks.items[i])
            size++;
    return size <= SMALL_LOOP;
}

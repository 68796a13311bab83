/*
 * A kernel with warp functions needs gangs of 32, whose values seldom fit the registers. Often its
 * work comes first and the warp functions only sum up. Then a barrier is put between the two, and
 * the opening runs in narrower gangs, which each fill their part of the warp's slots.
 */
#include "simd/unit.h"

static bool ends_opening(const IrValue *value)
{
    return simd_needs_warp(value) || simd_is_barrier(value) || value->op == IR_CALL;
}

/* The last place outside all loops that comes before each such value; NULL if there are none. */
static IrValue *find_end(const Unit *unit)
{
    IrBlock *common = NULL;
    UNIT_EACH_VALUE (value, unit)
        if (ends_opening(value)) {
            common = common ? common : value->block;
            while (common->loop || !ir_dominates(common, value->block))
                common = common->dominator;
        }
    IrValue *end = common ? common->first : NULL;
    while (end && end->next && !ends_opening(end))
        end = end->next;
    return end;
}

/* Only a whole gang can yield, and a small loop gains more from that. */
static bool should_yield(const Unit *unit)
{
    IR_EACH_BLOCK (block, unit->source)
        if (ir_is_header(block) && simd_loop_is_small(unit, block->loop) &&
            simd_loop_strides_grid(unit, block->loop))
            return true;
    return false;
}

/* The parts of a warp run one after another, so each could find something else there. */
static bool reads_changing_scalar(const Unit *unit, const IrValue *end)
{
    bool passed = false;
    UNIT_EACH_VALUE (value, unit) {
        passed |= value == end;
        if (value->op == IR_LOAD && !(passed && ir_dominates(end->block, value->block)) &&
            (unit->racy[value->id] || value->access.order != IR_ORDER_PLAIN) &&
            simd_is_uniform(unit, value->operands[0]))
            return true;
    }
    return false;
}

void simd_end_opening(Unit *unit)
{
    Vectoriser *vectoriser = unit->vectoriser;
    IrValue *end = vectoriser->needs_warp && !vectoriser->plan->stepped ? find_end(unit) : NULL;
    unsigned width = end ? simd_choose_opening_width(unit, end) : IR_WARP_SIZE;
    if (width == IR_WARP_SIZE || should_yield(unit) || simd_find_exchange(unit) ||
        reads_changing_scalar(unit, end))
        return;
    unit->opening_width = width;
    if (simd_is_barrier(end))
        return;
    IrValue *barrier = simd_add_barrier(unit, end);
    uint32_t remarks = vectoriser->remarks.count;
    bool exits_early = unit->exits_early;
    simd_find_shapes(unit);
    if (simd_needs_steps(unit)) {
        ir_remove(barrier);
        vectoriser->remarks.count = remarks;
        unit->exits_early = exits_early;
        unit->opening_width = 0;
    }
}

/* A warp keeps one copy of a scalar, so each of its parts must have the same. */
static bool can_fill_slots(const Unit *unit, const Unit *opening)
{
    const bool *reachable = simd_find_region(unit, unit->points.items[0]);
    IR_EACH_BLOCK (block, unit->source) {
        const Point *point = reachable[block->index] ? unit->parks[block->index] : NULL;
        for (uint32_t i = 0; point && i < point->slots.count; i++) {
            const IrValue *value = point->slots.items[i].value;
            if (simd_shape(unit, value).run &&
                !(simd_is_uniform(unit, value) && simd_is_uniform(opening, value)))
                return false;
        }
    }
    return true;
}

void simd_analyse_opening(Unit *unit)
{
    Arena *arena = unit->vectoriser->arena;
    if (!unit->opening_width)
        return;
    Unit *opening = arena_copy(arena, unit, sizeof *unit);
    opening->vectoriser = arena_copy(arena, unit->vectoriser, sizeof *unit->vectoriser);
    opening->vectoriser->width = unit->opening_width;
    opening->vectoriser->all = (uint32_t)ir_ones(unit->opening_width);
    simd_find_shapes(opening);
    if (!can_fill_slots(unit, opening))
        return;
    simd_find_possible_lanes(opening);
    simd_find_streams(opening);
    simd_find_uses(opening);
    unit->opening = opening;
}

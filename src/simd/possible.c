/*
 * Which lanes can run a block at all. Under `if (tid == 0)` only lane 0 of any gang can, so the
 * block needs no unmasked copy, its mask is a constant, and narrowing makes its work scalar.
 */
#include "simd/unit.h"

enum { MAX_DEPTH = 4 };

static Bits bits_in_lane(const Unit *unit, const IrValue *value, unsigned lane, int depth)
{
    Shape shape = simd_shape(unit, value);
    unsigned width = value->type.bits;
    if (shape.run && !shape.guarded)
        return bits_add(shape.bits, bits_constant(shape.pattern ? shape.pattern[lane] : 0, width),
                        width);
    if (depth == MAX_DEPTH || !ir_op_is(value->op, OP_LANEWISE) || ir_op_is(value->op, OP_FLOAT))
        return simd_lane_bits(unit, value);
    Bits operands[3] = {{0, 0}, {0, 0}, {0, 0}};
    for (uint32_t i = 0; i < value->count; i++)
        operands[i] = bits_in_lane(unit, value->operands[i], lane, depth + 1);
    return bits_of(value, operands);
}

void simd_find_possible_lanes(Unit *unit)
{
    const IrFunction *function = unit->source;
    uint32_t threads = unit->vectoriser->threads, *possible;
    unit->possible = possible = ARENA_NEW(function->arena, uint32_t, function->blocks.count);
    unit->takers = ARENA_NEW(function->arena, EdgeLanes, function->blocks.count);
    possible[0] = unit->vectoriser->all & (uint32_t)ir_ones(threads ? threads : IR_WARP_SIZE);
    /* Back edges bring no lane that did not enter the loop. */
    IR_EACH_BLOCK (block, function) {
        uint32_t *sides = unit->takers[block->index];
        sides[0] = sides[1] = possible[block->index];
        const IrValue *end = block->last;
        if (end->op == IR_BRANCH && !simd_is_uniform(unit, end->operands[0]))
            EACH_LANE (lane, possible[block->index]) {
                Bits condition = bits_in_lane(unit, end->operands[0], lane, 0);
                sides[0] &= ~((uint32_t)(condition.zeros & 1) << lane);
                sides[1] &= ~((uint32_t)(condition.ones & 1) << lane);
            }
        for (unsigned s = 0; s < ir_successor_count(block); s++)
            possible[end->targets[s]->index] |= sides[s];
    }
}

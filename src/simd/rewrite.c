/* Changes to the scalar IR that make shapes better. */
#include "simd/unit.h"

enum { MAX_INDEX_DEPTH = 8 };

/* The amount by which a loop's phi grows on each trip, if that is the same every time. */
IrValue *simd_induction_step(const IrValue *phi)
{
    const IrBlock *header = phi->block;
    const IrValue *next = ir_phi_input(phi, header->predecessors.items[1]);
    if (next->op != IR_ADD || (next->operands[0] != phi && next->operands[1] != phi))
        return NULL;
    IrValue *step = next->operands[next->operands[0] == phi];
    return step->block && ir_loop_contains(header->loop, step->block) ? NULL : step;
}

/*
 * An index or pointer that starts differently in each lane and moves by a uniform step becomes its
 * start plus a scalar counter. The start's pattern and guard then hold all through the loop, and
 * only the counter has to be kept across a barrier.
 */
void simd_split_inductions(Unit *unit)
{
    IrFunction *function = unit->source;
    IR_EACH_BLOCK (header, function) {
        if (!ir_is_header(header))
            continue;
        IrBlock *before = header->predecessors.items[0], *latch = header->predecessors.items[1];
        IrValue *body = header->first;
        while (body->op == IR_PHI)
            body = body->next;
        IR_EACH_PHI (phi, header) {
            IrValue *start = ir_phi_input(phi, before), *step = simd_induction_step(phi);
            if (!step || !simd_is_uniform(unit, step) || simd_shape(unit, start).per_block)
                continue;
            IrBuilder builder = {function, header, header->first, phi->location};
            IrValue *counter = ir_emit(&builder, IR_PHI, phi->type, 0, NULL);
            builder.before = body;
            IrValue *sum = ir_binary(&builder, IR_ADD, start, counter);
            builder = (IrBuilder){function, latch, latch->last, phi->location};
            ir_phi_add(function, counter, before, ir_constant(&builder, phi->type, 0));
            ir_phi_add(function, counter, latch, ir_binary(&builder, IR_ADD, counter, step));
            ir_replace(phi, sum);
        }
    }
    ir_apply_replacements(function);
}

/* Which operand of a sum is uniform while the other is not; or -1. New values are all uniform. */
static int uniform_side(const Unit *unit, uint32_t shaped, const IrValue *sum)
{
    bool uniform[2] = {false, false};
    for (int i = 0; i < 2 && sum->op == IR_ADD; i++)
        uniform[i] = sum->operands[i]->id >= shaped || simd_is_uniform(unit, sum->operands[i]);
    return uniform[0] == uniform[1] ? -1 : uniform[1];
}

/*
 * Compilers reach the planes of an array by adding the stride again and again, and a guarded value
 * may only be so deep. The uniform terms of a long chain are added to each other instead.
 */
void simd_shorten_sums(Unit *unit)
{
    enum { LONG_CHAIN = 3 };
    uint32_t shaped = unit->source->value_count;
    uint32_t *lengths = ARENA_NEW(unit->vectoriser->arena, uint32_t, shaped);
    UNIT_EACH_VALUE (sum, unit) {
        int side = uniform_side(unit, shaped, sum);
        if (side < 0)
            continue;
        const IrValue *inner = sum->operands[!side];
        lengths[sum->id] = lengths[inner->id] + 1;
        if (lengths[sum->id] <= LONG_CHAIN)
            continue;
        int inner_side = uniform_side(unit, shaped, inner);
        IrBuilder builder = {unit->source, sum->block, sum, sum->location};
        sum->operands[1] =
            ir_binary(&builder, IR_ADD, inner->operands[inner_side], sum->operands[side]);
        sum->operands[0] = inner->operands[!inner_side];
    }
}

static bool is_index(const IrValue *value, int depth)
{
    if (value->op == IR_SPECIAL)
        return value->imm == IR_THREAD;
    if (!depth || !ir_op_is(value->op, OP_LANEWISE) || ir_op_is(value->op, OP_FLOAT))
        return false;
    return is_index(value->operands[0], depth - 1) ||
           (value->count > 1 && is_index(value->operands[1], depth - 1));
}

bool simd_is_index(const IrValue *value)
{
    return is_index(value, MAX_INDEX_DEPTH);
}

/* What joins the tests of the two operands of the comparison's operand `side`; or IR_CONST. */
static IrOp distributes(const IrValue *test, unsigned side)
{
    const IrValue *merged = test->operands[side], *other = test->operands[!side];
    bool is_signed = test->op == IR_LT_S || test->op == IR_LE_S;
    bool is_order = is_signed || test->op == IR_LT_U || test->op == IR_LE_U;
    if (is_order && merged->op == (is_signed ? IR_MAX_S : IR_MAX_U))
        return side ? IR_OR : IR_AND;
    if (is_order && merged->op == (is_signed ? IR_MIN_S : IR_MIN_U))
        return side ? IR_AND : IR_OR;
    if (merged->op != IR_OR || ir_is_constant(merged->operands[1]) || !ir_is_constant(other))
        return IR_CONST;
    /* A test for zero, or of the sign alone. */
    bool against_zero = other->imm == 0,
         against_minus_one = other->imm == ir_ones(other->type.bits);
    if ((test->op == IR_EQ || test->op == IR_NE) && against_zero)
        return test->op == IR_EQ ? IR_AND : IR_OR;
    if (is_signed && ((test->op == IR_LT_S) != side ? against_zero : against_minus_one))
        return side ? IR_AND : IR_OR;
    return IR_CONST;
}

static IrValue *split_comparison(IrBuilder *builder, IrValue *test, int depth)
{
    for (unsigned side = 0; side < 2 && depth && ir_op_is(test->op, OP_COMPARES); side++) {
        IrOp join = distributes(test, side);
        if (join == IR_CONST || !simd_is_index(test->operands[side]))
            continue;
        IrValue *parts[2];
        for (int i = 0; i < 2; i++) {
            IrValue *operands[3] = {test->operands[0], test->operands[1]};
            operands[side] = test->operands[side]->operands[i];
            parts[i] = split_comparison(builder, ir_lanewise(builder, test->op, IR_I1, operands),
                                        depth - 1);
        }
        return ir_binary(builder, join, parts[0], parts[1]);
    }
    return test;
}

/* Compilers turn `x < n && y < n` into `max(x, y) < n`, and the maximum has no pattern. */
void simd_split_comparisons(Unit *unit)
{
    UNIT_EACH_VALUE (value, unit) {
        IrBuilder builder = {unit->source, value->block, value, value->location};
        IrValue *split = split_comparison(&builder, value, MAX_INDEX_DEPTH / 2);
        if (split != value)
            ir_replace(value, split);
    }
    ir_apply_replacements(unit->source);
}

static bool same_operand(const IrValue *a, const IrValue *b)
{
    return a == b || (ir_is_constant(a) && ir_equals(b, a->imm));
}

/* The 64-bit value whose low or high half this is; or NULL. */
static IrValue *whole_of(const IrValue *half, bool *is_high)
{
    if (half->op != IR_TRUNC || half->type.bits != 32)
        return NULL;
    IrValue *whole = half->operands[0];
    *is_high = whole->op == IR_SHR_U && ir_equals(whole->operands[1], 32);
    return *is_high ? whole->operands[0] : whole;
}

static void pair_with_next(IrFunction *function, IrValue *first)
{
    IrValue *second = first->next;
    while (ir_op_is(second->op, OP_PURE))
        second = second->next;
    bool high[2] = {false, false};
    IrValue *whole = whole_of(first->operands[1], &high[0]);
    if (!whole || second->op != IR_SHUFFLE || whole_of(second->operands[1], &high[1]) != whole ||
        !same_operand(first->operands[0], second->operands[0]) ||
        !same_operand(first->operands[2], second->operands[2]))
        return;
    IrBuilder builder = {function, first->block, first, first->location};
    IrValue *both = ir_emit(&builder, IR_SHUFFLE, IR_I64, 3,
                            (IrValue *[]){first->operands[0], whole, first->operands[2]});
    IrValue *halves[2] = {
        ir_resize(&builder, both, 32, false),
        ir_resize(&builder, ir_binary_imm(&builder, IR_SHR_U, both, 32), 32, false)};
    ir_replace(second, halves[high[1]]);
    ir_replace(first, halves[high[0]]);
}

/* PTX shuffles a double in two halves. Taking it apart costs more than the shuffle. */
void simd_pair_shuffles(Unit *unit)
{
    UNIT_EACH_VALUE (value, unit)
        if (value->op == IR_SHUFFLE)
            pair_with_next(unit->source, value);
    ir_apply_replacements(unit->source);
}

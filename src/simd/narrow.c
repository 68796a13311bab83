/*
 * Narrowing: arithmetic on fewer lanes than a gang has, in the vectoriser's output.
 *
 * A warp's reduction takes five steps on 32 lanes, most of it wasted. Shuffling down, only the
 * lowest lanes lead to the result. Shuffling across, each step makes the two halves equal. Either
 * way half as many lanes serve at each step. LLVM sees neither. What is wanted is followed through
 * masks, and through the slots that keep a value across a barrier.
 */
#include "simd/emit.h"

static bool is_candidate(const IrValue *value)
{
    return value->type.lanes > 1 && value->type.lanes <= IR_WARP_SIZE &&
           ir_op_is(value->op, OP_LANEWISE);
}

static uint64_t element(const IrValue *constant, unsigned lane)
{
    return constant->elements ? constant->elements[lane] : constant->imm;
}

typedef struct {
    const IrValue *vector;
    uint64_t lane; /* of a constant, its value */
} Origin;

static Origin origin_of(const IrValue *vector, unsigned lane)
{
    while (vector->op == IR_PERMUTE) {
        unsigned index = (unsigned)element(vector->operands[2], lane);
        unsigned lanes = vector->operands[0]->type.lanes;
        vector = vector->operands[index >= lanes];
        lane = index % lanes;
    }
    if (vector->op == IR_CONST)
        return (Origin){NULL, element(vector, lane)};
    return (Origin){vector, vector->op == IR_SPLAT || !vector->type.lanes ? 0 : lane};
}

static bool same_origin(const IrValue *a, unsigned first, const IrValue *b, unsigned second)
{
    Origin x = origin_of(a, first), y = origin_of(b, second);
    return x.vector == y.vector && x.lane == y.lane;
}

static bool lanes_are_equal(const IrValue *value, unsigned first, unsigned second)
{
    IrValue *const *in = value->operands;
    bool equal = true;
    for (uint32_t i = 0; i < value->count; i++)
        equal &= same_origin(in[i], first, in[i], second);
    return equal || (ir_op_is(value->op, OP_COMMUTES) && same_origin(in[0], first, in[1], second) &&
                     same_origin(in[1], first, in[0], second));
}

static unsigned find_period(const IrValue *value)
{
    unsigned period = value->type.lanes;
    for (; period % 2 == 0; period /= 2)
        for (unsigned lane = 0; lane < period / 2; lane++)
            if (!lanes_are_equal(value, lane, lane + period / 2))
                return period;
    return period;
}

/* Computes the first `count` lanes alone, and repeats them. */
static void shorten(Emitter *emitter, IrValue *value, unsigned count)
{
    *emitter->to = (IrBuilder){emitter->to->function, value->block, value, value->location};
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < value->count; i++)
        operands[i] = value->operands[i]->type.lanes
                          ? emit_slice(emitter, value->operands[i], 0, count)
                          : value->operands[i];
    IrValue *few = ir_emit(emitter->to, value->op, (IrType){value->type.bits, (uint16_t)count},
                           value->count, operands);
    few->access = value->access;
    few->imm = value->imm;
    uint64_t indices[IR_WARP_SIZE];
    for (unsigned lane = 0; lane < value->type.lanes; lane++)
        indices[lane] = lane % count;
    ir_replace(value, emit_permute(emitter, few, NULL, indices, value->type.lanes));
}

static void resolve_operands(IrValue *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        value->operands[i] = ir_resolve(value->operands[i]);
}

uint32_t simd_mask_bound(const IrValue *mask)
{
    if (mask->op == IR_AND && ir_is_constant(mask->operands[1]))
        mask = mask->operands[1];
    return ir_is_constant(mask) ? (uint32_t)mask->imm : UINT32_MAX;
}

unsigned simd_lanes_covering(uint32_t mask, unsigned most)
{
    unsigned count = 1;
    while (count < most && mask >> count)
        count *= 2;
    return count < most ? count : most;
}

/* The lanes in which a vector of predicates may have this value. */
static uint32_t lanes_that_may_be(const IrValue *condition, bool value)
{
    if (condition->op == IR_TO_LANES && value)
        return simd_mask_bound(condition->operands[0]);
    if (condition->op != IR_CONST || !condition->type.lanes)
        return UINT32_MAX;
    uint32_t lanes = 0;
    for (unsigned lane = 0; lane < condition->type.lanes; lane++)
        lanes |= (uint32_t)(element(condition, lane) == value) << lane;
    return lanes;
}

/* The lanes of an operand that make the `wanted` lanes of its user. Of a mask, the bits. */
static uint32_t lanes_needed(const IrValue *user, uint32_t index, uint32_t wanted)
{
    const IrValue *last = user->operands[user->count - 1];
    unsigned lanes = user->operands[index]->type.lanes;
    if (user->type.lanes > IR_WARP_SIZE || lanes > IR_WARP_SIZE)
        return UINT32_MAX;
    if (!lanes)
        return user->op == IR_AND && !user->type.lanes ? simd_mask_bound(last) : UINT32_MAX;
    uint32_t needed = 0;
    switch (user->op) {
    case IR_EXTRACT:
        return ir_is_constant(last) && last->imm < lanes ? 1U << last->imm : UINT32_MAX;
    case IR_PERMUTE:
        EACH_LANE (lane, wanted & (uint32_t)ir_ones(user->type.lanes))
            needed |= (uint32_t)(element(last, lane) / lanes == index)
                      << element(last, lane) % lanes;
        return needed;
    case IR_SELECT:
        return index ? wanted & lanes_that_may_be(user->operands[0], index == 1) : wanted;
    case IR_WRITE: return index == 1 && user->count == 3 ? lanes_that_may_be(last, true) : wanted;
    case IR_GATHER:
        return index == 1 && user->count == 3 ? lanes_that_may_be(last, true) : UINT32_MAX;
    case IR_TO_BITS:
    case IR_PHI: return wanted;
    default: return ir_op_is(user->op, OP_LANEWISE) ? wanted : UINT32_MAX;
    }
}

/* A vector in a gang's own state. Its offset tells which slot it is. */
static bool is_slot(const IrValue *value)
{
    return (value->op == IR_READ || value->op == IR_WRITE) && value->access.in_slot;
}

static const uint32_t *find_wanted_lanes(const IrFunction *function, uint32_t slot_bytes)
{
    uint32_t *wanted = ARENA_NEW(function->arena, uint32_t, function->value_count);
    uint32_t *slots = ARENA_NEW(function->arena, uint32_t, slot_bytes);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t b = function->blocks.count; b--;)
            for (const IrValue *user = function->blocks.items[b]->last; user;
                 user = user->previous) {
                if (user->op == IR_WRITE) {
                    wanted[user->id] = is_slot(user) ? slots[user->imm] : UINT32_MAX;
                } else if (is_slot(user)) {
                    changed |= (wanted[user->id] & ~slots[user->imm]) != 0;
                    slots[user->imm] |= wanted[user->id];
                }
                for (uint32_t i = 0; i < user->count; i++) {
                    uint32_t *lanes = &wanted[user->operands[i]->id], before = *lanes;
                    *lanes |= lanes_needed(user, i, wanted[user->id]);
                    changed |= user->op == IR_PHI && *lanes != before;
                }
            }
    }
    return wanted;
}

static void keep_wanted(Emitter *emitter, IrValue *value, uint32_t wanted)
{
    unsigned lanes = (value->op == IR_WRITE ? value->operands[1] : value)->type.lanes;
    unsigned count = simd_lanes_covering(wanted, lanes);
    *emitter->to = (IrBuilder){emitter->to->function, value->block, value, value->location};
    if (count == lanes)
        return;
    if (is_candidate(value))
        shorten(emitter, value, count);
    else if (is_slot(value) && value->op == IR_WRITE)
        value->operands[1] = emit_slice(emitter, value->operands[1], 0, count);
    else if (is_slot(value))
        shorten(emitter, value, count);
}

void simd_narrow(Emitter *emitter)
{
    IrFunction *function = emitter->to->function;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            resolve_operands(value);
            if (is_candidate(value) && find_period(value) < value->type.lanes)
                shorten(emitter, value, find_period(value));
        }
    ir_apply_replacements(function);
    ir_remove_dead_values(function);

    const uint32_t *wanted = find_wanted_lanes(function, emitter->vectoriser->plan->gang_bytes);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            resolve_operands(value);
            keep_wanted(emitter, value, wanted[value->id]);
        }
    ir_apply_replacements(function);
    ir_remove_dead_values(function);
}

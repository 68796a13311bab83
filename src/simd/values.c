/*
 * Source values in the output. A block may be written several times, masked and not, so a value
 * that outlives its block travels in variables. A value with a pattern is held as scalars, and its
 * vector is made only where one is wanted.
 */
#include "simd/emit.h"

static IrType piece_type(const Emitter *emitter, const IrValue *value, unsigned piece)
{
    if (piece == PIECE_GUARD)
        return IR_I1;
    return piece == PIECE_VECTOR ? emit_vector_type(emitter, value->type.bits) : value->type;
}

/* A division under a guard is too slow to redo at each use, so its vector is kept as well. */
static bool keeps_vector(const Emitter *emitter, const IrValue *value)
{
    Shape shape = simd_shape(emitter->unit, value);
    return shape.run ? shape.guarded && ir_op_is(value->op, OP_COSTLY) : !shape.lazy;
}

uint32_t emit_variable(Emitter *emitter, const IrValue *value, unsigned piece)
{
    uint32_t *variable = &emitter->held[value->id].variables[piece];
    if (!*variable)
        *variable =
            1 + ir_variable_create(emitter->to->function, piece_type(emitter, value, piece));
    return *variable - 1;
}

static IrValue *remember(Emitter *emitter, const IrValue *value, unsigned piece, IrValue *as)
{
    IrValue **place = &emitter->held[value->id].pieces[piece];
    LIST_PUSH(emitter->vectoriser->arena, emitter->known, place);
    *place = as;
    return as;
}

void emit_forget(Emitter *emitter, uint32_t kept)
{
    while (emitter->known.count > kept)
        *emitter->known.items[--emitter->known.count] = NULL;
}

void emit_define(Emitter *emitter, const IrValue *value, unsigned piece, IrValue *as)
{
    remember(emitter, value, piece, as);
    if (emitter->unit->escapes[value->id])
        ir_set(emitter->to, emit_variable(emitter, value, piece), as);
}

void emit_result(Emitter *emitter, const IrValue *value, IrValue *scalar_or_vector)
{
    IrValue *as = scalar_or_vector;
    if (simd_shape(emitter->unit, value).run)
        emit_define(emitter, value, 0, as);
    else
        emit_define(emitter, value, PIECE_VECTOR,
                    as->type.lanes ? as : emit_splat(emitter, as, emitter->width));
}

/* Ends the life of what an earlier trip or gang left, which would otherwise hold a register. */
void emit_undefine(Emitter *emitter, const IrValue *value)
{
    Shape shape = simd_shape(emitter->unit, value);
    if (!emitter->unit->escapes[value->id] || !value->type.bits)
        return;
    for (unsigned piece = 0; piece < PIECE_COUNT; piece++) {
        bool held = piece == PIECE_VECTOR  ? keeps_vector(emitter, value)
                    : piece == PIECE_GUARD ? shape.guarded
                                           : shape.run && piece < emitter->width / shape.run;
        if (held)
            ir_set(emitter->to, emit_variable(emitter, value, piece),
                   emit_undefined(emitter, piece_type(emitter, value, piece)));
    }
}

static IrValue *fetch(Emitter *emitter, const IrValue *value, unsigned piece)
{
    const Held *held = &emitter->held[value->id];
    if (held->pieces[piece])
        return held->pieces[piece];
    return remember(emitter, value, piece,
                    held->resident ? emit_read_slot(emitter, value->type.bits, held->resident)
                                   : ir_get(emitter->to, emit_variable(emitter, value, piece)));
}

IrValue *emit_lane(Emitter *emitter, const IrValue *value, unsigned lane)
{
    Shape shape = simd_shape(emitter->unit, value);
    IrValue *base = ~bits_known(shape.bits)
                        ? fetch(emitter, value, lane / shape.run)
                        : ir_constant(emitter->to, value->type, shape.bits.ones);
    return shape.pattern ? ir_binary_imm(emitter->to, IR_ADD, base, shape.pattern[lane]) : base;
}

IrValue *emit_guard(Emitter *emitter, const IrValue *value)
{
    return simd_shape(emitter->unit, value).guarded ? fetch(emitter, value, PIECE_GUARD)
                                                    : ir_constant(emitter->to, IR_I1, 1);
}

IrValue *emit_bases(Emitter *emitter, const IrValue *value)
{
    unsigned run = simd_shape(emitter->unit, value).run;
    IrValue *runs[SIMD_MAX_RUNS];
    for (unsigned first = 0; first < emitter->width; first += run)
        runs[first / run] = emit_splat(emitter, emit_lane(emitter, value, first), run);
    return emit_join(emitter, runs, emitter->width / run);
}

static IrValue *vector_from_pattern(Emitter *emitter, const IrValue *value)
{
    const uint64_t *pattern = simd_shape(emitter->unit, value).pattern;
    IrValue *bases = emit_bases(emitter, value);
    return pattern
               ? ir_binary(emitter->to, IR_ADD, bases, emit_lanes(emitter, bases->type, pattern))
               : bases;
}

static uint64_t describe_extreme(const Unit *unit, const IrValue *value)
{
    bool is_positive = simd_lane_bits(unit, value).zeros >> (value->type.bits - 1) & 1;
    return (is_positive ? SIMD_NO_NEGATIVE : 0) |
           (simd_is_number(unit, value->operands[0]) ? SIMD_FIRST_IS_NUMBER : 0) |
           (simd_is_number(unit, value->operands[1]) ? SIMD_SECOND_IS_NUMBER : 0);
}

static bool is_wide_division(const IrValue *value)
{
    bool divides = value->op == IR_DIV_S || value->op == IR_DIV_U || value->op == IR_REM_S ||
                   value->op == IR_REM_U;
    return divides && value->type.bits == 64 &&
           !(ir_is_constant(value->operands[1]) &&
             !(value->operands[1]->imm & (value->operands[1]->imm - 1)));
}

/* No CPU divides 64 bits in vectors, but sizes and indices mostly fit in 31. */
static IrValue *divide_wide(Emitter *emitter, IrOp op, IrValue *a, IrValue *b)
{
    IrBuilder *to = emitter->to;
    IrValue *large = ir_binary_imm(to, IR_SHR_U, ir_binary(to, IR_OR, a, b), 31);
    large = emit_to_bits(emitter, ir_binary_imm(to, IR_NE, large, 0));
    large = ir_binary(to, IR_AND, large, emitter->mask);
    Fork fork = emit_if(emitter, ir_binary_imm(to, IR_EQ, large, 0), IR_ODDS_EVEN);
    IrValue *narrow = ir_binary(to, op == IR_DIV_S || op == IR_DIV_U ? IR_DIV_S : IR_REM_S,
                                ir_resize(to, a, 32, false), ir_resize(to, b, 32, false));
    narrow = ir_resize(to, narrow, 64, true);
    emit_else(emitter, &fork);
    IrValue *wide = ir_binary(to, op, a, b);
    emit_end(emitter, &fork);
    return emit_merge(emitter, &fork, narrow, wide);
}

static IrValue *vector_from_operands(Emitter *emitter, const IrValue *value)
{
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < value->count; i++)
        operands[i] =
            value->op == IR_SELECT && i == 0 && simd_is_uniform(emitter->unit, value->operands[0])
                ? emit_lane(emitter, value->operands[0], 0)
                : emit_vector(emitter, value->operands[i]);
    if (is_wide_division(value) && emitter->width >= 8)
        return divide_wide(emitter, value->op, operands[0], operands[1]);
    IrValue *vector =
        ir_lanewise(emitter->to, value->op, emit_vector_type(emitter, value->type.bits), operands);
    if ((value->op == IR_FMIN || value->op == IR_FMAX) && vector->op == value->op &&
        vector->operands[0] == operands[0] && vector->operands[1] == operands[1])
        vector->imm = describe_extreme(emitter->unit, value);
    return vector;
}

IrValue *emit_vector(Emitter *emitter, const IrValue *value)
{
    Shape shape = simd_shape(emitter->unit, value);
    if (keeps_vector(emitter, value) || emitter->held[value->id].pieces[PIECE_VECTOR])
        return fetch(emitter, value, PIECE_VECTOR);
    return remember(emitter, value, PIECE_VECTOR,
                    shape.guarded || shape.lazy ? vector_from_operands(emitter, value)
                                                : vector_from_pattern(emitter, value));
}

static void emit_guarded(Emitter *emitter, const IrValue *value)
{
    IrValue *guard = emit_own_guard(emitter, value);
    for (uint32_t i = 0; i < value->count; i++)
        guard = ir_binary(emitter->to, IR_AND, guard, emit_guard(emitter, value->operands[i]));
    emit_define(emitter, value, PIECE_GUARD, guard);
    if (!keeps_vector(emitter, value))
        return;
    Fork fork = emit_if(emitter, guard, IR_ODDS_LIKELY);
    IrValue *quick = vector_from_pattern(emitter, value);
    emit_else(emitter, &fork);
    IrValue *slow = vector_from_operands(emitter, value);
    emit_end(emitter, &fork);
    emit_define(emitter, value, PIECE_VECTOR, emit_merge(emitter, &fork, quick, slow));
}

static void emit_lanewise(Emitter *emitter, const IrValue *value)
{
    Shape shape = simd_shape(emitter->unit, value);
    if (!shape.run) {
        if (!shape.lazy)
            emit_define(emitter, value, PIECE_VECTOR, vector_from_operands(emitter, value));
        return;
    }
    /* The guard of an equality says that no lane is equal. */
    bool unequal = shape.rule == GUARD_COMPARE && (value->op == IR_EQ || value->op == IR_NE);
    for (unsigned first = 0; first < emitter->width && ~bits_known(shape.bits);
         first += shape.run) {
        IrValue *operands[3] = {0};
        for (uint32_t i = 0; i < value->count; i++)
            operands[i] = emit_lane(emitter, value->operands[i], first);
        emit_define(emitter, value, first / shape.run,
                    unequal ? ir_constant(emitter->to, IR_I1, value->op == IR_NE)
                            : ir_lanewise(emitter->to, value->op, value->type, operands));
    }
    if (shape.guarded)
        emit_guarded(emitter, value);
}

static IrValue *special(Emitter *emitter, unsigned which)
{
    IrBuilder *to = emitter->to;
    switch (which) {
    case IR_THREAD: return ir_binary_imm(to, IR_MUL, emitter->facts[GANG_NUMBER], emitter->width);
    case IR_BLOCK_INDEX: return emitter->facts[GANG_BLOCK_X];
    case IR_DYNAMIC_SHARED_SIZE: return emit_context(emitter, IR_I32, CONTEXT(dynamic_shared_size));
    case IR_LOCAL_SIZE:
        return ir_resize(to, emit_context(emitter, IR_I32, CONTEXT(local_size)), 64, false);
    case IR_GRID_ID: return emit_context(emitter, IR_I64, CONTEXT(grid_id));
    case IR_GRID_WORKSPACE: return emit_context(emitter, IR_I64, CONTEXT(grid_workspace));
    case IR_SHARED_BASE:
        return ir_binary(to, IR_ADD, ir_special(to, which), emitter->facts[GANG_SHARED]);
    case IR_LOCAL_BASE:
    case IR_PARAM_BASE: return ir_special(to, which);
    default: {
        size_t array = which >= IR_GRID_SIZE     ? CONTEXT(grid)
                       : which >= IR_BLOCK_INDEX ? CONTEXT(block_index)
                                                 : CONTEXT(block);
        return emit_context(emitter, IR_I32, array + sizeof(uint32_t) * (which % 3));
    }
    }
}

static IrValue *leaf(Emitter *emitter, const IrValue *value)
{
    switch (value->op) {
    case IR_SPECIAL: return special(emitter, (unsigned)value->imm);
    case IR_SYMBOL:
        return emit_read(emitter, IR_I64, IR_SPACE_GENERIC,
                         emit_context(emitter, IR_I64, CONTEXT(symbols)), 8 * (int64_t)value->imm,
                         NULL);
    case IR_ARGUMENT:
        return ir_leaf(emitter->to, IR_ARGUMENT, emit_vector_type(emitter, value->type.bits),
                       GANG_FACTS + value->imm);
    case IR_FRAME: return emitter->facts[GANG_FRAME];
    case IR_PLACE: return emitter->facts[GANG_PLACE];
    case IR_ACTIVE: return emitter->mask;
    default: return emitter->held[value->operands[0]->id].results[value->imm];
    }
}

void emit_value(Emitter *emitter, const IrValue *value)
{
    emitter->to->location = value->location;
    switch (value->op) {
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC: emit_access(emitter, value); break;
    case IR_FENCE: emit_fence(emitter, value->access.order, value->access.scope); break;
    case IR_ALIGNED:
        emit_alignment_test(emitter, value->operands[0], 0, (unsigned)value->imm);
        break;
    case IR_HELPER: emit_helper(emitter, value); break;
    case IR_CALL: emit_call(emitter, value); break;
    default:
        if (ir_op_is(value->op, OP_LANEWISE))
            emit_lanewise(emitter, value);
        else if (ir_op_is(value->op, OP_WARP))
            emit_warp_operation(emitter, value);
        else
            emit_result(emitter, value, leaf(emitter, value));
    }
}

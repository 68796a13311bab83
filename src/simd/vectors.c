/* Building blocks of the vectoriser's output: vectors, memory operations, branches and loops. */
#include "simd/emit.h"

IrValue *emit_i32(const Emitter *emitter, uint64_t value)
{
    return ir_constant(emitter->to, IR_I32, value);
}

IrValue *emit_i64(const Emitter *emitter, uint64_t value)
{
    return ir_constant(emitter->to, IR_I64, value);
}

IrValue *emit_undefined(const Emitter *emitter, IrType type)
{
    return ir_value_create(emitter->to->function, IR_UNDEFINED, type, 0);
}

IrValue *emit_lanes(const Emitter *emitter, IrType type, const uint64_t *elements)
{
    IrValue *constant = ir_constant(emitter->to, type, elements[0]);
    for (unsigned lane = 1; lane < type.lanes && !constant->elements; lane++)
        if (elements[lane] != elements[0])
            constant->elements =
                arena_copy(emitter->vectoriser->arena, elements, type.lanes * sizeof *elements);
    return constant;
}

IrValue *emit_splat(const Emitter *emitter, IrValue *scalar, unsigned lanes)
{
    IrType type = {scalar->type.bits, (uint16_t)lanes};
    return ir_is_constant(scalar) ? ir_constant(emitter->to, type, scalar->imm)
                                  : ir_emit(emitter->to, IR_SPLAT, type, 1, &scalar);
}

IrValue *emit_extract(const Emitter *emitter, IrValue *vector, IrValue *lane)
{
    IrType type = {vector->type.bits, 0};
    if (vector->op == IR_SPLAT)
        return vector->operands[0];
    if (vector->op == IR_CONST && (!vector->elements || ir_is_constant(lane)))
        return ir_constant(emitter->to, type,
                           vector->elements ? vector->elements[lane->imm] : vector->imm);
    return ir_emit(emitter->to, IR_EXTRACT, type, 2, (IrValue *[]){vector, lane});
}

IrValue *emit_pack(const Emitter *emitter, IrValue *const *scalars, unsigned count)
{
    IrValue *vector = emit_undefined(emitter, (IrType){scalars[0]->type.bits, (uint16_t)count});
    for (unsigned lane = 0; lane < count; lane++) {
        vector =
            ir_emit(emitter->to, IR_INSERT, vector->type, 2, (IrValue *[]){vector, scalars[lane]});
        vector->imm = lane;
    }
    return vector;
}

IrValue *emit_permute(const Emitter *emitter, IrValue *a, IrValue *b, const uint64_t *indices,
                      unsigned count)
{
    bool identity = count == a->type.lanes, first_only = true;
    for (unsigned lane = 0; lane < count; lane++) {
        identity &= indices[lane] == lane;
        first_only &= indices[lane] < a->type.lanes;
    }
    if (identity)
        return a;
    if (first_only && (a->op == IR_SPLAT || ir_is_constant(a)))
        return emit_splat(emitter, emit_extract(emitter, a, emit_i32(emitter, 0)), count);
    if (first_only && a->op == IR_PERMUTE) {
        const IrValue *inner = a->operands[2];
        uint64_t *composed = ARENA_NEW(emitter->vectoriser->arena, uint64_t, count);
        for (unsigned lane = 0; lane < count; lane++)
            composed[lane] = inner->elements ? inner->elements[indices[lane]] : inner->imm;
        return emit_permute(emitter, a->operands[0], a->operands[1], composed, count);
    }
    IrValue *order = emit_lanes(emitter, (IrType){32, (uint16_t)count}, indices);
    return ir_emit(emitter->to, IR_PERMUTE, (IrType){a->type.bits, (uint16_t)count}, 3,
                   (IrValue *[]){a, b ? b : emit_undefined(emitter, a->type), order});
}

static IrValue *consecutive(const Emitter *emitter, IrValue *a, IrValue *b, unsigned first,
                            unsigned count)
{
    uint64_t *indices = ARENA_NEW(emitter->vectoriser->arena, uint64_t, count);
    for (unsigned lane = 0; lane < count; lane++)
        indices[lane] = first + lane;
    return emit_permute(emitter, a, b, indices, count);
}

IrValue *emit_slice(const Emitter *emitter, IrValue *vector, unsigned first, unsigned count)
{
    return consecutive(emitter, vector, NULL, first, count);
}

/* `count` is a power of two. */
IrValue *emit_join(const Emitter *emitter, IrValue *const *vectors, unsigned count)
{
    if (count < 2)
        return vectors[0];
    IrValue *low = emit_join(emitter, vectors, count / 2);
    IrValue *high = emit_join(emitter, vectors + count / 2, count / 2);
    return consecutive(emitter, low, high, 0, 2U * low->type.lanes);
}

IrValue *emit_to_bits(const Emitter *emitter, IrValue *lanes)
{
    if (lanes->op != IR_CONST)
        return ir_emit(emitter->to, IR_TO_BITS, IR_I32, 1, &lanes);
    uint64_t bits = 0;
    for (unsigned lane = 0; lane < lanes->type.lanes; lane++)
        bits |= (lanes->elements ? lanes->elements[lane] : lanes->imm) << lane;
    return emit_i32(emitter, bits);
}

IrValue *emit_to_lanes(const Emitter *emitter, IrValue *bits)
{
    if (bits->op == IR_TO_BITS)
        return bits->operands[0];
    if (!ir_is_constant(bits))
        return ir_emit(emitter->to, IR_TO_LANES, emit_vector_type(emitter, 1), 1, &bits);
    uint64_t lanes[IR_WARP_SIZE];
    for (unsigned lane = 0; lane < IR_WARP_SIZE; lane++)
        lanes[lane] = bits->imm >> lane & 1;
    return emit_lanes(emitter, emit_vector_type(emitter, 1), lanes);
}

IrValue *emit_blend(const Emitter *emitter, IrValue *if_on, IrValue *if_off)
{
    IrValue *on = emit_to_lanes(emitter, emitter->mask);
    if (ir_is_constant(on))
        return on->imm ? if_on : if_off;
    /* Not ir_select(): it would turn a blend of predicates into logic on lanes never set. */
    return ir_emit(emitter->to, IR_SELECT, if_on->type, 3, (IrValue *[]){on, if_on, if_off});
}

IrValue *emit_fold(const Emitter *emitter, IrOp op, IrValue *vector)
{
    uint64_t ones = ir_ones(vector->type.bits), neutral = 0;
    unsigned count = simd_lanes_covering(simd_mask_bound(emitter->mask), emitter->width);
    if (op == IR_AND || op == IR_MIN_U)
        neutral = ones;
    else if (op == IR_MIN_S || op == IR_MAX_S)
        neutral = ones / 2 + (op == IR_MAX_S);
    vector = emit_blend(emitter, vector, ir_constant(emitter->to, vector->type, neutral));
    vector = emit_slice(emitter, vector, 0, count);
    IrValue *folded = ir_emit(emitter->to, IR_FOLD, (IrType){vector->type.bits, 0}, 1, &vector);
    folded->imm = op;
    return folded;
}

static IrAccess access_in(const Emitter *emitter, IrSpace space)
{
    return (IrAccess){.space = (uint8_t)space,
                      .order = ir_space_is_offset(space) ? IR_ORDER_PLAIN : emitter->order,
                      .count = 1};
}

IrValue *emit_read(const Emitter *emitter, IrType type, IrSpace space, IrValue *address,
                   int64_t offset, IrValue *mask)
{
    IrValue *read = ir_emit(emitter->to, IR_READ, type, mask ? 2 : 1, (IrValue *[]){address, mask});
    read->access = access_in(emitter, space);
    read->imm = (uint64_t)offset;
    return read;
}

void emit_write(const Emitter *emitter, IrSpace space, IrValue *address, int64_t offset,
                IrValue *value, IrValue *mask)
{
    IrValue *write =
        ir_emit(emitter->to, IR_WRITE, IR_VOID, mask ? 3 : 2, (IrValue *[]){address, value, mask});
    write->access = access_in(emitter, space);
    write->imm = (uint64_t)offset;
}

IrValue *emit_context(const Emitter *emitter, IrType type, size_t offset)
{
    IrValue *read =
        emit_read(emitter, type, IR_SPACE_STATE, emit_i64(emitter, 0), (int64_t)offset, NULL);
    read->access.invariant = offset < CONTEXT(scratch);
    return read;
}

Fork emit_if(Emitter *emitter, IrValue *condition, IrOdds odds)
{
    IrFunction *function = emitter->to->function;
    IrBlock *first = ir_block_create(function);
    Fork fork = {.other = ir_block_create(function), .known = emitter->known.count};
    fork.join = fork.other;
    ir_branch(emitter->to, condition, first, fork.other)->imm = odds;
    emitter->to->block = first;
    return fork;
}

void emit_else(Emitter *emitter, Fork *fork)
{
    fork->join = ir_block_create(emitter->to->function);
    fork->from = emitter->to->block;
    ir_jump(emitter->to, fork->join);
    emit_forget(emitter, fork->known);
    emitter->to->block = fork->other;
}

void emit_end(Emitter *emitter, Fork *fork)
{
    fork->other = emitter->to->block;
    ir_jump(emitter->to, fork->join);
    emit_forget(emitter, fork->known);
    emitter->to->block = fork->join;
}

IrValue *emit_merge(const Emitter *emitter, const Fork *fork, IrValue *first, IrValue *second)
{
    IrValue *phi = ir_emit(emitter->to, IR_PHI, first->type, 0, NULL);
    ir_phi_add(emitter->to->function, phi, fork->from, first);
    ir_phi_add(emitter->to->function, phi, fork->other, second);
    return phi;
}

Repeat emit_count(const Emitter *emitter, IrValue *first, IrValue *end)
{
    IrBuilder *to = emitter->to;
    if (ir_is_constant(first) && ir_equals(end, first->imm + 1))
        return (Repeat){.index = first};
    IrBlock *before = to->block, *top = ir_block_create(to->function);
    ir_jump(to, top);
    to->block = top;
    IrValue *index = ir_emit(to, IR_PHI, first->type, 0, NULL);
    ir_phi_add(to->function, index, before, first);
    return (Repeat){top, index, index, end};
}

static void close_loop(const Emitter *emitter, const Repeat *repeat, IrValue *next, IrValue *again)
{
    IrBuilder *to = emitter->to;
    IrBlock *after = ir_block_create(to->function);
    ir_phi_add(to->function, repeat->state, to->block, next);
    ir_branch(to, again, repeat->top, after);
    to->block = after;
}

void emit_count_by(const Emitter *emitter, const Repeat *repeat, IrValue *step)
{
    if (!repeat->top)
        return;
    IrValue *next = ir_binary(emitter->to, IR_ADD, repeat->index, step);
    close_loop(emitter, repeat, next, ir_binary(emitter->to, IR_NE, next, repeat->end));
}

Repeat emit_each_lane(const Emitter *emitter, IrValue *mask)
{
    if (ir_is_constant(mask) && !(mask->imm & (mask->imm - 1)))
        return (Repeat){.index = ir_unary(emitter->to, IR_CTZ, mask)};
    Repeat repeat = emit_count(emitter, mask, emit_i32(emitter, 0));
    repeat.index = ir_unary(emitter->to, IR_CTZ, repeat.state);
    repeat.end = NULL;
    return repeat;
}

void emit_next(const Emitter *emitter, const Repeat *repeat)
{
    if (repeat->end || !repeat->top) {
        emit_count_by(emitter, repeat, ir_constant(emitter->to, repeat->index->type, 1));
        return;
    }
    IrValue *rest = ir_binary(emitter->to, IR_AND, repeat->state,
                              ir_binary_imm(emitter->to, IR_SUB, repeat->state, 1));
    close_loop(emitter, repeat, rest, ir_binary_imm(emitter->to, IR_NE, rest, 0));
}

/* What reaches beyond a lane: requests to the engine, calls, and warp operations. */
#include "simd/emit.h"

static IrValue *mailbox(const Emitter *emitter)
{
    return emit_context(emitter, IR_I64, CONTEXT(mailbox));
}

/* A scalar goes to lane 0. */
void emit_post(const Emitter *emitter, unsigned operand, IrValue *vector)
{
    if (vector->type.lanes)
        vector = emit_slice(emitter, vector, 0,
                            simd_lanes_covering(simd_mask_bound(emitter->mask), emitter->width));
    size_t offset = offsetof(SimdMailbox, operands) + sizeof(uint64_t) * IR_WARP_SIZE * operand;
    emit_write(emitter, IR_SPACE_GENERIC, mailbox(emitter), (int64_t)offset,
               ir_resize(emitter->to, vector, 64, false), NULL);
}

void emit_request(const Emitter *emitter, SimdRequest request, uint64_t a, IrValue *b, IrValue *c)
{
    IrValue *operands[] = {emit_context(emitter, IR_I64, CONTEXT(service)),
                           mailbox(emitter),
                           emit_i64(emitter, request),
                           emitter->mask,
                           emit_i64(emitter, a),
                           b,
                           c};
    for (size_t i = 0; i < sizeof operands / sizeof(IrValue *); i++)
        operands[i] =
            operands[i] ? ir_resize(emitter->to, operands[i], 64, false) : emit_i64(emitter, 0);
    ir_emit(emitter->to, IR_INVOKE, IR_VOID, sizeof operands / sizeof(IrValue *), operands);
}

IrValue *emit_collect(const Emitter *emitter, unsigned bits)
{
    IrValue *results = emit_read(emitter, emit_vector_type(emitter, 64), IR_SPACE_GENERIC,
                                 mailbox(emitter), offsetof(SimdMailbox, results), NULL);
    return ir_resize(emitter->to, results, bits, false);
}

void emit_fault_if(Emitter *emitter, IrValue *condition, IrFault fault)
{
    Fork fork = emit_if(emitter, condition, IR_ODDS_UNLIKELY);
    emit_request(emitter, SIMD_FAULT, fault, NULL, NULL);
    emit_end(emitter, &fork);
}

static void post_operands(Emitter *emitter, const IrValue *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        emit_post(emitter, i, emit_vector(emitter, value->operands[i]));
}

void emit_helper(Emitter *emitter, const IrValue *helper)
{
    if (ir_helper_info[helper->imm].pure)
        simd_remark(emitter->unit, helper,
                    arena_format(emitter->vectoriser->arena, "scalar call: %s has no vector form",
                                 ir_helper_info[helper->imm].text));
    post_operands(emitter, helper);
    emit_request(emitter, SIMD_HELPER, helper->imm, emitter->facts[GANG_BLOCK_X],
                 ir_binary_imm(emitter->to, IR_MUL, emitter->facts[GANG_NUMBER], emitter->width));
    if (helper->type.bits)
        emit_result(emitter, helper, emit_collect(emitter, helper->type.bits));
}

void emit_call(Emitter *emitter, const IrValue *call)
{
    Vectoriser *vectoriser = emitter->vectoriser;
    IrFunction *callee = vectoriser->units.items[call->callee->index]->target;
    IrValue **operands = ARENA_NEW(vectoriser->arena, IrValue *, GANG_FACTS + call->count);
    for (unsigned i = 0; i < GANG_FACTS; i++)
        operands[i] = emitter->facts[i];
    operands[GANG_MASK] = emitter->mask;
    operands[GANG_FRAME] =
        ir_binary_imm(emitter->to, IR_ADD, operands[GANG_FRAME], emitter->unit->source->frame_size);
    for (uint32_t i = 0; i < call->count; i++)
        operands[GANG_FACTS + i] = emit_vector(emitter, call->operands[i]);
    IrValue *made = ir_emit(emitter->to, IR_CALL, IR_VOID, GANG_FACTS + call->count, operands);
    made->callee = callee;
    IrValue **results = ARENA_NEW(vectoriser->arena, IrValue *, callee->results.count);
    for (uint32_t i = 0; i < callee->results.count; i++)
        results[i] = ir_part(emitter->to, made, callee->results.items[i], i);
    emitter->held[call->id].results = results;
}

static IrValue *shuffle(Emitter *emitter, const IrValue *operation)
{
    const IrValue *source = operation->operands[2];
    IrValue *values = emit_vector(emitter, operation->operands[1]);
    values = emit_blend(emitter, values, ir_constant(emitter->to, values->type, 0));
    if (simd_is_uniform(emitter->unit, source))
        return emit_extract(
            emitter, values,
            ir_binary_imm(emitter->to, IR_AND, emit_lane(emitter, source, 0), IR_WARP_SIZE - 1));
    uint64_t lanes[IR_WARP_SIZE];
    if (simd_constant_lanes(emitter->unit, source, lanes)) {
        for (unsigned lane = 0; lane < IR_WARP_SIZE; lane++)
            lanes[lane] %= IR_WARP_SIZE;
        return emit_permute(emitter, values, NULL, lanes, IR_WARP_SIZE);
    }
    /* A gather from a copy in memory: no CPU permutes so many lanes in one instruction. */
    IrValue *indices =
        ir_binary_imm(emitter->to, IR_AND, emit_vector(emitter, source), IR_WARP_SIZE - 1);
    emit_write(emitter, IR_SPACE_STATE, emit_i64(emitter, 0), CONTEXT(scratch[0]), values, NULL);
    IrValue *gather = ir_emit(emitter->to, IR_GATHER, values->type, 2,
                              (IrValue *[]){emit_i64(emitter, CONTEXT(scratch[0])), indices});
    gather->access = (IrAccess){.space = IR_SPACE_STATE, .count = 1};
    gather->imm = values->type.bits / 8;
    return gather;
}

static IrValue *ballot(Emitter *emitter, const IrValue *operation, bool one_group)
{
    IrValue *votes = emit_to_bits(emitter, emit_vector(emitter, operation->operands[1]));
    votes = ir_binary(emitter->to, IR_AND, votes, emitter->mask);
    const IrValue *members = operation->operands[0];
    return one_group ? ir_binary(emitter->to, IR_AND, votes, emit_lane(emitter, members, 0))
                     : ir_binary(emitter->to, IR_AND, emit_splat(emitter, votes, IR_WARP_SIZE),
                                 emit_vector(emitter, members));
}

static IrValue *reduce(Emitter *emitter, const IrValue *operation)
{
    IrValue *values = emit_vector(emitter, operation->operands[1]);
    Emitter members = *emitter;
    members.mask = ir_binary(emitter->to, IR_AND, emitter->mask,
                             emit_lane(emitter, operation->operands[0], 0));
    return emit_fold(&members, (IrOp)operation->imm, values);
}

/* One trip for each different value. */
static IrValue *match(Emitter *emitter, const IrValue *operation)
{
    IrBuilder *to = emitter->to;
    IrValue *values = emit_vector(emitter, operation->operands[1]);
    IrType type = emit_vector_type(emitter, 32);
    uint32_t left = ir_variable_create(to->function, IR_I32);
    uint32_t found = ir_variable_create(to->function, type);
    ir_set(to, left, emitter->mask);
    ir_set(to, found, ir_constant(to, type, 0));
    IrBlock *top = ir_block_create(to->function), *after = ir_block_create(to->function);
    ir_jump(to, top);
    to->block = top;
    IrValue *first = emit_extract(emitter, values, ir_unary(to, IR_CTZ, ir_get(to, left)));
    IrValue *same = ir_binary(to, IR_EQ, values, emit_splat(emitter, first, IR_WARP_SIZE));
    IrValue *lanes = ir_binary(to, IR_AND, emit_to_bits(emitter, same), emitter->mask);
    ir_set(to, found,
           ir_select(to, same, emit_splat(emitter, lanes, IR_WARP_SIZE), ir_get(to, found)));
    IrValue *rest = ir_binary(to, IR_AND, ir_get(to, left), ir_not(to, lanes));
    ir_set(to, left, ir_binary(to, IR_AND, rest, ir_binary_imm(to, IR_SUB, ir_get(to, left), 1)));
    ir_branch(to, ir_binary_imm(to, IR_NE, ir_get(to, left), 0), top, after);
    to->block = after;
    return ir_binary(to, IR_AND, ir_get(to, found), emit_vector(emitter, operation->operands[0]));
}

/* All members that have not exited are here. */
void emit_warp_operation(Emitter *emitter, const IrValue *operation)
{
    bool one_group = simd_is_uniform(emitter->unit, operation->operands[0]);
    if (operation->op == IR_SHUFFLE) {
        emit_result(emitter, operation, shuffle(emitter, operation));
    } else if (operation->op == IR_BALLOT) {
        emit_result(emitter, operation, ballot(emitter, operation, one_group));
    } else if (operation->op == IR_REDUCE && one_group) {
        emit_result(emitter, operation, reduce(emitter, operation));
    } else if (operation->op == IR_MATCH) {
        emit_result(emitter, operation, match(emitter, operation));
    } else if (operation->op != IR_WARP_SYNC) {
        post_operands(emitter, operation);
        emit_request(emitter, SIMD_WARP, operation->op, emit_i64(emitter, operation->imm), NULL);
        emit_result(emitter, operation, emit_collect(emitter, operation->type.bits));
    }
}

/*
 * Atomics. A block lives on one core, so those in shared memory are plain code, lane by lane. The
 * others are the engine's. Integer atomics on one address are first combined into one.
 */
#include "simd/emit.h"

static IrValue *updated(IrBuilder *to, IrAtomic atomic, IrValue *old, IrValue *const operands[2])
{
    IrValue *first = operands[0], *zero = ir_constant(to, old->type, 0), *wraps;
    switch (atomic) {
    case IR_ATOMIC_INCREMENT:
        wraps = ir_binary(to, IR_LE_U, first, old);
        return ir_select(to, wraps, zero, ir_binary_imm(to, IR_ADD, old, 1));
    case IR_ATOMIC_DECREMENT:
        return ir_binary(to, IR_MIN_U, ir_binary_imm(to, IR_SUB, old, 1), first);
    case IR_ATOMIC_EXCHANGE: return first;
    case IR_ATOMIC_CAS: return ir_select(to, ir_binary(to, IR_EQ, old, first), operands[1], old);
    default: return ir_binary(to, ir_atomic_op(atomic), old, first);
    }
}

static IrValue *update(const Emitter *emitter, const IrValue *atomic, IrValue *address,
                       IrValue *const operands[2])
{
    IrSpace space = atomic->access.space;
    /* What was generic in the source and proves to be shared does not flush. */
    IrAtomic kind =
        atomic->access.atomic == IR_ATOMIC_FADD_FLUSH ? IR_ATOMIC_FADD : atomic->access.atomic;
    address = ir_resize(emitter->to, address, 64, true);
    if (space == IR_SPACE_SHARED)
        address = ir_binary(emitter->to, IR_ADD, address, emitter->facts[GANG_SHARED]);
    IrValue *old = emit_read(emitter, atomic->type, space, address, (int64_t)atomic->imm, NULL);
    emit_write(emitter, space, address, (int64_t)atomic->imm,
               updated(emitter->to, kind, old, operands), NULL);
    return old;
}

static int64_t row(unsigned index)
{
    return (int64_t)(CONTEXT(scratch) + sizeof(uint64_t) * IR_WARP_SIZE * index);
}

static IrValue *in_row(IrBuilder *to, IrValue *lane, IrType type)
{
    return ir_binary_imm(to, IR_MUL, ir_resize(to, lane, 64, false), type.bits / 8);
}

/* Operands that are not `shared` by all lanes wait in the rows of scratch, as the results do. */
static void update_lane(const Emitter *emitter, const IrValue *atomic, IrValue *const shared[3],
                        IrValue *lane)
{
    IrValue *operands[3] = {shared[0], shared[1], shared[2]};
    for (uint32_t i = 0; i < atomic->count; i++) {
        IrType type = atomic->operands[i]->type;
        if (!operands[i])
            operands[i] = emit_read(emitter, type, IR_SPACE_STATE, in_row(emitter->to, lane, type),
                                    row(i), NULL);
    }
    IrValue *old = update(emitter, atomic, operands[0], operands + 1);
    if (emitter->unit->used[atomic->id])
        emit_write(emitter, IR_SPACE_STATE, in_row(emitter->to, lane, atomic->type), row(1), old,
                   NULL);
}

static void private_atomic(Emitter *emitter, const IrValue *atomic)
{
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < atomic->count; i++)
        if (simd_is_uniform(emitter->unit, atomic->operands[i]))
            operands[i] = emit_lane(emitter, atomic->operands[i], 0);
        else
            emit_write(emitter, IR_SPACE_STATE, emit_i64(emitter, 0), row(i),
                       emit_vector(emitter, atomic->operands[i]), NULL);
    if (emit_is_whole(emitter)) {
        /* Taking lanes out of a register costs twice as much as reading them back. */
        emit_fence(emitter, IR_ORDER_SEQUENTIAL, IR_SCOPE_BLOCK);
        for (unsigned lane = 0; lane < emitter->width; lane++)
            update_lane(emitter, atomic, operands, emit_i32(emitter, lane));
    } else {
        Repeat repeat = emit_each_lane(emitter, emitter->mask);
        update_lane(emitter, atomic, operands, repeat.index);
        emit_next(emitter, &repeat);
    }
    if (emitter->unit->used[atomic->id])
        emit_result(
            emitter, atomic,
            emit_context(emitter, emit_vector_type(emitter, atomic->type.bits), (size_t)row(1)));
}

static void request_atomic(const Emitter *emitter, const IrValue *atomic, IrValue *const *operands)
{
    emit_post(emitter, 0, ir_binary_imm(emitter->to, IR_ADD, operands[0], atomic->imm));
    for (uint32_t i = 1; i < atomic->count; i++)
        emit_post(emitter, i, operands[i]);
    emit_request(emitter, SIMD_ATOMIC, atomic->access.atomic, emit_i64(emitter, atomic->type.bits),
                 emit_i64(emitter, atomic->access.order));
}

void emit_atomic(Emitter *emitter, const IrValue *atomic)
{
    const Unit *unit = emitter->unit;
    bool is_global = simd_is_global_access(atomic);
    IrValue *operands[3] = {0};
    if (!is_global)
        emit_alignment_test(emitter, atomic->operands[0], atomic->imm, atomic->type.bits / 8U);
    if (simd_is_uniform(unit, atomic->operands[0]) && !unit->used[atomic->id] &&
        atomic->access.atomic < IR_ATOMIC_FADD) {
        operands[0] = emit_lane(emitter, atomic->operands[0], 0);
        operands[1] = emit_fold(emitter, ir_atomic_op(atomic->access.atomic),
                                emit_vector(emitter, atomic->operands[1]));
        Emitter one = *emitter;
        one.mask = emit_i32(emitter, 1);
        if (is_global)
            request_atomic(&one, atomic, operands);
        else
            update(emitter, atomic, operands[0], operands + 1);
    } else if (is_global) {
        for (uint32_t i = 0; i < atomic->count; i++)
            operands[i] = emit_vector(emitter, atomic->operands[i]);
        request_atomic(emitter, atomic, operands);
        emit_result(emitter, atomic, emit_collect(emitter, atomic->type.bits));
    } else {
        private_atomic(emitter, atomic);
    }
}

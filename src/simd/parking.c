/*
 * Saving and restoring live values at a point; slots.c chose the places.
 *
 * In a gang that has split, lanes that parked at different times may resume together, though their
 * "uniform" values differ. So each lane saves its own, and a step takes only the lanes that agree
 * with the first. Shapes then hold after the point as they did before it.
 */
#include "simd/emit.h"

static unsigned stored_bits(unsigned bits)
{
    return bits < 8 ? 8 : bits;
}

static IrValue *read_gang(const Emitter *emitter, IrType type, IrValue *address, uint32_t offset)
{
    IrType stored = {(uint16_t)stored_bits(type.bits), type.lanes};
    IrValue *value = emit_read(emitter, stored, IR_SPACE_STATE, address, offset, NULL);
    value->access.in_slot = type.lanes;
    return ir_resize(emitter->to, value, type.bits, false);
}

static void write_gang(const Emitter *emitter, uint32_t offset, IrValue *value)
{
    value = ir_resize(emitter->to, value, stored_bits(value->type.bits), false);
    IrValue *address = emitter->gang_state;
    if (value->type.lanes && emitter->first_lane) {
        IrValue *lane = ir_resize(emitter->to, emitter->first_lane, 64, false);
        address = ir_binary(emitter->to, IR_ADD, address,
                            ir_binary_imm(emitter->to, IR_MUL, lane, value->type.bits / 8));
    } else if (value->type.lanes && !emit_is_whole(emitter)) {
        value = emit_blend(emitter, value, read_gang(emitter, value->type, address, offset));
    }
    emit_write(emitter, IR_SPACE_STATE, address, offset, value, NULL);
    emitter->to->block->last->access.in_slot = value->type.lanes && !emitter->first_lane;
}

IrValue *emit_read_slot(const Emitter *emitter, unsigned bits, uint32_t offset)
{
    return read_gang(emitter, emit_vector_type(emitter, bits), emitter->gang_state, offset);
}

static uint32_t block_offset(const Emitter *emitter, bool next, uint32_t offset)
{
    return offset + (next ? emitter->vectoriser->block_slot_bytes : 0);
}

IrValue *emit_read_block(const Emitter *emitter, bool next, uint32_t offset, unsigned bits)
{
    offset = block_offset(emitter, next, offset);
    IrValue *value = emitter->vectoriser->plan->batch > 1
                         ? read_gang(emitter, IR_I64, emitter->block_state, offset)
                         : ir_get(emitter->to, emitter->block_variables + offset / 8);
    return ir_resize(emitter->to, value, bits, false);
}

void emit_write_block(const Emitter *emitter, bool next, uint32_t offset, IrValue *value)
{
    offset = block_offset(emitter, next, offset);
    value = ir_resize(emitter->to, value, 64, false);
    if (emitter->vectoriser->plan->batch > 1)
        emit_write(emitter, IR_SPACE_STATE, emitter->block_state, offset, value, NULL);
    else
        ir_set(emitter->to, emitter->block_variables + offset / 8, value);
}

static void save(Emitter *emitter, const Point *point)
{
    /* All is read before anything is written, since values may share a slot. */
    IrValue **vectors = ARENA_NEW(emitter->vectoriser->arena, IrValue *, point->slots.count);
    for (uint32_t i = 0; i < point->slots.count; i++) {
        const Slot *slot = &point->slots.items[i];
        const IrValue *value = slot->value;
        unsigned run = simd_shape(simd_kernel(emitter->unit), value).run;
        if (slot->per_block)
            emit_write_block(emitter, true, slot->offset, emit_lane(emitter, value, 0));
        else if (!slot->is_vector)
            for (unsigned first = 0; first < emitter->width; first += run)
                write_gang(emitter, slot->offset + first / run * 8,
                           emit_lane(emitter, value, first));
        else if (emitter->written[value->block->index] || value == emitter->start->operation ||
                 (run && emitter->start->together))
            vectors[i] = run ? emit_bases(emitter, value) : emit_vector(emitter, value);
    }
    for (uint32_t i = 0; i < point->slots.count; i++)
        if (vectors[i])
            write_gang(emitter, point->slots.items[i].offset, vectors[i]);
}

static void park_at_barrier(Emitter *emitter, const Point *point)
{
    IrBuilder *to = emitter->to;
    emit_write_block(emitter, true, BLOCK_POINT, emit_i32(emitter, point->number));
    IrValue *alive = emitter->mask;
    if (emitter->first_lane)
        alive = ir_binary(to, IR_OR, ir_binary(to, IR_SHL, alive, emitter->first_lane),
                          read_gang(emitter, IR_I32, emitter->gang_state, GANG_ALIVE));
    if (emitter->unit->exits_early)
        write_gang(emitter, GANG_ALIVE, alive);
    if (!point->result_used)
        return;
    IrValue *votes = emit_to_bits(emitter, emit_vector(emitter, point->operation->operands[2]));
    votes = ir_unary(to, IR_POPCOUNT, ir_binary(to, IR_AND, votes, emitter->mask));
    emit_write_block(emitter, true, BLOCK_VOTES,
                     ir_binary(to, IR_ADD, votes, emit_read_block(emitter, true, BLOCK_VOTES, 32)));
}

static bool is_syncthreads(const IrValue *operation)
{
    bool plain = operation->op == IR_BARRIER;
    for (uint32_t i = 0; i < operation->count; i++)
        plain &= ir_equals(operation->operands[i], 0);
    return plain;
}

void emit_park(Emitter *emitter, const Point *point)
{
    const IrValue *operation = point->operation;
    /* The operands may live in slots that saving overwrites. */
    IrValue *operands[3] = {0};
    for (uint32_t i = 0; i < operation->count; i++)
        operands[i] = emit_vector(emitter, operation->operands[i]);
    save(emitter, point);
    if (emitter->vectoriser->plan->stepped && is_syncthreads(operation)) {
        emit_request(emitter, SIMD_SYNC, 0, NULL, emit_i64(emitter, point->number));
    } else if (emitter->vectoriser->plan->stepped) {
        for (uint32_t i = 0; i < operation->count; i++)
            emit_post(emitter, i, operands[i]);
        emit_request(emitter, SIMD_PARK, operation->op, emit_i64(emitter, operation->imm),
                     emit_i64(emitter, point->number));
    } else if (point->kind == POINT_BARRIER) {
        park_at_barrier(emitter, point);
    } else {
        write_gang(emitter, GANG_YIELDED, emit_i32(emitter, point->number));
        ir_set(emitter->to, emitter->yielded + point->number, ir_constant(emitter->to, IR_I1, 1));
    }
}

/* Takes each run's base from its first lane that is on, and turns off the lanes that differ. */
static void regroup(Emitter *emitter, const IrValue *value, IrValue *saved)
{
    IrBuilder *to = emitter->to;
    unsigned run = simd_shape(emitter->unit, value).run;
    for (unsigned first = 0; first < emitter->width; first += run) {
        IrValue *on = ir_binary_imm(to, IR_AND, emitter->mask, ir_ones(run) << first);
        IrValue *lane = ir_binary_imm(to, IR_AND, ir_unary(to, IR_CTZ, on), emitter->width - 1);
        IrValue *wide = ir_resize(to, saved, stored_bits(value->type.bits), false);
        emit_define(emitter, value, first / run,
                    ir_resize(to, emit_extract(emitter, wide, lane), value->type.bits, false));
    }
    IrValue *agree = emit_to_bits(emitter, ir_binary(to, IR_EQ, saved, emit_bases(emitter, value)));
    emitter->mask = ir_binary(to, IR_AND, emitter->mask, agree);
}

static void restore(Emitter *emitter, const Slot *slot)
{
    const IrValue *value = slot->value;
    unsigned run = simd_shape(emitter->unit, value).run;
    if (slot->per_block)
        emit_define(emitter, value, 0,
                    emit_read_block(emitter, false, slot->offset, value->type.bits));
    else if (!slot->is_vector)
        for (unsigned first = 0; first < emitter->width; first += run)
            emit_define(emitter, value, first / run,
                        read_gang(emitter, value->type, emitter->gang_state,
                                  slot->offset + first / run * 8));
    else if (run)
        regroup(emitter, value, emit_read_slot(emitter, value->type.bits, slot->offset));
    else if (emitter->reachable[value->block->index])
        emit_result(emitter, value, emit_read_slot(emitter, value->type.bits, slot->offset));
    else
        emitter->held[value->id].resident = slot->offset;
}

void emit_resume(Emitter *emitter, const Point *point)
{
    IrBuilder *to = emitter->to;
    const IrValue *operation = point->operation;
    IrValue *given = emitter->mask;
    if (point->result_used && !emitter->vectoriser->plan->stepped)
        emit_result(emitter, operation, emit_read_block(emitter, false, BLOCK_VOTES, 32));
    else if (point->result_used && point->together)
        emit_result(emitter, operation,
                    emit_extract(emitter, emit_collect(emitter, 32), emit_i32(emitter, 0)));
    else if (point->result_used && simd_shape(emitter->unit, operation).run)
        regroup(emitter, operation, emit_collect(emitter, operation->type.bits));
    else if (point->result_used)
        emit_result(emitter, operation, emit_collect(emitter, operation->type.bits));
    for (uint32_t i = 0; i < point->slots.count; i++)
        restore(emitter, &point->slots.items[i]);
    if (given != emitter->mask)
        ir_set(to, emitter->left_over, ir_binary(to, IR_XOR, given, emitter->mask));
    for (uint32_t i = 0; i < point->recomputed.count; i++)
        emit_value(emitter, point->recomputed.items[i]);
}

/* cp.async. The copy is made at once, so waits are only marks for tools. */
#include "ptx/instruction.h"

static void copy_whole(IrBuilder *builder, PtxAddress to, PtxAddress from)
{
    IrValue *load = ir_load(builder, IR_I32, from.access, from.base, from.offset), *words[4];
    for (unsigned i = 0; i < from.access.count; i++)
        words[i] = from.access.count > 1 ? ir_part(builder, load, IR_I32, i) : load;
    ir_store(builder, to.access, to.base, to.offset, words);
}

/* `size` bytes in a loop: one at a time, or 16. */
static void copy_steps(IrBuilder *builder, PtxAddress to, PtxAddress from, IrValue *size,
                       unsigned step, IrBlock *done)
{
    uint32_t counter = ir_variable_create(builder->function, IR_I32);
    IrBlock *loop = ir_block_create(builder->function);
    ir_set(builder, counter, ptx_word(builder, 0));
    ir_branch(builder, ir_binary_imm(builder, IR_EQ, size, 0), done, loop);

    builder->block = loop;
    to.access.count = from.access.count = step == 1 ? 1 : 4;
    IrValue *index = ir_get(builder, counter);
    from.base = ir_binary(builder, IR_ADD, from.base,
                          ir_resize(builder, index, from.base->type.bits, false));
    to.base =
        ir_binary(builder, IR_ADD, to.base, ir_resize(builder, index, to.base->type.bits, false));
    if (step == 1) {
        IrValue *byte = ir_load(builder, IR_I8, from.access, from.base, from.offset);
        ir_store(builder, to.access, to.base, to.offset, &byte);
    } else {
        copy_whole(builder, to, from);
    }
    index = ir_binary_imm(builder, IR_ADD, index, step);
    ir_set(builder, counter, index);
    ir_branch(builder, ir_binary(builder, IR_LT_U, index, size), loop, done);
}

/* The fourth operand is a count of bytes, or a predicate that says to read none. */
static IrValue *bytes_to_read(PtxInstruction *in, IrValue *whole)
{
    const PtxOperand *operand = in->operands[3];
    if (operand->kind != PTX_OPERAND_REGISTER || operand->place->bits != 1)
        return ptx_source_bits(in, 3, 32);
    return ir_select(in->builder, ptx_source_bits(in, 3, 1), ptx_word(in->builder, 0), whole);
}

static bool mark_grouping(PtxInstruction *in)
{
    enum { COMMIT, WAIT, WAIT_ALL };
    int action = ptx_choose(in, "commit_group wait_group wait_all");
    if (action == WAIT)
        ptx_need_operands(in, 1, 1);
    if (action == COMMIT || action == WAIT_ALL)
        ptx_mark(in, NULL, IR_MARK_COPY_COMMIT, 0, 0);
    if (action == WAIT || action == WAIT_ALL)
        ptx_mark(in, NULL, IR_MARK_COPY_WAIT, action == WAIT ? ptx_source_bits(in, 0, 32)->imm : 0,
                 0);
    return action >= 0;
}

static void copy_bulk(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    if (ptx_take(in, "tensor"))
        ptx_decline(in);
    if (ptx_choose(in, "commit_group wait_group prefetch") >= 0) {
        ptx_expand_hint(in);
        return;
    }
    IrAccess target = {.space = ptx_take_space(in)}, source = {.space = ptx_take_space(in)};
    uint32_t barriers = ptx_must_choose(in, "bulk_group mbarrier::complete_tx::bytes");
    uint32_t count = 3 + barriers + ptx_take_ordering(in, &source);
    if (in->count > count)
        ptx_decline(in);
    ptx_need_operands(in, count, count);
    IrBlock *done = ir_block_create(builder->function);
    PtxAddress to = ptx_address(in, in->operands[0], target);
    PtxAddress from = ptx_address(in, in->operands[1], source);
    copy_steps(builder, to, from, ptx_source_bits(in, 2, 32), 16, done);
    builder->block = done;
    if (barriers)
        ptx_complete_bytes(in, 2, 3);
}

void ptx_expand_copy(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    if (ptx_take(in, "reduce") || !ptx_take(in, "async"))
        ptx_decline(in);
    if (ptx_take(in, "bulk")) {
        copy_bulk(in);
        return;
    }
    if (mark_grouping(in))
        return;
    IrAccess shared = {.space = ptx_take_space(in)}, global = {.space = ptx_take_space(in)};
    if (shared.space != IR_SPACE_SHARED || global.space != IR_SPACE_GLOBAL)
        ptx_decline(in);
    uint32_t policies = ptx_take_ordering(in, &global);
    ptx_need_operands(in, 3 + policies, 4 + policies);
    IrValue *whole = ptx_source_bits(in, 2, 32);
    if (!ir_equals(whole, 4) && !ir_equals(whole, 8) && !ir_equals(whole, 16))
        ptx_reject(in, "copies 4, 8 or 16 bytes");
    shared.count = global.count = (uint8_t)(whole->imm / 4);
    PtxAddress to = ptx_address(in, in->operands[0], shared);
    PtxAddress from = ptx_address(in, in->operands[1], global);
    IrValue *size = in->count == 4 + policies ? bytes_to_read(in, whole) : whole;
    ptx_mark(in, NULL, IR_MARK_COPY_START, 0, 0);
    if (ir_equals(size, whole->imm)) {
        copy_whole(builder, to, from);
        ptx_mark(in, NULL, IR_MARK_COPY_END, 0, 0);
        return;
    }
    IrBlock *all = ir_block_create(builder->function), *part = ir_block_create(builder->function);
    IrBlock *done = ir_block_create(builder->function);
    ir_branch(builder, ir_binary(builder, IR_LT_U, size, whole), part, all);
    builder->block = part;
    IrValue *zero = ptx_word(builder, 0);
    ir_store(builder, to.access, to.base, to.offset, (IrValue *[]){zero, zero, zero, zero});
    copy_steps(builder, to, from, size, 1, done);
    builder->block = all;
    copy_whole(builder, to, from);
    ir_jump(builder, done);
    builder->block = done;
    ptx_mark(in, NULL, IR_MARK_COPY_END, 0, 0);
}

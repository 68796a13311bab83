/* The video instructions, without selectors of bytes and halves. */
#include "ptx/instruction.h"

/* Element `index` of operand `operand`, extended by its own type to `width` bits. */
static IrValue *element(PtxInstruction *in, uint32_t operand, unsigned index, unsigned bits,
                        unsigned width)
{
    const PtxType *type = ptx_need_type(in, in->type_count - 3 + operand, PTX_I32);
    IrValue *x = ptx_extract(in->builder, ptx_source(in, operand), index * bits, bits);
    return ir_resize(in->builder, x, width, type->is_signed);
}

static IrValue *combine(PtxInstruction *in, IrValue *x, IrValue *y)
{
    IrBuilder *builder = in->builder;
    switch (in->variant) {
    case PTX_VIDEO_ADD: return ir_binary(builder, IR_ADD, x, y);
    case PTX_VIDEO_SUB: return ir_binary(builder, IR_SUB, x, y);
    case PTX_VIDEO_MIN: return ir_binary(builder, IR_MIN_S, x, y);
    case PTX_VIDEO_MAX: return ir_binary(builder, IR_MAX_S, x, y);
    case PTX_VIDEO_DIFFERENCE:
        x = ir_binary(builder, IR_SUB, x, y);
        return ir_binary(builder, IR_MAX_S, x, ptx_negate(builder, x));
    case PTX_VIDEO_AVERAGE: /* halves go away from zero */
        x = ir_binary(builder, IR_ADD, x, y);
        x = ir_binary(builder, IR_ADD, x, ir_binary_imm(builder, IR_SHR_S, x, x->type.bits - 1));
        return ir_binary_imm(builder, IR_SHR_S, ir_binary_imm(builder, IR_ADD, x, 1), 1);
    case PTX_VIDEO_SET:
        return ir_resize(builder, ptx_compare_integers(in, x, y, true), x->type.bits, false);
    default:
        y = ptx_must_choose(in, "wrap clamp") ? ir_binary_imm(builder, IR_MIN_U, y, 32)
                                              : ir_binary_imm(builder, IR_AND, y, 31);
        return ir_binary(builder, in->variant == PTX_VIDEO_SHL ? IR_SHL : IR_SHR_S, x, y);
    }
}

/* Works in `width` bits, which hold any result exactly. Takes the modifiers that it needs. */
static IrValue *result_element(PtxInstruction *in, unsigned index, unsigned bits, unsigned width)
{
    IrValue *x = element(in, 1, index, bits, width), *y = element(in, 2, index, bits, width);
    IrValue *result = combine(in, x, y);
    return ptx_take(in, "sat") ? ptx_clamp(in->builder, result, bits, in->types[0]->is_signed)
                               : result;
}

void ptx_expand_video(PtxInstruction *in)
{
    static const IrOp merges[] = {IR_ADD, IR_MIN_S, IR_MAX_S};
    int merge = ptx_choose(in, "add min max");
    ptx_need_operands(in, merge < 0 ? 3 : 4, merge < 0 ? 3 : 4);
    IrValue *result = result_element(in, 0, 32, 64);
    if (merge >= 0) {
        bool is_signed = in->variant != PTX_VIDEO_SET && in->types[0]->is_signed;
        result = ir_binary(in->builder, merges[merge], result,
                           ir_resize(in->builder, ptx_source(in, 3), 64, is_signed));
    }
    ptx_write(in, in->operands[0], ir_resize(in->builder, result, 32, false), false);
}

static void expand_packed(PtxInstruction *in, unsigned count)
{
    bool adds = ptx_take(in, "add");
    IrValue *parts[4], *sum = ptx_source(in, 3);
    const PtxInstruction untaken = *in;
    for (unsigned i = 0; i < count; i++) {
        *in = untaken;
        IrValue *result = result_element(in, i, 32 / count, 32);
        sum = ir_binary(in->builder, IR_ADD, sum, result);
        parts[i] = ir_resize(in->builder, result, 32 / count, false);
    }
    ptx_write(in, in->operands[0], adds ? sum : ptx_join(in->builder, parts, count), false);
}

void ptx_expand_video2(PtxInstruction *in)
{
    expand_packed(in, 2);
}

void ptx_expand_video4(PtxInstruction *in)
{
    expand_packed(in, 4);
}

/* Changes of format, flushing and clamping, in core operations. */
#include "ptx/real.h"

PtxFinish ptx_take_rounding(PtxInstruction *in)
{
    int rounding = ptx_choose(in, "rn rz rm rp");
    return (PtxFinish){.mode = {.from = in->type->format,
                                .to = in->type->format,
                                .rounding = rounding < 0 ? IR_ROUND_NEAREST : (IrRounding)rounding,
                                .flush = ptx_take(in, "ftz")}};
}

IrValue *ptx_widen(IrBuilder *builder, IrValue *x, IrFormat format)
{
    if (format == IR_FORMAT_BF16)
        return ir_binary_imm(builder, IR_SHL, ir_resize(builder, x, 32, false), 16);
    return format == IR_FORMAT_F16 ? ir_convert(builder, IR_FCONVERT, 32, x) : x;
}

IrValue *ptx_narrow(IrBuilder *builder, IrValue *x, IrFormat format)
{
    if (format != IR_FORMAT_BF16)
        return format == IR_FORMAT_F16 ? ir_convert(builder, IR_FCONVERT, 16, x) : x;
    IrValue *odd = ir_binary_imm(builder, IR_AND, ir_binary_imm(builder, IR_SHR_U, x, 16), 1);
    IrValue *rounded = ir_binary(builder, IR_ADD, ir_binary_imm(builder, IR_ADD, x, 0x7fff), odd);
    IrValue *is_nan = ir_binary(builder, IR_FUNORDERED, x, x);
    return ptx_extract(builder, ir_select(builder, is_nan, ptx_word(builder, INT32_MAX), rounded),
                       16, 16);
}

IrValue *ptx_round_double(IrBuilder *builder, IrValue *x, IrRounding rounding)
{
    IrValue *nearest = ir_convert(builder, IR_FCONVERT, 32, x);
    if (rounding == IR_ROUND_NEAREST)
        return nearest;
    IrValue *back = ir_convert(builder, IR_FCONVERT, 64, nearest);
    if (rounding == IR_ROUND_ZERO) {
        IrValue *size = ir_unary(builder, IR_FABS, x);
        IrValue *grew = ir_binary(builder, IR_FLT, size, ir_unary(builder, IR_FABS, back));
        return ir_binary(builder, IR_ADD, nearest, ir_resize(builder, grew, 32, true));
    }
    bool is_up = rounding == IR_ROUND_UP;
    IrValue *missed = ir_binary(builder, IR_FLT, is_up ? back : x, is_up ? x : back);
    IrValue *upward =
        ir_binary_imm(builder, IR_OR, ir_binary_imm(builder, IR_SHR_S, nearest, 31), 1);
    IrValue *neighbour = ir_binary(builder, is_up ? IR_ADD : IR_SUB, nearest, upward);
    return ir_select(builder, missed, neighbour, nearest);
}

IrValue *ptx_round_double_to_odd(IrBuilder *builder, IrValue *x)
{
    IrValue *cut = ptx_round_double(builder, x, IR_ROUND_ZERO);
    IrValue *is_exact = ir_binary(builder, IR_FEQ, x, ir_convert(builder, IR_FCONVERT, 64, cut));
    return ir_select(builder, is_exact, cut, ir_binary_imm(builder, IR_OR, cut, 1));
}

IrValue *ptx_zero_below(IrBuilder *builder, IrValue *x, IrValue *measure, double limit)
{
    IrValue *is_below = ptx_float_imm(builder, IR_FLT, ir_unary(builder, IR_FABS, measure), limit);
    return ir_select(builder, is_below, ir_binary_imm(builder, IR_AND, x, ptx_sign_bit(x)), x);
}

IrValue *ptx_mark_flush(IrValue *flushed, const IrValue *x)
{
    if (flushed->op == IR_SELECT && flushed->operands[2] == x)
        flushed->imm = IR_IS_FLUSH;
    return flushed;
}

IrValue *ptx_flushed(PtxInstruction *in, IrValue *x)
{
    PtxBody *body = &in->reader->body;
    while (body->flushed.count <= x->id)
        LIST_PUSH(in->reader->scratch, body->flushed, false);
    body->flushed.items[x->id] = true;
    return x;
}

IrValue *ptx_flush(PtxInstruction *in, IrValue *x, IrFormat format)
{
    static const uint64_t exponents[] = {[IR_FORMAT_F16] = 0x7c00,
                                         [IR_FORMAT_BF16] = 0x7f80,
                                         [IR_FORMAT_F32] = 0x7f800000,
                                         [IR_FORMAT_F64] = 0x7ff0000000000000};
    IrBuilder *builder = in->builder;
    const PtxBody *body = &in->reader->body;
    if (format == IR_FORMAT_F32 && x->id < body->flushed.count && body->flushed.items[x->id])
        return x;
    IrValue *exponent = ir_binary_imm(builder, IR_AND, x, exponents[format]);
    IrValue *is_tiny = ir_binary_imm(builder, IR_EQ, exponent, 0);
    IrValue *zero = ir_binary_imm(builder, IR_AND, x, ptx_sign_bit(x));
    IrValue *flushed = ir_select(builder, is_tiny, zero, x);
    return ptx_flushed(in, format == IR_FORMAT_F32 ? ptx_mark_flush(flushed, x) : flushed);
}

IrValue *ptx_finish(IrBuilder *builder, IrValue *x, const PtxFinish *finish)
{
    if (!finish->saturates && !finish->is_relu)
        return x;
    IrFormat format = finish->mode.to;
    IrValue *number = ptx_widen(builder, x, format), *zero = ir_constant(builder, x->type, 0);
    if (finish->is_relu)
        return ir_select(builder, ptx_float_imm(builder, IR_FLE, number, 0), zero, x);
    IrValue *one = ptx_narrow(builder, ir_float(builder, number->type, 1), format);
    IrValue *is_positive = ir_binary(builder, IR_FLT, ir_float(builder, number->type, 0), number);
    return ir_select(builder, is_positive, ir_binary(builder, IR_MIN_S, x, one), zero);
}

IrValue *ptx_soft(IrBuilder *builder, IrHelper helper, IrFloatMode mode, unsigned bits,
                  uint32_t count, IrValue *const *operands)
{
    IrValue *all[IR_HELPER_OPERANDS] = {ptx_word(builder, ir_float_mode_bits(mode))};
    for (uint32_t i = 0; i < count; i++)
        all[1 + i] = operands[i];
    return ptx_helper(builder, helper, (IrType){(uint16_t)bits, 0}, 1 + count, all);
}

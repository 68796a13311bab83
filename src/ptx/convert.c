/* cvt. What a core operation cannot round as asked goes to the soft conversion. */
#include "ptx/real.h"

#include <float.h>

static const unsigned integers = PTX_I8 | PTX_INTEGERS;

static IrValue *integer_to_integer(PtxInstruction *in, IrValue *x, const PtxType *to)
{
    IrBuilder *builder = in->builder;
    const PtxType *from = in->type;
    if (ptx_take(in, "sat")) {
        if (!from->is_signed && to->bits <= from->bits)
            x = ir_binary_imm(builder, IR_MIN_U, x, ir_ones(to->bits - to->is_signed));
        else if (from->is_signed && (to->bits < from->bits || !to->is_signed))
            x = ptx_clamp(builder, x, to->bits, to->is_signed);
    }
    return ir_resize(builder, x, to->bits, from->is_signed);
}

static IrValue *integer_to_float(PtxInstruction *in, IrValue *x, const PtxType *to)
{
    IrBuilder *builder = in->builder;
    bool is_signed = in->type->is_signed;
    PtxFinish finish = ptx_take_rounding(in);
    finish.mode.from = is_signed ? IR_FORMAT_S64 : IR_FORMAT_U64;
    finish.mode.to = to->format;
    finish.saturates = ptx_take(in, "sat");
    /* An integer that a float rounds is too large for a half anyway, but not for a bfloat16. */
    bool is_exact = to->bits > x->type.bits && to->bits >= 32;
    bool rounds_twice = to->format == IR_FORMAT_BF16 && x->type.bits > 16;
    if (is_exact || (finish.mode.rounding == IR_ROUND_NEAREST && !rounds_twice)) {
        x = x->type.bits < 32 ? ir_resize(builder, x, 32, is_signed) : x;
        IrOp op = is_signed || in->type->bits < 32 ? IR_S_TO_F : IR_U_TO_F;
        x = ptx_narrow(builder, ir_convert(builder, op, to->bits == 64 ? 64 : 32, x), to->format);
    } else {
        x = ir_resize(builder, x, 64, is_signed);
        x = ptx_soft(builder, IR_HELPER_CONVERT, finish.mode, to->bits, 1, &x);
    }
    x = ptx_finish(builder, x, &finish);
    return finish.mode.flush ? ptx_flushed(in, x) : x;
}

static const char integer_roundings[] = "rni rzi rmi rpi";
static const IrOp rounders[] = {IR_FRINT, IR_FTRUNC, IR_FFLOOR, IR_FCEIL};

static IrValue *float_to_integer(PtxInstruction *in, IrValue *x, const PtxType *to)
{
    IrBuilder *builder = in->builder;
    IrOp rounder = rounders[ptx_must_choose(in, integer_roundings)];
    ptx_ignore(in, "sat");
    bool flushes = ptx_take(in, "ftz") && in->type->family == PTX_F32;
    if (flushes && (rounder == IR_FFLOOR || rounder == IR_FCEIL))
        x = ptx_flush(in, x, IR_FORMAT_F32);
    x = ptx_widen(builder, x, in->type->format);
    IrValue *whole = rounder == IR_FTRUNC ? x : ir_unary(builder, rounder, x);
    IrOp op = to->is_signed || to->bits < 32 ? IR_F_TO_S : IR_F_TO_U;
    IrValue *result = ir_convert(builder, op, to->bits == 64 ? 64 : 32, whole);
    if (to->bits < 32)
        result = ir_resize(builder, ptx_clamp(builder, result, to->bits, to->is_signed), to->bits,
                           false);
    if (to->bits < 64 && x->type.bits < 64)
        return result;
    /* Where 64 bits are involved, the hardware answers a NaN with the top bit alone. */
    return ir_select(builder, ir_binary(builder, IR_FUNORDERED, x, x),
                     ir_constant(builder, result->type, ptx_sign_bit(result)), result);
}

static bool is_byte_format(IrFormat format)
{
    return format == IR_FORMAT_E4M3 || format == IR_FORMAT_E5M2;
}

/* From a float or a double. */
static IrValue *change_format(IrBuilder *builder, IrValue *x, IrFloatMode mode, unsigned bits)
{
    bool is_double = x->type.bits == 64;
    if (bits == 64)
        return is_double ? x : ir_convert(builder, IR_FCONVERT, 64, x);
    if (mode.to == IR_FORMAT_F32 && !is_double)
        return x;
    if (mode.to == IR_FORMAT_F32 && !mode.flush)
        return ptx_round_double(builder, x, mode.rounding);
    bool is_nearest = mode.rounding == IR_ROUND_NEAREST && !mode.finite;
    if (mode.to == IR_FORMAT_F32 && is_nearest)
        return ptx_zero_below(builder, ptx_round_double(builder, x, mode.rounding), x,
                              FLT_MIN - 0x1p-151);
    if (bits == 16 && is_nearest)
        return ptx_narrow(builder, is_double ? ptx_round_double_to_odd(builder, x) : x, mode.to);
    mode.from = is_double ? IR_FORMAT_F64 : IR_FORMAT_F32;
    x = ptx_soft(builder, IR_HELPER_CONVERT, mode, bits, 1, &x);
    return mode.to == IR_FORMAT_TF32 ? ir_binary_imm(builder, IR_SHL, x, 13) : x;
}

/* To nearest with ties away. The hardware only cuts a NaN, even if that leaves an infinity. */
static IrValue *round_away_to_tf32(IrBuilder *builder, IrValue *x, bool is_finite)
{
    IrValue *size = ir_unary(builder, IR_FABS, x);
    IrValue *rounded = ir_binary_imm(builder, IR_ADD, size, 0x1000);
    if (is_finite)
        rounded = ir_binary_imm(builder, IR_MIN_U, rounded, 0x7f7fffff);
    rounded = ir_binary(builder, IR_OR, rounded, ir_binary_imm(builder, IR_AND, x, 0x80000000));
    rounded = ir_select(builder, ir_binary(builder, IR_FUNORDERED, x, x), x, rounded);
    return ir_binary_imm(builder, IR_AND, rounded, ~0x1fffULL);
}

typedef struct {
    PtxFinish finish;
    int rounder; /* to an integer; or -1 */
    unsigned bits;
} Conversion;

static IrValue *convert_element(PtxInstruction *in, IrValue *x, const Conversion *how)
{
    IrBuilder *builder = in->builder;
    IrFloatMode mode = how->finish.mode;
    ptx_mark_operands(in, &x, 1);
    if (is_byte_format(mode.from)) {
        IrFloatMode exact = {.from = mode.from, .to = IR_FORMAT_F32};
        x = ptx_soft(builder, IR_HELPER_CONVERT, exact, 32, 1, &x);
    }
    x = ptx_widen(builder, x, mode.from);
    /* .ftz concerns floats alone, and not those that become halves. */
    bool is_single = mode.from == IR_FORMAT_F32 || mode.from == IR_FORMAT_BF16;
    if (mode.flush && is_single && mode.to != IR_FORMAT_F16)
        x = ptx_flush(in, x, IR_FORMAT_F32);
    mode.flush &= mode.to == IR_FORMAT_F32;
    if (how->rounder >= 0)
        x = ir_unary(builder, rounders[how->rounder], x);
    /* Both clamps end at numbers that every format has, so they may come before rounding. */
    PtxFinish clamps = how->finish;
    clamps.mode.to = x->type.bits == 64 ? IR_FORMAT_F64 : IR_FORMAT_F32;
    x = change_format(builder, ptx_finish(builder, x, &clamps), mode, how->bits);
    x = ptx_mark_result(in, x, how->rounder < 0 ? IR_FCONVERT : rounders[how->rounder],
                        how->finish);
    return mode.flush ? ptx_flushed(in, x) : x;
}

static IrValue *float_to_float(PtxInstruction *in, IrValue *x, const PtxType *to)
{
    IrBuilder *builder = in->builder;
    Conversion how = {ptx_take_rounding(in), ptx_choose(in, integer_roundings),
                      ptx_element_bits(to)};
    how.finish.mode.to = to->format;
    how.finish.mode.finite = !(to->family & PTX_REALS) && ptx_take(in, "satfinite");
    if (to->family == PTX_TF32 && in->type->family == PTX_F32 && ptx_take(in, "rna")) {
        ptx_mark_operands(in, &x, 1);
        return ptx_mark_result(in, round_away_to_tf32(builder, x, how.finish.mode.finite),
                               IR_FCONVERT, how.finish);
    }
    how.finish.saturates = ptx_take(in, "sat");
    how.finish.is_relu = ptx_take(in, "relu");
    if (to->elements == 1)
        return convert_element(in, x, &how);
    /* Of two sources, the first goes to the upper half. */
    unsigned bits = ptx_element_bits(in->type);
    IrValue *low = in->count == 3 ? ptx_source(in, 2) : ptx_extract(builder, x, 0, bits);
    IrValue *high = in->count == 3 ? x : ptx_extract(builder, x, bits, bits);
    low = convert_element(in, low, &how);
    high = convert_element(in, high, &how);
    return ptx_join(builder, (IrValue *[]){low, high}, 2);
}

/* The third type, if there is one, is of the word that the elements are shifted into. */
void ptx_expand_convert_pack(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    const PtxType *to = ptx_need_type(in, 0, in->type_count == 2 ? PTX_I16 : PTX_I4 | PTX_I8);
    ptx_need_type(in, 1, PTX_I32);
    ptx_need_operands(in, in->type_count + 1, in->type_count + 1);
    if (!ptx_take(in, "pack") || !ptx_take(in, "sat"))
        ptx_decline(in);
    IrValue *result = in->count == 4 ? ptx_source(in, 3) : ptx_word(builder, 0);
    for (uint32_t i = 1; i <= 2; i++) {
        IrValue *element = ptx_clamp(builder, ptx_source(in, i), to->bits, to->is_signed);
        element = ir_binary_imm(builder, IR_AND, element, ir_ones(to->bits));
        result =
            ir_binary(builder, IR_OR, ir_binary_imm(builder, IR_SHL, result, to->bits), element);
    }
    ptx_write(in, in->operands[0], result, false);
}

void ptx_expand_convert(PtxInstruction *in)
{
    const PtxType *from = in->type;
    unsigned scalars = integers | PTX_HALF | PTX_REALS, pairs = PTX_HALF2 | PTX_F8X2;
    unsigned from_single = from->family == PTX_F32 ? pairs | PTX_TF32 : 0;
    const PtxType *to = ptx_need_type(in, 0, from->elements > 1 ? pairs : scalars | from_single);
    if (in->count == 3 && !from->is_float && !to->is_float && in->modifier_count == 2) {
        ptx_expand_convert_pack(in);
        return;
    }
    uint32_t count = to->elements > from->elements ? 3 : 2;
    if (in->count > count && to->elements > 1)
        ptx_decline(in); /* the random bits of .rs */
    ptx_need_operands(in, count, count);
    IrValue *x = ptx_source(in, 1);
    if (from->is_float)
        x = to->is_float ? float_to_float(in, x, to) : float_to_integer(in, x, to);
    else
        x = to->is_float ? integer_to_float(in, x, to) : integer_to_integer(in, x, to);
    ptx_write(in, in->operands[0], x, to->is_signed);
}

/* Logic, shifts, bit fields and permutations of bytes. */
#include "ptx/instruction.h"

void ptx_expand_logic(PtxInstruction *in)
{
    IrValue *x = ptx_source(in, 1), *y = ptx_source(in, 2);
    ptx_result(in, ir_binary(in->builder, (IrOp)in->variant, x, y));
}

/* not, and as variant 1 cnot. */
void ptx_expand_not(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    IrValue *x = ptx_source(in, 1);
    ptx_result(in, in->variant ? ir_resize(builder, ir_binary_imm(builder, IR_EQ, x, 0),
                                           x->type.bits, false)
                               : ir_not(builder, x));
}

/* The function of `count` inputs with that truth table. The first input picks the table's half. */
static IrValue *boolean_function(IrBuilder *builder, unsigned table, IrValue **inputs,
                                 unsigned count)
{
    if (!count)
        return ptx_word(builder, table ? UINT32_MAX : 0);
    unsigned half = 1U << (count - 1), all = (1U << half) - 1;
    unsigned low = table & all, high = table >> half;
    if (low == high)
        return boolean_function(builder, low, inputs + 1, count - 1);
    if (low == all || !high) {
        IrValue *rest = boolean_function(builder, high ? high : low, inputs + 1, count - 1);
        return ir_binary(builder, high ? IR_OR : IR_AND, ir_not(builder, inputs[0]), rest);
    }
    IrValue *if_clear = boolean_function(builder, low, inputs + 1, count - 1);
    if (high == all)
        return ir_binary(builder, IR_OR, inputs[0], if_clear);
    IrValue *change = boolean_function(builder, low ^ high, inputs + 1, count - 1);
    return ir_binary(builder, IR_XOR, if_clear, ir_binary(builder, IR_AND, inputs[0], change));
}

void ptx_expand_truth_table(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    int combine = ptx_choose(in, "or and");
    ptx_need_operands(in, combine < 0 ? 5 : 6, combine < 0 ? 5 : 6);
    IrValue *inputs[3], *table = ptx_source(in, 4);
    for (uint32_t i = 0; i < 3; i++)
        inputs[i] = ptx_source(in, 1 + i);
    if (!ir_is_constant(table))
        ptx_reject(in, "needs a constant table");
    IrValue *result = boolean_function(builder, table->imm & 0xff, inputs, 3);
    if (combine >= 0 && in->operands[0]->second) {
        IrValue *is_set = ir_binary_imm(builder, IR_NE, result, 0);
        ptx_write(in, in->operands[0]->second,
                  ir_binary(builder, combine ? IR_AND : IR_OR, is_set, ptx_source_bits(in, 5, 1)),
                  false);
    }
    ptx_result(in, result);
}

/* Shifts by a 32-bit count, whatever the width of `x`. */
static IrValue *shift(IrBuilder *builder, IrOp op, IrValue *x, IrValue *count)
{
    if (x->type.bits < 32)
        count = ir_binary_imm(builder, IR_MIN_U, count, x->type.bits);
    return ir_binary(builder, op, x, ir_resize(builder, count, x->type.bits, false));
}

void ptx_expand_shift(PtxInstruction *in)
{
    IrOp op = in->variant == IR_SHR_U && in->type->is_signed ? IR_SHR_S : (IrOp)in->variant;
    IrValue *x = ptx_source(in, 1);
    ptx_result(in, shift(in->builder, op, x, ptx_source_bits(in, 2, 32)));
}

static IrValue *limit_count(IrBuilder *builder, IrValue *count, bool clamps)
{
    return clamps ? ir_binary_imm(builder, IR_MIN_U, count, 32)
                  : ir_binary_imm(builder, IR_AND, count, 31);
}

static IrValue *subtract_from(IrBuilder *builder, uint64_t constant, IrValue *x)
{
    return ir_binary(builder, IR_SUB, ir_constant(builder, x->type, constant), x);
}

void ptx_expand_funnel_shift(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    bool is_right = ptx_must_choose(in, "l r"), clamps = ptx_must_choose(in, "wrap clamp");
    IrValue *count = limit_count(builder, ptx_source(in, 3), clamps);
    IrValue *rest = subtract_from(builder, 32, count);
    IrValue *low = ir_binary(builder, IR_SHR_U, ptx_source(in, 1), is_right ? count : rest);
    IrValue *high = ir_binary(builder, IR_SHL, ptx_source(in, 2), is_right ? rest : count);
    ptx_result(in, ir_binary(builder, IR_OR, high, low));
}

void ptx_expand_count_bits(PtxInstruction *in)
{
    IrValue *count = ir_unary(in->builder, (IrOp)in->variant, ptx_source(in, 1));
    ptx_result(in, ir_resize(in->builder, count, 32, false));
}

void ptx_expand_reverse(PtxInstruction *in)
{
    ptx_result(in, ir_unary(in->builder, IR_REVERSE, ptx_source(in, 1)));
}

void ptx_expand_find_bit(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    unsigned top = in->type->bits - 1;
    IrValue *x = ptx_source(in, 1);
    if (in->type->is_signed)
        x = ir_binary(builder, IR_XOR, x, ir_binary_imm(builder, IR_SHR_S, x, top));
    IrValue *zeros = ir_resize(builder, ir_unary(builder, IR_CLZ, x), 32, false);
    if (ptx_take(in, "shiftamt"))
        ptx_result(in, ir_select(builder, ir_binary_imm(builder, IR_EQ, x, 0),
                                 ptx_word(builder, UINT32_MAX), zeros));
    else
        ptx_result(in, subtract_from(builder, top, zeros));
}

void ptx_expand_nth_bit(PtxInstruction *in)
{
    IrValue *operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = ptx_source(in, 1 + i);
    ptx_result(in, ptx_helper(in->builder, IR_HELPER_NTH_SET_BIT, IR_I32, 3, operands));
}

static IrValue *low_ones(IrBuilder *builder, IrType type, IrValue *count)
{
    return ir_not(builder, shift(builder, IR_SHL, ir_constant(builder, type, UINT64_MAX), count));
}

/* Keeps the low `length` bits, at most all, and fills the rest with zeros or the last one kept. */
static IrValue *extend(IrBuilder *builder, IrValue *x, IrValue *length, bool is_signed)
{
    if (!is_signed)
        return ir_binary(builder, IR_AND, x, low_ones(builder, x->type, length));
    IrValue *spare = subtract_from(builder, x->type.bits,
                                   ir_binary_imm(builder, IR_MIN_U, length, x->type.bits));
    return shift(builder, IR_SHR_S, shift(builder, IR_SHL, x, spare), spare);
}

static IrValue *field_operand(PtxInstruction *in, uint32_t index)
{
    return ir_binary_imm(in->builder, IR_AND, ptx_source_bits(in, index, 32), 0xff);
}

void ptx_expand_extract_field(PtxInstruction *in)
{
    bool is_signed = in->type->is_signed;
    IrValue *position = field_operand(in, 2), *length = field_operand(in, 3);
    IrValue *x = shift(in->builder, is_signed ? IR_SHR_S : IR_SHR_U, ptx_source(in, 1), position);
    ptx_result(in, extend(in->builder, x, length, is_signed));
}

void ptx_expand_insert_field(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    IrValue *field = ptx_source(in, 1), *position = field_operand(in, 3);
    IrValue *ones = low_ones(builder, field->type, field_operand(in, 4));
    IrValue *outside = ir_not(builder, shift(builder, IR_SHL, ones, position));
    IrValue *kept = ir_binary(builder, IR_AND, ptx_source(in, 2), outside);
    IrValue *placed = shift(builder, IR_SHL, ir_binary(builder, IR_AND, field, ones), position);
    ptx_result(in, ir_binary(builder, IR_OR, kept, placed));
}

void ptx_expand_extend_field(PtxInstruction *in)
{
    bool clamps = ptx_must_choose(in, "wrap clamp");
    IrValue *length = limit_count(in->builder, ptx_source(in, 2), clamps);
    ptx_result(in, extend(in->builder, ptx_source(in, 1), length, in->type->is_signed));
}

void ptx_expand_field_mask(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    bool clamps = ptx_must_choose(in, "wrap clamp");
    IrValue *ones = low_ones(builder, IR_I32, limit_count(builder, ptx_source(in, 2), clamps));
    ptx_result(in, shift(builder, IR_SHL, ones, limit_count(builder, ptx_source(in, 1), clamps)));
}

static unsigned nibble(uint64_t selector, unsigned index)
{
    return selector >> 4 * index & 15;
}

/* `length` neighbouring bytes from byte `from` of `x`, placed at byte `to`, with zeros around. */
static IrValue *move_bytes(IrBuilder *builder, IrValue *x, unsigned from, unsigned to,
                           unsigned length)
{
    x = from > to ? ir_binary_imm(builder, IR_SHR_U, x, 8ULL * (from - to))
                  : ir_binary_imm(builder, IR_SHL, x, 8ULL * (to - from));
    bool is_alone = (!from || !to) && (from + length == 4 || to + length == 4);
    return is_alone ? x : ir_binary_imm(builder, IR_AND, x, ir_ones(8 * length) << 8 * to);
}

static IrValue *permute_by_constant(IrBuilder *builder, IrValue **words, uint64_t selector)
{
    IrValue *result = ptx_word(builder, 0);
    for (unsigned to = 0, length = 0; to < 4; to += length) {
        unsigned code = nibble(selector, to), from = code & 3;
        IrValue *x = words[code >> 2 & 1];
        length = 1;
        while (code < 8 && from + length < 4 && to + length < 4 &&
               nibble(selector, to + length) == code + length)
            length++;
        /* Copies of a sign join the run of bytes that ends in it. */
        unsigned last = from + length - 1, sign = code < 8 ? (code + length - 1) | 8 : code;
        unsigned bytes = code < 8 ? length : 0;
        while (to + length < 4 && nibble(selector, to + length) == sign)
            length++;
        if (length > bytes) {
            x = ir_binary_imm(builder, IR_SHL, x, 24 - 8 * last);
            x = ir_binary_imm(builder, IR_SHR_S, x, bytes ? 32 - 8 * bytes : 31);
            from = 0;
        }
        result = ir_binary(builder, IR_OR, result, move_bytes(builder, x, from, to, length));
    }
    return result;
}

static IrValue *permute_by_value(IrBuilder *builder, IrValue **words, IrValue *selector)
{
    IrValue *result = ptx_word(builder, 0);
    for (uint64_t to = 0; to < 4; to++) {
        IrValue *code = ir_binary_imm(builder, IR_SHR_U, selector, 4 * to);
        IrValue *is_low = ir_binary_imm(builder, IR_EQ, ir_binary_imm(builder, IR_AND, code, 4), 0);
        IrValue *is_plain =
            ir_binary_imm(builder, IR_EQ, ir_binary_imm(builder, IR_AND, code, 8), 0);
        IrValue *from = ir_binary_imm(builder, IR_SHL, ir_binary_imm(builder, IR_AND, code, 3), 3);
        IrValue *x =
            ir_binary(builder, IR_SHR_U, ir_select(builder, is_low, words[0], words[1]), from);
        IrValue *sign = ir_binary_imm(builder, IR_SHR_S, ir_binary_imm(builder, IR_SHL, x, 24), 31);
        x = move_bytes(builder, ir_select(builder, is_plain, x, sign), 0, (unsigned)to, 1);
        result = ir_binary(builder, IR_OR, result, x);
    }
    return result;
}

void ptx_expand_permute(PtxInstruction *in)
{
    /* Each mode is four selectors, of which the low two bits of the operand pick one. */
    static const uint64_t modes[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                     0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
    IrBuilder *builder = in->builder;
    IrValue *low = ptx_source(in, 1), *high = ptx_source(in, 2), *selector = ptx_source(in, 3);
    int mode = ptx_choose(in, "f4e b4e rc8 ecl ecr rc16");
    if (mode >= 0) {
        IrValue *position =
            ir_binary_imm(builder, IR_SHL, ir_binary_imm(builder, IR_AND, selector, 3), 4);
        IrValue *all = ir_constant(builder, IR_I64, modes[mode]);
        selector = ir_resize(builder, shift(builder, IR_SHR_U, all, position), 32, false);
    }
    IrValue *words[] = {low, high};
    ptx_result(in, ir_is_constant(selector) ? permute_by_constant(builder, words, selector->imm)
                                            : permute_by_value(builder, words, selector));
}

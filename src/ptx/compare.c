/* Comparisons and selections. */
#include "ptx/real.h"

IrValue *ptx_compare_integers(PtxInstruction *in, IrValue *x, IrValue *y, bool is_signed)
{
    static const struct {
        IrOp on_signed, on_unsigned;
        bool swaps;
    } tests[] = {
        {IR_EQ, IR_EQ, false},     {IR_NE, IR_NE, false},     {IR_LT_S, IR_LT_U, false},
        {IR_LE_S, IR_LE_U, false}, {IR_LT_S, IR_LT_U, true},  {IR_LE_S, IR_LE_U, true},
        {IR_LT_U, IR_LT_U, false}, {IR_LE_U, IR_LE_U, false}, {IR_LT_U, IR_LT_U, true},
        {IR_LE_U, IR_LE_U, true},
    };
    int test = ptx_must_choose(in, "eq ne lt le gt ge lo ls hi hs");
    IrOp op = is_signed ? tests[test].on_signed : tests[test].on_unsigned;
    return ir_binary(in->builder, op, tests[test].swaps ? y : x, tests[test].swaps ? x : y);
}

/* The second seven are the negations of the first. */
static const char float_tests[] = "eq lt le gt ge nan ne neu geu gtu leu ltu num equ";

static IrValue *compare_floats(IrBuilder *builder, int test, IrValue *x, IrValue *y)
{
    enum { GREATER = 3, UNEQUAL = 6, NEGATIONS = 7 };
    static const IrOp ops[] = {IR_FEQ, IR_FLT, IR_FLE, IR_FLT, IR_FLE, IR_FUNORDERED};
    if (test >= NEGATIONS)
        return ir_not(builder, compare_floats(builder, test - NEGATIONS, x, y));
    if (test == UNEQUAL) {
        IrValue *is_less = ir_binary(builder, IR_FLT, x, y);
        return ir_binary(builder, IR_OR, is_less, ir_binary(builder, IR_FLT, y, x));
    }
    return ir_binary(builder, ops[test], test >= GREATER ? y : x, test >= GREATER ? x : y);
}

/* One answer for each element. A single element's second answer is the opposite of its first. */
static void compare(PtxInstruction *in, IrValue *answers[2])
{
    IrBuilder *builder = in->builder;
    const PtxType *type = in->type;
    IrValue *x = ptx_source(in, 1), *y = ptx_source(in, 2);
    if (!type->is_float) {
        answers[0] = ptx_compare_integers(in, x, y, type->is_signed);
    } else {
        int test = ptx_must_choose(in, float_tests);
        bool flushes = ptx_take(in, "ftz");
        unsigned bits = ptx_element_bits(type);
        for (unsigned half = 0; half < type->elements; half++) {
            IrValue *pair[] = {x, y};
            for (int i = 0; i < 2; i++) {
                pair[i] = ptx_extract(builder, pair[i], half * bits, bits);
                pair[i] = flushes ? ptx_flush(in, pair[i], type->format) : pair[i];
                pair[i] = ptx_widen(builder, pair[i], type->format);
            }
            answers[half] = compare_floats(builder, test, pair[0], pair[1]);
        }
    }
    if (type->elements == 1)
        answers[1] = in->operands[0]->second ? ir_not(builder, answers[0]) : NULL;
}

static void write_truth(PtxInstruction *in, IrValue *answers[2])
{
    IrBuilder *builder = in->builder;
    unsigned count = in->type->elements > 1 ? 2 : 1;
    const PtxType *to = ptx_need_type(
        in, 0, count == 2 ? PTX_I32 | PTX_HALF2 : PTX_I16 | PTX_I32 | PTX_HALF | PTX_F32);
    IrType type = {(uint16_t)(to->bits / count), 0};
    IrValue *truth = to->is_float ? ptx_narrow(builder, ir_float(builder, IR_I32, 1), to->format)
                                  : ir_constant(builder, type, UINT64_MAX);
    for (unsigned i = 0; i < count; i++)
        answers[i] = ir_select(builder, answers[i], truth, ir_constant(builder, type, 0));
    ptx_write(in, in->operands[0], ptx_join(builder, answers, count), false);
}

/* setp, and as variant 1 set. */
void ptx_expand_compare(PtxInstruction *in)
{
    static const IrOp combiners[] = {IR_AND, IR_OR, IR_XOR};
    int combiner = ptx_choose(in, "and or xor");
    ptx_need_operands(in, combiner < 0 ? 3 : 4, combiner < 0 ? 3 : 4);
    IrValue *answers[2] = {0};
    compare(in, answers);
    for (int i = 0; i < 2 && answers[i] && combiner >= 0; i++)
        answers[i] =
            ir_binary(in->builder, combiners[combiner], answers[i], ptx_source_bits(in, 3, 1));
    if (in->variant) {
        write_truth(in, answers);
        return;
    }
    ptx_result(in, answers[0]);
    if (in->operands[0]->second)
        ptx_write(in, in->operands[0]->second, answers[1], false);
}

void ptx_expand_select(PtxInstruction *in)
{
    IrValue *x = ptx_source(in, 1), *y = ptx_source(in, 2);
    ptx_result(in, ir_select(in->builder, ptx_source_bits(in, 3, 1), x, y));
}

void ptx_expand_select_by_sign(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    const PtxType *type = ptx_need_type(in, 0, PTX_INTEGERS | PTX_REALS);
    IrValue *x = ptx_value(in, in->operands[1], type), *y = ptx_value(in, in->operands[2], type);
    IrValue *sign = ptx_source(in, 3);
    if (in->type->is_float && ptx_take(in, "ftz"))
        sign = ptx_flush(in, sign, IR_FORMAT_F32);
    IrValue *is_first =
        ir_binary(builder, in->type->is_float ? IR_FLE : IR_LE_S, ptx_word(builder, 0), sign);
    ptx_write(in, in->operands[0], ir_select(builder, is_first, x, y), type->is_signed);
}

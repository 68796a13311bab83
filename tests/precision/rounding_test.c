/* Each sample must be what soft floating point gives when it rounds in that sample's direction. */
#include "tools/precision/samples.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 4000 };

static uint64_t random_state = 1;

static uint64_t random_bits(unsigned count)
{
    uint64_t bits = 0;
    for (unsigned i = 0; i < count; i++)
        bits = bits << 1 | (samples_draw(&random_state) & 1);
    return bits;
}

/* Between 1/8 and 32 in size, and often so short that results are exact or cancel. */
static uint64_t random_number(IrFormat format)
{
    unsigned length = random_bits(1) ? 52 : 2;
    double size =
        ldexp(1 + ldexp((double)random_bits(length), -(int)length), (int)random_bits(3) - 3);
    return ir_soft_convert((IrFloatMode){.from = IR_FORMAT_F64, .to = format},
                           ir_double_bits(random_bits(1) ? size : -size));
}

static uint64_t expected(IrOp op, IrFloatMode mode, const Word *x)
{
    IrFloatMode from_double = {.from = IR_FORMAT_F64, .to = mode.from};
    switch (op) {
    case IR_FADD:
        return ir_soft_fma(mode, x[0].bits, ir_soft_convert(from_double, ir_double_bits(1)),
                           x[1].bits);
    case IR_FSUB:
        return ir_soft_fma(mode, x[1].bits, ir_soft_convert(from_double, ir_double_bits(-1)),
                           x[0].bits);
    case IR_FMUL: return ir_soft_fma(mode, x[0].bits, x[1].bits, 0);
    case IR_FMA: return ir_soft_fma(mode, x[0].bits, x[1].bits, x[2].bits);
    case IR_FDIV: return ir_soft_divide(mode, x[0].bits, x[1].bits);
    case IR_FSQRT: return ir_soft_sqrt(mode, x[0].bits);
    default: return ir_soft_convert(mode, x[0].bits);
    }
}

static void try_operation(Operation operation)
{
    IrFloatMode mode = {.from = operation.from, .to = operation.to};
    Word x[3];
    for (unsigned i = 0; i < 3; i++)
        x[i] = (Word){&samples_none, random_number(operation.from)};
    uint64_t nearest = expected(operation.op, mode, x);
    uint32_t ups = samples_draw(&random_state);
    Samples result;
    samples_compute(&operation, x, nearest, ups, &result);
    for (unsigned i = 0; i < SAMPLES; i++) {
        mode.rounding = ups >> i & 1 ? IR_ROUND_UP : IR_ROUND_DOWN;
        double got = samples_number(nearest ^ result.changes[i], mode.to);
        double wanted = samples_number(expected(operation.op, mode, x), mode.to);
        assert_true(got == wanted || (isnan(got) && isnan(wanted)));
        if (i % 3 == 2)
            assert_int_not_equal(ups >> i & 1, ups >> (i - 1) & 1);
    }
}

static void samples_round_as_they_are_told(void **state)
{
    (void)state;
    static const IrFormat formats[] = {IR_FORMAT_F64, IR_FORMAT_F32, IR_FORMAT_F16, IR_FORMAT_BF16};
    static const IrOp ops[] = {IR_FADD, IR_FSUB, IR_FMUL, IR_FMA, IR_FDIV, IR_FSQRT, IR_FCONVERT};
    for (unsigned trial = 0; trial < TRIALS; trial++)
        for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
            try_operation((Operation){.op = ops[i],
                                      .from = formats[ops[i] == IR_FCONVERT ? 0 : trial % 4],
                                      .to = formats[trial % 4],
                                      .count = ir_op_info[ops[i]].operands});
}

static void digits_follow_students_formula(void **state)
{
    (void)state;
    Numbers numbers = {{1000, 1000, 1000, 999, 1000, 1001, 1000, 1000, 1000, 1000}};
    assert_float_equal(samples_digits(&numbers, IR_FORMAT_F64), log10(sqrt(3) * 1000 / 4.303),
                       1e-6);
    numbers.of[ORDINARY] = 1100;
    assert_float_equal(samples_digits(&numbers, IR_FORMAT_F64), 1, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(samples_round_as_they_are_told),
                                       cmocka_unit_test(digits_follow_students_formula)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

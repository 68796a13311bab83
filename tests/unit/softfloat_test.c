/* Soft floating point against the host's, in each rounding. */
#include "ir/eval.h"
#include "ir/softfloat.h"

#include <fenv.h>
#include <stdlib.h>

#include <cmocka.h>

/* Few or many bits set, and often an exponent at either end or in the middle of the range. */
static uint64_t random_number(unsigned *seed, unsigned bits)
{
    uint64_t value = 0;
    for (int i = 0; i < 3; i++)
        value = value << 30 ^ (uint64_t)rand_r(seed);
    unsigned fraction = bits == 32 ? 23 : 52, choice = (unsigned)rand_r(seed);
    uint64_t low = ir_ones((unsigned)rand_r(seed) % (fraction + 1)),
             top = ir_ones(bits - 1 - fraction);
    value = choice & 1 ? value & ~low : value | low;
    uint64_t exponents[] = {value >> fraction & top, choice >> 3 & 3, top - (choice >> 3 & 3),
                            top / 2 - (choice >> 3 & 31)};
    return (value & ir_ones(bits) & ~(top << fraction)) | exponents[choice >> 1 & 3] << fraction;
}

enum { FMA, DIVIDE, SQRT, FROM_DOUBLE, FROM_INTEGER, OPERATIONS };

/* Volatile, so that the arithmetic stays between the changes of rounding. */
static uint64_t on_host(int operation, unsigned bits, const volatile uint64_t *x, int rounding)
{
    volatile uint64_t result = 0;
    fesetround(rounding);
    if (operation == FROM_INTEGER)
        result = ir_eval(IR_S_TO_F, bits, 64, x[3], 0, 0);
    else if (operation == FROM_DOUBLE)
        result = ir_round_to(ir_as_double(x[3]), bits);
    else
        result =
            ir_eval((IrOp[]){IR_FMA, IR_FDIV, IR_FSQRT}[operation], bits, bits, x[0], x[1], x[2]);
    fesetround(FE_TONEAREST);
    return isnan(ir_number(result, bits)) ? ir_ones(bits - 1) : result;
}

static uint64_t in_software(int operation, IrFloatMode mode, const uint64_t *x)
{
    switch (operation) {
    case FMA: return ir_soft_fma(mode, x[0], x[1], x[2]);
    case DIVIDE: return ir_soft_divide(mode, x[0], x[1]);
    case SQRT: return ir_soft_sqrt(mode, x[0]);
    default:
        mode.from = operation == FROM_DOUBLE ? IR_FORMAT_F64 : IR_FORMAT_S64;
        return ir_soft_convert(mode, x[3]);
    }
}

static void agrees_with_the_host(void **state)
{
    (void)state;
    static const int roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    unsigned seed = 1;
    for (unsigned i = 0; i < 200000; i++) {
        unsigned bits = i & 4 ? 64 : 32;
        IrFormat format = bits == 64 ? IR_FORMAT_F64 : IR_FORMAT_F32;
        IrFloatMode mode = {.from = format, .to = format, .rounding = (IrRounding)(i & 3)};
        uint64_t x[4];
        for (int j = 0; j < 4; j++)
            x[j] = random_number(&seed, j < 3 ? bits : 64);
        if (i & 8) /* all but the product's rounding error cancels */
            x[2] = ir_eval(IR_FMUL, bits, bits, x[0], x[1], 0) ^ (ir_ones(bits - 1) + 1);
        for (int operation = 0; operation < OPERATIONS; operation++)
            assert_int_equal(in_software(operation, mode, x),
                             on_host(operation, bits, x, roundings[i & 3]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_host)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

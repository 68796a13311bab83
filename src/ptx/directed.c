/*
 * Sums, products, quotients and roots that round up, down or towards zero, in operations that
 * vectorise: round to nearest, find on which side the exact result lies, and step to the neighbour.
 *
 * The side is the sign of a residual. An overflow makes that infinite with the right sign, and an
 * operand that is infinite, or a divisor of zero, makes it a NaN, which lies on neither side.
 */
#include "ptx/real.h"

/* Where the exact result is, seen from the nearest. */
typedef struct {
    IrValue *is_above, *is_below;
} Side;

static IrValue *negated(IrBuilder *builder, IrValue *x)
{
    return ir_unary(builder, IR_FNEG, x);
}

static IrValue *sign_of(IrBuilder *builder, IrValue *x)
{
    return ir_binary_imm(builder, IR_AND, x, ptx_sign_bit(x));
}

/* Whether a * b < c, exactly: a difference that underflows keeps its sign, and a true zero is +0.
 */
static IrValue *product_is_less(IrBuilder *builder, IrValue *a, IrValue *b, IrValue *c)
{
    IrValue *difference =
        ir_lanewise(builder, IR_FMA, a->type, (IrValue *[]){a, b, negated(builder, c)});
    return ir_binary(builder, IR_AND, ir_binary_imm(builder, IR_LT_S, difference, 0),
                     ir_binary(builder, IR_FEQ, difference, difference));
}

/* Where c is, seen from a * b. */
static Side side_of_product(IrBuilder *builder, IrValue *a, IrValue *b, IrValue *c)
{
    IrValue *is_above = product_is_less(builder, a, b, c);
    return (Side){is_above, product_is_less(builder, negated(builder, a), b, negated(builder, c))};
}

/* Dekker: taking the larger term from the sum is exact. */
static Side side_of_sum(IrBuilder *builder, IrValue *a, IrValue *b, IrValue *sum)
{
    IrValue *size = ir_unary(builder, IR_FABS, a);
    IrValue *swaps = ir_binary(builder, IR_FLT, size, ir_unary(builder, IR_FABS, b));
    IrValue *share = ir_binary(builder, IR_FSUB, sum, ir_select(builder, swaps, b, a));
    IrValue *smaller = ir_select(builder, swaps, a, b);
    IrValue *is_above = ir_binary(builder, IR_FLT, share, smaller);
    return (Side){is_above, ir_binary(builder, IR_FLT, smaller, share)};
}

static Side side_of(IrBuilder *builder, IrOp op, IrValue *const *x, IrValue *nearest)
{
    if (op == IR_FADD)
        return side_of_sum(builder, x[0], x[1], nearest);
    if (op == IR_FSQRT)
        return side_of_product(builder, nearest, nearest, ir_unary(builder, IR_FABS, x[0]));
    if (op == IR_FDIV) {
        IrValue *dividend = ir_binary(builder, IR_XOR, x[0], sign_of(builder, x[1]));
        return side_of_product(builder, nearest, ir_unary(builder, IR_FABS, x[1]), dividend);
    }
    Side side = side_of_product(builder, x[0], x[1], nearest);
    return (Side){side.is_below, side.is_above};
}

IrValue *ptx_directed(IrBuilder *builder, IrOp op, IrValue **x, IrRounding rounding)
{
    if (op == IR_FSUB) {
        op = IR_FADD;
        x[1] = negated(builder, x[1]);
    }
    IrValue *nearest = ir_lanewise(builder, op, x[0]->type, x);
    Side side = side_of(builder, op, x, nearest);
    IrValue *is_negative = ir_binary_imm(builder, IR_LT_S, nearest, 0);
    IrValue *inward = ir_binary_imm(builder, IR_SUB, nearest, 1);
    if (rounding == IR_ROUND_ZERO)
        return ir_select(builder, ir_select(builder, is_negative, side.is_above, side.is_below),
                         inward, nearest);
    IrValue *outward = ir_binary_imm(builder, IR_ADD, nearest, 1);
    if (rounding == IR_ROUND_UP)
        return ir_select(builder, side.is_above, ir_select(builder, is_negative, inward, outward),
                         nearest);
    if (op == IR_FADD) {
        /* Rounding down, terms that cancel give -0. */
        IrValue *zero = sign_of(builder, ir_binary(builder, IR_OR, x[0], x[1]));
        nearest = ir_select(builder, ptx_float_imm(builder, IR_FEQ, nearest, 0), zero, nearest);
    }
    return ir_select(builder, side.is_below, ir_select(builder, is_negative, outward, inward),
                     nearest);
}

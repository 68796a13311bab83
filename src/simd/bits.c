/* Known bits: which bits of a result are certainly 0 or 1, given those of its operands. */
#include "simd/unit.h"

static Bits cut(Bits bits, unsigned width)
{
    return (Bits){bits.zeros | ~ir_ones(width), bits.ones & ir_ones(width)};
}

Bits bits_constant(uint64_t value, unsigned width)
{
    return cut((Bits){~value, value}, width);
}

Bits bits_unknown(unsigned width)
{
    return cut((Bits){0, 0}, width);
}

static uint64_t zeros_above(uint64_t most)
{
    return most ? ~(UINT64_MAX >> __builtin_clzll(most)) : UINT64_MAX;
}

Bits bits_below(uint64_t limit, unsigned width)
{
    return cut((Bits){zeros_above(limit - 1), 0}, width);
}

Bits bits_meet(Bits a, Bits b)
{
    return (Bits){a.zeros & b.zeros, a.ones & b.ones};
}

/* A carry is known where the largest sum has none, or the smallest has one. */
static Bits add_with_carry(Bits a, Bits b, uint64_t carry)
{
    uint64_t most = ~a.zeros + ~b.zeros + carry, least = a.ones + b.ones + carry;
    uint64_t carries = ~(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
    uint64_t known = bits_known(a) & bits_known(b) & carries;
    return (Bits){~most & known, least & known};
}

Bits bits_add(Bits a, Bits b, unsigned width)
{
    return cut(add_with_carry(a, b, 0), width);
}

static Bits multiply(Bits a, Bits b)
{
    unsigned from_a = bits_trailing(bits_known(a)) + bits_trailing(b.zeros);
    unsigned from_b = bits_trailing(bits_known(b)) + bits_trailing(a.zeros);
    uint64_t low = ir_ones(from_a < from_b ? from_a : from_b), product = a.ones * b.ones, most;
    uint64_t high = __builtin_mul_overflow(~a.zeros, ~b.zeros, &most) ? 0 : zeros_above(most);
    return (Bits){(~product & low) | high, product & low};
}

static Bits sign_extend(Bits a, unsigned width)
{
    return (Bits){(uint64_t)ir_signed(a.zeros, width), (uint64_t)ir_signed(a.ones, width)};
}

static Bits with_constant(IrOp op, Bits a, uint64_t k, unsigned width)
{
    bool shifts = op == IR_SHL || op == IR_SHR_U || op == IR_SHR_S;
    if (shifts ? k >= width : k == 0)
        return (Bits){0, 0};
    uint64_t low = ir_ones(bits_trailing(~k));
    switch (op) {
    case IR_SHL: return (Bits){~(~a.zeros << k), a.ones << k};
    case IR_SHR_U: return (Bits){~(~a.zeros >> k), a.ones >> k};
    case IR_SHR_S:
        a = sign_extend(a, width);
        return (Bits){(uint64_t)((int64_t)a.zeros >> k), (uint64_t)((int64_t)a.ones >> k)};
    case IR_DIV_U: return (Bits){zeros_above(~a.zeros / k), 0};
    case IR_REM_U: return (Bits){zeros_above(k - 1) | (a.zeros & low), a.ones & low};
    default: return (Bits){0, 0};
    }
}

static Bits compare(IrOp op, Bits a, Bits b, unsigned width)
{
    if (op == IR_EQ || op == IR_NE)
        return (a.ones & b.zeros) | (a.zeros & b.ones) ? bits_constant(op == IR_NE, 1)
                                                       : bits_unknown(1);
    if ((op == IR_LT_S || op == IR_LE_S) && !((a.zeros & b.zeros) >> (width - 1) & 1))
        return bits_unknown(1);
    bool always = ir_eval(op, 1, width, ~a.zeros, b.ones, 0);
    bool ever = ir_eval(op, 1, width, a.ones, ~b.zeros, 0);
    return always == ever ? bits_constant(always, 1) : bits_unknown(1);
}

static Bits of_operation(IrOp op, unsigned from, const Bits operands[3])
{
    Bits a = operands[0], b = operands[1];
    switch (op) {
    case IR_ADD: return add_with_carry(a, b, 0);
    case IR_SUB: return add_with_carry(a, (Bits){b.ones, b.zeros}, 1);
    case IR_MUL: return multiply(a, b);
    case IR_AND: return (Bits){a.zeros | b.zeros, a.ones & b.ones};
    case IR_OR: return (Bits){a.zeros & b.zeros, a.ones | b.ones};
    case IR_XOR:
        return (Bits){(a.zeros & b.zeros) | (a.ones & b.ones),
                      (a.zeros & b.ones) | (a.ones & b.zeros)};
    case IR_MIN_S:
    case IR_MIN_U:
    case IR_MAX_S:
    case IR_MAX_U: return bits_meet(a, b);
    case IR_FABS: return (Bits){ir_ones(from - 1) + 1, 0};
    case IR_FMIN:
    case IR_FMAX: return (Bits){a.zeros & b.zeros & (ir_ones(from - 1) + 1), 0};
    case IR_SELECT: return bits_meet(b, operands[2]);
    case IR_ZEXT:
    case IR_TRUNC: return a;
    case IR_SEXT: return sign_extend(a, from);
    default:
        if (ir_op_is(op, OP_FLOAT) || ir_op_info[op].operands != 2)
            return (Bits){0, 0};
        if (ir_op_is(op, OP_COMPARES))
            return compare(op, a, b, from);
        if (!~bits_known(b))
            return with_constant(op, a, b.ones, from);
        return (Bits){op == IR_SHL ? ir_ones(bits_trailing(a.zeros)) : 0, 0};
    }
}

Bits bits_of(const IrValue *value, const Bits operands[3])
{
    unsigned width = value->type.bits, from = value->operands[value->count - 1]->type.bits;
    uint64_t known = UINT64_MAX;
    for (uint32_t i = 0; i < value->count; i++)
        known &= bits_known(operands[i]);
    if (~known)
        return cut(of_operation(value->op, from, operands), width);
    return bits_constant(
        ir_eval(value->op, width, from, operands[0].ones, operands[1].ones, operands[2].ones),
        width);
}

/* The longer cases of eval.h: conversions and atomics. */
#include "ir/eval.h"

uint64_t ir_eval_reverse(uint64_t value, unsigned bits)
{
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < bits; bit++)
        reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

static uint64_t half_to_float(uint64_t half)
{
    uint64_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;
    if (magnitude >= 0x7c00)
        return sign | 0x7f800000 | magnitude << 13 | (magnitude > 0x7c00 ? 0x400000 : 0);
    return sign | ir_float_bits(ir_as_float(magnitude << 13) * 0x1p112f);
}

static uint64_t float_to_half(uint64_t bits)
{
    uint64_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    if (magnitude > 0x7f800000)
        return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
    if (ir_as_float(magnitude) >= 65520)
        return sign | 0x7c00;
    if (ir_as_float(magnitude) < 0x1p-14f)
        return sign | (uint64_t)rintf(ir_as_float(magnitude) * 0x1p24f);
    return sign | (magnitude - ((uint64_t)112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

uint64_t ir_eval_convert(IrOp op, unsigned to, unsigned from, uint64_t value)
{
    int64_t integer = ir_signed(value, from);
    double number = ir_number(value, from), limit = 2.0 * (double)(ir_ones(to - 2) + 1);
    switch (op) {
    case IR_S_TO_F:
        return to == 32 ? ir_float_bits((float)integer) : ir_double_bits((double)integer);
    case IR_U_TO_F: return to == 32 ? ir_float_bits((float)value) : ir_double_bits((double)value);
    case IR_F_TO_S:
        if (isnan(number))
            return 0;
        if (fabs(number) >= limit)
            return ir_ones(to - 1) + (number < 0);
        return (uint64_t)(int64_t)number;
    case IR_F_TO_U: return number >= 2 * limit ? UINT64_MAX : number > 0 ? (uint64_t)number : 0;
    default:
        if (from == 16)
            return half_to_float(value);
        return to == 16 ? float_to_half(value) : ir_round_to(number, to);
    }
}

static uint64_t flush(uint64_t bits)
{
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

uint64_t ir_eval_atomic(IrAtomic atomic, unsigned bits, uint64_t old, uint64_t first,
                        uint64_t second)
{
    switch (atomic) {
    case IR_ATOMIC_FADD_FLUSH: return flush(ir_eval(IR_FADD, 32, 32, flush(old), flush(first), 0));
    case IR_ATOMIC_INCREMENT: return old >= first ? 0 : old + 1;
    case IR_ATOMIC_DECREMENT: return old == 0 || old > first ? first : old - 1;
    case IR_ATOMIC_EXCHANGE: return first;
    case IR_ATOMIC_CAS: return old == first ? second : old;
    default: return ir_eval(ir_atomic_op(atomic), bits, bits, old, first, 0);
    }
}

/*
 * What each lanewise operation means, written once for the constant folder and the interpreter.
 * A value is its bits, zero-extended to 64. Inline, so that a caller with a constant operation
 * and width gets just that case.
 */
#ifndef HEDDLE_IR_EVAL_H
#define HEDDLE_IR_EVAL_H

#include "ir/ir.h"

#include <math.h>
#include <string.h>

#define IR_INLINE static inline __attribute__((always_inline))

IR_INLINE uint64_t ir_ones(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

IR_INLINE int64_t ir_signed(uint64_t value, unsigned bits)
{
    unsigned spare = (64 - bits) & 63;
    return (int64_t)(value << spare) >> spare;
}

IR_INLINE float ir_as_float(uint64_t bits)
{
    uint32_t word = (uint32_t)bits;
    float number;
    memcpy(&number, &word, sizeof number);
    return number;
}

IR_INLINE double ir_as_double(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

IR_INLINE uint64_t ir_float_bits(float number)
{
    uint32_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

IR_INLINE uint64_t ir_double_bits(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Floats go through double: with 53 bits, rounding twice is harmless for + - * / and sqrt. */
IR_INLINE double ir_number(uint64_t value, unsigned bits)
{
    return bits == 32 ? ir_as_float(value) : ir_as_double(value);
}

IR_INLINE uint64_t ir_round_to(double number, unsigned bits)
{
    return bits == 32 ? ir_float_bits((float)number) : ir_double_bits(number);
}

uint64_t ir_eval_reverse(uint64_t value, unsigned bits);
uint64_t ir_eval_convert(IrOp op, unsigned to, unsigned from, uint64_t value);

/* What an atomic leaves in memory that held `old`. Only CAS reads `second`, the new value. */
uint64_t ir_eval_atomic(IrAtomic atomic, unsigned bits, uint64_t old, uint64_t first,
                        uint64_t second);

IR_INLINE uint64_t ir_eval_float(IrOp op, unsigned bits, uint64_t a, uint64_t b, uint64_t c)
{
    double x = ir_number(a, bits), y = ir_number(b, bits);
    switch (op) {
    case IR_FADD: return ir_round_to(x + y, bits);
    case IR_FSUB: return ir_round_to(x - y, bits);
    case IR_FMUL: return ir_round_to(x * y, bits);
    case IR_FDIV: return ir_round_to(x / y, bits);
    case IR_FMA:
        return bits == 32 ? ir_float_bits(fmaf(ir_as_float(a), ir_as_float(b), ir_as_float(c)))
                          : ir_double_bits(fma(x, y, ir_as_double(c)));
    case IR_FSQRT: return ir_round_to(sqrt(x), bits);
    case IR_FMIN: return x == y ? a | b : x < y || isnan(y) ? a : b;
    case IR_FMAX: return x == y ? a & b : x > y || isnan(y) ? a : b;
    case IR_FNEG: return a ^ (ir_ones(bits - 1) + 1);
    case IR_FABS: return a & ir_ones(bits - 1);
    case IR_FFLOOR: return ir_round_to(floor(x), bits);
    case IR_FCEIL: return ir_round_to(ceil(x), bits);
    case IR_FTRUNC: return ir_round_to(trunc(x), bits);
    case IR_FRINT: return ir_round_to(rint(x), bits);
    case IR_FEQ: return x == y;
    case IR_FLT: return x < y;
    case IR_FLE: return x <= y;
    default: return isunordered(x, y);
    }
}

/* The result, perhaps with stray bits above `bits`. `from` is the width of the last operand. */
IR_INLINE uint64_t ir_eval_wide(IrOp op, unsigned bits, unsigned from, uint64_t a, uint64_t b,
                                uint64_t c)
{
    int64_t x = ir_signed(a, from), y = ir_signed(b, from);
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_MULHI_S: return (uint64_t)((__int128)x * y >> bits);
    case IR_MULHI_U: return (uint64_t)((unsigned __int128)a * b >> bits);
    case IR_DIV_S: return y == 0 ? UINT64_MAX : y == -1 ? -a : (uint64_t)(x / y);
    case IR_DIV_U: return b == 0 ? UINT64_MAX : a / b;
    case IR_REM_S: return y == 0 ? UINT64_MAX : y == -1 ? 0 : (uint64_t)(x % y);
    case IR_REM_U: return b == 0 ? UINT64_MAX : a % b;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHL: return b >= bits ? 0 : a << b;
    case IR_SHR_U: return b >= bits ? 0 : a >> b;
    case IR_SHR_S: return (uint64_t)(x >> (b > 63 ? 63 : b));
    case IR_MIN_S: return x < y ? a : b;
    case IR_MIN_U: return a < b ? a : b;
    case IR_MAX_S: return x > y ? a : b;
    case IR_MAX_U: return a > b ? a : b;
    case IR_POPCOUNT: return (uint64_t)__builtin_popcountll(a);
    case IR_CLZ: return a ? (uint64_t)__builtin_clzll(a) - (64 - bits) : bits;
    case IR_CTZ: return a ? (uint64_t)__builtin_ctzll(a) : bits;
    case IR_REVERSE: return ir_eval_reverse(a, bits);
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_LT_S: return x < y;
    case IR_LE_S: return x <= y;
    case IR_LT_U: return a < b;
    case IR_LE_U: return a <= b;
    case IR_SELECT: return a ? b : c;
    case IR_ZEXT:
    case IR_TRUNC: return a;
    case IR_SEXT: return (uint64_t)x;
    case IR_FCONVERT:
    case IR_S_TO_F:
    case IR_U_TO_F:
    case IR_F_TO_S:
    case IR_F_TO_U: return ir_eval_convert(op, bits, from, a);
    default: return ir_eval_float(op, from, a, b, c);
    }
}

IR_INLINE uint64_t ir_eval(IrOp op, unsigned bits, unsigned from, uint64_t a, uint64_t b,
                           uint64_t c)
{
    return ir_eval_wide(op, bits, from, a, b, c) & ir_ones(bits);
}

#endif

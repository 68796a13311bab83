/* Floating point in integer arithmetic, for the formats and roundings that the core lacks. */
#ifndef HEDDLE_IR_SOFTFLOAT_H
#define HEDDLE_IR_SOFTFLOAT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    IR_FORMAT_F16,
    IR_FORMAT_BF16,
    IR_FORMAT_TF32, /* its 19 bits, with no padding */
    IR_FORMAT_F32,
    IR_FORMAT_F64,
    IR_FORMAT_E4M3, /* has no infinity */
    IR_FORMAT_E5M2,
    IR_FORMAT_S64, /* these two only as the source of a conversion */
    IR_FORMAT_U64,
} IrFormat;

typedef enum { IR_ROUND_NEAREST, IR_ROUND_ZERO, IR_ROUND_DOWN, IR_ROUND_UP } IrRounding;

typedef struct {
    IrFormat from, to; /* of the operands, and of the result */
    IrRounding rounding;
    bool flush;  /* a result that is tiny, when rounded with an unbounded exponent, becomes zero */
    bool finite; /* the largest number stands in for infinity */
} IrFloatMode;

/* A mode travels as one constant operand of a helper. */
static inline uint64_t ir_float_mode_bits(IrFloatMode mode)
{
    return mode.from | mode.to << 4 | mode.rounding << 8 | mode.flush << 12 | mode.finite << 13;
}

static inline IrFloatMode ir_float_mode(uint64_t bits)
{
    return (IrFloatMode){(IrFormat)(bits & 15), (IrFormat)(bits >> 4 & 15),
                         (IrRounding)(bits >> 8 & 3), bits >> 12 & 1, bits >> 13 & 1};
}

/* A NaN comes out with every bit set but the sign. */
uint64_t ir_soft_fma(IrFloatMode mode, uint64_t a, uint64_t b, uint64_t c);
uint64_t ir_soft_divide(IrFloatMode mode, uint64_t a, uint64_t b);
uint64_t ir_soft_sqrt(IrFloatMode mode, uint64_t a);
uint64_t ir_soft_convert(IrFloatMode mode, uint64_t a);

#endif

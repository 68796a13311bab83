/* Floating-point steps that several instructions share, as core operations. */
#ifndef HEDDLE_PTX_REAL_H
#define HEDDLE_PTX_REAL_H

#include "ptx/instruction.h"

/* The modifiers of an instruction's result. */
typedef struct {
    IrFloatMode mode;
    bool saturates; /* to [0, 1] */
    bool is_relu;
} PtxFinish;

/* Takes a rounding and .ftz; the formats are those of the instruction's last type. */
PtxFinish ptx_take_rounding(PtxInstruction *in);

static inline uint64_t ptx_sign_bit(const IrValue *x)
{
    return (uint64_t)1 << (x->type.bits - 1);
}

static inline IrValue *ptx_float_imm(IrBuilder *builder, IrOp op, IrValue *x, double y)
{
    return ir_binary(builder, op, x, ir_float(builder, x->type, y));
}

/* A half or bfloat16 as the float that it equals; a float or double as it is. */
IrValue *ptx_widen(IrBuilder *builder, IrValue *x, IrFormat format);
/* The way back, to nearest. */
IrValue *ptx_narrow(IrBuilder *builder, IrValue *x, IrFormat format);
/* A double as a float, in any rounding; and rounded to odd, which may be rounded again. */
IrValue *ptx_round_double(IrBuilder *builder, IrValue *x, IrRounding rounding);
IrValue *ptx_round_double_to_odd(IrBuilder *builder, IrValue *x);

/* IR_FADD, IR_FSUB, IR_FMUL, IR_FDIV or IR_FSQRT, rounded any way but to nearest. Changes `x`. */
IrValue *ptx_directed(IrBuilder *builder, IrOp op, IrValue **x, IrRounding rounding);

/* A subnormal becomes a zero of its sign. */
IrValue *ptx_flush(PtxInstruction *in, IrValue *x, IrFormat format);
/* Notes that `x` is never subnormal, so that a chain of .ftz instructions flushes each value once.
 */
IrValue *ptx_flushed(PtxInstruction *in, IrValue *x);
/* Gives `flushed`, which is `x` or zero if that is tiny, IR_IS_FLUSH. */
IrValue *ptx_mark_flush(IrValue *flushed, const IrValue *x);
/* A zero with the sign of `x` where |measure| is below `limit`; elsewhere `x`. */
IrValue *ptx_zero_below(IrBuilder *builder, IrValue *x, IrValue *measure, double limit);

/* .sat and .relu, on a value in the format of the result. */
IrValue *ptx_finish(IrBuilder *builder, IrValue *x, const PtxFinish *finish);

/* marks.c. These enclose one element of an instruction; see IR_MARK_OPERAND. */
void ptx_mark_operands(PtxInstruction *in, IrValue **operands, uint32_t count);
IrValue *ptx_mark_result(PtxInstruction *in, IrValue *result, unsigned operation, PtxFinish finish);

IrValue *ptx_soft(IrBuilder *builder, IrHelper helper, IrFloatMode mode, unsigned bits,
                  uint32_t count, IrValue *const *operands);

#endif

/* Making IR. Arithmetic is simplified as it is made, so the result may be an older value. */
#ifndef HEDDLE_IR_BUILDER_H
#define HEDDLE_IR_BUILDER_H

#include "ir/ir.h"

typedef struct {
    IrFunction *function;
    IrBlock *block;
    IrValue *before; /* NULL: at the end of the block */
    IrLocation location;
} IrBuilder;

IrValue *ir_constant(IrBuilder *builder, IrType type, uint64_t bits);
IrValue *ir_float(IrBuilder *builder, IrType type, double number);

/* Any operation, exactly as given. Set what else it needs on the result. */
IrValue *ir_emit(IrBuilder *builder, IrOp op, IrType type, uint32_t count,
                 IrValue *const *operands);
IrValue *ir_leaf(IrBuilder *builder, IrOp op, IrType type, uint64_t imm);

/* OP_LANEWISE operations. */
IrValue *ir_lanewise(IrBuilder *builder, IrOp op, IrType type, IrValue *const *operands);
IrValue *ir_unary(IrBuilder *builder, IrOp op, IrValue *a);
IrValue *ir_binary(IrBuilder *builder, IrOp op, IrValue *a, IrValue *b);
IrValue *ir_binary_imm(IrBuilder *builder, IrOp op, IrValue *a, uint64_t b);
IrValue *ir_fma(IrBuilder *builder, IrValue *a, IrValue *b, IrValue *c);
IrValue *ir_select(IrBuilder *builder, IrValue *condition, IrValue *a, IrValue *b);
IrValue *ir_not(IrBuilder *builder, IrValue *a);
IrValue *ir_convert(IrBuilder *builder, IrOp op, unsigned bits, IrValue *a);
IrValue *ir_resize(IrBuilder *builder, IrValue *a, unsigned bits, bool is_signed);

IrValue *ir_special(IrBuilder *builder, IrSpecial which);
IrValue *ir_part(IrBuilder *builder, IrValue *whole, IrType type, unsigned index);
IrValue *ir_get(IrBuilder *builder, uint32_t variable);
void ir_set(IrBuilder *builder, uint32_t variable, IrValue *value);

/* These cut or extend the address to the width that its space takes. */
IrValue *ir_load(IrBuilder *builder, IrType type, IrAccess access, IrValue *address,
                 int64_t offset);
IrValue *ir_store(IrBuilder *builder, IrAccess access, IrValue *address, int64_t offset,
                  IrValue *const *values);
IrValue *ir_atomic(IrBuilder *builder, IrAccess access, IrValue *address, int64_t offset,
                   IrValue *const *values);

void ir_jump(IrBuilder *builder, IrBlock *target);
IrValue *ir_branch(IrBuilder *builder, IrValue *condition, IrBlock *if_true, IrBlock *if_false);

/* A simpler value equal to that operation, made with `builder`; or NULL. */
IrValue *ir_simplify(IrBuilder *builder, IrOp op, IrType type, IrValue *const *operands);

static inline bool ir_is_constant(const IrValue *value)
{
    return value->op == IR_CONST && !value->elements;
}

static inline bool ir_equals(const IrValue *value, uint64_t bits)
{
    return ir_is_constant(value) && value->imm == bits;
}

#endif

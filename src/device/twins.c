/* Finds the axes of a block along which a kernel's threads cannot tell themselves apart. */
#include "device/twins.h"

enum { ALL_AXES = 7, Y_AND_Z = 6 };

static unsigned axes_seen_by(const IrValue *value)
{
    switch (value->op) {
    case IR_SPECIAL:
        if (value->imm < IR_BLOCK_INDEX)
            return 1U << value->imm % 3;
        return value->imm == IR_LANE || value->imm == IR_THREAD ? ALL_AXES : 0;
    case IR_LOAD:
    case IR_STORE: return value->access.order == IR_ORDER_PLAIN ? 0 : ALL_AXES;
    case IR_CALL: /* the callees are looked at too */ return 0;
    default: /* atomics, printing, barriers and warp functions count the threads */
        return ir_op_is(value->op, OP_EFFECT) && !ir_op_is(value->op, OP_ENDS) ? ALL_AXES : 0;
    }
}

unsigned twins_find_axes(const IrKernel *kernel)
{
    unsigned seen = 0;
    for (uint32_t i = 0; i < kernel->functions.count; i++)
        IR_EACH_BLOCK (block, kernel->functions.items[i])
            IR_EACH_VALUE (value, block)
                seen |= axes_seen_by(value);
    return Y_AND_Z & ~seen;
}

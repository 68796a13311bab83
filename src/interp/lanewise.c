/* ir_eval() over the lanes of a warp, compiled for each operation and its usual widths. */
#include "interp/program.h"
#include "ir/eval.h"
#include "ir/warp.h"

IR_INLINE unsigned usual_result(unsigned flags, unsigned from)
{
    if (flags & OP_COMPARES)
        return 1;
    return flags & OP_CONVERTS ? 32 + 64 - from : from;
}

IR_INLINE void each_lane(IrOp op, unsigned bits, unsigned from, uint32_t lanes,
                         uint64_t *restrict result, const uint64_t *a, const uint64_t *b,
                         const uint64_t *c)
{
    if (lanes == UINT32_MAX) {
        for (unsigned lane = 0; lane < IR_WARP_SIZE; lane++)
            result[lane] = ir_eval(op, bits, from, a[lane], b[lane], c[lane]);
    } else {
        EACH_LANE (lane, lanes)
            result[lane] = ir_eval(op, bits, from, a[lane], b[lane], c[lane]);
    }
}

#define VARIANT(function, op, flags, bits, from)                                            \
    static void function(const InterpStep *step, uint32_t lanes, uint64_t *restrict result, \
                         const uint64_t *a, const uint64_t *b, const uint64_t *c)           \
    {                                                                                       \
        (void)step;                                                                         \
        if (((flags) & OP_LANEWISE) == OP_LANEWISE)                                         \
            each_lane(op, bits, from, lanes, result, a, b, c);                              \
    }

#define OP(name, text, operands, flags)                                   \
    VARIANT(from32_##name, IR_##name, flags, usual_result(flags, 32), 32) \
    VARIANT(from64_##name, IR_##name, flags, usual_result(flags, 64), 64) \
    VARIANT(any_##name, IR_##name, flags, step->bits, step->from)
#include "ir/ops.def"
#undef OP

static const struct {
    InterpLanewise *from32, *from64, *any;
} variants[IR_OP_COUNT] = {
#define OP(name, text, operands, flags) [IR_##name] = {from32_##name, from64_##name, any_##name},
#include "ir/ops.def"
#undef OP
};

InterpLanewise *interp_lanewise(IrOp op, unsigned bits, unsigned from)
{
    if (from < 32 || bits != usual_result(ir_op_info[op].flags, from))
        return variants[op].any;
    return from == 32 ? variants[op].from32 : variants[op].from64;
}

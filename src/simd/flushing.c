/*
 * Subnormals flushed by the CPU. `--use_fast_math` puts .ftz on every float instruction, and in
 * software that makes a kernel four times as slow. The CPU has a mode for it, but one that holds
 * for all arithmetic, so a kernel gets it only if none of its operations can tell the difference.
 */
#include "simd/unit.h"
#include "support/machine.h"

#include <float.h>

/* A double's grain: it is 0, not finite, or a multiple of 2 to this power. */
enum { COARSEST = DBL_MAX_EXP, FINEST_NORMAL = DBL_MIN_EXP - 1, UNKNOWN = -4 * DBL_MAX_EXP };
enum { FLOAT_GRAIN = FLT_MIN_EXP - FLT_MANT_DIG, MOST_ROUNDS = 8, WORTH_A_REMARK = 8 };

static int least(int a, int b)
{
    return a < b ? a : b;
}

static int grain_of(const int *grains, const IrValue *value)
{
    if (!ir_is_constant(value))
        return grains[value->id];
    double number = ir_number(value->imm, 64);
    return number == 0 || !isfinite(number) ? COARSEST : ilogb(number) - DBL_MANT_DIG;
}

static int quotient_grain(int dividend, const IrValue *divisor)
{
    if (ir_is_constant(divisor))
        return dividend - (int)fmin(logb(fabs(ir_number(divisor->imm, 64)) + 1), COARSEST) -
               DBL_MANT_DIG - 1;
    bool is_narrow =
        divisor->op == IR_FCONVERT || divisor->op == IR_S_TO_F || divisor->op == IR_U_TO_F;
    return is_narrow ? dividend - FLT_MAX_EXP - DBL_MANT_DIG : UNKNOWN;
}

static int finest_operand(const int *grains, const IrValue *value, uint32_t first)
{
    int grain = COARSEST;
    for (uint32_t i = first; i < value->count; i++)
        if (value->operands[i]->type.bits == 64)
            grain = least(grain, grain_of(grains, value->operands[i]));
    return grain;
}

static int find_grain(const int *grains, const IrValue *value)
{
    IrValue *const *in = value->operands;
    switch (value->op) {
    case IR_FCONVERT: return FLOAT_GRAIN;
    case IR_S_TO_F:
    case IR_U_TO_F: return 0;
    case IR_FMUL:
    case IR_FMA:
        return least(grain_of(grains, in[0]) + grain_of(grains, in[1]),
                     finest_operand(grains, value, 2));
    case IR_FDIV: return quotient_grain(grain_of(grains, in[0]), in[1]);
    case IR_FSQRT: return grain_of(grains, in[0]) / 2 - DBL_MANT_DIG - 1;
    default:
        return ir_op_is(value->op, OP_FLOAT) || value->op == IR_SELECT || value->op == IR_PHI
                   ? finest_operand(grains, value, 0)
                   : UNKNOWN;
    }
}

/* Doubles that come from floats, as in `x * 0.5`, stay far above the subnormals. */
static const int *find_grains(const Unit *unit)
{
    int *grains = ARENA_NEW(unit->vectoriser->arena, int, unit->source->value_count);
    for (uint32_t id = 0; id < unit->source->value_count; id++)
        grains[id] = COARSEST;
    bool changed = true;
    for (int round = 0; changed; round++) {
        changed = false;
        UNIT_EACH_VALUE (value, unit) {
            int grain = value->type.bits == 64 ? find_grain(grains, value) : UNKNOWN;
            if (grain >= grains[value->id] || grains[value->id] == UNKNOWN)
                continue;
            grains[value->id] = grain < FINEST_NORMAL || round >= MOST_ROUNDS ? UNKNOWN : grain;
            changed = true;
        }
    }
    return grains;
}

static bool needs_subnormals(const int *grains, const IrValue *value)
{
    if (value->op == IR_ATOMIC)
        return !simd_is_global_access(value) && (value->access.atomic == IR_ATOMIC_FADD ||
                                                 value->access.atomic == IR_ATOMIC_FADD_FLUSH);
    if (value->imm == IR_MAY_FLUSH || value->op == IR_FNEG || value->op == IR_FABS ||
        value->op == IR_FUNORDERED)
        return false;
    if (value->op == IR_FCONVERT)
        return value->type.bits != 16 && value->operands[0]->type.bits != 16;
    if (!ir_op_is(value->op, OP_FLOAT))
        return false;
    return value->operands[0]->type.bits != 64 ||
           finest_operand(grains, value, 0) < FINEST_NORMAL ||
           (value->type.bits == 64 && grains[value->id] < FINEST_NORMAL);
}

static bool is_flush(const IrValue *value)
{
    return value->op == IR_SELECT && value->imm == IR_IS_FLUSH;
}

bool simd_choose_flushing(const Vectoriser *vectoriser)
{
    /* With narrower registers, a library does the work of some instructions. */
    if (!MACHINE_CAN_FLUSH || vectoriser->options.register_bits < 256)
        return false;
    uint32_t flushes = 0;
    for (uint32_t i = 0; i < vectoriser->units.count; i++)
        UNIT_EACH_VALUE (value, vectoriser->units.items[i])
            flushes += is_flush(value);
    for (uint32_t i = 0; i < vectoriser->units.count && flushes; i++) {
        const Unit *unit = vectoriser->units.items[i];
        const int *grains = find_grains(unit);
        UNIT_EACH_VALUE (value, unit)
            if (needs_subnormals(grains, value)) {
                if (flushes >= WORTH_A_REMARK)
                    simd_remark(unit, value, "slow flushing: this line may need subnormals");
                return false;
            }
    }
    return flushes;
}

static bool is_arithmetic(const IrValue *value)
{
    return value->op == IR_FADD || value->op == IR_FSUB || value->op == IR_FMUL ||
           value->op == IR_FDIV || value->op == IR_FMA || value->op == IR_FSQRT;
}

static IrValue *before_flush(const Unit *unit, IrValue *user, IrValue *operand)
{
    if (is_flush(operand))
        return operand->operands[2];
    if ((operand->op != IR_FNEG && operand->op != IR_FABS) || !is_flush(operand->operands[0]))
        return operand;
    IrBuilder builder = {unit->source, user->block, user, operand->location};
    return ir_unary(&builder, operand->op, operand->operands[0]->operands[2]);
}

void simd_drop_flushes(Unit *unit)
{
    UNIT_EACH_VALUE (value, unit) {
        if (is_flush(value) && is_arithmetic(value->operands[2]))
            ir_replace(value, value->operands[2]);
        bool compares = ir_op_is(value->op, OP_FLOAT) && ir_op_is(value->op, OP_COMPARES);
        if (compares || is_arithmetic(value))
            for (uint32_t i = 0; i < value->count; i++)
                value->operands[i] = before_flush(unit, value, value->operands[i]);
    }
    ir_apply_replacements(unit->source);
    ir_optimise(unit->source);
}

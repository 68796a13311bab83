/*
 * Floats that are never NaN, such as a running maximum that starts at a constant. With one of
 * them, a minimum or maximum is a single instruction on most CPUs.
 */
#include "simd/unit.h"

static bool is_number(const bool *doubted, const IrValue *value)
{
    if (value->type.bits < 32)
        return false;
    return ir_is_constant(value) ? !isnan(ir_number(value->imm, value->type.bits))
                                 : !doubted[value->id];
}

static bool keeps_number(const bool *doubted, const IrValue *value)
{
    const IrValue *const *in = (const IrValue *const *)value->operands;
    switch (value->op) {
    case IR_S_TO_F:
    case IR_U_TO_F: return true;
    case IR_FABS:
    case IR_FNEG: return is_number(doubted, in[0]);
    case IR_FMIN:
    case IR_FMAX: return is_number(doubted, in[0]) || is_number(doubted, in[1]);
    case IR_SELECT: return is_number(doubted, in[1]) && is_number(doubted, in[2]);
    case IR_PHI:
        for (uint32_t i = 0; i < value->count; i++)
            if (!is_number(doubted, in[i]))
                return false;
        return true;
    default: return false;
    }
}

void simd_find_numbers(Unit *unit)
{
    bool *doubted = ARENA_NEW(unit->vectoriser->arena, bool, unit->source->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        UNIT_EACH_VALUE (value, unit)
            if (!doubted[value->id] && !keeps_number(doubted, value))
                changed = doubted[value->id] = true;
    }
    unit->doubted = doubted;
}

bool simd_is_number(const Unit *unit, const IrValue *value)
{
    return is_number(unit->doubted, value);
}

/* Roots: which arguments and variables an address may point into, or that it came from memory. */
#include "simd/unit.h"

enum { PARAMETER_ROOTS = 48, SYMBOL_ROOTS = 14 };

#define LOADED (SIMD_UNKNOWN_ROOT | (uint64_t)1 << 62)

static uint64_t roots_of(const uint64_t *roots, const IrValue *value)
{
    uint64_t found = 0;
    uint32_t offset;
    if (simd_parameter_offset(value, &offset))
        return (uint64_t)1 << offset / 8 % PARAMETER_ROOTS;
    switch (value->op) {
    case IR_SYMBOL: return (uint64_t)1 << (PARAMETER_ROOTS + value->imm % SYMBOL_ROOTS);
    case IR_LOAD: return LOADED;
    case IR_PART: return value->operands[0]->op == IR_LOAD ? LOADED : SIMD_UNKNOWN_ROOT;
    case IR_ADD:
    case IR_PHI:
    case IR_SELECT:
        for (uint32_t i = 0; i < value->count; i++)
            found |= roots[value->operands[i]->id];
        return found;
    default: return ir_op_is(value->op, OP_LANEWISE) ? 0 : SIMD_UNKNOWN_ROOT;
    }
}

void simd_find_roots(Unit *unit)
{
    unit->roots = ARENA_NEW(unit->vectoriser->arena, uint64_t, unit->source->value_count);
    for (bool changed = true; changed;) {
        changed = false;
        UNIT_EACH_VALUE (value, unit) {
            uint64_t found = value->type.bits == 64 ? roots_of(unit->roots, value) : 0;
            changed |= found != unit->roots[value->id];
            unit->roots[value->id] = found;
        }
    }
}

const IrValue *simd_pointer_term(const Unit *unit, const IrValue *sum)
{
    if (sum->op != IR_ADD)
        return NULL;
    uint64_t first = unit->roots[sum->operands[0]->id], second = unit->roots[sum->operands[1]->id];
    return first && second ? NULL : sum->operands[!first];
}

void simd_find_loaded_pointers(Unit *unit)
{
    Arena *arena = unit->vectoriser->arena;
    const IrBlock **tested_in = ARENA_NEW(arena, const IrBlock *, unit->source->value_count);
    unit->first_through = ARENA_NEW(arena, bool, unit->source->value_count);
    UNIT_EACH_VALUE (access, unit) {
        if (!simd_is_global_access(access) ||
            (unit->roots[access->operands[0]->id] & LOADED) != LOADED)
            continue;
        const IrValue *pointer = access->operands[0];
        while (simd_pointer_term(unit, pointer))
            pointer = simd_pointer_term(unit, pointer);
        if (tested_in[pointer->id] && ir_dominates(tested_in[pointer->id], access->block))
            continue;
        tested_in[pointer->id] = access->block;
        unit->first_through[access->id] = true;
    }
}

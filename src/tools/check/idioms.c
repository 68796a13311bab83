/* What the rules for races need to know of an access, from where its value goes. */
#include "tools/check/grid.h"

enum { MOST_DEPTH = 6 };

static bool comes_from(const IrValue *value, const IrValue *load, unsigned depth, bool unchanged)
{
    if (value == load)
        return true;
    bool passes = value->op == IR_PHI || value->op == IR_ZEXT || value->op == IR_TRUNC ||
                  (!unchanged && ir_op_is(value->op, OP_LANEWISE));
    for (uint32_t i = 0; passes && depth && i < value->count; i++)
        if (comes_from(value->operands[i], load, depth - 1, unchanged))
            return true;
    return false;
}

static bool reads_ahead(const InterpStep *load, const InterpStep *swap)
{
    return load < swap && load->value->operands[0] == swap->value->operands[0] &&
           load->value->imm == swap->value->imm;
}

/* A plain read that atomicCAS tests again does no harm if it is stale. */
static void find_guesses(Grid *grid, const InterpStep *swap)
{
    for (Site *site = grid->sites.items + 1; site < grid->sites.items + grid->sites.count; site++)
        if (site->use == USE_READ &&
            (reads_ahead(site->step, swap) ||
             comes_from(swap->value->operands[1], site->step->value, MOST_DEPTH, true))) {
            site->use = USE_STRONG_READ;
            site->is_guess = true;
        }
}

static bool decides_exit(const InterpStep *load, const InterpStep *steps, uint32_t repeat)
{
    for (const InterpStep *step = load; step < steps + repeat; step++)
        if (step->op == IR_BRANCH &&
            (step->edges[0].target > repeat || step->edges[1].target > repeat) &&
            comes_from(step->value->operands[0], load->value, MOST_DEPTH, false))
            return true;
    return false;
}

static bool is_strong_load(const InterpStep *step)
{
    return step->op == IR_LOAD && step->value->access.order != IR_ORDER_PLAIN;
}

/* The compiler copies a loop's test in front of it, with the same place in the source. */
static void mark_wait(Grid *grid, IrLocation place)
{
    for (Site *site = grid->sites.items + 1; site < grid->sites.items + grid->sites.count; site++) {
        IrLocation other = site->step->value->location;
        site->is_wait |= is_strong_load(site->step) && other.file == place.file &&
                         other.line == place.line && other.column == place.column;
    }
}

/* What a loop waits for is a flag. */
static void find_waits(Grid *grid, uint32_t repeat)
{
    const InterpStep *steps = grid->program->steps;
    for (const InterpStep *step = steps + steps[repeat].header; step < steps + repeat; step++)
        if (is_strong_load(step) && decides_exit(step, steps, repeat))
            mark_wait(grid, step->value->location);
}

/* An atomic whose result is used has seen all that came before it at its address. */
static void find_observers(Grid *grid)
{
    Map used = {0};
    for (uint32_t i = 0; i < grid->kernel->functions.count; i++)
        IR_EACH_BLOCK (block, grid->kernel->functions.items[i])
            IR_EACH_VALUE (value, block)
                for (uint32_t k = 0; k < value->count; k++)
                    if (value->operands[k]->op == IR_ATOMIC)
                        map_enter(&used, (uintptr_t)value->operands[k]);
    for (Site *site = grid->sites.items + 1; site < grid->sites.items + grid->sites.count; site++)
        site->is_observer = map_find(&used, (uintptr_t)site->step->value);
    map_clear(&used);
}

void idioms_find(Grid *grid)
{
    find_observers(grid);
    for (uint32_t index = 0; index < grid->program->step_count; index++) {
        const InterpStep *step = &grid->program->steps[index];
        if (step->op == IR_ATOMIC && step->value->access.atomic == IR_ATOMIC_CAS)
            find_guesses(grid, step);
        else if (step->op == INTERP_REPEAT)
            find_waits(grid, index);
    }
}

/*
 * Variables to SSA values (Cytron and others, 1991). Phis go on the iterated dominance frontier of
 * a variable's assignments, if any block reads it before setting it. Many of them are dead.
 */
#include "ir/builder.h"
#include "ir/passes.h"

typedef struct {
    uint32_t variable;
    IrValue *before;
    const IrBlock *block;
} Undo;

typedef struct {
    IrFunction *function;
    IrValue **current;            /* by variable */
    uint32_t first_phi;           /* the id from which phis are ours */
    LIST(uint32_t) phi_variables; /* by id, from there */
    LIST(Undo) log;
} Renamer;

static IrBlockList *find_frontiers(IrFunction *function)
{
    IrBlockList *frontiers = ARENA_NEW(function->arena, IrBlockList, function->blocks.count);
    IR_EACH_BLOCK (block, function)
        for (uint32_t p = 0; p < block->predecessors.count; p++)
            for (IrBlock *up = block->predecessors.items[p]; up != block->dominator;
                 up = up->dominator) {
                IrBlockList *frontier = &frontiers[up->index];
                if (frontier->count && frontier->items[frontier->count - 1] == block)
                    break;
                LIST_PUSH(function->arena, *frontier, block);
            }
    return frontiers;
}

static void place_phis(Renamer *renamer)
{
    IrFunction *function = renamer->function;
    Arena *arena = function->arena;
    IrBlockList *setters = ARENA_NEW(arena, IrBlockList, function->variables.count);
    bool *crosses = ARENA_NEW(arena, bool, function->variables.count);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            if (value->op != IR_GET && value->op != IR_SET)
                continue;
            IrBlockList *list = &setters[value->imm];
            if (list->count && list->items[list->count - 1] == block)
                continue;
            if (value->op == IR_GET)
                crosses[value->imm] = true;
            else
                LIST_PUSH(arena, *list, block);
        }

    const IrBlockList *frontiers = find_frontiers(function);
    uint32_t *placed = ARENA_NEW(arena, uint32_t, function->blocks.count);
    for (uint32_t variable = 0; variable < function->variables.count; variable++) {
        IrBlockList work = setters[variable];
        while (crosses[variable] && work.count) {
            IrBlockList frontier = frontiers[work.items[--work.count]->index];
            for (uint32_t i = 0; i < frontier.count; i++) {
                IrBlock *join = frontier.items[i];
                if (placed[join->index] == variable + 1)
                    continue;
                placed[join->index] = variable + 1;
                IrBuilder builder = {function, join, join->first, join->first->location};
                ir_emit(&builder, IR_PHI, function->variables.items[variable], 0, NULL);
                LIST_PUSH(arena, renamer->phi_variables, variable);
                LIST_PUSH(arena, work, join);
            }
        }
    }
}

static IrValue *read_variable(Renamer *renamer, uint32_t variable)
{
    if (renamer->current[variable])
        return renamer->current[variable];
    IrBuilder builder = {.function = renamer->function};
    return ir_constant(&builder, renamer->function->variables.items[variable], 0);
}

static void write_variable(Renamer *renamer, const IrBlock *block, uint32_t variable, IrValue *to)
{
    LIST_PUSH(renamer->function->arena, renamer->log,
              (Undo){variable, renamer->current[variable], block});
    renamer->current[variable] = to;
}

static void rename_block(Renamer *renamer, IrBlock *block)
{
    while (renamer->log.count &&
           !ir_dominates(renamer->log.items[renamer->log.count - 1].block, block)) {
        Undo undo = renamer->log.items[--renamer->log.count];
        renamer->current[undo.variable] = undo.before;
    }
    const uint32_t *variables = renamer->phi_variables.items;
    IR_EACH_VALUE (value, block)
        if (value->op == IR_PHI && value->id >= renamer->first_phi) {
            write_variable(renamer, block, variables[value->id - renamer->first_phi], value);
        } else if (value->op == IR_GET) {
            ir_replace(value, read_variable(renamer, (uint32_t)value->imm));
        } else if (value->op == IR_SET) {
            write_variable(renamer, block, (uint32_t)value->imm, value->operands[0]);
            ir_remove(value);
        }
    for (unsigned s = 0; s < ir_successor_count(block); s++)
        IR_EACH_PHI (phi, block->last->targets[s])
            if (phi->id >= renamer->first_phi)
                ir_phi_add(renamer->function, phi, block,
                           read_variable(renamer, variables[phi->id - renamer->first_phi]));
}

void ir_build_ssa(IrFunction *function)
{
    ir_analyse_flow(function);
    Renamer renamer = {.function = function, .first_phi = function->value_count};
    renamer.current = ARENA_NEW(function->arena, IrValue *, function->variables.count);
    place_phis(&renamer);
    IrBlock **preorder = ARENA_NEW(function->arena, IrBlock *, function->blocks.count);
    IR_EACH_BLOCK (block, function)
        preorder[block->tree_enter] = block;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        rename_block(&renamer, preorder[i]);
    ir_apply_replacements(function);
    function->variables.count = 0;
}

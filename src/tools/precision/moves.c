/* Samples follow their values along edges, into and out of calls, and between lanes. */
#include "tools/precision/launch.h"

static void follow_edge(const InterpGroup *group, const InterpEdge *edge, uint32_t lanes)
{
    Row *rows = warp_of(group)->rows, *transfers = block_of(group->machine)->launch->transfers;
    const InterpMove *moves = edge->moves.items, *end = moves + (lanes ? edge->moves.count : 0);
    for (const InterpMove *move = moves; move < end; move++)
        row_copy(lanes, edge->overlaps ? &transfers[move - moves] : &rows[move->to],
                 row_of(group, move->from));
    for (const InterpMove *move = moves; edge->overlaps && move < end; move++)
        row_copy(lanes, &rows[move->to], &transfers[move - moves]);
}

void moves_follow_edges(const InterpGroup *group)
{
    const InterpEdge *edges = group->step->edges;
    uint32_t others = 0;
    if (group->step->op == IR_BRANCH) {
        const uint64_t *conditions = interp_input(group, 0);
        EACH_LANE (lane, group->lanes)
            others |= (uint32_t)(~conditions[lane] & 1) << lane;
        follow_edge(group, &edges[1], others);
    }
    follow_edge(group, &edges[0], group->lanes & ~others);
}

/* Caller and callee may be one function, with the same rows. */
static const Row *send_operands(const InterpGroup *group)
{
    Row *transfers = block_of(group->machine)->launch->transfers;
    for (uint32_t i = 0; i < group->step->value->count; i++)
        row_copy(group->lanes, &transfers[i], row_of(group, group->step->lists->operands[i]));
    return transfers;
}

void moves_call(const InterpGroup *group)
{
    const InterpProgram *program = group->machine->program;
    const IrValue *call = group->step->value;
    const InterpRowList *saved = &group->step->lists->saved;
    const Row *arguments = send_operands(group) + !call->callee;
    Warp *warp = warp_of(group);
    EACH_LANE (lane, group->lanes) {
        const IrFunction *callee =
            call->callee ? call->callee
                         : ir_function_at(program->kernel->module, interp_input(group, 0)[lane]);
        if (!callee || !program->functions[callee->index].function ||
            (!call->callee && !ir_call_fits(call, callee)))
            continue; /* the interpreter will refuse it */
        for (uint32_t i = 0; i < saved->count; i++)
            MAP_PUSH(warp->stacks[lane].saved, *row_get(&warp->rows[saved->items[i]], lane));
        Row *rows = warp->rows + program->functions[callee->index].first_row;
        for (uint32_t i = 0; i < callee->arguments.count; i++)
            row_copy(1U << lane, &rows[i], &arguments[i]);
    }
}

void moves_return(const InterpGroup *group)
{
    const Row *results = send_operands(group);
    Warp *warp = warp_of(group);
    EACH_LANE (lane, group->lanes) {
        const InterpStep *caller;
        if (!interp_callers(group->machine, group->warp, lane, &caller, 1) ||
            site_of(group)[caller - group->step].role == ROLE_HIDDEN)
            continue;
        const InterpLists *call = caller->lists;
        for (uint32_t i = call->saved.count; i--;)
            row_set(&warp->rows[call->saved.items[i]], lane,
                    &warp->stacks[lane].saved.items[--warp->stacks[lane].saved.count]);
        for (uint32_t i = 0; i < call->parts.count; i++)
            row_copy(1U << lane, &warp->rows[call->parts.items[i].row],
                     &results[call->parts.items[i].index]);
    }
}

void moves_exchanged(InterpMachine *machine, InterpWarp *warp, uint32_t lanes)
{
    InterpGroup group = {machine, warp, lanes,
                         interp_step_of(machine, warp, interp_first_lane(lanes))};
    if (group.step->op != IR_SHUFFLE)
        return;
    Row *received = block_of(machine)->launch->transfers;
    EACH_LANE (lane, lanes) {
        uint32_t source = warp->exchange.source[lane] % IR_WARP_SIZE;
        const Samples *sent = &samples_none;
        if (lanes >> source & 1)
            sent =
                row_get(row_of(&group, interp_step_of(machine, warp, source)->operands[1]), source);
        row_set(received, lane, sent);
    }
    EACH_LANE (lane, lanes) {
        group.step = interp_step_of(machine, warp, lane);
        row_copy(1U << lane, result_of(&group), received);
    }
}

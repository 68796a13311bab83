/*
 * Runs the lanes of one warp. The deepest call goes first, then the earliest step, which makes
 * lanes reconverge. Lanes that spin yield to the others, so every lane makes progress.
 */
#include "interp/machine.h"
#include "ir/eval.h"
#include "ir/helpers.h"

enum {
    SPIN_TRIPS = 3,       /* trips of a loop that poll the same words and find the same values */
    TURN_TRIPS = 1 << 10, /* then the next warp runs */
    FAIR_TRIPS = 1 << 20, /* then even lanes that never poll give way */
};

static void fill(const InterpGroup *group, uint64_t start, uint64_t stride)
{
    uint64_t *result = interp_output(group);
    EACH_LANE (lane, group->lanes)
        result[lane] = start + lane * stride;
}

static void widen(const InterpGroup *group, const uint32_t words[IR_WARP_SIZE])
{
    uint64_t *result = interp_output(group);
    EACH_LANE (lane, group->lanes)
        result[lane] = words[lane];
}

static uint64_t uniform_special(const InterpMachine *machine, IrSpecial which)
{
    const IrLaunch *launch = machine->launch;
    if (which < IR_BLOCK_INDEX)
        return launch->block[which - IR_BLOCK_SIZE];
    if (which < IR_GRID_SIZE)
        return machine->block_index[which - IR_BLOCK_INDEX];
    if (which < IR_LANE)
        return launch->grid[which - IR_GRID_SIZE];
    switch (which) {
    case IR_DYNAMIC_SHARED_SIZE: return launch->dynamic_shared_size;
    case IR_SHARED_SIZE: return machine->program->kernel->shared_size + launch->dynamic_shared_size;
    case IR_LOCAL_SIZE: return machine->local_size;
    case IR_GRID_ID: return launch->grid_id;
    case IR_GRID_WORKSPACE: return launch->grid_workspace;
    case IR_SHARED_BASE: return (uintptr_t)machine->shared;
    default: return (uintptr_t)launch->parameters;
    }
}

static void special(const InterpGroup *group)
{
    const InterpMachine *machine = group->machine;
    IrSpecial which = (IrSpecial)group->step->value->imm;
    uint64_t first = group->warp->first_thread;
    if (which < IR_BLOCK_SIZE)
        widen(group, group->warp->thread_index[which]);
    else if (which == IR_LANE || which == IR_THREAD)
        fill(group, which == IR_LANE ? 0 : first, 1);
    else if (which == IR_LOCAL_BASE)
        fill(group, (uintptr_t)machine->local + first * machine->local_size, machine->local_size);
    else
        fill(group, uniform_special(machine, which), 0);
}

static uint64_t symbol_address(const InterpMachine *machine, uint64_t index)
{
    const IrKernel *kernel = machine->program->kernel;
    return kernel->module->variables.items[index].space == IR_SPACE_SHARED
               ? kernel->shared_offsets[index]
               : machine->launch->symbols[index];
}

static void call_helper(const InterpGroup *group)
{
    const IrValue *value = group->step->value;
    IrCaller caller = {.launch = group->machine->launch};
    memcpy(caller.block, group->machine->block_index, sizeof caller.block);
    EACH_LANE (lane, group->lanes) {
        uint64_t operands[IR_HELPER_OPERANDS] = {0};
        for (uint32_t i = 0; i < value->count; i++)
            operands[i] = interp_listed_input(group, i)[lane];
        caller.thread = group->warp->first_thread + lane;
        uint64_t result = ir_helper_info[value->imm].call(&caller, operands);
        if (value->type.bits)
            interp_output(group)[lane] = result & ir_ones(value->type.bits);
    }
    if (group->machine->observer && group->machine->observer->helped)
        group->machine->observer->helped(group);
}

/* Runs a step after which the group goes on to the next; false if it is of another kind. */
static bool run_plain_step(const InterpGroup *group)
{
    switch (group->step->op) {
    case IR_LOAD: interp_load(group); break;
    case IR_STORE: interp_store(group); break;
    case IR_ATOMIC: interp_atomic(group); break;
    case IR_SPECIAL: special(group); break;
    case IR_SYMBOL: fill(group, symbol_address(group->machine, group->step->value->imm), 0); break;
    case IR_FRAME: widen(group, group->warp->frame); break;
    case IR_ACTIVE: fill(group, group->lanes, 0); break;
    case IR_HELPER: call_helper(group); break;
    case IR_FENCE:
        atomic_thread_fence(memory_order_seq_cst);
        group->warp->watch.polled |= group->step->polls;
        break;
    default: return false;
    }
    return true;
}

static void park(InterpWarp *warp, uint32_t lanes, uint32_t step)
{
    EACH_LANE (lane, lanes)
        warp->step[lane] = step;
}

/* Runs a step after which each lane has its own place. */
static void run_parting_step(const InterpGroup *group)
{
    uint32_t first = interp_first_lane(group->lanes);
    switch (group->step->op) {
    case IR_BARRIER:
    case IR_ARRIVE: interp_barrier(group); break;
    case IR_CALL: interp_call(group); break;
    case IR_RETURN: (group->warp->depth[first] ? interp_return : interp_exit)(group); break;
    case IR_EXIT: interp_exit(group); break;
    case IR_TRAP: interp_fault(group, first, (IrFault)group->step->value->imm, "raised");
    default: interp_exchange(group); break;
    }
}

static void move_tags(const InterpGroup *group, const InterpEdge *edge, uint32_t lanes)
{
    const InterpMove *moves = edge->moves.items;
    InterpShadow *shadows = group->warp->shadows, *transfers = group->machine->transfer_shadows;
    for (uint32_t i = 0; i < edge->moves.count; i++)
        interp_copy_tags(lanes, edge->overlaps ? &transfers[i] : &shadows[moves[i].to],
                         interp_shadow(group->warp, moves[i].from));
    for (uint32_t i = 0; edge->overlaps && i < edge->moves.count; i++)
        interp_copy_tags(lanes, &shadows[moves[i].to], &transfers[i]);
}

static uint32_t follow(const InterpGroup *group, const InterpEdge *edge, uint32_t lanes)
{
    const InterpMove *moves = edge->moves.items;
    InterpRow *rows = group->warp->rows, *transfers = group->machine->transfers;
    for (uint32_t i = 0; i < edge->moves.count; i++)
        interp_copy(lanes, edge->overlaps ? transfers[i] : rows[moves[i].to],
                    interp_operand(group->machine, group->warp, moves[i].from));
    for (uint32_t i = 0; edge->overlaps && i < edge->moves.count; i++)
        interp_copy(lanes, rows[moves[i].to], transfers[i]);
    if (group->machine->observer)
        move_tags(group, edge, lanes);
    return edge->target;
}

/* Returns the step that the group goes to. If it splits, it keeps the lanes that go to the earlier.
 */
static uint32_t branch(InterpGroup *group, uint32_t *rival)
{
    const InterpEdge *edges = group->step->edges;
    const uint64_t *conditions = interp_input(group, 0);
    uint32_t taken = 0;
    for (unsigned lane = IR_WARP_SIZE; lane--;)
        taken = taken * 2 + (conditions[lane] & 1);
    uint32_t sides[2] = {group->lanes & taken, group->lanes & ~taken};
    if (!sides[0] || !sides[1])
        return follow(group, &edges[!sides[0]], group->lanes);
    bool later = edges[1].target > edges[0].target;
    park(group->warp, sides[later], follow(group, &edges[later], sides[later]));
    if (edges[later].target < *rival)
        *rival = edges[later].target;
    group->lanes = sides[!later];
    return follow(group, &edges[!later], group->lanes);
}

typedef enum { GO_ON, RESCHEDULE, END_TURN } Outcome;

/*
 * Counts a trip round a loop. Giving way too soon would cost the reconvergence that older programs
 * rely on, so a group does it at once only when its polls show that nothing has changed.
 */
static Outcome repeat(const InterpGroup *group)
{
    InterpWatch *watch = &group->warp->watch;
    group->machine->polling_trips += watch->polled;
    if (watch->seen) {
        watch->same_trips = watch->seen == watch->seen_before ? watch->same_trips + 1 : 0;
        watch->seen_before = watch->seen;
        watch->seen = 0;
        if (watch->same_trips >= SPIN_TRIPS) {
            group->machine->spins++;
            group->warp->yielded |= group->lanes;
            return RESCHEDULE;
        }
    }
    if (++watch->trips % TURN_TRIPS)
        return GO_ON;
    if (watch->polled || watch->trips >= FAIR_TRIPS) {
        group->warp->yielded |= group->lanes;
        watch->trips = 0;
    }
    if (!watch->polled)
        group->machine->spins = 0;
    return END_TURN;
}

/* Runs until the group's lanes part or wait, or reach step `rival`, where other lanes stand. */
IR_INLINE Outcome run_group(InterpGroup *group, uint32_t rival, const InterpObserver *observer)
{
    const InterpStep *steps = group->machine->program->steps;
    for (;;) {
        const InterpStep *step = group->step;
        if (observer && step->op != IR_LOAD && step->op != IR_STORE && step->op != IR_ATOMIC)
            observer->step(group);
        if (step->lanewise) {
            step->lanewise(step, group->lanes, interp_output(group), interp_input(group, 0),
                           interp_input(group, 1), interp_input(group, 2));
            group->step++;
            continue;
        }
        Outcome outcome = GO_ON;
        uint32_t next;
        if (step->op == IR_BRANCH) {
            next = branch(group, &rival);
        } else if (step->op == IR_JUMP) {
            next = follow(group, step->edges, group->lanes);
        } else if (step->op == INTERP_REPEAT) {
            next = step->header;
            outcome = repeat(group);
        } else if (run_plain_step(group)) {
            group->step++;
            if (!observer || !group->warp->is_held)
                continue;
            next = (uint32_t)(group->step - steps);
            outcome = END_TURN;
        } else {
            park(group->warp, group->lanes, (uint32_t)(step - steps));
            run_parting_step(group);
            return RESCHEDULE;
        }
        if (outcome != GO_ON || next >= rival) {
            park(group->warp, group->lanes, next);
            return outcome;
        }
        group->step = &steps[next];
    }
}

static Outcome run_earliest(InterpMachine *machine, InterpWarp *warp, uint32_t candidates)
{
    uint64_t best = UINT64_MAX, second = UINT64_MAX;
    uint32_t lanes = 0;
    EACH_LANE (lane, candidates) {
        uint64_t rank = (uint64_t)~warp->depth[lane] << 32 | warp->step[lane];
        if (rank == best) {
            lanes |= 1U << lane;
        } else if (rank < best) {
            second = best;
            best = rank;
            lanes = 1U << lane;
        } else if (rank < second) {
            second = rank;
        }
    }
    InterpGroup group = {machine, warp, lanes, &machine->program->steps[(uint32_t)best]};
    uint32_t rival = best >> 32 == second >> 32 ? (uint32_t)second : UINT32_MAX;
    /* Two copies, so that the usual one pays nothing for observers. */
    return machine->observer ? run_group(&group, rival, machine->observer)
                             : run_group(&group, rival, NULL);
}

void interp_take_turn(InterpMachine *machine, InterpWarp *warp)
{
    warp->watch.polled = false;
    for (;;) {
        uint32_t candidates = interp_runnable(warp) & ~warp->yielded;
        if (!candidates) {
            warp->yielded = 0;
            return;
        }
        if (run_earliest(machine, warp, candidates) == END_TURN)
            return;
    }
}

/*
 * Where lanes park, and who schedules them.
 *
 * If all threads that have not exited reach each barrier together, and likewise each warp
 * operation, and no loop polls, the block runs in lockstep: gang after gang from one barrier to the
 * next, inside the generated code. Otherwise it is stepped: lanes park one group at a time, also in
 * loops that poll and at warp operations that they may reach apart, and the engine decides what
 * runs next.
 */
#include "simd/unit.h"

static bool is_poll(const Unit *unit, const IrValue *value)
{
    const IrBlock *block = value->block;
    return !value->next && block->loop && block->index + 1 == block->loop->end &&
           simd_loop_polls(unit, block->loop);
}

static bool meets_at(const Unit *unit, const IrValue *value, Level level)
{
    if (level == LEVEL_BLOCK || simd_is_barrier(value))
        return simd_is_barrier(value);
    return ir_op_is(value->op, OP_WARP) ||
           (unit->vectoriser->plan->stepped && is_poll(unit, value));
}

/* The blocks from which a thread may still come to such a meeting. */
static bool *find_involved(const Unit *unit, Level level)
{
    Arena *arena = unit->vectoriser->arena;
    bool *involved = ARENA_NEW(arena, bool, unit->source->blocks.count);
    IrBlockList work = {0};
    /* __syncwarp also waits for what lanes write on their way out. */
    bool orders_writes = false;
    UNIT_EACH_VALUE (value, unit)
        orders_writes |= level == LEVEL_GANG && value->op == IR_WARP_SYNC;
    UNIT_EACH_VALUE (value, unit)
        if (meets_at(unit, value, level) ||
            (orders_writes && (value->op == IR_STORE || value->op == IR_ATOMIC)))
            LIST_PUSH(arena, work, value->block);
    while (work.count) {
        const IrBlock *block = work.items[--work.count];
        for (uint32_t p = 0; p < block->predecessors.count && !involved[block->index]; p++)
            LIST_PUSH(arena, work, block->predecessors.items[p]);
        involved[block->index] = true;
    }
    return involved;
}

static bool agree(const Unit *unit, const IrValue *condition, Level level)
{
    return level == LEVEL_BLOCK ? simd_shape(unit, condition).per_block
                                : simd_is_uniform(unit, condition);
}

/* By block: whether some threads may run it while others... */
typedef struct {
    const uint8_t *apart; /* are elsewhere, and have not left for good */
    bool *fewer;          /* have left for good, and it may still lead to a meeting */
} Company;

static void mark_fewer(const Unit *unit, const bool *involved, IrBlock *first, bool *fewer)
{
    IrBlockList work = {0};
    LIST_PUSH(unit->vectoriser->arena, work, first);
    while (work.count) {
        const IrBlock *block = work.items[--work.count];
        if (fewer[block->index] || !involved[block->index])
            continue;
        fewer[block->index] = true;
        for (unsigned s = 0; s < ir_successor_count(block); s++)
            LIST_PUSH(unit->vectoriser->arena, work, block->last->targets[s]);
    }
}

static Company find_company(const Unit *unit, Level level)
{
    const IrFunction *function = unit->source;
    Arena *arena = unit->vectoriser->arena;
    Divergence divergence = {.function = function,
                             .counts = find_involved(unit, level),
                             .apart = ARENA_NEW(arena, uint8_t, function->blocks.count),
                             .mark = 1,
                             .labels = ARENA_NEW(arena, const IrBlock *, function->blocks.count)};
    IR_EACH_BLOCK (block, function) {
        const IrValue *end = block->last;
        if (end->op == IR_BRANCH && !agree(unit, end->operands[0], level))
            simd_diverge(&divergence, block);
    }
    Company company = {divergence.apart, ARENA_NEW(arena, bool, function->blocks.count)};
    IR_EACH_BLOCK (block, function) {
        const IrValue *end = block->last;
        if (end->op != IR_BRANCH ||
            (!company.apart[block->index] && agree(unit, end->operands[0], level)))
            continue;
        for (unsigned side = 0; side < 2; side++)
            if (!divergence.counts[end->targets[!side]->index])
                mark_fewer(unit, divergence.counts, end->targets[side], company.fewer);
    }
    return company;
}

static bool may_miss_members(const IrValue *value, const uint8_t *apart)
{
    const IrValue *members = value->count ? value->operands[0] : NULL;
    return ir_op_is(value->op, OP_WARP) && apart[value->block->index] &&
           !(members && members->op == IR_ACTIVE && members->block == value->block);
}

static bool is_plain_barrier(const Unit *unit, const IrValue *value)
{
    return value->op == IR_BARRIER && simd_shape(unit, value->operands[0]).per_block &&
           ir_equals(value->operands[1], 0);
}

bool simd_needs_steps(Unit *unit)
{
    Company company = find_company(unit, LEVEL_BLOCK);
    const uint8_t *in_block = company.apart, *in_gang = find_company(unit, LEVEL_GANG).apart;
    IR_EACH_BLOCK (block, unit->source)
        unit->exits_early |= company.fewer[block->index];
    bool needed = false;
    UNIT_EACH_VALUE (value, unit) {
        const char *reason = NULL;
        if (simd_is_barrier(value) && !is_plain_barrier(unit, value))
            reason = "stepped: a barrier for a part of the block";
        else if (simd_is_barrier(value) && in_block[value->block->index])
            reason = "stepped: not all threads may reach this barrier together";
        else if (may_miss_members(value, in_gang))
            reason = "stepped: not all lanes may reach this warp function together";
        else if (!value->next && ir_is_header(value->block) &&
                 simd_loop_polls(unit, value->block->loop))
            reason = "stepped: this loop may wait for another thread";
        if (reason)
            simd_remark(unit, value, reason);
        needed |= reason != NULL;
    }
    return needed;
}

IrValue *simd_add_barrier(const Unit *unit, IrValue *before)
{
    IrBuilder builder = {unit->source, before->block, before, before->location};
    IrValue *zero = ir_constant(&builder, IR_I32, 0);
    return ir_emit(&builder, IR_BARRIER, IR_I32, 3,
                   (IrValue *[]){zero, zero, ir_constant(&builder, IR_I1, 0)});
}

static Point *add_point(Unit *unit, PointKind kind, IrValue *operation)
{
    Point *point = ARENA_NEW(unit->vectoriser->arena, Point, 1);
    *point = (Point){.kind = kind, .number = unit->points.count, .operation = operation};
    LIST_PUSH(unit->vectoriser->arena, unit->points, point);
    return point;
}

static bool yields_inside(const Unit *unit, const IrLoop *loop)
{
    for (loop = loop->parent; loop; loop = loop->parent)
        if (simd_loop_strides_grid(unit, loop))
            return true;
    return false;
}

/* The region after a yield holds the loop once more for each loop around it. */
static bool is_worth_a_yield(const Unit *unit, const IrLoop *loop)
{
    return !unit->opening_width && (!loop->parent || simd_loop_is_small(unit, loop)) &&
           simd_loop_strides_grid(unit, loop) && !yields_inside(unit, loop);
}

static bool may_park(const Unit *unit, const IrValue *value)
{
    return simd_is_barrier(value) || ir_op_is(value->op, OP_WARP) || is_poll(unit, value);
}

static void choose_steps(Unit *unit)
{
    Company company = find_company(unit, LEVEL_GANG);
    bool *stops = ARENA_NEW(unit->vectoriser->arena, bool, unit->source->value_count);
    UNIT_EACH_VALUE (value, unit)
        stops[value->id] = may_park(unit, value);
    const bool *together = simd_find_together(unit, company.apart, stops);
    uint32_t threads = unit->vectoriser->threads;
    UNIT_EACH_VALUE (value, unit) {
        bool in_warp = ir_op_is(value->op, OP_WARP);
        if (!stops[value->id] || (in_warp && together[value->id]))
            continue;
        Point *point = add_point(unit,
                                 in_warp       ? POINT_WARP
                                 : value->next ? POINT_BARRIER
                                               : POINT_POLL,
                                 value);
        point->together = together[value->id];
        point->whole = point->together && !company.fewer[value->block->index] && threads &&
                       threads % unit->vectoriser->width == 0;
        unit->vectoriser->plan->may_wait |= point->kind == POINT_POLL;
    }
    unit->points.items[0]->whole = threads && threads % unit->vectoriser->width == 0;
}

static void choose_points(Unit *unit)
{
    UNIT_EACH_VALUE (value, unit) {
        const IrLoop *loop = value->block->loop;
        if (simd_is_barrier(value))
            add_point(unit, POINT_BARRIER, value)->together = true;
        else if (!value->next && loop && value->block->index + 1 == loop->end &&
                 is_worth_a_yield(unit, loop))
            add_point(unit, POINT_YIELD, value)->together = true;
    }
}

void simd_place_points(Unit *unit)
{
    IrFunction *function = unit->source;
    add_point(unit, POINT_START, NULL)->resume = function->blocks.items[0];
    if (function->is_kernel)
        (unit->vectoriser->plan->stepped ? choose_steps : choose_points)(unit);
    for (uint32_t i = unit->points.count; --i;) {
        Point *point = unit->points.items[i];
        IrValue *operation = point->operation;
        IrBuilder builder = {function, operation->block, NULL, operation->location};
        if (operation->op == IR_JUMP) {
            point->resume = ir_split_edge(function, operation->block, operation->targets[0]);
        } else {
            point->resume = ir_split_after(function, operation);
            ir_jump(&builder, point->resume);
        }
    }
    ir_analyse_loops(function);
    ir_analyse_flow(function);
    unit->parks = ARENA_NEW(unit->vectoriser->arena, Point *, function->blocks.count);
    for (uint32_t i = 1; i < unit->points.count; i++)
        unit->parks[unit->points.items[i]->resume->predecessors.items[0]->index] =
            unit->points.items[i];
}

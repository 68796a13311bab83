/* The vectoriser's passes in their order, and its choice of batch. */
#include "simd/emit.h"
#include "support/machine.h"

/* Threads in a row across a batch: long enough for the prefetcher, whatever the element. */
enum { BATCH_ROW = 4096, YIELDING_THREADS = 8192, MAX_BATCH = 256 };

enum { MANY_LOADS = 16 }; /* more than the registers hold */

typedef struct {
    bool is_straight, barrier_in_loop, touches_global;
} Survey;

static Survey survey(const Unit *kernel)
{
    Survey found = {.is_straight = true};
    UNIT_EACH_VALUE (value, kernel) {
        found.is_straight &= !value->block->loop && value->op != IR_CALL && value->op != IR_HELPER;
        found.barrier_in_loop |= value->block->loop && simd_is_barrier(value);
        found.touches_global |= simd_is_global_access(value);
    }
    return found;
}

/* Each of these accesses has a branch of its own. */
static bool has_many_forks(const Unit *unit)
{
    IR_EACH_BLOCK (block, unit->source) {
        uint32_t loads = 0, streams = 0;
        IR_EACH_VALUE (value, block) {
            loads += value->op == IR_LOAD && simd_shape(unit, value->operands[0]).guarded;
            streams += unit->streams[value->id];
        }
        if (loads >= MANY_LOADS || streams > 1)
            return true;
    }
    return false;
}

static uint32_t choose_batch(const Vectoriser *vectoriser, Survey found)
{
    const Unit *kernel = vectoriser->units.items[0];
    uint32_t across = vectoriser->options.block[0], batch = 1;
    if (vectoriser->plan->stepped || !vectoriser->threads)
        return 1;
    if (vectoriser->threads > across && across >= 4 && found.touches_global &&
        !found.barrier_in_loop)
        batch = BATCH_ROW / across;
    for (uint32_t i = 0; i < kernel->points.count; i++)
        if (kernel->points.items[i]->kind == POINT_YIELD)
            batch = YIELDING_THREADS / vectoriser->threads;
    return batch < 1 ? 1 : batch > MAX_BATCH ? MAX_BATCH : batch;
}

/* A called function runs to its end, so it can wait for nobody. */
static bool can_be_called(const Unit *unit, Diagnostic *why)
{
    UNIT_EACH_VALUE (value, unit)
        if (simd_is_barrier(value) || ir_op_is(value->op, OP_WARP) || value->op == IR_EXIT ||
            (!value->next && ir_is_header(value->block) &&
             simd_loop_polls(unit, value->block->loop)))
            return diagnostic_set(why,
                                  "%s is recursive, and at PTX line %u it exits or waits for other "
                                  "threads",
                                  unit->source->name, value->location.ptx_line);
    return true;
}

static void analyse(Unit *unit)
{
    ir_normalise_loops(unit->source);
    ir_close_loops(unit->source);
    simd_find_shapes(unit);
}

static bool prepare(Unit *unit, Diagnostic *why)
{
    SimdPlan *plan = unit->vectoriser->plan;
    simd_split_comparisons(unit);
    analyse(unit);
    if (unit->source->is_kernel) {
        plan->stepped = simd_needs_steps(unit);
        if (!plan->stepped)
            simd_pair_shuffles(unit);
    } else if (!can_be_called(unit, why)) {
        return false;
    }
    simd_split_inductions(unit);
    if (unit->source->is_kernel && !plan->stepped)
        simd_shield_broadcasts(unit);
    ir_optimise(unit->source);
    analyse(unit);
    simd_shorten_sums(unit);
    simd_find_shapes(unit);
    simd_join_fields(unit);
    simd_find_shapes(unit);
    if (unit->source->is_kernel) {
        plan->stepped |= simd_needs_steps(unit);
        simd_end_opening(unit);
    }
    simd_place_points(unit);
    simd_find_shapes(unit);
    simd_find_possible_lanes(unit);
    simd_find_loaded_pointers(unit);
    simd_find_streams(unit);
    simd_find_prefetches(unit);
    simd_find_numbers(unit);
    simd_find_uses(unit);
    simd_assign_slots(unit);
    unit->copies_twice = simd_is_worth_two_copies(unit);
    simd_analyse_opening(unit);
    return true;
}

static bool write_program(Vectoriser *vectoriser, Diagnostic *why)
{
    SimdPlan *plan = vectoriser->plan;
    Unit **units = vectoriser->units.items;
    uint32_t count = vectoriser->units.count;
    Survey found = survey(units[0]);
    plan->width = vectoriser->width = simd_choose_width(vectoriser);
    vectoriser->all = (uint32_t)ir_ones(vectoriser->width);
    if (plan->local_size || plan->recurses)
        simd_lower_locals(vectoriser);
    simd_find_pointers(units[0]);
    for (uint32_t i = 0; i < count; i++)
        if (!prepare(units[i], why))
            return false;
    plan->batch = choose_batch(vectoriser, found);
    plan->parameter_size = vectoriser->kernel->entry->parameter_size;
    vectoriser->program->pins_arithmetic = has_many_forks(units[0]);
    plan->local_per_gang = units[0]->points.count > 1;
    plan->cost = found.is_straight ? simd_count_values(units[0]->source) : UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        simd_declare(units[i]);
    for (uint32_t i = 0; i < count; i++)
        simd_emit(units[i]);
    return true;
}

bool simd_vectorise(Arena *arena, const IrKernel *kernel, const SimdOptions *options,
                    SimdProgram *out, Diagnostic *why)
{
    *out =
        (SimdProgram){.module = ir_module_create(arena), .register_bits = options->register_bits};
    SimdPlan *plan = &out->plan;
    Vectoriser vectoriser = {.arena = arena,
                             .kernel = kernel,
                             .options = *options,
                             .program = out,
                             .plan = plan,
                             .threads = options->block[0] * options->block[1] * options->block[2]};
    simd_gather_functions(&vectoriser);
    simd_fix_strides(vectoriser.units.items[0]);
    simd_turn_axes(&vectoriser);
    Unit **units = vectoriser.units.items;
    uint32_t count = vectoriser.units.count;
    for (uint32_t i = 0; i < count; i++)
        simd_lower_specials(units[i]);
    plan->flushes = simd_choose_flushing(&vectoriser);
    for (uint32_t i = 0; i < count && plan->flushes; i++)
        simd_drop_flushes(units[i]);
    /* Constants must fold as the code will compute. */
    if (plan->flushes)
        machine_set_flushing(true);
    bool written = write_program(&vectoriser, why);
    if (plan->flushes)
        machine_set_flushing(false);
    out->remarks = simd_join_remarks(&vectoriser);
    return written;
}

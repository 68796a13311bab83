/* The vectoriser's passes in their order, and its choices of gang width and batch. */
#include "simd/emit.h"

/* Threads in a row across a batch: long enough for the prefetcher, whatever the element. */
enum { BATCH_ROW = 1024, YIELDING_THREADS = 4096, MAX_BATCH = 256 };

/* In values. Past these, wide gangs and second copies cost more in compiling than they gain. */
enum { SMALL_KERNEL = 1000, LARGE_KERNEL = 4000 };

/* So many values carried round one loop hide any latency, and leave no registers to spare. */
enum { MANY_CARRIED = 32 };

typedef struct {
    bool needs_warp, has_loop, has_call, barrier_in_loop, touches_global;
    uint32_t size, floats, doubles, floats_in_loops, most_carried;
} Survey;

static void survey_value(Survey *found, const IrValue *value)
{
    bool in_loop = value->block->loop != NULL, is_float = ir_op_is(value->op, OP_FLOAT);
    found->needs_warp |= ir_op_is(value->op, OP_WARP) || value->op == IR_ACTIVE ||
                         (simd_is_access(value) && value->access.order == IR_ORDER_VOLATILE) ||
                         (simd_is_barrier(value) && !ir_equals(value->operands[1], 0));
    found->has_loop |= in_loop;
    found->has_call |= value->op == IR_CALL || value->op == IR_HELPER;
    found->barrier_in_loop |= in_loop && simd_is_barrier(value);
    found->touches_global |= simd_is_global_access(value);
    found->size++;
    found->floats += is_float;
    found->doubles += is_float && value->type.bits == 64;
    found->floats_in_loops += is_float && in_loop;
}

static Survey survey(const Vectoriser *vectoriser)
{
    Survey found = {0};
    for (uint32_t i = 0; i < vectoriser->units.count; i++)
        IR_EACH_BLOCK (block, vectoriser->units.items[i]->source) {
            uint32_t carried = 0;
            IR_EACH_VALUE (value, block) {
                survey_value(&found, value);
                carried += value->op == IR_PHI && ir_is_header(block);
            }
            found.most_carried = carried > found.most_carried ? carried : found.most_carried;
        }
    return found;
}

/* One to four registers' worth: more hides the latency of a chain, and shares scalar work. */
static unsigned choose_width(const Vectoriser *vectoriser, Survey found)
{
    const SimdOptions *options = &vectoriser->options;
    if (found.needs_warp)
        return IR_WARP_SIZE;
    if (options->width)
        return options->width;
    unsigned native = options->register_bits / 32, width = 2 * native;
    bool has_chains = found.floats_in_loops || found.floats >= MANY_CARRIED;
    if (found.size > LARGE_KERNEL || found.most_carried > MANY_CARRIED)
        width = native;
    else if (found.size <= SMALL_KERNEL && has_chains && 2 * found.doubles < found.floats)
        width = 4 * native;
    /* In a block of several rows, a gang of few rows has the simplest addresses. */
    unsigned row = options->block[0] & -options->block[0], rows = has_chains ? 2 * row : row;
    if (vectoriser->threads > options->block[0] && row >= 4 && rows < width)
        width = rows > native ? rows : native;
    while (vectoriser->threads && width / 2 >= vectoriser->threads)
        width /= 2;
    return width < IR_WARP_SIZE ? width : IR_WARP_SIZE;
}

/* Regions may overlap, so together they can be much larger than the function. */
static bool is_worth_two_copies(const Unit *unit)
{
    uint32_t size = 0;
    for (uint32_t i = 0; i < unit->points.count && size <= LARGE_KERNEL; i++) {
        const bool *reachable = simd_find_region(unit, unit->points.items[i]);
        UNIT_EACH_VALUE (value, unit)
            size += reachable[value->block->index];
    }
    return size <= (unit->vectoriser->plan->stepped ? SMALL_KERNEL : LARGE_KERNEL);
}

static uint32_t choose_batch(const Vectoriser *vectoriser, Survey found)
{
    const Unit *kernel = vectoriser->units.items[0];
    uint32_t across = vectoriser->options.block[0], batch = 1;
    if (vectoriser->plan->stepped || !vectoriser->threads)
        return 1;
    if (vectoriser->threads > across && across >= 4 && found.touches_global &&
        !found.barrier_in_loop)
        batch = simd_knob("ROW", BATCH_ROW) / across;
    for (uint32_t i = 0; i < kernel->points.count; i++)
        if (kernel->points.items[i]->kind == POINT_YIELD)
            batch = simd_knob("YT", YIELDING_THREADS) / vectoriser->threads;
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
    ir_optimise(unit->source);
    analyse(unit);
    simd_join_fields(unit);
    simd_find_shapes(unit);
    if (unit->source->is_kernel)
        plan->stepped |= simd_needs_steps(unit);
    simd_place_points(unit);
    simd_find_shapes(unit);
    simd_find_possible_lanes(unit);
    simd_find_uses(unit);
    simd_assign_slots(unit);
    unit->copies_twice = is_worth_two_copies(unit);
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
    Unit **units = vectoriser.units.items;
    uint32_t count = vectoriser.units.count;
    for (uint32_t i = 0; i < count; i++)
        simd_lower_specials(units[i]);
    Survey found = survey(&vectoriser);
    plan->width = vectoriser.width = choose_width(&vectoriser, found);
    vectoriser.all = (uint32_t)ir_ones(vectoriser.width);
    if (plan->local_size || plan->recurses)
        simd_lower_locals(&vectoriser);
    simd_find_pointers(units[0]);
    for (uint32_t i = 0; i < count; i++)
        if (!prepare(units[i], why))
            return false;
    plan->batch = choose_batch(&vectoriser, found);
    plan->parameter_size = kernel->entry->parameter_size;
    plan->local_per_gang = units[0]->points.count > 1;
    plan->cost = found.has_loop || found.has_call ? UINT32_MAX : found.size;
    for (uint32_t i = 0; i < count; i++)
        simd_declare(units[i]);
    for (uint32_t i = 0; i < count; i++)
        simd_emit(units[i]);
    out->remarks = simd_join_remarks(&vectoriser);
    return true;
}

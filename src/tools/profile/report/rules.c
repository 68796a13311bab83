/* The rules see counts and patterns of addresses, never names or source text. */
#include "tools/profile/report/rules.h"

#include <math.h>

enum { GOOD_BLOCK = 256, OFTEN = 4, VERY_OFTEN = 8, LONG_WALK = 64 };

/* ---- Memory ---- */

static void coalesce(Metrics *metrics)
{
    double *of = metrics->of;
    of[METRIC_CACHE_CYCLES] = of[METRIC_FEWEST_CACHE_CYCLES];
    of[METRIC_MEMORY_BYTES] = of[METRIC_FEWEST_MEMORY_BYTES];
    of[METRIC_L2_BYTES] = of[METRIC_LOAD_REQUESTS]
                              ? of[METRIC_FRESH_BYTES]
                              : metrics_global(metrics, OF_MEASURE) * PROFILE_SECTOR;
}

/* If the array is also reached in line, this is a stencil's neighbour, which must be where it is.
 */
static bool is_misaligned(const Subject *subject, const Access *access)
{
    const Site *site = access->site, *sites = subject->record->sites;
    if (pattern_shape(access) != SHAPE_MISALIGNED)
        return false;
    for (const Site *other = sites; other < sites + subject->record->site_count; other++)
        if (other->argument == site->argument && other->example.kind == site->example.kind &&
            other->example.pattern && pattern_waste(&(Access){other, subject->record, {0}}) <= 0)
            return false;
    return true;
}

static void avoid_conflicts(Metrics *metrics)
{
    metrics->of[METRIC_CACHE_CYCLES] = metrics->of[METRIC_FEWEST_CACHE_CYCLES];
    metrics->of[METRIC_CONSTANT_REPLAYS] = 0;
}

/* One atomic for each address and block is as far as the cure goes. */
static bool is_contended(const Subject *subject, const Access *access)
{
    const double *of = access->site->metrics.of;
    (void)subject;
    return of[METRIC_ATOMIC_REQUESTS] && of[METRIC_STORE_BYTES] >= OFTEN * of[METRIC_FRESH_BYTES];
}

static void combine_in_block(Metrics *metrics)
{
    double *of = metrics->of, left = of[METRIC_FRESH_BYTES] / of[METRIC_STORE_BYTES];
    of[METRIC_SERIAL_TURNS] *= left;
    of[METRIC_L2_BYTES] *= left;
}

static const char *describe_contention(const Subject *subject, const Access *access)
{
    const double *of = access->site->metrics.of;
    return arena_format(
        subject->arena, "contention on atomics: a block updates each address %s times, in turn",
        of[METRIC_FRESH_BYTES]
            ? show_count(subject->arena, of[METRIC_STORE_BYTES] / of[METRIC_FRESH_BYTES])
            : "many");
}

static double load_reuse(const Subject *subject)
{
    return subject->workload.metrics.of[METRIC_LOAD_BYTES] / fmax(subject->fresh_loaded, 1);
}

/* Where lanes share a few addresses in a single pass, such as a coefficient, L1 does as well. */
static bool is_reloaded(const Subject *subject, const Access *access)
{
    const double *of = access->site->metrics.of, *all = subject->workload.metrics.of;
    return of[METRIC_LOAD_REQUESTS] && of[METRIC_LOAD_BYTES] >= OFTEN * of[METRIC_FRESH_BYTES] &&
           load_reuse(subject) >= VERY_OFTEN &&
           all[METRIC_LOAD_REQUESTS] >= VERY_OFTEN * subject->warps;
}

/* A tile is read in wide pieces, at fixed offsets. */
static void load_once(Metrics *metrics)
{
    double *of = metrics->of;
    of[METRIC_CACHE_CYCLES] -= of[METRIC_FEWEST_CACHE_CYCLES] - of[METRIC_LOAD_REQUESTS] / 2;
    of[METRIC_SLOTS] -= of[METRIC_LOAD_REQUESTS];
    of[METRIC_WAITS] /= OFTEN;
}

static const char *describe_reloading(const Subject *subject, const Access *access)
{
    (void)access;
    return arena_format(subject->arena,
                        "no reuse: a block loads each byte of global memory %s times",
                        show_count(subject->arena, load_reuse(subject)));
}

static double store_reuse(const Subject *subject)
{
    return subject->workload.metrics.of[METRIC_STORE_BYTES] / fmax(subject->fresh_stored, 1);
}

static bool is_rewritten(const Subject *subject, const Access *access)
{
    const double *of = access->site->metrics.of, *all = subject->workload.metrics.of;
    return of[METRIC_STORE_REQUESTS] && of[METRIC_STORE_BYTES] >= OFTEN * of[METRIC_FRESH_BYTES] &&
           store_reuse(subject) >= OFTEN && all[METRIC_STORE_REQUESTS] >= OFTEN * subject->warps;
}

static void store_once(Metrics *metrics)
{
    double *of = metrics->of, left = of[METRIC_FRESH_BYTES] / of[METRIC_STORE_BYTES];
    of[METRIC_L2_BYTES] *= left;
    of[METRIC_CACHE_CYCLES] *= left;
    of[METRIC_SLOTS] *= left;
}

static const char *describe_rewriting(const Subject *subject, const Access *access)
{
    (void)access;
    return arena_format(subject->arena,
                        "repeated stores: each byte of global memory is written %s times",
                        show_count(subject->arena, store_reuse(subject)));
}

static bool is_local(const Subject *subject, const Access *access)
{
    return access->site->metrics.of[METRIC_LOCAL_REQUESTS] &&
           subject->workload.metrics.of[METRIC_LOCAL_REQUESTS] >= VERY_OFTEN * subject->warps;
}

static void remove_site(Metrics *metrics)
{
    *metrics = (Metrics){0};
}

static const char *describe_local(const Subject *subject, const Access *access)
{
    (void)access;
    return arena_format(
        subject->arena,
        "local memory: each thread makes %s accesses to an array that is not in registers",
        show_count(subject->arena,
                   subject->workload.metrics.of[METRIC_LOCAL_REQUESTS] / subject->warps));
}

/* ---- Arithmetic ---- */

/* Less than nothing, here: the work that goes is on the lines that the branch leads to. */
static void converge(Metrics *metrics)
{
    double *of = metrics->of;
    of[METRIC_SLOTS] -= of[METRIC_IDLE_SLOTS] + of[METRIC_DIVISION_SLOTS];
    of[METRIC_CACHE_CYCLES] -= of[METRIC_IDLE_CACHE_CYCLES];
    of[METRIC_IDLE_SLOTS] = 0;
}

/* A condition that is written anew loses its division too. */
static bool is_in_divergent_condition(const Subject *subject, const Access *access)
{
    const Site *site = access->site, *sites = subject->record->sites;
    if (!site->metrics.of[METRIC_DIVISION_SLOTS])
        return site->example.pattern == PATTERN_BRANCH;
    for (const Site *other = sites; other < sites + subject->record->site_count; other++)
        if (other->example.pattern == PATTERN_BRANCH && other->line == site->line &&
            other->file == site->file)
            return true;
    return false;
}

static bool divides(const Subject *subject, const Access *access)
{
    return access->site->metrics.of[METRIC_DIVISION_SLOTS] &&
           !is_in_divergent_condition(subject, access);
}

static void shift(Metrics *metrics)
{
    metrics->of[METRIC_SLOTS] -= 0.9 * metrics->of[METRIC_DIVISION_SLOTS];
}

static double share_of_slots(const Subject *subject, Metric metric)
{
    return 100 * subject->workload.metrics.of[metric] / subject->workload.metrics.of[METRIC_SLOTS];
}

static const char *describe_division(const Subject *subject, const Access *access)
{
    (void)access;
    return arena_format(subject->arena,
                        "integer division or remainder by a variable: %.0f%% of all instructions",
                        share_of_slots(subject, METRIC_DIVISION_SLOTS));
}

/* Data that is double throughout is meant to be, and has few conversions. */
static bool widens(const Subject *subject, const Access *access)
{
    const double *of = access->site->metrics.of, *all = subject->workload.metrics.of;
    return of[METRIC_WIDENING_SLOTS] + of[METRIC_DOUBLE_SLOTS] &&
           all[METRIC_WIDENING_SLOTS] * LONG_WALK >= all[METRIC_DOUBLE_SLOTS];
}

static void narrow(Metrics *metrics)
{
    double *of = metrics->of;
    of[METRIC_SLOTS] -= of[METRIC_WIDENING_SLOTS];
    of[METRIC_FLOAT_SLOTS] += of[METRIC_DOUBLE_SLOTS];
    of[METRIC_DOUBLE_SLOTS] = of[METRIC_WIDENING_SLOTS] = 0;
}

static const char *describe_widening(const Subject *subject, const Access *access)
{
    (void)access;
    return arena_format(
        subject->arena,
        "double precision on float data: %.0f%% of all instructions are double or convert",
        share_of_slots(subject, METRIC_DOUBLE_SLOTS) +
            share_of_slots(subject, METRIC_WIDENING_SLOTS));
}

/* ---- The launch ---- */

static bool enlarge_blocks(const Subject *subject, Workload *workload)
{
    static const Metric by_warp[] = {
        METRIC_SLOTS,          METRIC_FLOAT_SLOTS,  METRIC_DOUBLE_SLOTS, METRIC_SPECIAL_SLOTS,
        METRIC_WIDENING_SLOTS, METRIC_CACHE_CYCLES, METRIC_WAITS,        METRIC_BARRIERS};
    double threads = workload->needs.threads;
    double filled = threads * workload->blocks / (subject->warps * PROFILE_LANES);
    if ((threads > GOOD_BLOCK / 4.0 && filled == 1) || threads * workload->blocks < GOOD_BLOCK)
        return false;
    for (size_t i = 0; i < COUNT(by_warp); i++)
        workload->metrics.of[by_warp[i]] *= filled;
    workload->blocks *= threads / GOOD_BLOCK;
    workload->needs.shared = (size_t)((double)workload->needs.shared * GOOD_BLOCK / threads);
    workload->needs.threads = GOOD_BLOCK;
    return occupancy_of(model_limits(subject->model), workload->needs).blocks;
}

static const char *describe_blocks(const Subject *subject, const Access *access)
{
    BlockNeeds needs = subject->workload.needs;
    int idle = -needs.threads & (PROFILE_LANES - 1);
    (void)access;
    return arena_format(
        subject->arena, "small blocks: %d thread%s each%s, at an occupancy of %.0f%%",
        needs.threads, needs.threads > 1 ? "s" : "",
        idle ? arena_format(subject->arena, ", which leaves %d lanes of a warp idle", idle) : "",
        100 * occupancy_of(model_limits(subject->model), needs).fraction);
}

/* A grid that is small only because the input is would grow with it. */
static bool enlarge_grid(const Subject *subject, Workload *workload)
{
    double walk = metrics_global(&workload->metrics, OF_REQUESTS) / subject->warps;
    if (walk < LONG_WALK || walk < 2 * subject->warps)
        return false;
    double filled = fmin(workload->needs.threads / (double)PROFILE_LANES, 1);
    workload->metrics.of[METRIC_SLOTS] *= filled;
    workload->needs.threads = GOOD_BLOCK;
    workload->blocks = fmin(subject->warps * walk / LONG_WALK,
                            fmax(workload->blocks, VERY_OFTEN * subject->model->multiprocessors));
    workload->fills_gpu = false;
    return true;
}

static const char *describe_grid(const Subject *subject, const Access *access)
{
    Arena *arena = subject->arena;
    const Workload *workload = &subject->workload;
    (void)access;
    return arena_format(
        arena, "too few threads: %s for %d multiprocessors, and each makes %s accesses in turn",
        show_count(arena, workload->blocks * workload->needs.threads),
        subject->model->multiprocessors,
        show_count(arena, metrics_global(&workload->metrics, OF_REQUESTS) / subject->warps));
}

static bool shrink_needs(const Subject *subject, Workload *workload)
{
    Occupancy now = occupancy_of(model_limits(subject->model), workload->needs);
    if (now.allowed[LIMIT_SHARED] == now.blocks)
        workload->needs.shared /= OFTEN;
    else
        workload->needs.registers /= 2;
    return now.fraction <= 0.25;
}

static const char *describe_occupancy(const Subject *subject, const Access *access)
{
    BlockNeeds needs = subject->workload.needs;
    Occupancy now = occupancy_of(model_limits(subject->model), needs);
    (void)access;
    return arena_format(subject->arena, "low occupancy: %.0f%%, because of %s", 100 * now.fraction,
                        now.allowed[LIMIT_SHARED] == now.blocks
                            ? arena_format(subject->arena, "%s of shared memory for each block",
                                           show_bytes(subject->arena, (double)needs.shared))
                            : arena_format(subject->arena,
                                           "an estimated %d registers for each thread",
                                           needs.registers));
}

const Rule rules[] = {
    {"struct-stride", 1.01, 1, SHAPE_STRUCTS, .mend_site = coalesce,
     .cure = "Keep each field in an array of its own (a struct of arrays), so that neighbouring "
             "threads touch neighbouring elements and the access is coalesced. If every field is "
             "used, one aligned float2 or float4 access does as well."},
    {"column-stride", 1.01, 1, SHAPE_COLUMN, .mend_site = coalesce,
     .cure = "Let threadIdx.x pick the index that is consecutive in memory, so that the access is "
             "coalesced. If another access needs it the other way round, as in a transpose, pass "
             "the data through a tile in shared memory."},
    {"chunk-stride", 1.01, 1, SHAPE_CHUNKS, .mend_site = coalesce,
     .cure = "Coalesce it: let neighbouring threads take neighbouring elements, with a grid-stride "
             "loop or a warp for each row; or store the array transposed."},
    {"narrow-rows", 1.05, 1, SHAPE_NARROW_ROWS, .mend_site = coalesce,
     .cure = "Make the block 32 threads wide, along the index that is consecutive in memory."},
    {"misaligned", 1.03, 0.5, .applies = is_misaligned, .mend_site = coalesce,
     .cure = "Start each warp's elements at a multiple of 32 bytes: pad the rows, as "
             "cudaMallocPitch does, or move the offset out of the index."},
    {"scattered", 1.05, 0.5, SHAPE_SCATTERED, .mend_site = coalesce,
     .cure = "Order the data or the indices so that neighbouring threads touch nearby elements. "
             "A small table can go into shared memory."},
    {"tile-conflicts", 1.01, 1, SHAPE_TILE_COLUMN, .mend_site = avoid_conflicts,
     .cure = "Pad each row of the tile, as in tile[32][33], so that a column lies in all banks; or "
             "let threadIdx.x pick the last index."},
    {"stride-conflicts", 1.01, 1, SHAPE_SHARED_STRIDE, .mend_site = avoid_conflicts,
     .cure = "Let neighbouring threads use neighbouring words of shared memory, as in s[tid] and "
             "s[tid + step]; or pad the array, so that the stride is an odd number of words."},
    {"scattered-conflicts", 1.1, 0.5, SHAPE_SHARED_SCATTERED, .mend_site = avoid_conflicts,
     .cure = "Lay the array out so that lane n uses bank n, as in table[index][threadIdx.x]."},
    {"shared-contention", 1.05, 1, SHAPE_SHARED_COLLIDING, .mend_site = avoid_conflicts,
     .cure = "Combine the warp's values with __shfl_down_sync and let one lane do the atomic, or "
             "keep several copies of the counters."},
    {"constant-replays", 1.05, 1, SHAPE_CONSTANT, .mend_site = avoid_conflicts,
     .cure = "Constant memory suits only an index that is the same in the whole warp. Put this "
             "table in shared or global memory."},
    {"atomic-contention", 1.05, 1, .applies = is_contended, .mend_site = combine_in_block,
     .describe = describe_contention,
     .cure = "Combine within the block first, by a reduction or in counters in shared memory, and "
             "then make one atomic for each address and block."},
    {"reloading", 1.15, 1, .applies = is_reloaded, .mend_site = load_once,
     .describe = describe_reloading,
     .cure = "Let the block load a tile into shared memory once and work from that, or let each "
             "thread compute several results from values that it keeps in registers."},
    {"rewriting", 1.05, 1, .applies = is_rewritten, .mend_site = store_once,
     .describe = describe_rewriting,
     .cure = "Accumulate in a local variable or in shared memory, and store the result once."},
    {"local-memory", 1.1, 0.5, .applies = is_local, .mend_site = remove_site,
     .describe = describe_local,
     .cure = "An array stays in registers only if every index is a constant: unroll the loops over "
             "it, or move it to shared memory."},
    {"divergence", 1.03, 1, .applies = is_in_divergent_condition, .mend_site = converge,
     .cure =
         "A warp runs both sides of a divergent branch. Give the work to consecutive threads, "
         "as `tid < n` does and `tid % n` does not, or group the data by the way that it goes."},
    {"uneven-loop", 1.1, 0.5, SHAPE_LOOP, .mend_site = converge,
     .cure = "A warp loops for as long as its slowest lane. Give its threads items of like length, "
             "or let a whole warp share each long item."},
    {"division", 1.1, 1, .applies = divides, .mend_site = shift, .describe = describe_division,
     .cure = "A GPU has no instruction for it. Make the divisor a constant, use a shift or a mask "
             "for a power of two, or take the indices from a grid of more dimensions."},
    {"double-precision", 1.1, 1, .applies = widens, .mend_site = narrow,
     .describe = describe_widening,
     .cure = "Unless the precision is needed, write constants as 0.5f, and call sqrtf, expf and "
             "the like."},
    {"small-blocks", 1.1, 1, .mend_launch = enlarge_blocks, .describe = describe_blocks,
     .cure = "Use blocks of a multiple of 32 threads, such as 128 or 256."},
    {"small-grid", 1.5, 1, .mend_launch = enlarge_grid, .describe = describe_grid,
     .cure = "Share the work among more blocks: a few for each multiprocessor at least."},
    {"occupancy", 1.15, 1, .mend_launch = shrink_needs, .describe = describe_occupancy,
     .cure = "Too few warps are resident to hide the waits for memory. Use less of it for each "
             "thread; `heddle occupancy` shows what fits."},
};

const size_t rule_count = COUNT(rules);

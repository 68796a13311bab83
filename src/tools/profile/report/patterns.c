/* Reads a pattern of addresses as the way of writing that usually gives it. */
#include "tools/profile/report/profile.h"

/* Structures are smaller than this, and the rows of matrices and tiles are not. */
enum { SHORTEST_ROW = 128, SHORTEST_ROW_IN_2D = 64 };

static bool is_row(const Access *access)
{
    return access->site->example.measure >=
           (access->record->block[1] > 1 ? SHORTEST_ROW_IN_2D : SHORTEST_ROW);
}

/* Whether no one stride has most of the waste. In an unrolled loop, each has a site of its own. */
static bool varies(const Access *access)
{
    enum { NEAR = 16 };
    const Site *site = access->site, *sites = access->record->sites;
    const Example *own = &site->example;
    ptrdiff_t index = site - sites;
    for (ptrdiff_t i = index < NEAR ? 0 : index - NEAR;
         i < index + NEAR && i < access->record->site_count; i++)
        if (own->kind >= REQUEST_SHARED_LOAD && sites[i].line == site->line &&
            sites[i].example.kind == own->kind && sites[i].example.pattern == PATTERN_STRIDE &&
            sites[i].example.measure != own->measure)
            return true;
    return 5 * site->votes_for < 3 * site->votes;
}

static Shape shared_shape(const Access *access)
{
    switch (access->site->example.pattern) {
    case PATTERN_COLLIDING: return SHAPE_SHARED_COLLIDING;
    case PATTERN_SCATTERED: return SHAPE_SHARED_SCATTERED;
    case PATTERN_STRIDE:
        return is_row(access) && !varies(access) ? SHAPE_TILE_COLUMN : SHAPE_SHARED_STRIDE;
    default: return SHAPE_TILE_COLUMN;
    }
}

static Shape global_shape(const Access *access)
{
    const Example *example = &access->site->example;
    switch (example->pattern) {
    case PATTERN_MISALIGNED: return SHAPE_MISALIGNED;
    case PATTERN_ROWS:
        return example->measure * example->size < PROFILE_SECTOR ? SHAPE_NARROW_ROWS
                                                                 : SHAPE_MISALIGNED;
    case PATTERN_GROUPS:
        return example->measure < PROFILE_LANES / 4 ? SHAPE_NARROW_ROWS : SHAPE_NONE;
    case PATTERN_STRIDE: return is_row(access) ? SHAPE_COLUMN : SHAPE_STRUCTS;
    case PATTERN_CHUNKS: return SHAPE_CHUNKS;
    case PATTERN_COLLIDING: return SHAPE_COLLIDING;
    default: return SHAPE_SCATTERED;
    }
}

Shape pattern_shape(const Access *access)
{
    const Example *example = &access->site->example;
    if (example->pattern <= PATTERN_IDEAL)
        return SHAPE_NONE;
    if (example->pattern >= PATTERN_BRANCH)
        return example->pattern == PATTERN_LOOP ? SHAPE_LOOP : SHAPE_BRANCH;
    if (example->kind == REQUEST_CONSTANT)
        return SHAPE_CONSTANT;
    return example->kind >= REQUEST_SHARED_LOAD ? shared_shape(access) : global_shape(access);
}

const char *pattern_subject(Arena *arena, const Access *access)
{
    static const char *const kinds[REQUEST_KIND_COUNT] = {
        "load", "store", "atomic", "shared load", "shared store", "shared atomic", "constant load"};
    const Site *site = access->site;
    if (site->example.pattern >= PATTERN_BRANCH)
        return site->example.pattern == PATTERN_LOOP ? "divergent loop" : "divergent branch";
    const char *kind = kinds[site->example.kind % REQUEST_KIND_COUNT];
    return site->argument ? arena_format(arena, "%s through argument %u", kind, site->argument)
                          : kind;
}

static const char *ideal_name(const Example *example)
{
    if (example->pattern == PATTERN_GROUPS)
        return "groups of lanes share an address";
    if (example->kind == REQUEST_CONSTANT)
        return "one address for the warp";
    return example->kind >= REQUEST_SHARED_LOAD ? "no bank conflicts" : "coalesced";
}

const char *pattern_name(Arena *arena, const Access *access)
{
    const Example *example = &access->site->example;
    long long measure = example->measure;
    const char *stride = arena_format(
        arena, varies(access) ? "changing strides, such as %lld bytes" : "stride of %lld bytes",
        measure);
    switch (pattern_shape(access)) {
    case SHAPE_MISALIGNED: return "misaligned: consecutive, but not from a multiple of 32 bytes";
    case SHAPE_NARROW_ROWS:
        return arena_format(arena, "uncoalesced: the warp is spread over rows of %lld lanes",
                            measure);
    case SHAPE_STRUCTS:
        return arena_format(arena, "uncoalesced, %s: an array of structs, or an index that skips",
                            stride);
    case SHAPE_COLUMN:
        return arena_format(arena, "uncoalesced, %s: the warp goes down a column", stride);
    case SHAPE_CHUNKS:
        return arena_format(arena, "uncoalesced, %s: each thread walks its own row or chunk",
                            stride);
    case SHAPE_SCATTERED: return "uncoalesced: scattered addresses, with no regular step";
    case SHAPE_COLLIDING:
    case SHAPE_SHARED_COLLIDING: return "contention: lanes update the same address";
    case SHAPE_TILE_COLUMN:
        return example->pattern == PATTERN_STRIDE
                   ? arena_format(arena, "bank conflicts from a %s: a column of a tile", stride)
                   : "bank conflicts between the rows of a tile";
    case SHAPE_SHARED_STRIDE:
        return arena_format(arena, "bank conflicts from %s%s", varies(access) ? "" : "a ", stride);
    case SHAPE_SHARED_SCATTERED: return "bank conflicts from scattered addresses";
    case SHAPE_CONSTANT: return "lanes read different addresses, one after another";
    case SHAPE_BRANCH: return "lanes of a warp go different ways";
    case SHAPE_LOOP: return "lanes of a warp leave after different numbers of trips";
    default: return ideal_name(example);
    }
}

const char *pattern_cost(Arena *arena, const Access *access)
{
    const Site *site = access->site;
    const double *all = site->metrics.of;
    if (site->example.pattern >= PATTERN_BRANCH)
        return arena_format(arena, "%.3g%% of the time",
                            100 * all[METRIC_DIVERGENT_BRANCHES] / all[METRIC_BRANCHES]);
    const double *of = &all[site->example.kind % REQUEST_KIND_COUNT * REQUEST_METRICS];
    double cost = of[OF_COST] / of[OF_REQUESTS], measure = of[OF_MEASURE] / of[OF_REQUESTS];
    if (site->example.kind == REQUEST_CONSTANT)
        return arena_format(arena, "addresses a request: %.3g", cost);
    if (site->example.kind >= REQUEST_SHARED_LOAD)
        return arena_format(arena, "wavefronts a request: %.3g, for %.3g needed", cost,
                            cost - measure);
    if (site->example.pattern == PATTERN_COLLIDING)
        return arena_format(arena, "%.3g turns a request",
                            all[METRIC_ATOMIC_TURNS] / of[OF_REQUESTS]);
    return arena_format(arena, "sectors a request: %.3g, for %.3g needed", cost, measure);
}

double pattern_waste(const Access *access)
{
    const double *of = access->site->metrics.of;
    double waste = of[METRIC_IDLE_SLOTS] / 4 + of[METRIC_CONSTANT_REPLAYS];
    if (pattern_shape(access) == SHAPE_NONE)
        return 0;
    if (access->site->example.pattern == PATTERN_COLLIDING)
        waste += of[METRIC_ATOMIC_TURNS];
    return waste + of[METRIC_CACHE_CYCLES] - of[METRIC_FEWEST_CACHE_CYCLES];
}

bool pattern_is_notable(const Access *access)
{
    const double *of = access->site->metrics.of;
    if (access->site->example.pattern >= PATTERN_BRANCH)
        return of[METRIC_IDLE_SLOTS] >= 0.1 * of[METRIC_BRANCHES];
    return pattern_waste(access) > 0.1 * of[METRIC_FEWEST_CACHE_CYCLES];
}

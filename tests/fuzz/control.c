/* Branches, loops, jumps and calls. */
#include "generator.h"

/* No statement runs more often than this in a whole grid. */
enum { MOST_WORK = 1 << 17, MOST_TRIPS = 150 };

static Level more_divergent(Level a, Level b)
{
    return a > b ? a : b;
}

/* The most divergent values that may steer control without changing its level. */
static Level steering(Level level)
{
    return level == LEVEL_TEAM ? LEVEL_WARP : level;
}

bool fuzz_write_branch(Generator *g)
{
    Level level = fuzz_any_level(g);
    if (level == LEVEL_THREAD && g->scope.level >= LEVEL_TEAM)
        fuzz_note(g, CONSTRUCT_nested_divergence);
    const char *other = fuzz_label(g), *end = fuzz_label(g);
    fuzz_optional_branch(g, fuzz_condition(g, level), other);
    fuzz_nested(g, level, 3);
    uint32_t first = g->draft.lines.count;
    bool has_else = fuzz_chance(g, 45);
    if (has_else) {
        fuzz_line(g, "bra %s;", end);
        fuzz_end_span(g, first, NULL);
    }
    fuzz_place_label(g, other);
    if (has_else)
        fuzz_nested(g, level, 3);
    fuzz_place_label(g, end);
    return true;
}

static void add_target(Generator *g, const char *label, Construct construct)
{
    Scope *scope = &g->scope;
    scope->targets[scope->target_count].label = label;
    scope->targets[scope->target_count].level = scope->level;
    scope->targets[scope->target_count++].construct = construct;
}

static bool can_repeat(const Generator *g, uint32_t trips)
{
    trips *= g->scope.trips;
    return trips <= MOST_TRIPS && trips * g->total <= MOST_WORK;
}

static void enter_loop(Generator *g, Bounded counter, uint32_t trips, const char *next,
                       const char *end)
{
    Scope *scope = &g->scope;
    scope->trips *= trips;
    scope->counters[scope->counter_count].value = counter;
    scope->counters[scope->counter_count++].level = steering(scope->level);
    add_target(g, next, CONSTRUCT_repeat);
    add_target(g, end, CONSTRUCT_leave);
}

static const char *trip_count(Generator *g, Level level, uint32_t most)
{
    if (level == LEVEL_BLOCK && fuzz_chance(g, 35))
        return fuzz_text(g, "%u", most);
    const char *value = level == LEVEL_THREAD && fuzz_chance(g, 50)
                            ? fuzz_pattern(g, 32, fuzz_below(g, 2))
                            : fuzz_integer(g, level, 32, fuzz_below(g, 2));
    return fuzz_define(g, 32, "rem.u32 %s, %u", value, most + 1);
}

/* The counter rises first in each trip, so `continue` may lead to the test or straight to the top.
 */
bool fuzz_write_loop(Generator *g)
{
    uint32_t most = NUMBER_OF(g, 2, 3, 3, 4, 7);
    if (!can_repeat(g, most + 1))
        return false;
    Scope outer = g->scope;
    Level bound_level = fuzz_chance(g, 35) ? steering(outer.level) : fuzz_any_level(g);
    Level level = more_divergent(outer.level, fuzz_chance(g, 15) ? LEVEL_THREAD : bound_level);
    fuzz_note(g, level == LEVEL_BLOCK    ? CONSTRUCT_block_loop
                 : level == LEVEL_THREAD ? CONSTRUCT_divergent_loop
                                         : CONSTRUCT_warp_loop);
    const char *top = fuzz_label(g), *middle = fuzz_label(g), *test = fuzz_label(g);
    const char *end = fuzz_label(g), *bound = trip_count(g, bound_level, most);
    const char *counter = fuzz_define(g, 32, "mov.u32 0");
    bool tests_first = fuzz_chance(g, 50), irreducible = fuzz_chance(g, 10);
    if (irreducible) {
        fuzz_note(g, CONSTRUCT_irreducible);
        fuzz_optional_branch(g, fuzz_condition(g, steering(level)), middle);
    }
    fuzz_place_label(g, top);
    if (tests_first)
        fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.ge.s32 %s, %s", counter, bound), end);
    fuzz_line(g, "add.s32 %s, %s, 1;", counter, counter);
    g->scope.level = level;
    enter_loop(g, (Bounded){counter, most}, most + 1, tests_first ? top : test, end);
    fuzz_nested(g, level, irreducible ? 2 : 4);
    fuzz_place_label(g, middle);
    if (irreducible)
        fuzz_nested(g, level, 2);
    g->scope = outer;
    fuzz_place_label(g, test);
    uint32_t first = g->draft.lines.count;
    if (tests_first)
        fuzz_line(g, "bra %s;", top);
    else
        fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.lt.u32 %s, %s", counter, bound), top);
    fuzz_end_span(g, first, NULL);
    fuzz_place_label(g, end);
    if (fuzz_chance(g, 40))
        fuzz_observe(g, counter, 32);
    return true;
}

bool fuzz_write_labelled(Generator *g)
{
    Scope outer = g->scope;
    const char *end = fuzz_label(g);
    g->scope.level = more_divergent(outer.level, fuzz_any_level(g));
    add_target(g, end, CONSTRUCT_skip);
    fuzz_nested(g, g->scope.level, 5);
    g->scope = outer;
    fuzz_place_label(g, end);
    return true;
}

/* A jump must not make what it leaves more divergent than was planned for it. */
bool fuzz_write_jump(Generator *g)
{
    const Scope *scope = &g->scope;
    if (!scope->target_count)
        return false;
    unsigned which = fuzz_below(g, scope->target_count);
    if (scope->targets[which].level != scope->level)
        return false;
    Level level = fuzz_chance(g, 75) ? steering(scope->level) : LEVEL_BLOCK;
    fuzz_note(g, scope->targets[which].construct);
    fuzz_optional_branch(g, fuzz_condition(g, level), scope->targets[which].label);
    return true;
}

bool fuzz_write_exit(Generator *g)
{
    if (g->scope.exchange)
        return false;
    const char *a = fuzz_condition(g, fuzz_any_level(g)), *stay = fuzz_label(g);
    if (fuzz_chance(g, 70))
        a = fuzz_define(g, 1, "and.pred %s, %s", a, fuzz_condition(g, LEVEL_THREAD));
    const char *way = g->in_kernel ? WORD_OF(g, "ret", "exit", "bra finish", "bra finish") : "exit";
    if (fuzz_chance(g, 50)) {
        fuzz_line(g, "@%s %s;", a, way);
        return true;
    }
    fuzz_line(g, "@!%s bra %s;", a, stay);
    fuzz_write_own_cell(g);
    fuzz_line(g, "%s;", way);
    fuzz_place_label(g, stay);
    return true;
}

static const char *grid_threads(Generator *g)
{
    const char *product = NULL;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis && g->draft.launch.grid[axis] * g->draft.launch.block[axis] == 1)
            continue;
        const char *blocks = fuzz_define(g, 32, "mov.u32 %%nctaid.%c", "xyz"[axis]);
        const char *size = fuzz_define(g, 32, "mov.u32 %%ntid.%c", "xyz"[axis]);
        size = fuzz_define(g, 32, "mul.lo.s32 %s, %s", blocks, size);
        product = product ? fuzz_define(g, 32, "mul.lo.s32 %s, %s", product, size) : size;
    }
    return product;
}

/* Element n of the stream always belongs to thread n modulo the size of the grid. */
bool fuzz_write_stride_loop(Generator *g)
{
    if (!can_repeat(g, STRIDE_TRIPS))
        return false;
    Scope outer = g->scope;
    const char *top = fuzz_label(g), *next = fuzz_label(g), *end = fuzz_label(g);
    const char *index = fuzz_define(g, 32, "mov.u32 %%g"), *stride = grid_threads(g);
    char sign = fuzz_chance(g, 60) ? 's' : 'u';
    const char *more = fuzz_define(g, 1, "setp.lt.%c32 %s, %%count", sign, index);
    fuzz_line(g, "@!%s bra %s;", more, end);
    fuzz_place_label(g, top);
    g->scope.level = LEVEL_THREAD;
    enter_loop(g, (Bounded){index, g->total * STRIDE_TRIPS}, STRIDE_TRIPS, next, end);
    if (fuzz_chance(g, 60))
        fuzz_nested(g, LEVEL_THREAD, 2);
    Place place = fuzz_place(g, ".global", fuzz_out(g, g->stream_at), index, 4);
    const char *old = fuzz_define(g, 32, "ld%s.u32 [%s]", place.space, place.address);
    const char *term = fuzz_integer(g, fuzz_any_level(g), 32, 0);
    fuzz_line(g, "st%s.u32 [%s], %s;", place.space, place.address,
              fuzz_define(g, 32, "mad.lo.u32 %s, 3, %s", old, term));
    if (fuzz_chance(g, 40))
        fuzz_observe(g, old, 32);
    g->scope = outer;
    fuzz_place_label(g, next);
    fuzz_line(g, "add.s32 %s, %s, %s;", index, index, stride);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.lt.%c32 %s, %%count", sign, index), top);
    fuzz_place_label(g, end);
    return true;
}

/* A function takes what the kernel takes, and then a value, a cell and how deep it may recurse. */
void fuzz_call(Generator *g, const char *callee, const char *depth)
{
    const char *value = fuzz_chance(g, 50) ? fuzz_pool(g, 'v') : fuzz_pattern(g, 32, 1);
    const char *cell = fuzz_generic_cell(g), *result = fuzz_register(g, 32);
    const char *arguments[] = {"%out", "%alias", "%in",    cell,  "%below31", "%below32",
                               "%any", "%small", "%count", value, depth};
    bool indirect = callee[0] == '%';
    const char *shape = fuzz_label(g), *names = "", *types = "";
    fuzz_line(g, "{ .param .b32 result;");
    for (unsigned i = 0; i < COUNT_OF(arguments); i++) {
        unsigned bits = i < 4 ? 64 : 32;
        fuzz_line(g, "  .param .b%u a%u; st.param.b%u [a%u], %s;", bits, i, bits, i, arguments[i]);
        names = fuzz_text(g, "%s%sa%u", names, i ? ", " : "", i);
        types = fuzz_text(g, "%s%s.param .b%u _", types, i ? ", " : "", bits);
    }
    if (indirect)
        fuzz_line(g, "  %s: .callprototype (.param .b32 _) _ (%s);", shape, types);
    fuzz_line(g, "  call (result), %s, (%s)%s%s;", callee, names, indirect ? ", " : "",
              indirect ? shape : "");
    fuzz_line(g, "  ld.param.b32 %s, [result]; }", result);
    fuzz_observe(g, result, 32);
}

static Function *any_callee(Generator *g, Level level)
{
    if (!g->function_count || g->scope.exchange || !can_repeat(g, 16))
        return NULL;
    Function *function = &g->functions[fuzz_below(g, g->function_count)];
    return function->level >= level ? function : NULL;
}

static const char *recursion_depth(Generator *g)
{
    if (!g->in_kernel)
        return "0";
    return fuzz_define(g, 32, "and.b32 %s, 3", fuzz_integer(g, fuzz_any_level(g), 32, 0));
}

bool fuzz_write_call(Generator *g)
{
    Function *callee = any_callee(g, g->scope.level);
    if (!callee)
        return false;
    callee->called = true;
    fuzz_call(g, callee->name, recursion_depth(g));
    return true;
}

bool fuzz_write_indirect_call(Generator *g)
{
    Function *a = any_callee(g, LEVEL_THREAD), *b = any_callee(g, LEVEL_THREAD);
    if (!a || !b)
        return false;
    a->called = b->called = true;
    const char *first = fuzz_define(g, 64, "mov.u64 %s", a->name);
    const char *second = fuzz_define(g, 64, "mov.u64 %s", b->name);
    const char *condition = fuzz_condition(g, fuzz_any_level(g));
    const char *pointer = fuzz_define(g, 64, "selp.b64 %s, %s, %s", first, second, condition);
    fuzz_call(g, pointer, recursion_depth(g));
    return true;
}

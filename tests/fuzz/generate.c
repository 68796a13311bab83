/* A whole random module: its launch, the map of its memory, and the frame of each function. */
#include "generator.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 4096, STORED_REGISTERS = 7 * POOL };

static const char *const scalar_names[FUZZ_SCALARS] = {"below31", "below32", "any", "small",
                                                       "count"};

static void choose_shape(Generator *g)
{
    static const uint32_t usual[][3] = {
        {32, 1, 1},  {64, 1, 1},  {64, 1, 1}, {128, 1, 1}, {128, 1, 1}, {256, 1, 1},
        {96, 1, 1},  {16, 16, 1}, {32, 8, 1}, {32, 2, 1},  {8, 8, 1},   {16, 4, 1},
        {4, 4, 4},   {8, 4, 2},   {2, 32, 1}, {1, 64, 1},  {48, 2, 1},  {1024, 1, 1},
        {32, 32, 1}, {1, 1, 1},   {4, 1, 1},  {16, 1, 1}};
    uint32_t *block = g->draft.launch.block, *grid = g->draft.launch.grid;
    memcpy(block, usual[fuzz_below(g, COUNT_OF(usual))], sizeof *usual);
    if (fuzz_chance(g, 35)) {
        block[1] = fuzz_chance(g, 50) ? 1 : 1 + fuzz_below(g, 7);
        block[2] = fuzz_chance(g, 75) ? 1 : 1 + fuzz_below(g, 4);
        block[0] = 1 + fuzz_below(g, block[1] * block[2] > 1 ? 36 : 200);
    }
    g->threads = block[0] * block[1] * block[2];
    uint32_t room =
        MOST_THREADS / g->threads < MOST_BLOCKS ? MOST_THREADS / g->threads : MOST_BLOCKS;
    if (room > 6 && fuzz_chance(g, 55))
        room = 6;
    grid[2] = room >= 4 && fuzz_chance(g, 12) ? 2 : 1;
    grid[1] = room >= 6 && fuzz_chance(g, block[1] > 1 ? 70 : 15) ? NUMBER_OF(g, 2, 3) : 1;
    grid[0] = 1 + fuzz_below(g, room / grid[1] / grid[2]);
    g->total = g->threads * grid[0] * grid[1] * grid[2];
    g->draft.counts[CONSTRUCT_odd_block] = g->threads % 32 != 0;
    g->draft.counts[CONSTRUCT_deep_block] = g->threads != block[0];
    g->draft.counts[CONSTRUCT_many_blocks] = g->total / g->threads >= 16;
}

static void choose_launch(Generator *g)
{
    FuzzLaunch *launch = &g->draft.launch;
    choose_shape(g);
    launch->scalars[0] = (1U << 31) - 1 - fuzz_below(g, fuzz_chance(g, 70) ? g->threads : 8);
    launch->scalars[1] = UINT32_MAX - fuzz_below(g, fuzz_chance(g, 70) ? g->threads : 8);
    launch->scalars[2] = (uint32_t)fuzz_random(&g->state) >> NUMBER_OF(g, 0, 0, 16, 26);
    launch->scalars[3] = 1 + fuzz_below(g, 7);
    launch->scalars[4] = fuzz_below(g, g->total * NUMBER_OF(g, 1, STRIDE_TRIPS) + 1);
    launch->chunk = NUMBER_OF(g, 0, 0, 1, 3, 8);
    launch->gang_width = 1U << fuzz_below(g, 6);
    snprintf(launch->target, sizeof launch->target, "%s",
             WORD_OF(g, "x86-64", "x86-64-v3", "x86-64-v3", "x86-64-v4"));
}

static void choose_constructs(Generator *g)
{
    static const struct {
        unsigned family, percent;
    } odds[] = {{EXITS, 30},    {CALLS, 20}, {LOCALS, 35}, {ATOMICS, 30},
                {BARRIERS, 50}, {WARPS, 35}, {POLLS, 15}};
    static const uint8_t weights[CONSTRUCT_COUNT] = {
#define STATEMENT(name, text, weight, families, level) weight,
#define DETAIL(name, text)
#include "constructs.def"
#undef STATEMENT
#undef DETAIL
    };
    for (size_t i = 0; i < COUNT_OF(odds); i++)
        g->families |= fuzz_chance(g, odds[i].percent) ? odds[i].family : 0;
    for (unsigned i = 0; i < CONSTRUCT_COUNT; i++)
        g->weights[i] = (uint8_t)(weights[i] * NUMBER_OF(g, i == CONSTRUCT_pattern, 1, 1, 1, 3));
}

static uint32_t reserve(Generator *g, uint32_t size)
{
    uint32_t offset = g->draft.launch.out_size;
    g->draft.launch.out_size += (size + 255) / 256 * 256;
    return offset;
}

static void map_memory(Generator *g)
{
    reserve(g, FUZZ_ZEROED);
    for (unsigned i = 0; i < REGIONS; i++) {
        Region *region = &g->regions[i];
        region->cell_size = i ? NUMBER_OF(g, 1, 2, 4, 4, 4, 8) : CELL_SIZE;
        region->layout = fuzz_layout(g);
        region->offset = reserve(g, fuzz_extent(g->total) * region->cell_size);
    }
    g->stream_at = reserve(g, g->total * STRIDE_TRIPS * 4);
    g->board_at = reserve(g, g->total / g->threads * fuzz_extent(g->threads) * 8);
    g->results_at = reserve(g, g->total * STORED_REGISTERS * 8);
}

static void set_register(Generator *g, const char *name, unsigned bits, const char *value)
{
    fuzz_line(g, ".reg .b%u %s; mov.b%u %s, %s;", bits, name, bits, name, value);
    fuzz_end_span(g, g->draft.lines.count - 1, name);
}

static void read_parameter(Generator *g, const char *name, unsigned bits)
{
    fuzz_line(g, ".reg .b%u %%%s; ld.param.b%u %%%s, [p_%s];", bits, name, bits, name, name);
    fuzz_end_span(g, g->draft.lines.count - 1, fuzz_text(g, "%%%s", name));
}

/* As a program would, it leaves out the axes that the launch does not use. */
static const char *linear_number(Generator *g, const char *index, const char *size,
                                 const uint32_t extent[3])
{
    const char *number = NULL;
    for (unsigned axis = 3; axis--;) {
        if (axis && !number && extent[axis] == 1)
            continue;
        const char *position = fuzz_define(g, 32, "mov.u32 %%%s.%c", index, "xyz"[axis]);
        const char *count = fuzz_define(g, 32, "mov.u32 %%%s.%c", size, "xyz"[axis]);
        number = number ? fuzz_define(g, 32, "mad.lo.s32 %s, %s, %s", number, count, position)
                        : position;
    }
    return number;
}

static void set_up_registers(Generator *g)
{
    const FuzzLaunch *launch = &g->draft.launch;
    set_register(g, "%t", 32, linear_number(g, "tid", "ntid", launch->block));
    set_register(g, "%block", 32, linear_number(g, "ctaid", "nctaid", launch->grid));
    const char *threads = g->threads == launch->block[0] ? fuzz_define(g, 32, "mov.u32 %%ntid.x")
                                                         : fuzz_text(g, "%u", g->threads);
    set_register(g, "%g", 32, fuzz_define(g, 32, "mad.lo.s32 %%block, %s, %%t", threads));
    for (unsigned i = 0; i < POOL; i++) {
        const char *word = fuzz_define(g, 32, "and.b32 %%g, %u", FUZZ_IN_SIZE / 32 - 1);
        word = fuzz_define(g, 64, "mad.wide.u32 %s, 8, %%in", word);
        uint32_t offset = i * (FUZZ_IN_SIZE / 4);
        const char *own = fuzz_define(g, 32, "mov.u32 %%tid.%c", "xxy"[i]);
        const char *base = WORD_OF(g, "0", "%small", "%below31", "%below32", "%block");
        const char *sum = fuzz_define(g, 32, "add.s32 %s, %s", i ? own : "%g", base);
        const char *warp = fuzz_define(g, 32, "div.u32 %%t, %u", 32 << (i == 2));
        set_register(g, fuzz_text(g, "%%b%u", i), 32,
                     WORD_OF(g, "%block", "%block", "%any", "%small", "5"));
        set_register(g, fuzz_text(g, "%%w%u", i), 32, warp);
        set_register(g, fuzz_text(g, "%%k%u", i), 32, i ? own : "%t");
        set_register(g, fuzz_text(g, "%%i%u", i), 32, sum);
        set_register(g, fuzz_text(g, "%%x%u", i), 64,
                     fuzz_define(g, 64, "%s %s", WORD_OF(g, "cvt.s64.s32", "cvt.u64.u32"), sum));
        set_register(g, fuzz_text(g, "%%v%u", i), 32,
                     g->in_kernel || i ? fuzz_define(g, 32, "ld.global.u32 [%s+%u]", word, offset)
                                       : "%value");
        set_register(g, fuzz_text(g, "%%q%u", i), 64,
                     fuzz_define(g, 64, "ld.global.u64 [%s+%u]", word, offset + 8));
    }
}

static void set_up_locals(Generator *g)
{
    const char *name = fuzz_text(g, "scratch%u", g->function);
    uint32_t first = g->draft.lines.count;
    fuzz_line(g, ".local .align 16 .b8 %s[%u];", name, LOCAL_SIZE);
    for (unsigned offset = 0; offset < LOCAL_SIZE; offset += 16)
        fuzz_line(g, "st.local.v4.u32 [%s+%u], {%%g, %%any, %%t, %%block};", name, offset);
    fuzz_end_span(g, first, name);
}

/* Shrinking may drop the filling of an array only with its last use, so its name is a `defines`. */
static void fill_shared(Generator *g, const char *name, uint32_t words, bool each_its_own)
{
    uint32_t first = g->draft.lines.count;
    const char *top = fuzz_label(g), *base = fuzz_define(g, 32, "mov.u32 %s", name);
    if (each_its_own) {
        fuzz_line(g, "st.shared.v4.u32 [%s], {%%g, %%any, %%t, %%block};",
                  fuzz_define(g, 32, "mad.lo.u32 %%t, %u, %s", CELL_SIZE, base));
    } else {
        const char *index = fuzz_define(g, 32, "mov.u32 %%t");
        fuzz_place_label(g, top);
        fuzz_line(g, "st.shared.u32 [%s], %s;",
                  fuzz_define(g, 32, "mad.lo.u32 %s, 4, %s", index, base), index);
        fuzz_line(g, "add.u32 %s, %s, %u;", index, index, g->threads);
        fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.lt.u32 %s, %u", index, words), top);
        fuzz_line(g, "bar.sync 0;");
    }
    fuzz_end_span(g, first, name);
}

static uint32_t tile_words(const Generator *g)
{
    return fuzz_extent(g->threads) * 2;
}

static uint32_t lane_words(const Generator *g)
{
    return (g->threads + 31) / 32 * 32;
}

static void store_results(Generator *g)
{
    uint32_t offset = g->results_at;
    for (const char *letter = "bwkixqv"; *letter; letter++) {
        unsigned size = strchr("xq", *letter) ? 8 : 4;
        const char *own = fuzz_define(g, 64, "mad.wide.u32 %%g, %u, %%out", size);
        for (unsigned i = 0; i < POOL; i++, offset += g->total * 8) {
            if (!strchr("qv", *letter) && fuzz_chance(g, 50))
                continue;
            fuzz_line(g, "st.global.u%u [%s+%u], %%%c%u;", size * 8, own, offset, *letter, i);
            fuzz_end_span(g, g->draft.lines.count - 1, NULL);
        }
    }
}

/* Returns the line that will declare the temporaries. */
static uint32_t open_function(Generator *g, const char *heading, Level level)
{
    const char *scalars = "";
    for (unsigned i = 0; i < FUZZ_SCALARS; i++)
        scalars = fuzz_text(g, "%s, .param .b32 p_%s", scalars, scalar_names[i]);
    g->function++;
    g->register_count = 0;
    g->scope = (Scope){.level = level, .mask = "-1", .trips = g->in_kernel ? 1 : 16};
    fuzz_line(g, "%s(.param .b64 p_out, .param .b64 p_alias, .param .b64 p_in%s%s%s) {", heading,
              g->in_kernel ? "" : ", .param .b64 p_cell", scalars,
              g->in_kernel ? "" : ", .param .b32 p_value, .param .b32 p_depth");
    g->scope.depth = 1;
    uint32_t declarations = g->draft.lines.count;
    fuzz_line(g, " ");
    read_parameter(g, "out", 64);
    read_parameter(g, "alias", 64);
    read_parameter(g, "in", 64);
    for (unsigned i = 0; i < FUZZ_SCALARS; i++)
        read_parameter(g, scalar_names[i], 32);
    if (!g->in_kernel) {
        read_parameter(g, "cell", 64);
        read_parameter(g, "value", 32);
        read_parameter(g, "depth", 32);
    }
    set_up_registers(g);
    set_up_locals(g);
    return declarations;
}

static void close_function(Generator *g, uint32_t declarations)
{
    uint32_t count = g->register_count;
    fuzz_line(g, "ret;");
    g->scope.depth = 0;
    fuzz_line(g, "}");
    g->draft.lines.items[declarations].text =
        fuzz_text(g, ".reg .pred %%p<%u>; .reg .b16 %%h<%u>; .reg .b32 %%r<%u>; .reg .b64 %%d<%u>;",
                  count, count, count, count);
}

static void recurse(Generator *g, const char *name)
{
    uint32_t first = g->draft.lines.count;
    const char *bottom = fuzz_label(g);
    fuzz_note(g, CONSTRUCT_recursion);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.eq.u32 %%depth, 0"), bottom);
    fuzz_call(g, name, fuzz_define(g, 32, "sub.u32 %%depth, 1"));
    fuzz_place_label(g, bottom);
    fuzz_end_span(g, first, NULL);
}

static void write_function(Generator *g)
{
    Function function = {.name = fuzz_text(g, "function%u", g->function_count),
                         .level = fuzz_chance(g, 60) ? LEVEL_THREAD
                                                     : ONE_OF(g, Level, LEVEL_BLOCK, LEVEL_WARP)};
    uint32_t first = g->draft.lines.count;
    uint32_t declarations = open_function(
        g, fuzz_text(g, ".func (.param .b32 p_result) %s", function.name), function.level);
    g->budget = 5;
    fuzz_statements(g, 2);
    if (function.level == LEVEL_THREAD && fuzz_chance(g, 45))
        recurse(g, function.name);
    fuzz_statements(g, 2);
    const char *sum = fuzz_define(g, 32, "mad.lo.u32 %%v1, 3, %%v0");
    sum = fuzz_define(g, 32, "mad.lo.u32 %%v2, 5, %s", sum);
    fuzz_line(g, "st.param.b32 [p_result], %s;", sum);
    close_function(g, declarations);
    fuzz_end_span(g, first, function.name);
    g->functions[g->function_count++] = function;
}

static void write_kernel(Generator *g, unsigned statements)
{
    g->in_kernel = true;
    uint32_t declarations = open_function(g, ".visible .entry " FUZZ_KERNEL, LEVEL_BLOCK);
    fill_shared(g, "tile", tile_words(g), false);
    fill_shared(g, "lanes", lane_words(g), false);
    fill_shared(g, "mine", 0, true);
    g->budget = (int)(statements ? statements : NUMBER_OF(g, 3, 8, 14, 20, 30));
    while (g->budget > 0)
        fuzz_statements(g, 2);
    for (unsigned i = 0; i < g->function_count; i++) {
        uint32_t first = g->draft.lines.count;
        if (g->functions[i].called)
            continue;
        fuzz_call(g, g->functions[i].name, fuzz_define(g, 32, "and.b32 %%t, 3"));
        fuzz_note(g, CONSTRUCT_call);
        fuzz_end_span(g, first, NULL);
    }
    fuzz_place_label(g, "finish");
    store_results(g);
    close_function(g, declarations);
}

FuzzDraft fuzz_generate(uint64_t seed, unsigned statements)
{
    Generator generator = {.draft = {.arena = arena_create(), .launch = {.seed = seed}},
                           .state = seed};
    Generator *g = &generator;
    if (!g->draft.arena)
        abort();
    g->state = fuzz_random(&g->state);
    choose_launch(g);
    choose_constructs(g);
    map_memory(g);
    fuzz_line(g, ".version 8.0\n.target sm_80\n.address_size 64");
    fuzz_line(g, ".shared .align 16 .b8 tile[%u];", tile_words(g) * 4);
    fuzz_line(g, ".shared .align 16 .b8 lanes[%u];", lane_words(g) * 4);
    fuzz_line(g, ".extern .shared .align 16 .b8 mine[];");
    g->draft.launch.dynamic_shared_size = g->families & LOCALS ? g->threads * CELL_SIZE : 0;
    for (unsigned count = g->families & CALLS ? 1 + fuzz_below(g, MOST_FUNCTIONS) : 0; count;
         count--)
        write_function(g);
    write_kernel(g, statements);
    return g->draft;
}

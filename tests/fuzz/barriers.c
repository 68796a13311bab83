/* Statements in which the threads of a block, or of the grid, wait for each other. */
#include "generator.h"

static void note_barrier(Generator *g)
{
    if (g->scope.counter_count)
        fuzz_note(g, CONSTRUCT_barrier_in_loop);
}

bool fuzz_write_barrier(Generator *g)
{
    note_barrier(g);
    fuzz_line(g, "%s;", WORD_OF(g, "bar.sync 0", "bar.sync 0", "bar.sync 0", "barrier.sync 0"));
    return true;
}

bool fuzz_write_barrier_vote(Generator *g)
{
    note_barrier(g);
    const char *vote = fuzz_condition(g, fuzz_any_level(g)), *result;
    if (fuzz_chance(g, 50)) {
        result = fuzz_register(g, 32);
        fuzz_line(g, "bar.red.popc.u32 %s, 0, %s;", result, vote);
    } else {
        const char *holds = fuzz_register(g, 1);
        fuzz_line(g, "bar.red.%s.pred %s, 0, %s;", WORD_OF(g, "and", "or"), holds, vote);
        result = fuzz_define(g, 32, "selp.u32 1, 0, %s", holds);
    }
    const char *sum = fuzz_pool(g, 'b');
    fuzz_line(g, "mad.lo.u32 %s, %s, 5, %s;", sum, sum, result);
    return true;
}

bool fuzz_write_barrier_arms(Generator *g)
{
    Level level = fuzz_chance(g, 50) ? LEVEL_WARP : LEVEL_THREAD;
    const char *other = fuzz_label(g), *end = fuzz_label(g);
    Scope outer = g->scope;
    note_barrier(g);
    fuzz_optional_branch(g, fuzz_condition(g, level), other);
    g->scope.target_count = 0;
    for (unsigned arm = 0; arm < 2; arm++) {
        fuzz_nested(g, level, 2);
        fuzz_line(g, "barrier.sync 0;");
        fuzz_nested(g, level, 2);
        if (!arm)
            fuzz_line(g, "bra %s;", end);
        fuzz_place_label(g, arm ? end : other);
    }
    g->scope = outer;
    return true;
}

/* Each thread waits on every other trip, so those that meet disagree on a uniform counter. */
bool fuzz_write_barrier_trips(Generator *g)
{
    const char *again = fuzz_label(g), *next = fuzz_label(g), *sum = fuzz_pool(g, 'v');
    const char *phase = fuzz_define(g, 32, "selp.u32 1, 0, %s", fuzz_condition(g, LEVEL_THREAD));
    const char *trip = fuzz_define(g, 32, "mov.u32 0");
    fuzz_place_label(g, again);
    const char *turn = fuzz_define(g, 32, "and.b32 %s, 1", trip);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.ne.u32 %s, %s", turn, phase), next);
    fuzz_line(g, "barrier.sync 0;");
    fuzz_line(g, "mad.lo.u32 %s, %s, 33, %s;", sum, sum, trip);
    fuzz_place_label(g, next);
    fuzz_line(g, "add.u32 %s, %s, 1;", trip, trip);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.lt.u32 %s, 4", trip), again);
    return true;
}

/* Either board has fuzz_extent(threads) cells of up to 8 bytes. */
static Place board_place(Generator *g, bool is_shared, const char *index, uint32_t size)
{
    if (is_shared)
        return fuzz_shared_place(g, "tile", index, size);
    const char *base = fuzz_define(g, 64, "mad.wide.u32 %%block, %u, %s",
                                   fuzz_extent(g->threads) * 8, fuzz_out(g, g->board_at));
    return fuzz_place(g, ".global", base, index, size);
}

static void read_board(Generator *g, bool is_shared, uint32_t size)
{
    uint32_t count = fuzz_chance(g, 70) ? g->threads : fuzz_extent(g->threads);
    fuzz_load(g, board_place(g, is_shared, fuzz_index(g, count), size), NULL);
}

bool fuzz_write_read_board(Generator *g)
{
    if (!g->scope.exchange)
        read_board(g, fuzz_chance(g, 80), NUMBER_OF(g, 2, 4, 4, 4, 8));
    return !g->scope.exchange;
}

bool fuzz_write_write_board(Generator *g)
{
    const Exchange *exchange = g->scope.exchange;
    if (!exchange)
        return false;
    if (!exchange->atomic) {
        const char *index = fuzz_own_index(g, exchange->layout, true);
        fuzz_store(g, board_place(g, exchange->is_shared, index, exchange->cell_size));
        return true;
    }
    Place place = board_place(g, exchange->is_shared, fuzz_index(g, g->threads), 4);
    const char *value = fuzz_integer(g, fuzz_any_level(g), 32, 0);
    fuzz_line(g, "atom%s.%s %s, [%s], %s;", place.space, exchange->atomic, fuzz_register(g, 32),
              place.address, value);
    return true;
}

bool fuzz_write_publish(Generator *g)
{
    if (g->scope.exchange)
        return false;
    Exchange exchange = {.is_shared = fuzz_chance(g, 80), .layout = fuzz_layout(g)};
    exchange.cell_size = NUMBER_OF(g, 1, 2, 4, 4, 4, 4, 8);
    if (g->families & ATOMICS && fuzz_chance(g, 40))
        exchange.atomic = WORD_OF(g, "add.u32", "add.u32", "xor.b32", "max.s32", "min.u32");
    Scope outer = g->scope;
    fuzz_write_barrier(g);
    g->scope.exchange = &exchange;
    g->scope.target_count = 0;
    fuzz_write_write_board(g);
    if (outer.depth < MOST_DEPTH && fuzz_chance(g, 40))
        fuzz_nested(g, LEVEL_BLOCK, 2);
    g->scope = outer;
    fuzz_write_barrier(g);
    read_board(g, exchange.is_shared, exchange.atomic ? 4 : exchange.cell_size);
    return true;
}

bool fuzz_write_tree(Generator *g)
{
    if (g->scope.exchange || g->scope.trips > 8)
        return false;
    uint32_t half = 1;
    while (half * 2 < g->threads)
        half *= 2;
    const char *top = fuzz_label(g), *idle = fuzz_label(g);
    fuzz_note(g, CONSTRUCT_barrier_in_loop);
    fuzz_write_barrier(g);
    Place own = fuzz_shared_place(g, "tile", "%t", 4);
    fuzz_line(g, "st%s.u32 [%s], %s;", own.space, own.address, fuzz_pool(g, 'v'));
    fuzz_write_barrier(g);
    const char *step = fuzz_define(g, 32, "mov.u32 %u", half);
    fuzz_place_label(g, top);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.ge.u32 %%t, %s", step), idle);
    Place other = fuzz_shared_place(g, "tile", fuzz_define(g, 32, "add.s32 %%t, %s", step), 4);
    const char *a = fuzz_define(g, 32, "ld%s.u32 [%s]", own.space, own.address);
    const char *b = fuzz_define(g, 32, "ld%s.u32 [%s]", other.space, other.address);
    fuzz_line(g, "st%s.u32 [%s], %s;", own.space, own.address,
              fuzz_define(g, 32, "mad.lo.u32 %s, 3, %s", a, b));
    fuzz_place_label(g, idle);
    fuzz_write_barrier(g);
    fuzz_line(g, "shr.u32 %s, %s, 1;", step, step);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.ne.u32 %s, 0", step), top);
    const char *sum = fuzz_pool(g, 'b');
    fuzz_line(g, "xor.b32 %s, %s, %s;", sum, sum, fuzz_define(g, 32, "ld.shared.u32 [tile]"));
    return true;
}

/* Each pair of warps has a barrier of its own. */
bool fuzz_write_pair_exchange(Generator *g)
{
    if (g->families & EXITS || g->threads % 64 || g->threads / 64 > 15)
        return false;
    const char *pair = fuzz_define(g, 32, "shr.u32 %%t, 6");
    const char *number = fuzz_define(g, 32, "add.u32 %s, 1", pair);
    fuzz_line(g, "bar.sync %s, 64;", number);
    fuzz_store(g, fuzz_shared_place(g, "lanes", "%t", 4));
    fuzz_line(g, "bar.sync %s, 64;", number);
    const char *index = fuzz_define(g, 32, "mad.lo.u32 %s, 64, %s", pair, fuzz_index(g, 64));
    fuzz_load(g, fuzz_shared_place(g, "lanes", index, 4), NULL);
    fuzz_line(g, "bar.sync %s, 64;", number);
    return true;
}

/* The guarded update commutes, so the order in which threads get the lock does not show. */
bool fuzz_write_lock(Generator *g)
{
    if (g->total * g->scope.trips > 4096)
        return false;
    const char *value = fuzz_pool(g, 'v'), *spin = fuzz_label(g), *skip = fuzz_label(g);
    const char *lock =
        fuzz_element(g, fuzz_out(g, LOCKS_AT), fuzz_index(g, NUMBER_OF(g, 1, 4, 16)), 8);
    bool inside = fuzz_chance(g, 50), fenced = fuzz_chance(g, 50);
    fuzz_place_label(g, spin);
    const char *old = fuzz_register(g, 32);
    fuzz_line(g, "atom%s.global.cas.b32 %s, [%s], 0, 1;", fenced ? "" : ".acquire.gpu", old, lock);
    const char *busy = fuzz_define(g, 1, "setp.ne.u32 %s, 0", old);
    fuzz_line(g, "@%s bra %s;", busy, inside ? skip : spin);
    if (fenced)
        fuzz_line(g, "membar.gl;");
    const char *sum = fuzz_define(g, 32, "ld.global.u32 [%s+4]", lock);
    fuzz_line(g, "st.global.u32 [%s+4], %s;", lock,
              fuzz_define(g, 32, "add.u32 %s, %s", sum, value));
    if (fenced)
        fuzz_line(g, "membar.gl; atom.global.exch.b32 %s, [%s], 0;", fuzz_register(g, 32), lock);
    else
        fuzz_line(g, "st.release.gpu.global.u32 [%s], 0;", lock);
    fuzz_place_label(g, skip);
    if (inside)
        fuzz_line(g, "@%s bra %s;", busy, spin);
    return true;
}

static void await(Generator *g, const char *flag, int offset)
{
    const char *spin = fuzz_label(g), *seen = fuzz_register(g, 32);
    fuzz_place_label(g, spin);
    fuzz_line(g, "ld.%s.global.u32 %s, [%s+%d];",
              WORD_OF(g, "volatile", "acquire.gpu", "relaxed.gpu"), seen, flag, offset);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.eq.u32 %s, 0", seen), spin);
    fuzz_observe(g, seen, 32);
}

/* One thread sets its block's flag, perhaps after waiting for the block before. The rest wait. */
bool fuzz_write_flag(Generator *g)
{
    if (!g->in_kernel || g->scope.depth > 1 || g->families & EXITS || g->flag_count == MOST_FLAGS)
        return false;
    const char *base = fuzz_out(g, FLAGS_AT + g->flag_count++ * MOST_BLOCKS * 4);
    const char *flag = fuzz_element(g, base, "%block", 4);
    const char *set = fuzz_label(g), *wait = fuzz_label(g), *end = fuzz_label(g);
    uint32_t setter = fuzz_chance(g, 50) ? g->threads - 1 : fuzz_below(g, g->threads);
    fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.ne.u32 %%t, %u", setter), wait);
    if (fuzz_chance(g, 50)) {
        fuzz_line(g, "@%s bra %s;", fuzz_define(g, 1, "setp.eq.u32 %%block, 0"), set);
        await(g, flag, -4);
    }
    fuzz_place_label(g, set);
    fuzz_line(g, "st.release.gpu.global.u32 [%s], %s;", flag,
              fuzz_define(g, 32, "or.b32 %s, 1", fuzz_pool(g, 'v')));
    fuzz_line(g, "bra %s;", end);
    fuzz_place_label(g, wait);
    await(g, flag, 0);
    fuzz_place_label(g, end);
    return true;
}

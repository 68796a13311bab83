/* Statements with warp operations. A mask may name lanes that have exited or never existed. */
#include "generator.h"

#include <string.h>

static const char *has_lane(Generator *g, const char *mask, const char *lane)
{
    const char *shifted = fuzz_define(g, 32, "shr.u32 %s, %s", mask, lane);
    return fuzz_define(g, 1, "setp.ne.u32 %s, 0", fuzz_define(g, 32, "and.b32 %s, 1", shifted));
}

static const char *ballot(Generator *g, const char *vote)
{
    const char *votes = fuzz_register(g, 32);
    fuzz_line(g, "vote.sync.ballot.b32 %s, %s, %s;", votes, vote, g->scope.mask);
    return votes;
}

static void run_team(Generator *g, const char *mask)
{
    Scope outer = g->scope;
    g->scope.level = LEVEL_TEAM;
    g->scope.mask = mask;
    g->scope.target_count = 0;
    g->scope.depth++;
    uint32_t first = g->draft.lines.count;
    (fuzz_chance(g, 60) ? fuzz_write_shuffle : fuzz_write_vote)(g);
    fuzz_end_span(g, first, NULL);
    fuzz_statements(g, 2);
    g->scope = outer;
}

bool fuzz_write_team(Generator *g)
{
    const char *chosen, *inside, *other = fuzz_label(g), *end = fuzz_label(g);
    if (fuzz_chance(g, 50)) {
        inside = fuzz_condition(g, LEVEL_THREAD);
        chosen = ballot(g, inside);
    } else {
        chosen =
            fuzz_define(g, 32, "mov.b32 0x%x",
                        NUMBER_OF(g, 0xffff, 0xff, 0x55555555, 0x0f0f0f0f, 0xfffffffe, 0x80000001));
        inside = has_lane(g, chosen, fuzz_define(g, 32, "mov.u32 %%laneid"));
    }
    const char *mask = fuzz_define(g, 32, "and.b32 %s, %s", chosen, g->scope.mask);
    const char *rest = fuzz_define(g, 32, "xor.b32 %s, %s", mask, g->scope.mask);
    if (fuzz_chance(g, 20)) {
        run_team(g, fuzz_define(g, 32, "selp.b32 %s, %s, %s", mask, rest, inside));
        return true;
    }
    fuzz_line(g, "@!%s bra %s;", inside, other);
    run_team(g, mask);
    fuzz_line(g, "bra %s;", end);
    fuzz_place_label(g, other);
    if (fuzz_chance(g, 50))
        run_team(g, rest);
    fuzz_place_label(g, end);
    return true;
}

/* The lanes that will take part in the next warp operation; NULL if that is all 32. */
static const char *present_lanes(Generator *g)
{
    if (g->scope.level <= LEVEL_WARP && !(g->families & EXITS) && g->threads % 32 == 0)
        return NULL;
    return ballot(g, fuzz_define(g, 1, "setp.ge.s32 %%t, 0"));
}

static void shuffle(Generator *g, const char *mode, const char *present)
{
    uint32_t width = NUMBER_OF(g, 32, 32, 32, 16, 8, 2);
    bool up = strcmp(mode, "up") == 0, by_index = strcmp(mode, "idx") == 0;
    const char *amount = fuzz_chance(g, 60)
                             ? fuzz_text(g, "%u", NUMBER_OF(g, 0, 1, 1, 2, 4, 8, 16, 31))
                             : fuzz_index(g, 32);
    const char *value = fuzz_integer(g, fuzz_chance(g, 85) ? LEVEL_THREAD : LEVEL_WARP, 32, 0);
    const char *result = fuzz_register(g, 32), *valid = fuzz_register(g, 1);
    fuzz_line(g, "shfl.sync.%s.b32 %s|%s, %s, %s, 0x%x, %s;", mode, result, valid, value, amount,
              (32 - width) << 8 | (up ? 0 : 31), g->scope.mask);
    if (present) {
        const char *lane = fuzz_define(g, 32, "mov.u32 %%laneid"), *source;
        if (by_index) {
            const char *segment = fuzz_define(g, 32, "and.b32 %s, %u", lane, 32 - width);
            source = fuzz_define(g, 32, "and.b32 %s, %u", amount, width - 1);
            source = fuzz_define(g, 32, "or.b32 %s, %s", segment, source);
        } else {
            const char *step = up ? "sub.s32" : strcmp(mode, "down") == 0 ? "add.s32" : "xor.b32";
            source = fuzz_define(g, 32, "%s %s, %s", step, lane, amount);
            source = fuzz_define(g, 32, "selp.b32 %s, %s, %s", source, lane, valid);
        }
        result = fuzz_define(g, 32, "selp.b32 %s, 0, %s", result, has_lane(g, present, source));
    }
    if (by_index && width == 32 && amount[0] != '%' && !present && g->scope.level <= LEVEL_WARP)
        fuzz_observe_uniform(g, result);
    else
        fuzz_observe(g, result, 32);
}

static const char *any_mode(Generator *g)
{
    return WORD_OF(g, "idx", "up", "down", "bfly");
}

bool fuzz_write_shuffle(Generator *g)
{
    shuffle(g, any_mode(g), present_lanes(g));
    return true;
}

/* Some lanes work first, and then come to the others' shuffle or to one of their own. */
bool fuzz_write_late_shuffle(Generator *g)
{
    Scope outer = g->scope;
    unsigned families = g->families;
    const char *present = present_lanes(g), *mode = any_mode(g);
    const char *other = fuzz_label(g), *end = fuzz_label(g);
    fuzz_optional_branch(g, fuzz_condition(g, LEVEL_THREAD), other);
    g->scope.level = LEVEL_THREAD;
    g->scope.target_count = 0;
    g->families &= ~(unsigned)(EXITS | CALLS);
    fuzz_nested(g, LEVEL_THREAD, 2);
    g->families = families;
    if (fuzz_chance(g, 70)) {
        shuffle(g, mode, present);
        fuzz_line(g, "bra %s;", end);
    }
    fuzz_place_label(g, other);
    shuffle(g, mode, present);
    fuzz_place_label(g, end);
    g->scope = outer;
    return true;
}

bool fuzz_write_vote(Generator *g)
{
    const char *vote = fuzz_condition(g, fuzz_any_level(g));
    if (fuzz_chance(g, 50)) {
        fuzz_observe_uniform(g, ballot(g, vote));
        return true;
    }
    const char *holds = fuzz_register(g, 1);
    fuzz_line(g, "vote.sync.%s.pred %s, %s%s, %s;", WORD_OF(g, "all", "any", "uni"), holds,
              WORD_OF(g, "", "!"), vote, g->scope.mask);
    fuzz_observe_uniform(g, fuzz_define(g, 32, "selp.u32 1, 0, %s", holds));
    return true;
}

bool fuzz_write_match(Generator *g)
{
    unsigned bits = NUMBER_OF(g, 32, 32, 64);
    const char *value = fuzz_integer(g, fuzz_any_level(g), bits, 0), *lanes = fuzz_register(g, 32);
    value = fuzz_define(g, bits, "and.b%u %s, %s", bits, value, bits == 64 ? "0x100000001" : "6");
    if (fuzz_chance(g, 70)) {
        fuzz_line(g, "match.any.sync.b%u %s, %s, %s;", bits, lanes, value, g->scope.mask);
        fuzz_observe(g, lanes, 32);
    } else {
        const char *same = fuzz_register(g, 1);
        fuzz_line(g, "match.all.sync.b%u %s|%s, %s, %s;", bits, lanes, same, value, g->scope.mask);
        fuzz_observe_uniform(g, fuzz_define(g, 32, "selp.u32 1, 0, %s", same));
    }
    return true;
}

bool fuzz_write_reduction(Generator *g)
{
    const char *value = fuzz_integer(g, fuzz_any_level(g), 32, 0), *total = fuzz_register(g, 32);
    fuzz_line(g, "redux.sync.%s %s, %s, %s;",
              WORD_OF(g, "add.s32", "min.s32", "min.u32", "max.s32", "max.u32", "and.b32", "or.b32",
                      "xor.b32"),
              total, value, g->scope.mask);
    fuzz_observe_uniform(g, total);
    return true;
}

bool fuzz_write_warp_exchange(Generator *g)
{
    fuzz_store(g, fuzz_shared_place(g, "lanes", "%t", 4));
    fuzz_line(g, "bar.warp.sync -1;");
    const char *first = fuzz_define(g, 32, "and.b32 %%t, -32");
    const char *index = fuzz_define(g, 32, "add.u32 %s, %s", first, fuzz_index(g, 32));
    fuzz_load(g, fuzz_shared_place(g, "lanes", index, 4), NULL);
    fuzz_line(g, "bar.warp.sync -1;");
    return true;
}

/* Expressions: arbitrary ones at a given level, lane patterns, conditions and floating point. */
#include "generator.h"

#include <inttypes.h>

const char *fuzz_pool(Generator *g, char letter)
{
    return fuzz_text(g, "%%%c%u", letter, fuzz_below(g, POOL));
}

Level fuzz_any_level(Generator *g)
{
    return ONE_OF(g, Level, LEVEL_BLOCK, LEVEL_BLOCK, LEVEL_WARP, LEVEL_THREAD, LEVEL_THREAD,
                  LEVEL_THREAD);
}

/* A little below 2^31 or 2^32, known when compiling or only when running. */
const char *fuzz_below_wrap(Generator *g, bool at_sign)
{
    fuzz_note(g, CONSTRUCT_wrap);
    if (fuzz_chance(g, 60))
        return at_sign ? "%below31" : "%below32";
    uint32_t edge = at_sign ? 1U << 31 : 0;
    return fuzz_define(g, 32, "mov.u32 0x%x", edge - NUMBER_OF(g, 1, 3, 8, 16, 21, 32, 45, 128));
}

static const char *constant(Generator *g, unsigned bits)
{
    if (fuzz_chance(g, 60))
        return fuzz_text(g, "%u",
                         NUMBER_OF(g, 0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 33, 64, 255));
    if (fuzz_chance(g, 50))
        return fuzz_text(g, "-%u", NUMBER_OF(g, 1, 2, 4, 7, 16, 32, 100));
    uint64_t number = fuzz_random(&g->state);
    if (fuzz_chance(g, 60))
        number = ((uint64_t)1 << NUMBER_OF(g, 15, 16, 30, 31, 32, 63)) - NUMBER_OF(g, 0, 0, 1, 9);
    return fuzz_text(g, "0x%" PRIx64, number & UINT64_MAX >> (64 - bits));
}

static const char *special(Generator *g, const char *name)
{
    return fuzz_define(g, 32, "mov.u32 %%%s", name);
}

static const char *counter(Generator *g, Level level)
{
    if (!g->scope.counter_count || fuzz_chance(g, 70))
        return NULL;
    unsigned which = fuzz_below(g, g->scope.counter_count);
    return g->scope.counters[which].level <= level ? g->scope.counters[which].value.name : NULL;
}

static const char *pattern_leaf(Generator *g)
{
    const char *name = counter(g, LEVEL_THREAD);
    if (name)
        return name;
    if (fuzz_chance(g, 35))
        return fuzz_pool(g, fuzz_chance(g, 70) ? 'i' : 'k');
    if (fuzz_chance(g, 40))
        return WORD_OF(g, "%t", "%g");
    return special(g, WORD_OF(g, "tid.x", "tid.x", "tid.x", "tid.y", "tid.y", "tid.z", "laneid"));
}

static const char *leaf(Generator *g, Level level)
{
    const char *name = counter(g, level);
    if (name)
        return name;
    if (level == LEVEL_THREAD && fuzz_chance(g, 85))
        return fuzz_chance(g, 65) ? fuzz_pool(g, 'v') : pattern_leaf(g);
    if (level >= LEVEL_WARP && fuzz_chance(g, 75))
        return fuzz_chance(g, 50) ? fuzz_pool(g, 'w') : fuzz_define(g, 32, "shr.u32 %%t, 5");
    switch (fuzz_below(g, 6)) {
    case 0: return special(g, WORD_OF(g, "ctaid.x", "ctaid.x", "ctaid.y", "ntid.x", "nctaid.x"));
    case 1: return fuzz_below_wrap(g, fuzz_chance(g, 50));
    case 2:
    case 3: return WORD_OF(g, "%any", "%small", "%small", "%count", "%block");
    default: return fuzz_pool(g, 'b');
    }
}

static char any_sign(Generator *g)
{
    return fuzz_chance(g, 50) ? 's' : 'u';
}

static const char *widen(Generator *g, const char *value)
{
    char sign = any_sign(g);
    if (fuzz_chance(g, 50))
        return fuzz_define(g, 64, "cvt.%c64.%c32 %s", sign, sign, value);
    const char *factor = fuzz_chance(g, 70) ? constant(g, 32) : leaf(g, LEVEL_BLOCK);
    return fuzz_define(g, 64, "mul.wide.%c32 %s, %s", sign, value, factor);
}

static const char *shift_count(Generator *g, unsigned bits, Level level)
{
    if (fuzz_chance(g, 80))
        return fuzz_text(g, "%u", fuzz_below(g, fuzz_chance(g, 75) ? 7 : bits + 2));
    return fuzz_define(g, 32, "and.b32 %s, %u", leaf(g, level), NUMBER_OF(g, 3, 7, 127));
}

/* Never 0 or -1. */
static const char *divisor(Generator *g, unsigned bits, Level level)
{
    if (fuzz_chance(g, 65))
        return fuzz_text(g, "%d",
                         ONE_OF(g, int, 2, 3, 4, 5, 8, 12, 16, 16, 32, 32, 64, 100, -4, -7));
    const char *low =
        fuzz_define(g, 32, "and.b32 %s, %u", leaf(g, level), NUMBER_OF(g, 7, 63, 32766));
    const char *positive = fuzz_define(g, 32, "add.u32 %s, 1", low);
    return bits == 32 ? positive : fuzz_define(g, bits, "cvt.u%u.u32 %s", bits, positive);
}

static const char *comparison(Generator *g, unsigned bits, const char *a, const char *b)
{
    const char *order = WORD_OF(g, "lt", "lt", "le", "gt", "ge", "ge", "eq", "ne");
    return fuzz_define(g, 1, "setp.%s.%c%u %s, %s", order, any_sign(g), bits, a, b);
}

/* The operations that may keep a lane pattern. Further operands are uniform at `level`. */
static const char *tame_operation(Generator *g, unsigned bits, const char *a, const char *b,
                                  Level level)
{
    char sign = any_sign(g);
    switch (fuzz_below(g, 16)) {
    case 0: return fuzz_define(g, bits, "sub.s%u %s, %s", bits, a, b);
    case 1: return fuzz_define(g, bits, "sub.s%u %s, %s", bits, b, a);
    case 2:
    case 3: return fuzz_define(g, bits, "mul.lo.s%u %s, %s", bits, a, b);
    case 4: return fuzz_define(g, bits, "mad.lo.s%u %s, %s, %s", bits, b, constant(g, bits), a);
    case 5: return fuzz_define(g, bits, "shl.b%u %s, %s", bits, a, shift_count(g, bits, level));
    case 6:
    case 7:
        return fuzz_define(g, bits, "shr.%c%u %s, %s", sign, bits, a, shift_count(g, bits, level));
    case 8:
        return fuzz_define(g, bits, "and.b%u %s, %d", bits, a,
                           ONE_OF(g, int, 1, 3, 7, 15, 31, 63, 255, 24, -2, -4, -16, -32, -64));
    case 9:
        return fuzz_define(g, bits, "%s.b%u %s, %s", WORD_OF(g, "and", "or", "xor"), bits, a, b);
    case 10: return fuzz_define(g, bits, "div.%c%u %s, %s", sign, bits, a, divisor(g, bits, level));
    case 11: return fuzz_define(g, bits, "rem.%c%u %s, %s", sign, bits, a, divisor(g, bits, level));
    case 12:
        return fuzz_define(g, bits, "%s.%c%u %s, %s", WORD_OF(g, "min", "max"), sign, bits, a, b);
    case 13: {
        const char *condition = comparison(g, bits, a, fuzz_chance(g, 50) ? b : constant(g, bits));
        return fuzz_define(g, bits, "selp.b%u %s, %s, %s", bits, b, a, condition);
    }
    default: return fuzz_define(g, bits, "add.s%u %s, %s", bits, a, b);
    }
}

static const char *wild_operation(Generator *g, unsigned bits, const char *a, const char *b)
{
    char sign = any_sign(g);
    switch (fuzz_below(g, bits == 32 ? 8 : 3)) {
    case 0: return fuzz_define(g, bits, "mul.hi.%c%u %s, %s", sign, bits, a, b);
    case 1: return fuzz_define(g, bits, "%s%u %s", WORD_OF(g, "not.b", "neg.s", "abs.s"), bits, a);
    case 2: return fuzz_define(g, bits, "xor.b%u %s, %s", bits, a, b);
    case 3: return fuzz_define(g, 32, "%s.b32 %s", WORD_OF(g, "popc", "clz", "brev"), a);
    case 4:
        return fuzz_define(g, 32, "bfe.%c32 %s, %u, %u", sign, a, fuzz_below(g, 16),
                           1 + fuzz_below(g, 16));
    case 5: return fuzz_define(g, 32, "prmt.b32 %s, %s, 0x%x", a, b, fuzz_below(g, 1 << 16));
    case 6: return fuzz_define(g, 32, "shf.l.wrap.b32 %s, %s, %u", a, a, fuzz_below(g, 40));
    default: return fuzz_define(g, 32, "cvt.%c32.%c%u %s", sign, sign, NUMBER_OF(g, 8, 16), a);
    }
}

/* Given a value of 16 or 64 bits, one of 32; given one of 32, one of `bits`. */
static const char *resize(Generator *g, const char *value, unsigned from, unsigned bits)
{
    char sign = any_sign(g);
    if (bits == 64)
        return widen(g, value);
    if (from == 64 && fuzz_chance(g, 40))
        value = fuzz_define(g, 64, "shr.%c64 %s, %u", sign, value, NUMBER_OF(g, 1, 16, 31, 32));
    return fuzz_define(g, bits, "cvt.%c%u.%c%u %s", sign, bits, sign, from, value);
}

static unsigned other_width(Generator *g, unsigned bits)
{
    return bits == 32 ? NUMBER_OF(g, 16, 64, 64, 64) : 32;
}

const char *fuzz_integer(Generator *g, Level level, unsigned bits, unsigned depth)
{
    if (!depth && bits == 32)
        return leaf(g, level);
    if (!depth && bits == 64 && level == LEVEL_THREAD && fuzz_chance(g, 60))
        return fuzz_pool(g, 'q');
    if (!depth || fuzz_chance(g, 12)) {
        unsigned from = other_width(g, bits);
        return resize(g, fuzz_integer(g, level, from, bits == 32 || !depth ? depth : depth - 1),
                      from, bits);
    }
    const char *a = fuzz_integer(g, level, bits, depth - 1);
    const char *b =
        fuzz_chance(g, 30) ? constant(g, bits) : fuzz_integer(g, level, bits, fuzz_below(g, depth));
    return fuzz_chance(g, 70) ? tame_operation(g, bits, a, b, level)
                              : wild_operation(g, bits, a, b);
}

const char *fuzz_pattern(Generator *g, unsigned bits, unsigned depth)
{
    if (!depth && bits == 32)
        return pattern_leaf(g);
    if (!depth && bits == 64 && fuzz_chance(g, 40))
        return fuzz_pool(g, 'x');
    if (!depth || fuzz_chance(g, bits == 32 ? 10 : 40)) {
        unsigned from = other_width(g, bits);
        const char *value = fuzz_pattern(g, from, bits == 32 && depth ? depth - 1 : depth);
        return resize(g, value, from, bits);
    }
    const char *a = fuzz_pattern(g, bits, depth - 1);
    if (bits == 32 && fuzz_chance(g, 22))
        return fuzz_define(g, 32, "add.u32 %s, %s", a, fuzz_below_wrap(g, fuzz_chance(g, 50)));
    Level level = fuzz_chance(g, 80) ? LEVEL_BLOCK : LEVEL_WARP;
    const char *b = fuzz_chance(g, 40)   ? constant(g, bits)
                    : fuzz_chance(g, 60) ? fuzz_integer(g, level, bits, 0)
                                         : fuzz_pattern(g, bits, fuzz_below(g, depth));
    if (fuzz_chance(g, 6))
        return fuzz_define(g, bits, "selp.b%u %s, %s, %s", bits, a, b, fuzz_condition(g, level));
    return tame_operation(g, bits, a, b, level);
}

static const char *pattern_condition(Generator *g)
{
    if (fuzz_chance(g, 35)) {
        bool whole_grid = fuzz_chance(g, 35);
        const char *bound =
            fuzz_text(g, "%u", fuzz_below(g, (whole_grid ? g->total : g->threads) + 2));
        if (fuzz_chance(g, 40))
            bound = whole_grid ? "%count" : fuzz_define(g, 32, "add.u32 %%small, %s", bound);
        return comparison(g, 32, whole_grid ? "%g" : "%t", bound);
    }
    unsigned bits = NUMBER_OF(g, 32, 32, 32, 64);
    const char *a = fuzz_pattern(g, bits, fuzz_below(g, 3));
    const char *b = fuzz_chance(g, 50)   ? constant(g, bits)
                    : fuzz_chance(g, 60) ? fuzz_integer(g, LEVEL_BLOCK, bits, 0)
                                         : fuzz_pattern(g, bits, fuzz_below(g, 2));
    return comparison(g, bits, a, b);
}

const char *fuzz_condition(Generator *g, Level level)
{
    if (fuzz_chance(g, 14)) {
        const char *a = fuzz_condition(g, level);
        const char *b = fuzz_condition(g, fuzz_chance(g, 50) ? level : LEVEL_BLOCK);
        return fuzz_define(g, 1, "%s.pred %s, %s", WORD_OF(g, "and", "or", "xor"), a, b);
    }
    if (level == LEVEL_THREAD && fuzz_chance(g, 60))
        return pattern_condition(g);
    const char *value = fuzz_integer(g, level, 32, fuzz_below(g, 2));
    if (fuzz_chance(g, 25))
        return comparison(g, 32, value, leaf(g, level));
    const char *bits = fuzz_define(g, 32, "and.b32 %s, %u", value, NUMBER_OF(g, 1, 1, 2, 3, 4, 31));
    return fuzz_define(g, 1, "setp.%s.u32 %s, 0", WORD_OF(g, "eq", "ne"), bits);
}

static void mix_into(Generator *g, const char *sum, const char *value, unsigned bits)
{
    fuzz_line(g, "mad.lo.u%u %s, %s, %u, %s;", bits, sum, sum, NUMBER_OF(g, 3, 33, 69069), value);
}

void fuzz_observe(Generator *g, const char *value, unsigned bits)
{
    mix_into(g, fuzz_pool(g, bits == 64 ? 'q' : 'v'), value, bits);
}

void fuzz_observe_uniform(Generator *g, const char *value)
{
    if (g->scope.level <= LEVEL_WARP && fuzz_chance(g, 60))
        mix_into(g, fuzz_pool(g, 'w'), value, 32);
    else
        fuzz_observe(g, value, 32);
}

bool fuzz_write_assign(Generator *g)
{
    unsigned bits = NUMBER_OF(g, 32, 32, 64);
    const char *value = fuzz_integer(g, LEVEL_THREAD, bits, 1 + fuzz_below(g, 3));
    if (fuzz_chance(g, 80)) {
        fuzz_observe(g, value, bits);
        return true;
    }
    const char *a = fuzz_pool(g, bits == 64 ? 'q' : 'v'), *b = fuzz_pool(g, bits == 64 ? 'q' : 'v');
    const char *kept = fuzz_define(g, bits, "mov.b%u %s", bits, a);
    fuzz_line(g, "mov.b%u %s, %s;", bits, a, b);
    fuzz_line(g, "mov.b%u %s, %s;", bits, b, kept);
    return true;
}

bool fuzz_write_pattern(Generator *g)
{
    unsigned bits = NUMBER_OF(g, 32, 32, 64);
    const char *target = fuzz_pool(g, bits == 64 ? 'x' : 'i');
    switch (fuzz_below(g, 8)) {
    case 0:
        fuzz_line(g, "mov.b32 %s, %s;", fuzz_pool(g, 'k'), fuzz_index(g, SMALL_MOST + 1));
        break;
    case 1:
    case 2:
        fuzz_line(g, "add.s%u %s, %s, %s;", bits, target, target,
                  fuzz_chance(g, 50) ? constant(g, bits) : fuzz_integer(g, LEVEL_BLOCK, bits, 0));
        break;
    case 3:
    case 4:
        fuzz_line(g, "mov.b%u %s, %s;", bits, target, fuzz_pattern(g, bits, fuzz_below(g, 3)));
        break;
    case 5:
        fuzz_observe(g, fuzz_define(g, 32, "selp.u32 1, 0, %s", pattern_condition(g)), 32);
        break;
    default: fuzz_observe(g, fuzz_pattern(g, bits, 1 + fuzz_below(g, 4)), bits); break;
    }
    return true;
}

bool fuzz_write_uniform(Generator *g)
{
    Level level = fuzz_chance(g, 60) ? g->scope.level : LEVEL_WARP;
    const char *value = fuzz_integer(g, level, 32, fuzz_below(g, 3));
    const char *target = fuzz_pool(g, level == LEVEL_BLOCK ? 'b' : 'w');
    if (fuzz_chance(g, 50))
        mix_into(g, target, value, 32);
    else
        fuzz_line(g, "mov.b32 %s, %s;", target, value);
    return true;
}

/* Leaves are finite, so any NaN is one that an operation made. */
static const char *real(Generator *g, unsigned bits, unsigned depth)
{
    if (!depth) {
        const char *value = fuzz_integer(g, fuzz_any_level(g), bits, 0);
        if (fuzz_chance(g, 70))
            return fuzz_define(g, bits, "cvt.rn.f%u.%c%u %s", bits, any_sign(g), bits, value);
        return fuzz_define(g, bits, "and.b%u %s, 0xbfffffff%s", bits, value,
                           bits == 64 ? "ffffffff" : "");
    }
    if (fuzz_chance(g, 10))
        return fuzz_define(g, bits, "%s %s", bits == 32 ? "cvt.rn.f32.f64" : "cvt.f64.f32",
                           real(g, 32 + 64 - bits, depth - 1));
    const char *a = real(g, bits, depth - 1);
    if (fuzz_chance(g, 12))
        return fuzz_define(g, bits, "%s.f%u %s", WORD_OF(g, "neg", "abs", "sqrt.rn"), bits, a);
    if (fuzz_chance(g, 10))
        return fuzz_define(g, bits, "cvt.r%ci.f%u.f%u %s", "nzmp"[fuzz_below(g, 4)], bits, bits, a);
    const char *b = real(g, bits, fuzz_below(g, depth));
    if (fuzz_chance(g, 20))
        return fuzz_define(g, bits, "fma.rn.f%u %s, %s, %s", bits, a, b, real(g, bits, 0));
    return fuzz_define(g, bits, "%s.f%u %s, %s",
                       WORD_OF(g, "add.rn", "sub.rn", "mul.rn", "div.rn", "min", "max"), bits, a,
                       b);
}

bool fuzz_write_floating(Generator *g)
{
    unsigned bits = NUMBER_OF(g, 32, 32, 64);
    const char *value = real(g, bits, 1 + fuzz_below(g, 3));
    if (fuzz_chance(g, 20)) {
        const char *order = WORD_OF(g, "lt", "ge", "eq", "ne", "ltu", "geu", "neu", "nan");
        const char *holds =
            fuzz_define(g, 1, "setp.%s.f%u %s, %s", order, bits, value, real(g, bits, 0));
        fuzz_observe(g, fuzz_define(g, 32, "selp.u32 1, 0, %s", holds), 32);
        return true;
    }
    const char *is_nan = fuzz_define(g, 1, "setp.nan.f%u %s, %s", bits, value, value);
    value = fuzz_define(g, bits, "selp.b%u 1, %s, %s", bits, value, is_nan);
    if (fuzz_chance(g, 30)) {
        unsigned to = NUMBER_OF(g, 32, 64);
        value = fuzz_define(g, to, "cvt.rzi.%c%u.f%u %s", any_sign(g), to, bits, value);
        bits = to;
    }
    fuzz_observe(g, value, bits);
    return true;
}

/* Leaves are near the least normal number, near 1, or a constant that a compiler may fold away. */
static const char *flushed_real(Generator *g, unsigned depth)
{
    if (!depth) {
        const char *value = fuzz_integer(g, fuzz_any_level(g), 32, 0);
        const char *tiny = fuzz_define(g, 32, "and.b32 %s, 0x81ffffff", value);
        const char *constant =
            fuzz_define(g, 32, "mov.b32 %u", NUMBER_OF(g, 0, 1U << 31, 0x3f800000, 0x3f7fffff));
        switch (fuzz_below(g, 5)) {
        case 0: return constant;
        case 1: return fuzz_define(g, 32, "or.b32 %s, 0x3e000000", tiny);
        case 2:
            return fuzz_define(g, 32, "selp.b32 %s, %s, %s", constant, tiny,
                               fuzz_condition(g, fuzz_any_level(g)));
        default: return tiny;
        }
    }
    const char *a = flushed_real(g, depth - 1);
    if (fuzz_chance(g, 15))
        return fuzz_define(g, 32, "%s.f32 %s",
                           WORD_OF(g, "neg.ftz", "abs.ftz", "sqrt.rn.ftz", "cvt.rmi.ftz.f32"), a);
    const char *b = flushed_real(g, fuzz_below(g, depth));
    if (fuzz_chance(g, 20))
        return fuzz_define(g, 32, "fma.rn.ftz.f32 %s, %s, %s", a, b, flushed_real(g, 0));
    return fuzz_define(g, 32, "%s.ftz.f32 %s, %s",
                       WORD_OF(g, "add.rn", "sub.rn", "mul.rn", "div.rn", "min", "max"), a, b);
}

bool fuzz_write_flushing(Generator *g)
{
    const char *value = flushed_real(g, 1 + fuzz_below(g, 3));
    const char *holds = fuzz_define(g, 1, "setp.%s.ftz.f32 %s, %s", WORD_OF(g, "ltu", "equ", "nan"),
                                    value, flushed_real(g, 0));
    fuzz_observe(g, fuzz_define(g, 32, "selp.b32 1, %s, %s", value, holds), 32);
    return true;
}

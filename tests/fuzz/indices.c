/* Indices that stay in range without a mask that would hide their lane pattern, and addresses. */
#include "generator.h"

static Bounded coordinate(Generator *g, unsigned axis)
{
    return (Bounded){fuzz_define(g, 32, "mov.u32 %%tid.%c", "xyz"[axis]),
                     g->draft.launch.block[axis] - 1};
}

static Bounded bounded_leaf(Generator *g)
{
    if (g->scope.counter_count && fuzz_chance(g, 25))
        return g->scope.counters[fuzz_below(g, g->scope.counter_count)].value;
    uint32_t mask = NUMBER_OF(g, 3, 15, 63, 255);
    switch (fuzz_below(g, 10)) {
    case 0: return (Bounded){"%t", g->threads - 1};
    case 1: return (Bounded){"%g", g->total - 1};
    case 2: return (Bounded){fuzz_pool(g, 'k'), SMALL_MOST};
    case 3: return coordinate(g, 1 + fuzz_chance(g, 20));
    case 4: {
        const char *value = fuzz_integer(g, fuzz_any_level(g), 32, 0);
        return (Bounded){fuzz_define(g, 32, "and.b32 %s, %u", value, mask), mask};
    }
    case 5:
        return (Bounded){fuzz_define(g, 32, "and.b32 %s, %u", fuzz_pattern(g, 32, 1), mask), mask};
    case 6: return (Bounded){"%small", 7};
    default: return coordinate(g, 0);
    }
}

static Bounded combine(Generator *g, Bounded a, Bounded b)
{
    uint32_t larger = a.most > b.most ? a.most : b.most;
    uint32_t factor = NUMBER_OF(g, 2, 3, 4, 16, 17, 32, g->draft.launch.block[0]);
    char sign = fuzz_chance(g, 50) ? 's' : 'u';
    switch (fuzz_below(g, 8)) {
    case 7: {
        uint32_t shift = fuzz_below(g, 7);
        const char *high = fuzz_define(g, 32, "shl.b32 %s, %u", b.name, shift);
        return (Bounded){fuzz_define(g, 32, "%s.b32 %s, %s", WORD_OF(g, "or", "xor"), a.name, high),
                         a.most + (b.most << shift)};
    }
    case 0:
        return (Bounded){fuzz_define(g, 32, "mad.lo.s32 %s, %u, %s", b.name, factor, a.name),
                         b.most * factor + a.most};
    case 1:
        return (Bounded){fuzz_define(g, 32, "mad.lo.s32 %s, %%small, %s", b.name, a.name),
                         b.most * 7 + a.most};
    case 2:
        return (Bounded){
            fuzz_define(g, 32, "%s.%c32 %s, %s", WORD_OF(g, "min", "max"), sign, a.name, b.name),
            larger};
    case 3: {
        const char *condition = fuzz_condition(g, fuzz_any_level(g));
        return (Bounded){fuzz_define(g, 32, "selp.b32 %s, %s, %s", a.name, b.name, condition),
                         larger};
    }
    default:
        return (Bounded){fuzz_define(g, 32, "add.s32 %s, %s", a.name, b.name), a.most + b.most};
    }
}

static Bounded transform(Generator *g, Bounded a)
{
    uint32_t number = NUMBER_OF(g, 2, 3, 4, 8, 16, 16, 32, 32, 48), shift = 1 + fuzz_below(g, 5);
    char sign = fuzz_chance(g, 50) ? 's' : 'u';
    switch (fuzz_below(g, 9)) {
    case 0:
        return (Bounded){fuzz_define(g, 32, "div.%c32 %s, %u", sign, a.name, number),
                         a.most / number};
    case 1:
        return (Bounded){fuzz_define(g, 32, "rem.%c32 %s, %u", sign, a.name, number), number - 1};
    case 2:
        return (Bounded){fuzz_define(g, 32, "shr.%c32 %s, %u", sign, a.name, shift),
                         a.most >> shift};
    case 3: return (Bounded){fuzz_define(g, 32, "sub.s32 %u, %s", a.most, a.name), a.most};
    case 4: return (Bounded){fuzz_define(g, 32, "xor.b32 %s, %u", a.name, number), a.most + number};
    case 5:
        return (Bounded){fuzz_define(g, 32, "mul.lo.s32 %s, %u", a.name, shift), a.most * shift};
    case 6: {
        const char *moved = fuzz_define(g, 32, "sub.s32 %s, %u", a.name, shift);
        return (Bounded){fuzz_define(g, 32, "max.s32 %s, 0", moved), a.most};
    }
    case 7:
        return (Bounded){
            fuzz_define(g, 32, "%s.%c32 %s, %%small", WORD_OF(g, "div", "rem"), sign, a.name),
            a.most};
    default: return (Bounded){fuzz_define(g, 32, "add.s32 %s, %u", a.name, shift), a.most + shift};
    }
}

static Bounded confine(Generator *g, Bounded a, uint32_t limit)
{
    if (a.most < limit)
        return a;
    if (fuzz_chance(g, 30))
        return (Bounded){fuzz_define(g, 32, "min.u32 %s, %u", a.name, limit - 1), limit - 1};
    return (Bounded){fuzz_define(g, 32, "rem.u32 %s, %u", a.name, limit), limit - 1};
}

static Bounded bounded(Generator *g, unsigned depth)
{
    if (!depth)
        return bounded_leaf(g);
    Bounded a = bounded(g, depth - 1);
    a = fuzz_chance(g, 50) ? transform(g, a) : combine(g, a, bounded(g, fuzz_below(g, depth)));
    return confine(g, a, 1 << 20);
}

const char *fuzz_index(Generator *g, uint32_t limit)
{
    return confine(g, bounded(g, fuzz_below(g, 3)), limit).name;
}

Layout fuzz_layout(Generator *g)
{
    return (Layout){fuzz_below(g, 13), NUMBER_OF(g, 1, 2, 3, 4, 8, 16, 17, 32)};
}

uint32_t fuzz_extent(uint32_t count)
{
    return (2 * count + 127) / 64 * 64;
}

/* The thread's place in an image that the grid covers, or in a tile with padded rows. */
static const char *pixel(Generator *g, bool in_block)
{
    const FuzzLaunch *launch = &g->draft.launch;
    const char *index = "0";
    for (unsigned axis = 3; axis--;) {
        const char *position = coordinate(g, axis).name;
        uint32_t extent = launch->block[axis] * (in_block ? 1 : launch->grid[axis]) + !axis;
        if (!in_block) {
            const char *block = fuzz_define(g, 32, "mov.u32 %%ctaid.%c", "xyz"[axis]);
            const char *size = fuzz_define(g, 32, "mov.u32 %%ntid.%c", "xyz"[axis]);
            position = fuzz_define(g, 32, "mad.lo.s32 %s, %s, %s", block, size, position);
        }
        index = axis == 2 ? position
                          : fuzz_define(g, 32, "mad.lo.s32 %s, %u, %s", index, extent, position);
    }
    return index;
}

const char *fuzz_own_index(Generator *g, Layout layout, bool in_block)
{
    const char *own = in_block ? "%t" : "%g";
    uint32_t count = in_block ? g->threads : g->total, constant = layout.constant;
    switch (layout.kind) {
    case 0: return fuzz_define(g, 32, "add.s32 %s, %u", own, constant);
    case 1: return fuzz_define(g, 32, "add.s32 %s, %%small", own);
    case 2: return fuzz_define(g, 32, "sub.s32 %u, %s", count - 1, own);
    case 3: return fuzz_define(g, 32, "xor.b32 %s, %u", own, constant);
    case 4:
        return fuzz_define(g, 32, "rem.u32 %s, %u",
                           fuzz_define(g, 32, "add.s32 %s, %u", own, constant), count);
    case 5: return fuzz_define(g, 32, "mad.lo.s32 %s, 2, %u", own, constant % 2);
    case 6: {
        const char *column = fuzz_define(g, 32, "rem.u32 %s, %u", own, constant);
        const char *row = fuzz_define(g, 32, "div.u32 %s, %u", own, constant);
        return fuzz_define(g, 32, "mad.lo.s32 %s, %u, %s", column, count / constant + 1, row);
    }
    case 7:
        return fuzz_define(g, 32, "add.s32 %s, %s", own,
                           fuzz_define(g, 32, "div.u32 %s, %u", own, constant));
    case 8:
    case 9: return pixel(g, in_block);
    default: return own;
    }
}

/* The index is moved to where its lanes straddle 2^31 or 2^32, extended, and moved back. */
static const char *by_way_of_wrap(Generator *g, const char *index)
{
    bool at_sign = fuzz_chance(g, 50), wraps = fuzz_chance(g, 35);
    char sign = at_sign == wraps ? 's' : 'u';
    const char *bias = fuzz_below_wrap(g, at_sign);
    const char *moved = fuzz_define(g, 32, "add.u32 %s, %s", index, bias);
    const char *wide = fuzz_define(g, 64, "cvt.%c64.%c32 %s", sign, sign, moved);
    const char *wide_bias = fuzz_define(g, 64, "cvt.%c64.%c32 %s", sign, sign, bias);
    const char *back = fuzz_define(g, 64, "sub.s64 %s, %s", wide, wide_bias);
    return wraps ? fuzz_define(g, 64, "and.b64 %s, 0xffffffff", back) : back;
}

const char *fuzz_element(Generator *g, const char *base, const char *index, uint32_t size)
{
    char sign = fuzz_chance(g, 60) ? 's' : 'u';
    const char *offset;
    if (fuzz_chance(g, 55)) {
        offset = fuzz_define(g, 64, "mul.wide.%c32 %s, %u", sign, index, size);
    } else {
        const char *wide = fuzz_chance(g, 55)
                               ? fuzz_define(g, 64, "cvt.%c64.%c32 %s", sign, sign, index)
                               : by_way_of_wrap(g, index);
        offset = fuzz_define(g, 64, "shl.b64 %s, %d", wide, __builtin_ctz(size));
    }
    return fuzz_define(g, 64, "add.s64 %s, %s", base, offset);
}

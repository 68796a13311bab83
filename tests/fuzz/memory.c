/* Accesses that need no ordering: the input, a thread's own cells, and commuting atomics. */
#include "generator.h"

#include <string.h>

const char *fuzz_out(Generator *g, uint32_t offset)
{
    if (fuzz_chance(g, 65))
        return fuzz_define(g, 64, "add.s64 %%out, %u", offset);
    fuzz_note(g, CONSTRUCT_alias);
    return fuzz_define(g, 64, "add.s64 %%alias, %d", (int)offset - FUZZ_ALIAS_OFFSET);
}

Place fuzz_place(Generator *g, const char *space, const char *base, const char *index,
                 uint32_t size)
{
    if (fuzz_chance(g, 20)) {
        fuzz_note(g, CONSTRUCT_generic);
        base = fuzz_define(g, 64, "cvta%s.u64 %s", space, base);
        space = "";
    }
    return (Place){space, fuzz_element(g, base, index, size), size};
}

Place fuzz_shared_place(Generator *g, const char *array, const char *index, uint32_t size)
{
    if (fuzz_chance(g, 45))
        return fuzz_place(g, ".shared", fuzz_define(g, 64, "mov.u64 %s", array), index, size);
    const char *base = fuzz_define(g, 32, "mov.u32 %s", array);
    return (Place){".shared", fuzz_define(g, 32, "mad.lo.s32 %s, %u, %s", index, size, base), size};
}

static uint32_t any_size(Generator *g)
{
    return NUMBER_OF(g, 1, 2, 4, 4, 4, 4, 8, 8, 16);
}

typedef struct {
    unsigned bits, register_bits, count, offset;
    const char *prefix; /* all of the opcode between ld or st and the type */
} Shape;

static Shape choose_shape(Generator *g, Place place)
{
    uint32_t size = place.size;
    while (size > 1 && fuzz_chance(g, 25))
        size /= 2;
    unsigned count = size == 16 ? NUMBER_OF(g, 2, 4, 4) : NUMBER_OF(g, 1, 1, 1, 1, 2, 4);
    count = count > size ? 1 : count;
    unsigned bits = size / count * 8;
    bool may_be_volatile = g->families & POLLS && strcmp(place.space, ".local") != 0 &&
                           strcmp(place.space, ".global.nc") != 0 && *place.space;
    if (bits < 32)
        fuzz_note(g, CONSTRUCT_narrow_access);
    if (count > 1)
        fuzz_note(g, CONSTRUCT_vector_access);
    return (Shape){bits, bits == 64 ? 64 : 32, count, fuzz_below(g, place.size / size) * size,
                   fuzz_text(g, "%s%s%s", may_be_volatile && fuzz_chance(g, 15) ? ".volatile" : "",
                             place.space, count > 1 ? fuzz_text(g, ".v%u", count) : "")};
}

static const char *operand_list(Generator *g, const char *const *names, unsigned count)
{
    const char *list = names[0];
    for (unsigned i = 1; i < count; i++)
        list = fuzz_text(g, "%s, %s", list, names[i]);
    return count > 1 ? fuzz_text(g, "{%s}", list) : list;
}

static const char *guard_prefix(Generator *g, const char *guard)
{
    return guard ? fuzz_text(g, "@%s ", guard) : "";
}

void fuzz_load(Generator *g, Place place, const char *guard)
{
    Shape shape = choose_shape(g, place);
    const char *names[4] = {0};
    for (unsigned i = 0; i < shape.count; i++)
        names[i] = guard ? fuzz_define(g, shape.register_bits, "mov.u%u 7", shape.register_bits)
                         : fuzz_register(g, shape.register_bits);
    fuzz_line(g, "%sld%s.%c%u %s, [%s+%u];", guard_prefix(g, guard), shape.prefix,
              fuzz_chance(g, 50) ? 's' : 'u', shape.bits, operand_list(g, names, shape.count),
              place.address, shape.offset);
    for (unsigned i = 0; i < shape.count; i++)
        if (shape.count == 1 || fuzz_chance(g, 85))
            fuzz_observe(g, names[i], shape.register_bits);
}

void fuzz_store(Generator *g, Place place)
{
    Shape shape = choose_shape(g, place);
    const char *names[4] = {0};
    for (unsigned i = 0; i < shape.count; i++)
        names[i] = fuzz_integer(g, fuzz_chance(g, 85) ? LEVEL_THREAD : LEVEL_BLOCK,
                                shape.register_bits, shape.count == 1 && fuzz_chance(g, 40));
    const char *guard = fuzz_chance(g, 20) ? fuzz_condition(g, fuzz_any_level(g)) : NULL;
    fuzz_line(g, "%sst%s.u%u [%s+%u], %s;", guard_prefix(g, guard), shape.prefix, shape.bits,
              place.address, shape.offset, operand_list(g, names, shape.count));
}

static void load_or_store(Generator *g, Place place)
{
    bool stores = fuzz_chance(g, 60);
    if (!stores || fuzz_chance(g, 25))
        fuzz_load(g, place, NULL);
    if (stores)
        fuzz_store(g, place);
}

bool fuzz_write_load(Generator *g)
{
    uint32_t size = any_size(g);
    Place place = fuzz_place(g, ".global", "%in", fuzz_index(g, FUZZ_IN_SIZE / size), size);
    if (*place.space && fuzz_chance(g, 40))
        place.space = ".global.nc";
    fuzz_load(g, place, NULL);
    return true;
}

/* Lanes that fail the test hold wild addresses, often gigabytes from their neighbours'. */
bool fuzz_write_guarded_load(Generator *g)
{
    uint32_t size = any_size(g), count = FUZZ_IN_SIZE / size;
    const char *index;
    if (fuzz_chance(g, 45)) {
        index = fuzz_pattern(g, 64, fuzz_below(g, 3));
    } else {
        const char *moved = fuzz_pattern(g, 32, fuzz_below(g, 2));
        bool at_sign = fuzz_chance(g, 50);
        moved = fuzz_define(g, 32, "add.u32 %s, %s", moved, fuzz_below_wrap(g, at_sign));
        index = fuzz_define(g, 64, "%s %s", at_sign ? "cvt.s64.s32" : "cvt.u64.u32", moved);
        const char *side =
            at_sign ? WORD_OF(g, "0x80000000", "-0x80000000") : WORD_OF(g, "0", "0x100000000");
        index = fuzz_define(g, 64, "sub.s64 %s, %s", index, side);
    }
    index = fuzz_define(g, 64, "add.s64 %s, %u", index,
                        NUMBER_OF(g, 0, count / 2, count / 2, count - 20));
    const char *inside = fuzz_define(g, 1, "setp.lt.u64 %s, %u", index, count);
    const char *address = fuzz_define(g, 64, "mad.lo.s64 %s, %u, %%in", index, size);
    fuzz_load(g, (Place){".global", address, size}, inside);
    return true;
}

static Place own_cell(Generator *g, const Region *region)
{
    const char *base = fuzz_out(g, region->offset);
    return fuzz_place(g, ".global", base, fuzz_own_index(g, region->layout, false),
                      region->cell_size);
}

bool fuzz_write_own_cell(Generator *g)
{
    const Region *region = &g->regions[fuzz_below(g, REGIONS)];
    do
        load_or_store(g, own_cell(g, region));
    while (fuzz_chance(g, 30));
    return true;
}

/* Neighbouring fields in a rotated order: a copy from the input, or updates of a thread's cell. */
bool fuzz_write_fields(Generator *g)
{
    Place to = own_cell(g, &g->regions[fuzz_below(g, REGIONS)]), from = to;
    unsigned bytes = NUMBER_OF(g, 1, 1, 2, 4, 8), count = to.size / bytes;
    if (count < 2)
        return false;
    if (fuzz_chance(g, 60)) {
        from = fuzz_place(g, ".global", "%in", fuzz_index(g, FUZZ_IN_SIZE / to.size), to.size);
        from.space = *from.space && fuzz_chance(g, 60) ? ".global.nc" : from.space;
    }
    count -= fuzz_chance(g, 30) ? fuzz_below(g, count - 1) : 0;
    unsigned bits = bytes == 8 ? 64 : 32, turn = fuzz_below(g, count);
    unsigned batch = fuzz_chance(g, 60) ? count : 1;
    const char *values[CELL_SIZE];
    for (unsigned first = 0; first < count; first += batch) {
        for (unsigned i = first; i < first + batch; i++)
            values[i] = fuzz_define(g, bits, "ld%s.u%u [%s+%u]", from.space, 8 * bytes,
                                    from.address, (i + turn) % count * bytes);
        for (unsigned i = first; i < first + batch; i++)
            fuzz_line(g, "st%s.u%u [%s+%u], %s;", to.space, 8 * bytes, to.address, i * bytes,
                      values[i]);
    }
    return true;
}

static Place local_place(Generator *g, uint32_t size)
{
    const char *base = fuzz_define(g, 64, "mov.u64 scratch%u", g->function);
    uint32_t count = LOCAL_SIZE / size;
    const char *index = fuzz_chance(g, 25)
                            ? fuzz_define(g, 32, "mov.u32 %u", fuzz_below(g, count))
                            : fuzz_define(g, 32, "and.b32 %s, %u",
                                          fuzz_integer(g, fuzz_any_level(g), 32, 0), count - 1);
    return fuzz_place(g, ".local", base, index, size);
}

bool fuzz_write_local(Generator *g)
{
    uint32_t size = any_size(g);
    do
        load_or_store(g, local_place(g, size));
    while (fuzz_chance(g, 50));
    return true;
}

static const char *generic_address(Generator *g, Place place)
{
    return *place.space ? fuzz_define(g, 64, "cvta%s.u64 %s", place.space, place.address)
                        : place.address;
}

/* The generic address of CELL_SIZE bytes that only this thread uses. */
const char *fuzz_generic_cell(Generator *g)
{
    if (!g->in_kernel && fuzz_chance(g, 40))
        return "%cell";
    switch (g->families & LOCALS ? fuzz_below(g, 5) : 0) {
    case 0: return generic_address(g, own_cell(g, &g->regions[0]));
    case 1: {
        const char *base = fuzz_define(g, 64, "mov.u64 mine");
        return generic_address(g, fuzz_place(g, ".shared", base, "%t", CELL_SIZE));
    }
    case 2: {
        const char *a = fuzz_generic_cell(g), *b = fuzz_generic_cell(g);
        return fuzz_define(g, 64, "selp.b64 %s, %s, %s", a, b,
                           fuzz_condition(g, fuzz_any_level(g)));
    }
    default: return generic_address(g, local_place(g, CELL_SIZE));
    }
}

bool fuzz_write_any_space(Generator *g)
{
    fuzz_note(g, CONSTRUCT_generic);
    const char *a = fuzz_generic_cell(g), *b = fuzz_generic_cell(g);
    const char *chosen =
        fuzz_define(g, 64, "selp.b64 %s, %s, %s", a, b, fuzz_condition(g, fuzz_any_level(g)));
    load_or_store(g, (Place){"", chosen, CELL_SIZE});
    if (fuzz_chance(g, 50))
        fuzz_load(g, (Place){"", a, CELL_SIZE}, NULL);
    return true;
}

enum { COUNTER_SLOTS = 64 };

static const char *counter_index(Generator *g)
{
    if (fuzz_chance(g, 40))
        return fuzz_define(g, 32, "and.b32 %s, %u", fuzz_integer(g, LEVEL_BLOCK, 32, 0),
                           COUNTER_SLOTS - 1);
    return fuzz_index(g, COUNTER_SLOTS);
}

/* Each operation has counters of its own. Sums of floats stay exact. */
bool fuzz_write_atomic(Generator *g)
{
    static const struct {
        const char *operation;
        unsigned bits;
    } kinds[] = {{"add.u32", 32}, {"add.u64", 64}, {"or.b32", 32},  {"xor.b32", 32},
                 {"xor.b64", 64}, {"min.s32", 32}, {"max.u32", 32}, {"max.s64", 64},
                 {"inc.u32", 32}, {"add.f32", 32}, {"add.f64", 64}};
    unsigned kind = fuzz_chance(g, 30) ? 0 : fuzz_below(g, COUNT_OF(kinds)),
             bits = kinds[kind].bits;
    const char *operation = kinds[kind].operation;
    const char *base = fuzz_out(g, COUNTERS_AT + kind * COUNTER_SLOTS * 8);
    Place place = fuzz_place(g, ".global", base, counter_index(g), bits / 8);
    const char *value = fuzz_integer(g, fuzz_any_level(g), bits, 0);
    if (strstr(operation, ".f")) {
        value = fuzz_define(g, bits, "and.b%u %s, 3", bits, value);
        value = fuzz_define(g, bits, "cvt.rn.f%u.u%u %s", bits, bits, value);
    } else if (strstr(operation, "inc")) {
        value = "1000";
    }
    if (fuzz_chance(g, 50))
        fuzz_line(g, "red%s.%s [%s], %s;", place.space, operation, place.address, value);
    else
        fuzz_line(g, "atom%s.%s %s, [%s], %s;", place.space, operation, fuzz_register(g, bits),
                  place.address, value);
    return true;
}

/* Who gets which ticket is open, but not which tickets are given out. */
static void take_ticket(Generator *g)
{
    Place place = fuzz_place(g, ".global", fuzz_out(g, TICKETS_AT), counter_index(g), 8);
    const char *ticket = fuzz_register(g, 32);
    fuzz_line(g, "atom%s.add.u32 %s, [%s], 3;", place.space, ticket, place.address);
    fuzz_line(g, "red%s.add.u32 [%s+4], %s;", place.space, place.address,
              fuzz_define(g, 32, "mul.lo.u32 %s, %s", ticket, ticket));
}

bool fuzz_write_own_atomic(Generator *g)
{
    if (fuzz_chance(g, 45)) {
        take_ticket(g);
        return true;
    }
    unsigned bits = NUMBER_OF(g, 32, 32, 64);
    Place place = own_cell(g, &g->regions[0]);
    const char *operation = WORD_OF(g, "add.u", "exch.b", "and.b", "min.u", "max.s", "cas.b");
    const char *value = fuzz_integer(g, LEVEL_THREAD, bits, 0), *old = fuzz_register(g, bits);
    if (strcmp(operation, "cas.b") == 0) {
        const char *seen = fuzz_define(g, bits, "ld%s.u%u [%s]", place.space, bits, place.address);
        const char *hits = fuzz_condition(g, LEVEL_THREAD);
        value = fuzz_text(g, "%s, %s", fuzz_define(g, bits, "selp.b%u %s, 0, %s", bits, seen, hits),
                          value);
    }
    fuzz_line(g, "atom%s.%s%u %s, [%s], %s;", place.space, operation, bits, old, place.address,
              value);
    fuzz_observe(g, old, bits);
    return true;
}

/* Loads, stores and atomics take samples along. What reaches global memory is a result. */
#include "tools/precision/launch.h"

#include "device/guard.h"
#include "tools/precision/shadow.h"

static void load(const InterpGroup *group, uint32_t lanes, const InterpRow places, InterpPart part)
{
    unsigned size = group->step->bits / 8;
    Row *row = &warp_of(group)->rows[part.row];
    row->lanes &= ~group->lanes;
    EACH_LANE (lane, group->step->value->access.space == IR_SPACE_PARAM ? 0 : lanes)
        if (shadow_read(places[lane] + part.index * size, size, &row->samples[lane]))
            row->lanes |= 1U << lane;
}

static bool is_global(const InterpGroup *group, uintptr_t address)
{
    return address - (uintptr_t)group->machine->memory >= group->machine->capacity &&
           !ir_space_is_offset(group->step->value->access.space);
}

/* Judges each whole number in these bytes, of which there are at most eight. */
static void judge(const Launch *launch, Site *site, const Thread *thread, uintptr_t address,
                  unsigned size)
{
    Samples samples;
    uint64_t bits, layout = shadow_recall(address, size, &samples, &bits) ? samples.layout : 0;
    for (unsigned offset = 0; offset < size && layout; offset++, layout >>= 8) {
        IrFormat format = (IrFormat)((layout >> 4 & 7) - 1);
        if (!(layout & 0xff) || layout & 0xf)
            continue;
        unsigned length = samples_formats[format].size;
        if ((layout & ir_ones(8 * length)) != samples_formats[format].layout || offset % length)
            continue;
        if (length < size)
            shadow_recall(address + offset, length, &samples, &bits);
        verdicts_judge_store(launch, site, thread, address + offset, (Word){&samples, bits},
                             format);
    }
}

static void store(const InterpGroup *group, uint32_t lanes, const InterpRow places, uint32_t size)
{
    const InterpStep *step = group->step;
    unsigned element = step->from / 8, piece = size < sizeof(uint64_t) ? size : sizeof(uint64_t);
    EACH_LANE (lane, lanes) {
        bool has_numbers = false;
        for (unsigned i = 0; i < step->value->access.count; i++) {
            Word word = word_of(input_of(group, step->lists->operands[1 + i]), lane);
            shadow_write(places[lane] + i * element, element, word);
            has_numbers |= word.samples->layout != 0;
        }
        if (!has_numbers || !is_global(group, places[lane]))
            continue;
        Thread thread = launch_thread(group, lane);
        for (unsigned offset = 0; offset < size; offset += piece)
            judge(block_of(group->machine)->launch, site_of(group), &thread, places[lane] + offset,
                  piece);
    }
}

/* ---- Atomics ---- */

/* Sets the samples of what an atomic leaves, and returns its ordinary bits. */
static uint64_t combine(const InterpGroup *group, Word old, Word first, Word second,
                        Samples *result)
{
    IrAtomic atomic = group->step->value->access.atomic;
    unsigned width = group->step->bits;
    uint64_t bits = ir_eval_atomic(atomic, width, old.bits, first.bits, second.bits);
    if (atomic == IR_ATOMIC_CAS)
        first = old.bits == first.bits ? second : old;
    /* The ordinary values decide which one stays, as they do in a branch. */
    if (atomic >= IR_ATOMIC_EXCHANGE || (atomic >= IR_ATOMIC_MIN_S && atomic <= IR_ATOMIC_MAX_U)) {
        *result = *(bits == first.bits ? first : old).samples;
        return bits;
    }
    *result = (Samples){.causes = first.samples->causes | old.samples->causes};
    for (unsigned i = 0; i < SAMPLES; i++)
        result->changes[i] =
            bits ^ ir_eval_atomic(atomic, width, old.bits ^ old.samples->changes[i],
                                  first.bits ^ first.samples->changes[i], 0);
    return bits;
}

static void note_total(const InterpGroup *group, uint32_t lane, uintptr_t address)
{
    Launch *launch = block_of(group->machine)->launch;
    guard_hold();
    MapSlot *slot = map_enter(&launch->total_numbers, MAP_KEY(address));
    if (!slot->number) {
        MAP_PUSH(launch->totals, (Total){0});
        slot->number = launch->totals.count;
    }
    guard_release();
    launch->totals.items[slot->number - 1] =
        (Total){address, site_of(group), launch_thread(group, lane)};
}

/* The interpreter has yet to apply any lane, so a lane finds what the last at its address left. */
static void update(const InterpGroup *group, uint32_t lanes, const InterpRow places, uint32_t size)
{
    Site *site = site_of(group);
    Input first = input_of(group, group->step->operands[1]);
    Input second = input_of(group, group->step->operands[2]);
    Row *olds = block_of(group->machine)->launch->transfers;
    olds->lanes = 0;
    EACH_LANE (lane, lanes)
        olds->lanes |= (uint32_t)shadow_read(places[lane], size, &olds->samples[lane]) << lane;
    if (!((olds->lanes | first.row->lanes | second.row->lanes) & lanes) && !site->operation.count)
        lanes = 0;
    EACH_LANE (lane, lanes) {
        Samples samples = *row_get(olds, lane);
        Word word = {&samples, 0};
        memcpy(&word.bits, (const void *)places[lane], size);
        shadow_write(places[lane], size, word);
    }
    EACH_LANE (lane, lanes) {
        Samples old, result;
        Word words[] = {{&old, 0}, word_of(first, lane)}, left = {&result, 0};
        shadow_recall(places[lane], size, &old, &words[0].bits);
        if (site->operation.count) {
            left.bits = ir_eval_atomic(group->step->value->access.atomic, 8 * size, words[0].bits,
                                       words[1].bits, 0);
            arithmetic_apply(group, lane, words, left.bits, &result);
        } else {
            left.bits = combine(group, words[0], words[1], word_of(second, lane), &result);
        }
        shadow_write(places[lane], size, left);
        row_set(olds, lane, &old);
        if (result.layout && is_global(group, places[lane]))
            note_total(group, lane, places[lane]);
    }
    row_copy(group->lanes, result_of(group), olds);
}

void access_judge_totals(Launch *launch)
{
    for (uint32_t i = 0; i < launch->totals.count; i++) {
        const Total *total = &launch->totals.items[i];
        judge(launch, total->site, &total->thread, total->address, total->site->step->bits / 8);
    }
}

bool access_observe(const InterpGroup *group, InterpRow places, uint32_t size)
{
    const InterpStep *step = group->step;
    if (site_of(group)->role == ROLE_HIDDEN)
        return false;
    uint32_t lanes = 0; /* the interpreter will refuse the others */
    EACH_LANE (lane, group->lanes)
        lanes |= (uint32_t)!(places[lane] & (size - 1)) << lane;
    if (step->op == IR_STORE) {
        store(group, lanes, places, size);
    } else if (step->op == IR_ATOMIC) {
        update(group, lanes, places, size);
    } else if (!step->lists) {
        load(group, lanes, places, (InterpPart){0, step->result});
    } else {
        for (uint32_t i = 0; i < step->lists->parts.count; i++)
            load(group, lanes, places, step->lists->parts.items[i]);
    }
    return false;
}

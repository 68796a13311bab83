/*
 * XORWOW and MRG32k3a. Items are dealt from thousands of subsequences in turn, the lanes, and a
 * call goes on with the lane after the last one used. A unit is a group of neighbouring lanes.
 */
#include "libs/curand/generator.h"

#include <heddle/random/starts.h>
#include <string.h>

enum { GROUP = MOST_ITEMS, WORDS = 6 };

/* XORWOW has five words and its counter; MRG32k3a has two sets of three. */
typedef struct {
    bool is_started;
    uint32_t words[WORDS][GROUP];
} Group;

static size_t lane_count(const Sequence *sequence)
{
    bool is_legacy = sequence->ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    return sequence->algorithm == MRG32K3A && !is_legacy ? 81920 : 4096;
}

static void skip(const Sequence *sequence, uint32_t words[WORDS], uint64_t lanes, uint64_t draws)
{
    if (sequence->algorithm == MRG32K3A) {
        __mrg_skip(words, words + 3, lanes, __MRG_SUBSEQUENCES);
        __mrg_skip(words, words + 3, draws, __MRG_DRAWS);
    } else {
        __xorshift_skip(words, lanes, __XORWOW_SUBSEQUENCES);
        __xorshift_skip(words, draws, __XORWOW_DRAWS);
        words[5] += (uint32_t)draws * __XORWOW_INCREMENT;
    }
}

/* The offset counts draws, which are dealt as items are. */
static void start(const Sequence *sequence, Group *group, size_t first_lane)
{
    uint64_t lanes_ahead = sequence->offset % lane_count(sequence);
    uint32_t next[WORDS], words[WORDS];
    if (sequence->algorithm == MRG32K3A)
        __mrg_seed(next, next + 3, sequence->seed);
    else
        next[5] = __xorwow_seed(next, sequence->seed);
    skip(sequence, next, first_lane, sequence->offset / lane_count(sequence));
    for (size_t i = 0; i < GROUP; i++, skip(sequence, next, 1, 0)) {
        memcpy(words, next, sizeof words);
        skip(sequence, words, 0, first_lane + i < lanes_ahead);
        for (int k = 0; k < WORDS; k++)
            group->words[k][i] = words[k];
    }
    group->is_started = true;
}

static inline void step(Algorithm algorithm, Group *restrict group, size_t first, size_t count,
                        uint32_t *restrict draws)
{
    for (size_t i = first; i < first + count; i++) {
        uint32_t words[WORDS];
        for (int k = 0; k < WORDS; k++)
            words[k] = group->words[k][i];
        *draws++ = algorithm == MRG32K3A
                       ? __mrg_step(words, words + 3)
                       : __xorshift_step(words) + (words[5] += __XORWOW_INCREMENT);
        for (int k = 0; k < WORDS; k++)
            group->words[k][i] = words[k];
    }
}

/* One item from each of `count` lanes. */
static void deal(const Request *request, Group *group, size_t first, size_t count, void *output)
{
    uint32_t draws[MOST_DRAWS], round[GROUP];
    unsigned rounds = convert_item(request).draws;
    for (unsigned k = 0; k < rounds; k++) {
        if (request->sequence.algorithm == MRG32K3A)
            step(MRG32K3A, group, first, count, round);
        else
            step(XORWOW, group, first, count, round);
        for (size_t i = 0; rounds > 1 && i < count; i++)
            draws[i * rounds + k] = round[i];
    }
    convert(request, rounds > 1 ? draws : round, count, output);
}

static uint64_t item_count(const Request *request)
{
    return request->count / convert_item(request).values;
}

static void fill(const Request *request, size_t unit)
{
    Group *group = (Group *)request->states + unit;
    size_t lanes = lane_count(&request->sequence);
    size_t item_size = convert_item(request).values * request->size;
    size_t begin = request->position % lanes, end = begin + item_count(request);
    for (size_t at = unit * GROUP; at < end; at += lanes) {
        size_t from = at > begin ? at : begin, to = at + GROUP < end ? at + GROUP : end;
        if (from >= to)
            continue;
        if (!group->is_started)
            start(&request->sequence, group, unit * GROUP);
        deal(request, group, from - at, to - from,
             (char *)request->output + (from - begin) * item_size);
    }
}

static size_t states_size(const Sequence *sequence)
{
    return lane_count(sequence) / GROUP * sizeof(Group);
}

static size_t units(const Request *request)
{
    return lane_count(&request->sequence) / GROUP;
}

const Method dealt_method = {states_size, units, fill, item_count};

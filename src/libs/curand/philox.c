/*
 * Philox. Each of 65,536 subsequences in turn gives four values, from one block of draws for floats
 * and two for doubles. It moves on once its fourth value is used. The position counts values.
 */
#include "libs/curand/generator.h"

#include <heddle/random/steps.h>
#include <string.h>

enum { SUBSEQUENCES = 65536, ROUND = 4 * SUBSEQUENCES };

/* A unit is a group of neighbouring subsequences. */
enum { GROUP_VALUES = MOST_ITEMS, GROUP = GROUP_VALUES / 4 };

/* How many blocks each has used since the offset. */
typedef uint64_t Progress[SUBSEQUENCES];

static void draw(const Request *request, uint32_t first, uint32_t *draws)
{
    const uint64_t *progress = request->states, offset = request->sequence.offset;
    uint2 key = {(uint32_t)request->sequence.seed, (uint32_t)(request->sequence.seed >> 32)};
    uint32_t is_double = request->size == 8;
    for (uint32_t i = 0; i < (uint32_t)GROUP << is_double; i++, draws += 4) {
        uint32_t subsequence = first + (i >> is_double);
        uint64_t block = offset / ROUND + (subsequence < offset % ROUND / 4) +
                         progress[subsequence] + (i & is_double);
        uint4 bits = __philox_block(
            make_uint4((uint32_t)block, (uint32_t)(block >> 32), subsequence, 0), key);
        draws[0] = bits.x;
        draws[1] = bits.y;
        draws[2] = bits.z;
        draws[3] = bits.w;
    }
}

static void fill(const Request *request, size_t unit)
{
    uint32_t draws[MOST_DRAWS];
    union {
        uint32_t words[GROUP_VALUES];
        float floats[GROUP_VALUES];
        double doubles[GROUP_VALUES];
    } values;
    uint64_t *progress = (uint64_t *)request->states + unit * GROUP;
    size_t begin = request->position % ROUND, end = begin + request->count;
    for (size_t at = unit * GROUP_VALUES; at < end; at += ROUND) {
        if (at + GROUP_VALUES <= begin)
            continue;
        size_t from = at < begin ? begin - at : 0;
        size_t to = end - at < GROUP_VALUES ? end - at : GROUP_VALUES;
        draw(request, (uint32_t)unit * GROUP, draws);
        convert(request, draws, GROUP_VALUES / convert_item(request).values, &values);
        memcpy((char *)request->output + (at + from - begin) * request->size,
               (char *)&values + from * request->size, (to - from) * request->size);
        for (size_t i = from / 4; i < to / 4; i++)
            progress[i] += request->size / 4;
    }
}

static size_t states_size(const Sequence *sequence)
{
    (void)sequence;
    return sizeof(Progress);
}

static size_t units(const Request *request)
{
    (void)request;
    return SUBSEQUENCES / GROUP;
}

static uint64_t advance(const Request *request)
{
    return request->count;
}

const Method philox_method = {states_size, units, fill, advance};

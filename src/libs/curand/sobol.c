/* Sobol sequences. The output has all points' first dimension, then all their second, and so on. */
#include "libs/curand/generator.h"

enum { UNIT_POINTS = 64 * MOST_ITEMS };

static uint64_t point_count(const Request *request)
{
    return request->count / request->sequence.dimensions;
}

static size_t units(const Request *request)
{
    return request->sequence.dimensions * ((point_count(request) + UNIT_POINTS - 1) / UNIT_POINTS);
}

static void fill(const Request *request, size_t unit)
{
    const Sequence *sequence = &request->sequence;
    bool is_wide = sequence->algorithm == SOBOL64;
    size_t dimension = unit % sequence->dimensions, points = point_count(request);
    size_t first = unit / sequence->dimensions * UNIT_POINTS;
    size_t end = first + UNIT_POINTS < points ? first + UNIT_POINTS : points;

    unsigned long long directions[64];
    uint64_t point = directions_of((unsigned)dimension, sequence->is_scrambled, directions);
    uint64_t last_bit = (uint64_t)1 << (is_wide ? 63 : 31);
    uint64_t index = (request->position + first) & (2 * last_bit - 1);
    for (uint64_t code = index ^ (index >> 1); code; code &= code - 1)
        point ^= directions[__builtin_ctzll(code)];

    for (size_t at = first; at < end; at += MOST_ITEMS) {
        uint32_t draws[MOST_DRAWS], *draw = draws;
        size_t count = end - at < MOST_ITEMS ? end - at : MOST_ITEMS;
        for (size_t i = 0; i < count; i++) {
            if (is_wide)
                *draw++ = (uint32_t)point;
            *draw++ = (uint32_t)(point >> 32);
            point ^= directions[__builtin_ctzll(++index | last_bit)];
        }
        convert(request, draws, count,
                (char *)request->output + (dimension * points + at) * request->size);
    }
}

const Method sobol_method = {NULL, units, fill, point_count};

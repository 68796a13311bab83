/* The generators of cuRAND's device API: their states, how they start and skip, and their bits. */
#ifndef HEDDLE_RANDOM_STATES_H
#define HEDDLE_RANDOM_STATES_H

#include "../../curand.h"
#include "starts.h"
#include "values.h"

/* Normal values come in pairs. The second waits here, with a flag that says for which call. */
#define __HEDDLE_SPARE_NORMALS \
    int boxmuller_flag;        \
    int boxmuller_flag_double; \
    float boxmuller_extra;     \
    double boxmuller_extra_double

typedef struct curandStateXORWOW {
    unsigned int d, v[5];
    __HEDDLE_SPARE_NORMALS;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
    unsigned int s1[3], s2[3];
    __HEDDLE_SPARE_NORMALS;
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned int STATE; /* how many words of `output` are used up */
    __HEDDLE_SPARE_NORMALS;
} curandStatePhilox4_32_10_t;

namespace __heddle
{
template <class _Word> struct sobol_state {
    _Word i, x, c; /* the index, its point, and the constant that scrambles it */
    _Word direction_vectors[8 * sizeof(_Word)];
};
} // namespace __heddle

typedef struct curandStateSobol32 : __heddle::sobol_state<unsigned int> {
} curandStateSobol32_t;
typedef struct curandStateScrambledSobol32 : __heddle::sobol_state<unsigned int> {
} curandStateScrambledSobol32_t;
typedef struct curandStateSobol64 : __heddle::sobol_state<unsigned long long> {
} curandStateSobol64_t;
typedef struct curandStateScrambledSobol64 : __heddle::sobol_state<unsigned long long> {
} curandStateScrambledSobol64_t;

/* XORWOW */

__HEDDLE_RANDOM void skipahead(unsigned long long count, curandStateXORWOW_t *state)
{
    __xorshift_skip(state->v, count, __XORWOW_DRAWS);
    state->d += (unsigned int)count * __XORWOW_INCREMENT;
}

__HEDDLE_RANDOM void skipahead_sequence(unsigned long long count, curandStateXORWOW_t *state)
{
    __xorshift_skip(state->v, count, __XORWOW_SUBSEQUENCES);
}

/* It works on a copy, which stays in registers wherever the state is. */
__HEDDLE_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStateXORWOW_t *state)
{
    curandStateXORWOW_t fresh = {};
    fresh.d = __xorwow_seed(fresh.v, seed);
    skipahead_sequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

__HEDDLE_RANDOM unsigned int curand(curandStateXORWOW_t *state)
{
    return __xorshift_step(state->v) + (state->d += __XORWOW_INCREMENT);
}

/* MRG32k3a */

__HEDDLE_RANDOM void skipahead(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __mrg_skip(state->s1, state->s2, count, __MRG_DRAWS);
}

__HEDDLE_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __mrg_skip(state->s1, state->s2, count, __MRG_SUBSEQUENCES);
}

__HEDDLE_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a_t *state)
{
    __mrg_skip(state->s1, state->s2, count, __MRG_SEQUENCES);
}

__HEDDLE_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStateMRG32k3a_t *state)
{
    curandStateMRG32k3a_t fresh = {};
    __mrg_seed(fresh.s1, fresh.s2, seed);
    skipahead_subsequence(subsequence, &fresh);
    skipahead(offset, &fresh);
    *state = fresh;
}

__HEDDLE_RANDOM unsigned int curand(curandStateMRG32k3a_t *state)
{
    return __mrg_bits(__mrg_step(state->s1, state->s2));
}

/* Philox */

namespace __heddle
{
__HEDDLE_RANDOM void philox_advance(curandStatePhilox4_32_10_t *state, unsigned long long blocks,
                                    unsigned long long subsequences)
{
    unsigned long long low = ((unsigned long long)state->ctr.y << 32 | state->ctr.x) + blocks;
    unsigned long long high =
        ((unsigned long long)state->ctr.w << 32 | state->ctr.z) + subsequences + (low < blocks);
    state->ctr =
        make_uint4((unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32));
    state->output = __philox_block(state->ctr, state->key);
}

/* The same for one block, in 32 bits. */
__HEDDLE_RANDOM void philox_next(curandStatePhilox4_32_10_t *state)
{
    uint4 &counter = state->ctr;
    if (__builtin_expect(!++counter.x, 0) && !++counter.y && !++counter.z)
        ++counter.w;
    state->output = __philox_block(counter, state->key);
}

__HEDDLE_RANDOM unsigned word_of(unsigned index, unsigned a, unsigned b, unsigned c, unsigned d)
{
    return index < 2 ? (index == 0 ? a : b) : (index == 2 ? c : d);
}
} // namespace __heddle

__HEDDLE_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state)
{
    unsigned int used = state->STATE + (unsigned int)(count % 4);
    state->STATE = used % 4;
    __heddle::philox_advance(state, count / 4 + used / 4, 0);
}

__HEDDLE_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t *state)
{
    __heddle::philox_advance(state, 0, count);
}

__HEDDLE_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStatePhilox4_32_10_t *state)
{
    curandStatePhilox4_32_10_t fresh = {};
    fresh.key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    fresh.STATE = (unsigned int)(offset % 4);
    __heddle::philox_advance(&fresh, offset / 4, subsequence);
    *state = fresh;
}

__HEDDLE_RANDOM unsigned int curand(curandStatePhilox4_32_10_t *state)
{
    uint4 now = state->output;
    unsigned int word = __heddle::word_of(state->STATE, now.x, now.y, now.z, now.w);
    state->STATE = (state->STATE + 1) % 4;
    if (!state->STATE)
        __heddle::philox_next(state);
    return word;
}

__HEDDLE_RANDOM uint4 curand4(curandStatePhilox4_32_10_t *state)
{
    uint4 now = state->output;
    __heddle::philox_next(state);
    uint4 next = state->output;
    return make_uint4(__heddle::word_of(state->STATE, now.x, now.y, now.z, now.w),
                      __heddle::word_of(state->STATE, now.y, now.z, now.w, next.x),
                      __heddle::word_of(state->STATE, now.z, now.w, next.x, next.y),
                      __heddle::word_of(state->STATE, now.w, next.x, next.y, next.z));
}

/* Sobol: a point is the sum of the directions that the Gray code of its index selects. */

template <class _Word>
__HEDDLE_RANDOM void skipahead(unsigned long long count, __heddle::sobol_state<_Word> *state)
{
    state->i += (_Word)count;
    state->x = state->c;
    int bit = 0;
    for (_Word code = state->i ^ (state->i >> 1); code; code >>= 1, bit++)
        if (code & 1)
            state->x ^= state->direction_vectors[bit];
}

template <class _Word>
__HEDDLE_RANDOM void curand_init(const _Word *directions, unsigned long long scramble,
                                 unsigned long long offset, __heddle::sobol_state<_Word> *state)
{
    for (unsigned int i = 0; i < 8 * sizeof(_Word); i++)
        state->direction_vectors[i] = directions[i];
    state->i = 0;
    state->c = (_Word)scramble;
    skipahead(offset, state);
}

template <class _Word>
__HEDDLE_RANDOM void curand_init(const _Word *directions, unsigned long long offset,
                                 __heddle::sobol_state<_Word> *state)
{
    curand_init(directions, 0, offset, state);
}

template <class _Word> __HEDDLE_RANDOM _Word curand(__heddle::sobol_state<_Word> *state)
{
    _Word point = state->x, last = (_Word)1 << (8 * sizeof(_Word) - 1);
    state->x ^= state->direction_vectors[__builtin_ctzll(++state->i | last)];
    return point;
}

#endif

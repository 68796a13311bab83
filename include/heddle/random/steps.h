/*
 * One step of each generator, from its paper. This is C, for kernels and for the host's library.
 *
 *   XORWOW         Marsaglia, "Xorshift RNGs", 2003
 *   MRG32k3a       L'Ecuyer, "Good parameters and implementations for combined multiple recursive
 *                  random number generators", 1999
 *   Philox4x32-10  Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011
 */
#ifndef HEDDLE_RANDOM_STEPS_H
#define HEDDLE_RANDOM_STEPS_H

#include "../../vector_functions.h"

#define __HEDDLE_RANDOM \
    static __inline__ __attribute__((always_inline, unused __HEDDLE_NO_LINES)) __host__ __device__
#ifdef __CUDA__
#define __HEDDLE_NO_LINES , nodebug
#define __HEDDLE_ROLLED _Pragma("unroll 1")
#define __HEDDLE_UNROLLED _Pragma("unroll")
#else
#define __HEDDLE_NO_LINES
#define __HEDDLE_ROLLED
#define __HEDDLE_UNROLLED _Pragma("GCC unroll 10")
#endif

/* XORWOW without its counter: five words, of which the oldest and the newest make the next. */
__HEDDLE_RANDOM unsigned __xorshift_word(unsigned oldest, unsigned newest)
{
    unsigned mixed = oldest ^ (oldest >> 2);
    return newest ^ (newest << 4) ^ mixed ^ (mixed << 1);
}

__HEDDLE_RANDOM unsigned __xorshift_step(unsigned words[5])
{
    unsigned next = __xorshift_word(words[0], words[4]);
    __HEDDLE_UNROLLED
    for (int i = 0; i < 4; i++)
        words[i] = words[i + 1];
    return words[4] = next;
}

enum { __XORWOW_INCREMENT = 362437 };

/* MRG32k3a has two recurrences, whose moduli lie this far below 2^32. */
enum { __MRG_GAP_1 = 209, __MRG_GAP_2 = 22853 };

__HEDDLE_RANDOM unsigned __mrg_reduce(unsigned long long value, unsigned gap)
{
    value = (value >> 32) * gap + (unsigned)value;
    value = (value >> 32) * gap + (unsigned)value;
    return (unsigned)value + ((value + gap) >> 32 ? gap : 0);
}

__HEDDLE_RANDOM unsigned __mrg_recur(unsigned words[3], unsigned long long added, unsigned factor,
                                     unsigned gap)
{
    unsigned next = __mrg_reduce(added + (unsigned long long)factor * (0 - gap - words[0]), gap);
    words[0] = words[1];
    words[1] = words[2];
    return words[2] = next;
}

/* From 1 to the first modulus. */
__HEDDLE_RANDOM unsigned __mrg_step(unsigned first[3], unsigned second[3])
{
    unsigned a = __mrg_recur(first, (unsigned long long)1403580 * first[1], 810728, __MRG_GAP_1);
    unsigned b = __mrg_recur(second, (unsigned long long)527612 * second[2], 1370589, __MRG_GAP_2);
    return a - b - (a <= b ? __MRG_GAP_1 : 0);
}

/* The matrix is given row by row. */
__HEDDLE_RANDOM void __mrg_transform(unsigned words[3], const unsigned matrix[9], unsigned gap)
{
    unsigned long long sums[3] = {0, 0, 0};
    __HEDDLE_UNROLLED
    for (int i = 0; i < 9; i++)
        sums[i / 3] += __mrg_reduce((unsigned long long)matrix[i] * words[i % 3], gap);
    __HEDDLE_UNROLLED
    for (int i = 0; i < 3; i++)
        words[i] = __mrg_reduce(sums[i], gap);
}

__HEDDLE_RANDOM uint4 __philox_block(uint4 counter, uint2 key)
{
    __HEDDLE_UNROLLED
    for (int i = 0; i < 10; i++) {
        unsigned long long a = (unsigned long long)0xd2511f53 * counter.x,
                           b = (unsigned long long)0xcd9e8d57 * counter.z;
        counter = make_uint4((unsigned)(b >> 32) ^ counter.y ^ key.x, (unsigned)b,
                             (unsigned)(a >> 32) ^ counter.w ^ key.y, (unsigned)a);
        key = make_uint2(key.x + 0x9e3779b9, key.y + 0xbb67ae85);
    }
    return counter;
}

#endif

/* Where cuRAND's streams start: seeds, and jumps ahead. This is C too. */
#ifndef HEDDLE_RANDOM_STARTS_H
#define HEDDLE_RANDOM_STARTS_H

#include "steps.h"

#include <heddle_random_jumps.h> /* computed by the build: src/libs/curand/jumps */

/* Returns the counter. */
__HEDDLE_RANDOM unsigned __xorwow_seed(unsigned words[5], unsigned long long seed)
{
    unsigned a = 1099087573u * ((unsigned)seed ^ 0xaad26b49);
    unsigned b = 2591861531u * ((unsigned)(seed >> 32) ^ 0xf7dcefdd);
    words[0] = 123456789 + a;
    words[1] = 362436069 ^ a;
    words[2] = 521288629 + b;
    words[3] = 88675123 ^ b;
    words[4] = 5783321 + a;
    return 6615241 + a + b;
}

/*
 * The step is linear, so any power of it is a polynomial in it of degree below 160: the state after
 * a jump is a sum of some of the next 160 states (Haramoto and others, 2008). Unlike a product with
 * a matrix, that needs next to no memory, which suits vector code.
 */
__HEDDLE_RANDOM void __xorshift_jump(unsigned words[5], const unsigned polynomial[5])
{
    unsigned sum[5] = {0, 0, 0, 0, 0};
    __HEDDLE_ROLLED
    for (int part = 0; part < 5; part++) {
        unsigned terms = polynomial[part];
        __HEDDLE_ROLLED
        for (int bit = 0; bit < 32; bit++, terms >>= 1) {
            __HEDDLE_UNROLLED
            for (int i = 0; i < 5; i++)
                sum[i] ^= words[i] & (0 - (terms & 1));
            __xorshift_step(words);
        }
    }
    __HEDDLE_UNROLLED
    for (int i = 0; i < 5; i++)
        words[i] = sum[i];
}

enum { __XORWOW_DRAWS = 0, __XORWOW_SUBSEQUENCES = 16 };

/* One jump for each hexadecimal digit of `count`. */
__HEDDLE_RANDOM void __xorshift_skip(unsigned words[5], unsigned long long count, int unit)
{
    static const unsigned jumps[32][15][5] = {__XORWOW_JUMPS};
    __HEDDLE_ROLLED
    for (int place = unit; count; place++, count >>= 4)
        if (count & 15)
            __xorshift_jump(words, jumps[place][(count & 15) - 1]);
}

__HEDDLE_RANDOM void __mrg_seed(unsigned first[3], unsigned second[3], unsigned long long seed)
{
    unsigned long long low = seed ? (unsigned)seed ^ 0x55555555 : 1;
    unsigned long long high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaa : 1;
    first[0] = first[2] = __mrg_reduce(12345 * low, __MRG_GAP_1);
    first[1] = __mrg_reduce(12345 * high, __MRG_GAP_1);
    second[0] = second[2] = __mrg_reduce(12345 * high, __MRG_GAP_2);
    second[1] = __mrg_reduce(12345 * low, __MRG_GAP_2);
}

enum { __MRG_DRAWS = 0, __MRG_SUBSEQUENCES = 76, __MRG_SEQUENCES = 127 };

/* Skips count * 2^unit draws. */
__HEDDLE_RANDOM void __mrg_skip(unsigned first[3], unsigned second[3], unsigned long long count,
                                int unit)
{
    static const unsigned jumps[__MRG_SEQUENCES + 64][2][9] = {__MRG_JUMPS};
    __HEDDLE_ROLLED
    for (int power = unit; count; power++, count >>= 1) {
        if (count & 1) {
            __mrg_transform(first, jumps[power][0], __MRG_GAP_1);
            __mrg_transform(second, jumps[power][1], __MRG_GAP_2);
        }
    }
}

#endif

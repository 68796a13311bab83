/*
 * Counter-based random numbers, for the host and the device. In each step a bead has a key, a hash
 * of the seed, the step and its number. A pair's noise is a hash of the sum of its keys, so both
 * beads see the same, whichever rank or thread asks.
 */
#pragma once

#include <stdint.h>

#ifdef __CUDACC__
#define NOISE_FUNCTION static inline __host__ __device__
#else
#define NOISE_FUNCTION static inline
#endif

/* Gives noise_of_pair a variance of 1. */
#define NOISE_SCALE (1.7320508075688772 / 2147483648.0)

/* The finaliser of SplitMix64 (Steele, Lea and Flood 2014). */
NOISE_FUNCTION uint64_t noise_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

NOISE_FUNCTION uint64_t noise_stream(uint64_t seed, uint64_t counter)
{
    return noise_mix(noise_mix(seed) + (counter + 1) * 0x9E3779B97F4A7C15);
}

/* That of MurmurHash3: 32-bit products suit both devices. */
NOISE_FUNCTION uint32_t noise_mix_word(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6B;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35;
    return bits ^ (bits >> 16);
}

/* The stream is that of the seed and the step. */
NOISE_FUNCTION uint32_t noise_key(uint64_t stream, int64_t id)
{
    uint32_t low = noise_mix_word((uint32_t)id ^ (uint32_t)stream);
    return noise_mix_word(low + (uint32_t)(stream >> 32) + (uint32_t)(id >> 32) * 0x9E3779B9);
}

/* The keys are random already; this only breaks the linear relation round a ring of four beads. */
NOISE_FUNCTION int32_t noise_of_pair(uint32_t key, uint32_t other)
{
    uint32_t sum = key + other;
    return (int32_t)((sum ^ (sum >> 15)) * 0x85EBCA6B);
}

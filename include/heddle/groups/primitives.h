/* What cooperative groups are made of: ranks, shuffles of any type, and barriers in memory. */
#ifndef HEDDLE_GROUPS_PRIMITIVES_H
#define HEDDLE_GROUPS_PRIMITIVES_H
#pragma clang system_header

#include "../device.h"

#ifndef __CUDACC_RTC__
#include <stdint.h>
#endif

namespace __heddle
{
constexpr unsigned int all_lanes = 0xffffffff;

__HEDDLE_DEVICE unsigned int lane()
{
    return __nvvm_read_ptx_sreg_laneid();
}
__HEDDLE_DEVICE unsigned int lanes_below()
{
    return __nvvm_read_ptx_sreg_lanemask_lt();
}
__HEDDLE_DEVICE unsigned int rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__HEDDLE_DEVICE unsigned int threads_in_block()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

/* The aligned run of `size` lanes that this one is in. */
__HEDDLE_DEVICE unsigned int tile_lanes(unsigned int size)
{
    return size >= 32 ? all_lanes : ((1u << size) - 1) << (lane() & -size);
}

/* Gathers the bits of `lanes` that `members` selects, so that bit n speaks of rank n. */
__HEDDLE_DEVICE unsigned int by_rank(unsigned int lanes, unsigned int members)
{
    if (members == all_lanes)
        return lanes;
    unsigned int ranks = 0;
    for (lanes &= members; lanes; lanes &= lanes - 1)
        ranks |= 1u << __popc(members & ((lanes & -lanes) - 1));
    return ranks;
}

__HEDDLE_DEVICE unsigned int lane_of_rank(unsigned int members, unsigned int rank)
{
    unsigned int found = 0;
    for (unsigned int step = 16; step; step /= 2)
        found += __popc(members & ((1u << (found + step)) - 1)) <= rank ? step : 0;
    return found;
}

/* Passes each word of a value through `move`. */
template <class _Type, class _Move> __HEDDLE_DEVICE _Type by_words(_Type value, _Move move)
{
    unsigned int words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, (const void *)&value, sizeof value);
#pragma unroll
    for (unsigned int &word : words)
        word = move(word);
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}

template <class _Type>
__HEDDLE_DEVICE _Type from_lane(unsigned int members, _Type value, unsigned int source)
{
    return by_words(value, [=](unsigned int word) { return __shfl_sync(members, word, source); });
}

/*
 * A barrier in memory for whole warps or blocks. One thread arrives and waits for its fellows, who
 * meet it before and after. Each phase adds 2^31 to the word in all, so the top bit tells when it
 * is over and the rest never needs resetting. NVIDIA's driver prepares the grid's word for just
 * this.
 */
#define __HEDDLE_PHASES(scope)                                                         \
    __HEDDLE_DEVICE unsigned int arrive_in_##scope(unsigned int *word, bool is_first,  \
                                                   unsigned int parties)               \
    {                                                                                  \
        unsigned int found;                                                            \
        __asm__ volatile("atom.add.release." #scope ".u32 %0, [%1], %2;"               \
                         : "=r"(found)                                                 \
                         : "l"(word), "r"(is_first ? 0x80000001 - parties : 1)         \
                         : "memory");                                                  \
        return found;                                                                  \
    }                                                                                  \
    __HEDDLE_DEVICE void wait_in_##scope(const unsigned int *word, unsigned int found) \
    {                                                                                  \
        unsigned int now;                                                              \
        do                                                                             \
            __asm__ volatile("ld.acquire." #scope ".u32 %0, [%1];"                     \
                             : "=r"(now)                                               \
                             : "l"(word)                                               \
                             : "memory");                                              \
        while ((int)(now ^ found) >= 0);                                               \
    }
__HEDDLE_PHASES(cta)
__HEDDLE_PHASES(gpu)
#undef __HEDDLE_PHASES

/* A cooperative launch has a workspace, whose second word is the barrier. Others have none. */
__HEDDLE_DEVICE unsigned int *grid_workspace()
{
    unsigned int high, low;
    __asm__("mov.u32 %0, %%envreg1;" : "=r"(high));
    __asm__("mov.u32 %0, %%envreg2;" : "=r"(low));
    return (unsigned int *)((unsigned long long)high << 32 | low);
}

__HEDDLE_DEVICE unsigned int arrive_in_grid()
{
    if (!grid_workspace())
        __trap();
    __barrier_sync(0);
    if (rank_in_block() != 0)
        return 0;
    return arrive_in_gpu(grid_workspace() + 1, (blockIdx.x | blockIdx.y | blockIdx.z) == 0,
                         gridDim.x * gridDim.y * gridDim.z);
}

__HEDDLE_DEVICE void wait_in_grid(unsigned int found)
{
    if (rank_in_block() == 0)
        wait_in_gpu(grid_workspace() + 1, found);
    __barrier_sync(0);
}

/*
 * Tiles of several warps form a binary tree, with a word for each node. PTX's numbered barriers
 * are too few, and belong to the program.
 */
__HEDDLE_METHOD inline unsigned int *tile_barriers()
{
    __shared__ unsigned int words[32];
    return words;
}

__HEDDLE_DEVICE void prepare_tile_barriers()
{
    __barrier_sync(0);
    if (rank_in_block() < 32)
        tile_barriers()[rank_in_block()] = 0;
    __barrier_sync(0);
}

__HEDDLE_DEVICE void sync_warps(unsigned int *word, unsigned int threads)
{
    if (threads == threads_in_block())
        return __barrier_sync(0);
    __syncwarp();
    if (lane() == 0)
        wait_in_cta(word, arrive_in_cta(word, rank_in_block() % threads == 0, threads / 32));
    __syncwarp();
}

/* A place for one value from each warp of the block. */
template <size_t _Size, size_t _Alignment> __HEDDLE_METHOD inline void *warp_slots()
{
    alignas(_Alignment) __shared__ char slots[32 * _Size];
    return slots;
}
} // namespace __heddle

#endif

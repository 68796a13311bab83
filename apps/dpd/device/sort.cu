/* Sorts beads by bin: count, scan, list and move. No bin has a capacity, so none can fill up. */
#include "dpd/device/beads.cuh"
#include "dpd/noise.h"

enum { WARP = 32, SCAN_THREADS = 256, LEAST_TILE = 4096 };

/* The bin after the last is for beads that have left the brick. */
template <typename Real>
static __global__ void count_bins(Beads<Real> beads, int count, Grid grid, Interval along_x,
                                  Interval along_y, Interval along_z, uint32_t *counts,
                                  uint32_t *bins, uint32_t *slots)
{
    int i = thread_index();
    if (i >= count)
        return;
    Position<Real> x = beads.position[i];
    bool stays = holds(along_x, Share<Real>::mark(x.x)) & holds(along_y, Share<Real>::mark(x.y)) &
                 holds(along_z, Share<Real>::mark(x.z));
    int row = bin_along<Real>(grid, 2, x.z) * grid.size[1] + bin_along<Real>(grid, 1, x.y);
    uint32_t bin = stays ? row * grid.size[0] + bin_along<Real>(grid, 0, x.x)
                         : grid.size[0] * grid.size[1] * grid.size[2];
    bins[i] = bin;
    slots[i] = atomicAdd(&counts[bin], 1);
}

/* The sum over the block's earlier threads, and over all. A CPU scans with blocks of one thread. */
template <int THREADS> INLINE uint32_t scan_block(uint32_t value, uint32_t *all)
{
    if constexpr (THREADS == 1) {
        *all = value;
        return 0;
    } else {
        __shared__ uint32_t warps[THREADS / WARP];
        uint32_t through = value;
        for (int distance = 1; distance < WARP; distance *= 2) {
            uint32_t earlier = __shfl_up_sync(~0u, through, distance);
            through += (int)threadIdx.x % WARP >= distance ? earlier : 0;
        }
        __syncthreads();
        if (threadIdx.x % WARP == WARP - 1)
            warps[threadIdx.x / WARP] = through;
        __syncthreads();
        *all = 0;
        for (int warp = 0; warp < THREADS / WARP; warp++) {
            through += warp < (int)threadIdx.x / WARP ? warps[warp] : 0;
            *all += warps[warp];
        }
        return through - value;
    }
}

/* Bins go in fours, in both kernels. */
template <int THREADS>
static __global__ void sum_tiles(const uint4 *counts, int fours, int tile, uint32_t *tile_sums)
{
    uint32_t sum = 0, all;
    int end = min(fours, (int)(blockIdx.x + 1) * tile);
    for (int i = blockIdx.x * tile + threadIdx.x; i < end; i += THREADS) {
        uint4 four = counts[i];
        sum += four.x + four.y + four.z + four.w;
    }
    scan_block<THREADS>(sum, &all);
    if (threadIdx.x == 0)
        tile_sums[blockIdx.x] = all;
}

/* Leaves the counts at 0 for the next sort. */
template <int THREADS>
static __global__ void scan_tiles(uint4 *counts, int fours, int tile, const uint32_t *tile_sums,
                                  uint4 *start)
{
    uint32_t sum = 0, before, all;
    for (int i = threadIdx.x; i < (int)blockIdx.x; i += THREADS)
        sum += tile_sums[i];
    scan_block<THREADS>(sum, &before);
    int end = min(fours, (int)(blockIdx.x + 1) * tile);
    for (int first = blockIdx.x * tile; first < end; first += THREADS, before += all) {
        int i = first + threadIdx.x;
        uint4 four = i < end ? counts[i] : uint4{};
        uint32_t at = before + scan_block<THREADS>(four.x + four.y + four.z + four.w, &all);
        if (i < end) {
            start[i] = {at, at + four.x, at + four.x + four.y, at + four.x + four.y + four.z};
            counts[i] = {};
        }
    }
}

template <int THREADS> static void scan(Queue queue, const BeadSet *set, int bins)
{
    int fours = (bins + 1) / 4 + 1;
    int tile = LEAST_TILE / 4 * (fours / (LEAST_TILE / 4 * SCAN_TILES) + 1);
    int tiles = (fours + tile - 1) / tile;
    if (tiles > 1)
        sum_tiles<THREADS><<<tiles - 1, THREADS, 0, queue_stream(queue)>>>(
            (const uint4 *)set->counts, fours, tile, set->tile_sums);
    scan_tiles<THREADS><<<tiles, THREADS, 0, queue_stream(queue)>>>(
        (uint4 *)set->counts, fours, tile, set->tile_sums, (uint4 *)set->start);
}

static __global__ void list_members(const int64_t *ids, int count, const uint32_t *bins,
                                    const uint32_t *slots, const uint32_t *start, int64_t *members)
{
    int i = thread_index();
    if (i < count)
        members[start[bins[i]] + slots[i]] = ids[i];
}

template <typename Real>
static __global__ void move(Beads<Real> from, Beads<Real> to, int count, const uint32_t *bins,
                            uint32_t gone, const uint32_t *start, const int64_t *members,
                            uint64_t stream, uint32_t *slots)
{
    int i = thread_index();
    if (i >= count || bins[i] == gone)
        return;
    int64_t id = from.id[i];
    uint32_t first = start[bins[i]], end = start[bins[i] + 1], at = first;
#pragma unroll 1
    for (uint32_t member = first; member < end; member++)
        at += members[member] < id;
    Velocity<Real> v = from.velocity[i];
    to.position[at] = from.position[i];
    to.velocity[at] = {v.x, v.y, v.z, noise_key(stream, id)};
    to.id[at] = id;
    slots[i] = at;
}

template <typename Real>
static void sort(Queue queue, const Model *model, const Grid *grid, const BeadSet *set,
                 const Neighbourhood *brick, uint64_t stream)
{
    Interval along[3];
    for (int axis = 0; axis < 3; axis++)
        along[axis] = brick ? brick->bricks[axis][1] : Interval{0, UINT32_MAX};
    int bins = grid->size[0] * grid->size[1] * grid->size[2];
    Beads<Real> from(set->now), to(set->spare);
    count_bins<<<FOR_EACH(set->count, queue)>>>(from, set->count, *grid, along[0], along[1],
                                                along[2], set->counts, set->bin, set->slot);
    (model->by_rows ? scan<1> : scan<SCAN_THREADS>)(queue, set, bins);
    list_members<<<FOR_EACH(set->count, queue)>>>(from.id, set->count, set->bin, set->slot,
                                                  set->start, set->members);
    move<<<FOR_EACH(set->count, queue)>>>(from, to, set->count, set->bin, bins, set->start,
                                          set->members, stream, set->slot);
}

void sort_beads(Queue queue, const Model *model, const Grid *grid, const BeadSet *set,
                const Neighbourhood *brick, uint64_t stream)
{
    IN_PRECISION(model, sort, queue, model, grid, set, brick, stream);
}

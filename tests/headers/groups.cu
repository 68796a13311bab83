/* Cooperative groups, against sums that each thread works out for itself. */
#include "expect.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;
constexpr int THREADS = 256;

static __device__ int value_of(int thread)
{
    return (thread * 37 + 11) % 101 - 30;
}

struct Wide {
    double number;
    char letters[3];
};

/* `is_member` tells which threads of the block are in this one's group. */
template <class Group, class Test> static __device__ void collectives(Group group, Test is_member)
{
    int self = threadIdx.x, value = value_of(self);
    int size = 0, rank = 0, before = 0, sum = 0, most = -100, last = 0;
#pragma unroll 1
    for (int other = 0; other < THREADS; other++) {
        if (!is_member(other))
            continue;
        size++;
        rank += other < self;
        before += other < self ? value_of(other) : 0;
        sum += value_of(other);
        most = max(most, value_of(other));
        last = other;
    }
    EXPECT(group.size() == size && group.thread_rank() == rank);
    EXPECT(cg::thread_group(group).size() == size && cg::thread_group(group).thread_rank() == rank);
    EXPECT(cg::reduce(group, value, cg::plus<int>()) == sum);
    EXPECT(cg::reduce(group, value * 0.5f, cg::greater<float>()) == most * 0.5f);
    EXPECT(cg::inclusive_scan(group, value) == before + value);
    EXPECT(cg::exclusive_scan(group, (double)value) == before);
    Wide wide = group.shfl(Wide{self * 0.1, {1, 2, (char)self}}, size - 1);
    EXPECT(wide.number == last * 0.1 && wide.letters[2] == (char)last);
    EXPECT(group.any(self == last) + 2 * group.all(self == last) == (size == 1 ? 3 : 1));
}

/* Masks and distances count ranks, not lanes. */
template <class Group> static __device__ void ranks(Group group)
{
    unsigned int rank = group.thread_rank(), size = group.size(), all = ~0u >> (32 - size);
    int agree;
    EXPECT(group.ballot(rank % 2) == (0xaaaaaaaa & all));
    EXPECT(group.match_any(rank / 2) == (3u << (rank & ~1) & all));
    EXPECT(group.match_all(7, agree) == all && agree);
    EXPECT(group.shfl_up(rank, 2) == (rank < 2 ? rank : rank - 2));
    EXPECT(group.shfl_down(rank, 3) == (rank + 3 < size ? rank + 3 : rank));
    EXPECT(cg::invoke_one_broadcast(group, [&](int more) { return rank + more; }, 5) == 5);
}

template <unsigned int Size, class Parent> static __device__ void tiles(const Parent &parent)
{
    cg::thread_block_tile<Size> tile = cg::tiled_partition<Size>(parent);
    EXPECT(tile.meta_group_rank() == parent.thread_rank() / Size);
    EXPECT(tile.meta_group_size() == parent.size() / Size);
    collectives(tile, [](int other) { return other / Size == threadIdx.x / Size; });
}

static __device__ void passes_on(cg::thread_group group)
{
    __shared__ int cells[THREADS];
    int first = threadIdx.x - group.thread_rank(), next = (group.thread_rank() + 1) % group.size();
    cells[threadIdx.x] = group.size() + group.thread_rank();
    group.sync();
    EXPECT(cells[first + next] == group.size() + next);
    group.sync();
}

static __device__ void partitions(cg::thread_block block)
{
    int self = threadIdx.x;
    auto warp = cg::tiled_partition<32>(block);
    auto thirds = cg::labeled_partition(warp, self % 3);
    EXPECT(thirds.meta_group_size() == 3 && thirds.meta_group_rank() == self % 32 % 3);
    collectives(thirds,
                [=](int other) { return other / 32 == self / 32 && other % 3 == self % 3; });
    ranks(thirds);
    ranks(cg::tiled_partition<8>(warp));

    auto halves = cg::binary_partition(warp, self % 32 < 5);
    EXPECT(halves.size() == (self % 32 < 5 ? 5 : 27) && halves.meta_group_size() == 2);
    auto fours = cg::tiled_partition(halves, 4);
    EXPECT(fours.thread_rank() == halves.thread_rank() % 4);
    EXPECT(fours.meta_group_rank() == halves.thread_rank() / 4);
    EXPECT(cg::this_thread().size() == 1 && cg::coalesced_threads().size() >= 1);
}

static __device__ void copies(cg::thread_block block, const char *source)
{
    alignas(16) __shared__ char staged[2048];
    /* In units of 16 bytes, of 4 and of 1. */
#pragma unroll 1
    for (int skipped = 16; skipped; skipped /= 4) {
        cg::memcpy_async(block, staged + skipped, source, 1600);
        cg::wait(block);
        EXPECT(staged[skipped + 1599 - threadIdx.x] == source[1599 - threadIdx.x]);
        block.sync();
    }
    staged[12] = 0;
    block.sync();
    cg::memcpy_async(block, (int *)staged, 3, (const int *)source + 1, 100);
    cg::wait_prior<0>(block);
    EXPECT(staged[11] == source[15] && staged[12] == 0);
}

alignas(16) static __device__ char text[1600];

static_assert(FLT_MAX > UINT32_MAX, "come with the header");

static __global__ void checks()
{
    __shared__ cg::block_tile_memory<THREADS> room;
    cg::thread_block block = cg::this_thread_block(room);
    for (int i = threadIdx.x; i < sizeof text; i += THREADS)
        text[i] = (char)(i * 7 + 1);
    EXPECT(!cg::this_grid().is_valid() && cg::this_grid().thread_rank() == threadIdx.x);

    auto half = cg::tiled_partition<128>(block);
    tiles<64>(half);
    tiles<THREADS>(block);
    tiles<32>(block);
    tiles<4>(half);
    partitions(block);
    passes_on(half);
    block.sync();
    passes_on(cg::tiled_partition(block, 8));
    copies(block, text);
}

int main()
{
    return run_checks(THREADS);
}

/* CUB's device-wide algorithms that Thrust does not call, against loops on the host. */
#include "compare.cuh"

#include <cub/cub.cuh>

#include <algorithm>
#include <numeric>

enum { SEGMENTS = 64, BINS = 100 };

static const Host values = random_below(1000, 1), runs = random_below(3, 2);

static int *raw(Device &vector)
{
    return thrust::raw_pointer_cast(vector.data());
}

/* Asks for the size of its scratch memory, then runs. */
#define RUN(function, ...)                                                                         \
    do {                                                                                           \
        size_t size = 0;                                                                           \
        function(nullptr, size, __VA_ARGS__);                                                      \
        thrust::device_vector<char> scratch(size + 1);                                             \
        record(#function, !function(thrust::raw_pointer_cast(scratch.data()), size, __VA_ARGS__)); \
    } while (0)

/* Empty, tiny and large ones: the sorts have a kernel for each kind. */
static Host make_segments()
{
    Host ends(SEGMENTS + 1);
    for (int i = 1; i < SEGMENTS; i++)
        ends[i] = ends[i - 1] + (i % 8 ? i % 8 * i % 70 : 9000);
    ends[SEGMENTS] = COUNT;
    return ends;
}

static void segments()
{
    Host ends = make_segments(), sorted = values, sums(SEGMENTS);
    for (int i = 0; i < SEGMENTS; i++) {
        std::sort(&sorted[0] + ends[i], &sorted[0] + ends[i + 1]);
        sums[i] = std::accumulate(&values[0] + ends[i], &values[0] + ends[i + 1], 0);
    }
    Device in = values, at = ends, out(COUNT), again(COUNT), totals(SEGMENTS);
    RUN(cub::DeviceSegmentedReduce::Sum, raw(in), raw(totals), SEGMENTS, raw(at), raw(at) + 1);
    record("segmented sums", Host(totals) == sums);
    RUN(cub::DeviceSegmentedSort::SortKeys, raw(in), raw(out), COUNT, SEGMENTS, raw(at),
        raw(at) + 1);
    record("segmented sort", Host(out) == sorted);
    RUN(cub::DeviceSegmentedRadixSort::SortKeys, raw(in), raw(again), COUNT, SEGMENTS, raw(at),
        raw(at) + 1);
    record("segmented radix sort", Host(again) == sorted);
}

static void histograms()
{
    Host counts(BINS), levels(BINS + 1);
    for (int value : values)
        counts[value / 10]++;
    for (int i = 0; i <= BINS; i++)
        levels[i] = 10 * i;
    Device in = values, bounds = levels, even(BINS), ranged(BINS);
    RUN(cub::DeviceHistogram::HistogramEven, raw(in), raw(even), BINS + 1, 0, 1000, +COUNT);
    RUN(cub::DeviceHistogram::HistogramRange, raw(in), raw(ranged), BINS + 1, raw(bounds), +COUNT);
    record("histograms", Host(even) == counts && Host(ranged) == counts);
}

static void run_lengths()
{
    Host lengths, long_ones;
    for (int i = 0; i < COUNT; i++)
        if (i && runs[i] == runs[i - 1])
            lengths.back()++;
        else
            lengths.push_back(1);
    std::copy_if(lengths.begin(), lengths.end(), std::back_inserter(long_ones),
                 [](int length) { return length > 1; });
    Device in = runs, firsts(COUNT), found(COUNT), count(1);
    RUN(cub::DeviceRunLengthEncode::Encode, raw(in), raw(firsts), raw(found), raw(count), +COUNT);
    record("run lengths", Host(found.begin(), found.begin() + count[0]) == lengths);
    RUN(cub::DeviceRunLengthEncode::NonTrivialRuns, raw(in), raw(firsts), raw(found), raw(count),
        +COUNT);
    record("long runs", Host(found.begin(), found.begin() + count[0]) == long_ones);
}

struct IsSmall {
    __host__ __device__ bool operator()(int x) const
    {
        return x < 100;
    }
};

static void three_ways()
{
    Host parts[3];
    for (int value : values)
        parts[IsSmall()(value) ? 0 : IsOdd()(value) ? 1 : 2].push_back(value);
    Device in = values, small(parts[0].size()), odd(parts[1].size()), rest(parts[2].size()), two(2);
    RUN(cub::DevicePartition::If, raw(in), raw(small), raw(odd), raw(rest), raw(two), +COUNT,
        IsSmall(), IsOdd());
    record("three ways",
           Host(small) == parts[0] && Host(odd) == parts[1] && Host(rest) == parts[2]);
}

static void batched_copies()
{
    Host ends = make_segments(), bytes(SEGMENTS);
    Device in = values, out(COUNT);
    thrust::host_vector<int *> from(SEGMENTS), to(SEGMENTS);
    for (int i = 0; i < SEGMENTS; i++) {
        from[i] = raw(in) + ends[i];
        to[i] = raw(out) + ends[i];
        bytes[i] = (ends[i + 1] - ends[i]) * (int)sizeof(int);
    }
    thrust::device_vector<int *> sources = from, targets = to;
    Device sizes = bytes;
    RUN(cub::DeviceMemcpy::Batched, sources.data().get(), targets.data().get(), raw(sizes),
        SEGMENTS);
    record("batched copies", Host(out) == values);
}

int main()
{
    segments();
    histograms();
    run_lengths();
    three_ways();
    batched_copies();
    return verdict();
}

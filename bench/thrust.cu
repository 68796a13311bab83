// Thrust's algorithms on ten million integers, beside the C++ library's on one thread, and
// thrust::reduce beside the speed at which all threads can read memory.
//
//     heddle run -O2 -Xcompiler -fopenmp,-march=native bench/thrust.cu [-- NAME...]
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

enum { COUNT = 10000000, BEYOND_CACHES = 1 << 27, ROUNDS = 3 };

using Host = std::vector<int>;
using Device = thrust::device_vector<int>;

struct IsOdd {
    __host__ __device__ bool operator()(int x) const
    {
        return x & 1;
    }
};

struct ByLowHalf {
    __host__ __device__ bool operator()(int a, int b) const
    {
        return (a & 0xffff) < (b & 0xffff);
    }
};

struct Mix {
    __host__ __device__ int operator()(int x) const
    {
        return x ^ (x >> 3);
    }
};

// The best time of several, after a run that compiles the kernels.
template <class Prepare, class Work> static double best_time(Prepare prepare, Work work, int rounds)
{
    double best = 1e30;
    for (int round = 0; round <= rounds; round++) {
        prepare();
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        work();
        cudaDeviceSynchronize();
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        if (round || !rounds)
            best = std::min(best, taken.count());
    }
    return best;
}

// Each side turns `in` into `out`, which starts as a copy of it.
template <class OnHost, class OnDevice>
static bool compare(const char *name, const Host &input, OnHost on_host, OnDevice on_device)
{
    Host expected, found(input.size());
    Device in = input, out;
    double host = best_time([&] { expected = input; }, [&] { on_host(input, expected); }, 0);
    double device = best_time([&] { out = in; }, [&] { on_device(in, out); }, ROUNDS);
    thrust::copy(out.begin(), out.end(), found.begin());
    std::printf("%-16s %9.1f ms %9.1f ms %7.2f%s\n", name, device * 1e3, host * 1e3, host / device,
                found == expected ? "" : "  WRONG");
    return found == expected;
}

static bool compare_bandwidth()
{
    Host host(BEYOND_CACHES, 1);
    Device device(BEYOND_CACHES, 1);
    const int *values = host.data();
    int expected = 0, found = 0;
    auto read = [&] {
        int sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (int i = 0; i < BEYOND_CACHES; i++)
            sum += values[i];
        expected = sum;
    };
    double limit = best_time([] {}, read, ROUNDS);
    double taken =
        best_time([] {}, [&] { found = thrust::reduce(device.begin(), device.end()); }, ROUNDS);
    double gigabytes = BEYOND_CACHES * sizeof(int) / 1e9;
    std::printf("reduce reads %.1f GB/s, an OpenMP loop %.1f GB/s: %.2f%s\n", gigabytes / taken,
                gigabytes / limit, limit / taken, found == expected ? "" : "  WRONG");
    return found == expected;
}

int main(int argc, char **argv)
{
    auto wanted = [&](const char *name) {
        return argc == 1 || std::any_of(argv + 1, argv + argc,
                                        [&](const char *word) { return !std::strcmp(word, name); });
    };
    Host input(COUNT), small(COUNT);
    std::mt19937 random(1);
    std::generate(input.begin(), input.end(), random);
    std::transform(input.begin(), input.end(), small.begin(), [](int x) { return x & 127; });

    bool right = true;
    std::printf("%-16s %12s %12s %7s\n", "", "thrust", "std", "ratio");
#define COMPARE(name, data, ...)                             \
    if (wanted(#name))                                       \
    right &= compare(                                        \
        #name, data,                                         \
        []([[maybe_unused]] const Host &in, Host &out) {     \
            using namespace std;                             \
            __VA_ARGS__;                                     \
        },                                                   \
        []([[maybe_unused]] const Device &in, Device &out) { \
            using namespace thrust;                          \
            __VA_ARGS__;                                     \
        })
    COMPARE(sort, input, sort(out.begin(), out.end()));
    COMPARE(stable_sort, input, stable_sort(out.begin(), out.end(), ByLowHalf()));
    COMPARE(inclusive_scan, small, inclusive_scan(in.begin(), in.end(), out.begin()));
    COMPARE(copy_if, input, copy_if(in.begin(), in.end(), out.begin(), IsOdd()));
    COMPARE(transform, input, transform(in.begin(), in.end(), out.begin(), Mix()));
    COMPARE(count_if, input, out[0] = (int)count_if(in.begin(), in.end(), IsOdd()));
    COMPARE(max_element, input, out[0] = (int)(max_element(in.begin(), in.end()) - in.begin()));
    if (wanted("reduce"))
        right &= compare_bandwidth();
    return !right;
}

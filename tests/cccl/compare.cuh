/* Seeded inputs, and comparisons of what the device made of them with what the host did. */
#ifndef COMPARE_CUH
#define COMPARE_CUH

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cstdio>
#include <random>

enum { COUNT = 100003 }; /* many tiles, and a part of one */

using Host = thrust::host_vector<int>;
using Device = thrust::device_vector<int>;

static int passed, failed;

static void record(const char *name, bool holds)
{
    holds &= cudaDeviceSynchronize() == cudaSuccess;
    (holds ? passed : failed)++;
    if (!holds)
        std::printf("FAIL %s\n", name);
}

static int verdict()
{
    std::printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}

static Host random_below(unsigned limit, unsigned seed)
{
    std::mt19937 random(seed);
    Host values(COUNT);
    for (int &value : values)
        value = (int)(random() % limit);
    return values;
}

struct IsOdd {
    __host__ __device__ bool operator()(int x) const
    {
        return x & 1;
    }
};

struct Triple {
    __host__ __device__ int operator()(int x) const
    {
        return 3 * x;
    }
};

struct ByTens {
    __host__ __device__ bool operator()(int a, int b) const
    {
        return a / 10 < b / 10;
    }
};

#endif

/* The names resolve as programs expect: with std, with integers, and beside their own versions. */
#include "expect.cuh"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <cstring>
#include <device_functions.h>
#include <device_launch_parameters.h>
#include <memory>
#include <string>

/* What programs written for older GPUs and toolkits define. */
__device__ double atomicAdd(double *, double)
{
    return 41;
}
__device__ double __shfl_down(double, unsigned, int = 32)
{
    return 42;
}
template <class T> __device__ T __ldg(const T *)
{
    return 43;
}
long max(long, long)
{
    return 44;
}
float normcdf(float)
{
    return 45;
}

#define HAS_TYPE(T, ...) static_assert(std::is_same<decltype(__VA_ARGS__), T>::value, #__VA_ARGS__)

static __device__ void types()
{
    HAS_TYPE(float, sin(1.0f));
    HAS_TYPE(float, std::exp(1.0f));
    HAS_TYPE(double, std::log(2));
    HAS_TYPE(double, pow(1.0f, 2.0));
    HAS_TYPE(float, abs(-1.0f));
    HAS_TYPE(float, rsqrt(1.0f));
    HAS_TYPE(unsigned, min(1, 2u));
    HAS_TYPE(double, max(1.0f, 2.0));
    HAS_TYPE(bool, std::isnan(1.0f));
    static_assert(alignof(float4) == 16 && alignof(float3) == 4 && alignof(short4) == 8 &&
                      alignof(double4) == 16,
                  "alignments");
}

static __host__ __device__ bool on_both_sides(int three)
{
    using namespace std;
    float x = three;
    double sine, cosine;
    sincospi(0.5 * three, &sine, &cosine);
    return pow(three, 2) == 9 && pow(x, three) == 27 && pow(2, x) == 8 && log2(three + 5) == 3 &&
           sqrt(three * 3) == 3 && ldexp(three, 2) == 12 && fmod(7, x) == 1 &&
           atan2(0, three) == 0 && exp(three - 3) == 1 && floor(three) == 3 && abs(-x) == 3 &&
           abs(-(long)three) == 3 && fabs(-three) == 3 && fmax(x, 1.0) == 3 && min(three, 2) == 2 &&
           max<size_t>(three, 2) == 3 && rsqrt(three + 1) == 0.5 && rsqrtf(x + 1) == 0.5f &&
           sine == -1 && cosine == 0 && isfinite(x) && !signbit(x);
}

static __device__ void built_in_variables()
{
    auto copy = threadIdx;
    uint3 index = threadIdx;
    dim3 direct(blockDim), assigned = gridDim;
    index = blockIdx;
    EXPECT(copy.x == threadIdx.x && index.x == 0 && direct.x == 2 && direct.y == 1 &&
           assigned.z == 1);
    static_assert(warpSize == 32, "usable as a constant");
}

struct Shape {
    __device__ virtual int sides() const = 0;
    __device__ virtual ~Shape()
    {
    }
};
struct Square : Shape {
    __device__ int sides() const override
    {
        return 4;
    }
};

static __global__ void checks()
{
    types();
    built_in_variables();
    EXPECT(on_both_sides(hidden(3)));

    double place = 0;
    EXPECT(atomicAdd(&place, 1) == 41 && __shfl_down(place, 1) == 42 && __ldg(&place) == 43);
    EXPECT(max(1l, 2l) == 2 && normcdf(hidden(0.0f)) == 0.5f);
    EXPECT(std::abs(std::complex<float>(hidden(3.0f), 4)) == 5);

    Shape *shape = new Square;
    EXPECT(hidden(shape)->sides() == 4);
    delete shape;
}

int main()
{
    dim3 blockDim(2);
    return run_checks(blockDim.x, on_both_sides(3) && max(1l, 2l) == 44 && normcdf(0.0f) == 45);
}

// flags: -arch=sm_80
// Digits follow a value wherever it goes on the device, and end where the host writes.
#include "common.cuh"

#include <cuda_pipeline.h>

// About 8 digits in double, 4 in float. The terms have all theirs.
template <class Real> __device__ Real worn(Real third)
{
    Real large = sizeof(Real) == 8 ? 1e7 : 300;
    return (large + third) - large; // <- ?cancellation
}

__global__ void make(double *out, float *narrow, double x)
{
    out[threadIdx.x] = worn(x);           // <- 7..9
    narrow[threadIdx.x] = worn((float)x); // <- 3..5
}

__global__ void through_shared(double *out, double x)
{
    __shared__ double tile[64];
    tile[threadIdx.x] = threadIdx.x < 32 ? worn(x) : x * x; // <- ?note
    __syncthreads();
    if (threadIdx.x >= 32)
        out[threadIdx.x] = tile[63 - threadIdx.x]; // <- 7..9
    else
        out[64 + threadIdx.x] = 2 * tile[63 - threadIdx.x]; // <- 15..15
}

__global__ void through_shuffle(double *out, double x)
{
    double other = __shfl_xor_sync(~0u, threadIdx.x % 2 ? worn(x) : x * x, 1); // <- ?note
    if (threadIdx.x % 2)
        out[threadIdx.x] = 2 * other; // <- 15..15
    else
        out[64 + threadIdx.x] = other; // <- 7..9
}

__global__ void through_local(double *out, double x, int index)
{
    double values[16];
    for (int i = 0; i < 16; i++)
        values[i] = x * i;
    values[index] = worn(x);
    out[0] = values[index * index / 3]; // <- 7..9
    out[2] = values[index + 1];         // <- 15..15
}

__device__ __noinline__ double nested(double x, int depth)
{
    return depth ? nested(x * x, depth - 1) / nested(1, depth - 1) * 1e-9 + x : 1;
}

__device__ __noinline__ float2 swapped(float2 pair)
{
    return {pair.y, pair.x};
}

__device__ __noinline__ float2 kept(float2 pair)
{
    return pair;
}

__global__ void through_calls(double *out, float *narrow, double x, int depth)
{
    out[0] = nested(worn(x), depth); // <- 7..9
    float2 (*volatile call)(float2) = depth ? swapped : kept;
    float2 pair = call({worn((float)x), (float)x});
    narrow[0] = pair.x; // <- 6..7
    narrow[2] = pair.y; // <- 3..5
}

// The partial sums pass through noise, but only the total is a result.
__global__ void through_atomics(double *totals, float *most, double x)
{
    __shared__ double part;
    part = 0;
    __syncthreads();
    atomicAdd(&part, worn(x));
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(totals, part); // <- 7..10
    if (blockIdx.x == 0 && threadIdx.x < 3)
        atomicAdd(totals + 1, threadIdx.x == 1 ? -x * x : x * x); // <- 14..15 note
    atomicMax((int *)most, __float_as_int(worn((float)x)));       // <- 3..5
}

__global__ void through_exchange(unsigned long long *total, double x)
{
    for (unsigned long long seen = *total, before = ~seen; seen != before;) { // <- ?note
        before = seen;
        double sum = __longlong_as_double(before) + worn(x);
        seen = atomicCAS(total, before, __double_as_longlong(sum)); // <- 7..10
    }
}

__global__ void through_vectors(float4 *out, const float4 *in)
{
    __shared__ float4 staged;
    __pipeline_memcpy_async(&staged, in, sizeof staged);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    *out = make_float4(-staged.w, staged.z, fabsf(staged.y), copysignf(staged.x, -1)); // <- 3..5
}

// Of many equal numbers, each sample's largest is the same one.
__global__ void through_maximum(float *out, const float *in, int count)
{
    float most = 0;
    for (int i = 0; i < count; i++)
        most = fmaxf(most, in[i]);
    *out = most; // <- 3..5
}

__global__ void through_bytes(double *out, const char *from, char *to, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = from[i];
    *out = 2 * *(double *)to; // <- 7..9
}

__global__ void through_texture(float *out, cudaTextureObject_t texture)
{
    *out = 2 * tex1Dfetch<float>(texture, 3); // <- 3..5
}

__constant__ double constant;

__global__ void from_constant(double *out)
{
    *out = 2 * constant; // <- 7..9
}

template <int> __global__ void worn_again(double *out, const double *in)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // <- 7..9
}

template <int> __global__ void exact_again(double *out, const double *in)
{
    out[threadIdx.x] = 2 * in[threadIdx.x]; // <- 15..15
}

__global__ void zero(double *out, double x)
{
    out[threadIdx.x] = worn(x) - worn(x * (x / x)); // <- 0..0 few-digits cancellation
}

static void copies(double *out, double *made, float *narrow, double x)
{
    double *copy = on_device<double>(64), host[32];
    worn_again<0><<<1, 32>>>(out, made);
    cudaMemcpy(copy + 1, made, sizeof host, cudaMemcpyDeviceToDevice);
    worn_again<1><<<1, 32>>>(out, copy + 1);
    cudaMemcpy2DAsync(copy + 40, 8, made, 16, 8, 16, cudaMemcpyDeviceToDevice);
    worn_again<2><<<1, 16>>>(out, copy + 40);
    cudaMemcpyToSymbol(constant, made, sizeof x, 0, cudaMemcpyDeviceToDevice);
    from_constant<<<1, 1>>>(out);

    cudaMemcpy(host, made, sizeof host, cudaMemcpyDeviceToHost);
    cudaMemcpy(made, host, sizeof host, cudaMemcpyHostToDevice);
    exact_again<0><<<1, 32>>>(out, made);
    zero<<<1, 32>>>(made, x);
    cudaMemset(made, 0, sizeof host);
    exact_again<1><<<1, 32>>>(out, made);

    double *managed;
    cudaMallocManaged(&managed, sizeof host);
    make<<<1, 32>>>(managed, narrow, x);
    cudaDeviceSynchronize();
    worn_again<3><<<1, 32>>>(out, managed);
    cudaDeviceSynchronize();
    for (int i = 0; i < 32; i++)
        managed[i] *= 2;
    exact_again<2><<<1, 32>>>(out, managed);
}

int main()
{
    const double x = 1.0 / 3;
    double *made = on_device<double>(32), *out = on_device<double>(128);
    float *narrow = on_device<float>(32), *other = on_device<float>(4);
    make<<<1, 32>>>(made, narrow, x);
    through_shared<<<1, 64>>>(out, x);
    through_shuffle<<<1, 32>>>(out, x);
    through_local<<<1, 1>>>(out, x, 3);
    through_calls<<<1, 1>>>(out, other, x, 3);
    print("calls", out);
    double *totals = on_device<double>(3);
    through_atomics<<<3, 40>>>(totals, on_device<float>(1), x);
    through_exchange<<<1, 40>>>((unsigned long long *)totals + 2, x);
    print("atomics", totals);
    through_vectors<<<1, 1>>>((float4 *)other, (float4 *)narrow);
    through_maximum<<<1, 1>>>(other, narrow, 32);
    through_bytes<<<1, 1>>>(out, (char *)made, on_device<char>(8), 8);

    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {narrow, cudaCreateChannelDesc<float>(), 32 * sizeof(float)};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    through_texture<<<1, 1>>>(other, texture);
    copies(out, made, narrow, x);
    print("last", out);
}

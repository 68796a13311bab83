// Kernels whose counts can be worked out by hand. Each runs 8 warps.
#include <cuda_runtime.h>

#define KERNEL(name, Type) __global__ void name(const Type *b, Type *a)
#define I threadIdx.x

KERNEL(copy_float4, float4)
{
    a[I] = b[I];
}

KERNEL(offset, float)
{
    a[I] = b[I + 1];
}

KERNEL(every_fourth, float)
{
    a[I] = b[4 * I];
}

KERNEL(column, float)
{
    __shared__ float tile[32][32];
    tile[I / 32][I % 32] = b[I];
    __syncthreads();
    a[I] = tile[I % 32][I / 32];
}

KERNEL(doubles_in_pairs, double)
{
    __shared__ double row[512];
    row[2 * I] = b[I];
    __syncthreads();
    a[I] = row[I / 2];
}

__device__ __noinline__ float first_of(const float *values)
{
    return values[I];
}

KERNEL(through_pointer, float)
{
    __shared__ float row[256];
    row[I] = first_of(b);
    __syncthreads();
    a[I] = first_of(row) * __sinf(b[0]);
}

KERNEL(half_the_lanes, float)
{
    if (I % 2)
        a[I] = b[I] * b[I] + 1;
}

KERNEL(unrolled_tree, float)
{
    __shared__ float sums[256];
    sums[I] = b[I];
#pragma unroll
    for (int step = 1; step < 256; step *= 2) {
        __syncthreads();
        if (2 * step * I < 256)
            sums[2 * step * I] += sums[2 * step * I + step];
    }
    a[I] = sums[I];
}

KERNEL(neighbours, float)
{
    a[I] = b[I] + b[I + 1] + b[I + 2];
}

__global__ void fetch(cudaTextureObject_t texture, float *a)
{
    a[I] = tex1Dfetch<float>(texture, I);
}

namespace space
{
template <typename T, int N> __global__ void named(T *a)
{
    atomicAdd(a, N);
}
} // namespace space

int main(int count, char **)
{
    float *a, *b;
    cudaMalloc(&a, 1 << 16);
    cudaMalloc(&b, 1 << 16);
    copy_float4<<<1, 256>>>((float4 *)b, (float4 *)a);
    offset<<<1, 256>>>(b + (count > 1 ? 0 : 7), a); // an argument makes it misaligned
    every_fourth<<<1, 256>>>(b, a);
    column<<<1, 256>>>(b, a);
    doubles_in_pairs<<<1, 256>>>((double *)b, (double *)a);
    through_pointer<<<1, 256>>>(b, a);
    half_the_lanes<<<1, 256>>>(b, a);
    unrolled_tree<<<1, 256>>>(b, a);
    neighbours<<<1, 256>>>(b, a);
    space::named<float, 3><<<1, 256>>>(a);

    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {b, cudaCreateChannelDesc<float>(), 1024};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, NULL);
    fetch<<<1, 256>>>(texture, a);
    return cudaDeviceSynchronize();
}

#include "fft.h"

__device__ float2 multiply(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void fft(const float2 *__restrict__ twiddles, const float2 *__restrict__ in,
                    float2 *__restrict__ out)
{
    __shared__ float2 points[POINTS];
    int t = threadIdx.x;
    for (int i = t; i < POINTS; i += BLOCK)
        points[__brev(i) >> (32 - BITS)] = in[blockIdx.x * POINTS + i];
    __syncthreads();
    for (int stage = 0; stage < BITS; stage++) {
        int span = 1 << stage, k = t & (span - 1), i = 2 * (t - k) + k;
        float2 a = points[i], b = multiply(points[i + span], twiddles[k << (BITS - 1 - stage)]);
        points[i] = make_float2(a.x + b.x, a.y + b.y);
        points[i + span] = make_float2(a.x - b.x, a.y - b.y);
        __syncthreads();
    }
    for (int i = t; i < POINTS; i += BLOCK)
        out[blockIdx.x * POINTS + i] = points[i];
}

static void run(void)
{
    fft<<<SIGNALS, BLOCK>>>((float2 *)on_device(data.twiddles), (float2 *)on_device(data.in),
                            (float2 *)on_device(data.out));
}

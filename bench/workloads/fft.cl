#include "fft.h"

#ifdef __OPENCL_VERSION__
static float2 multiply(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static uint reverse(uint bits)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return ((bits & 0xff) << 8 | bits >> 8) >> (16 - BITS);
}

kernel void fft(global const float2 *restrict twiddles, global const float2 *restrict in,
                global float2 *restrict out)
{
    local float2 points[POINTS];
    int t = get_local_id(0);
    for (int i = t; i < POINTS; i += BLOCK)
        points[reverse(i)] = in[get_group_id(0) * POINTS + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stage = 0; stage < BITS; stage++) {
        int span = 1 << stage, k = t & (span - 1), i = 2 * (t - k) + k;
        float2 a = points[i], b = multiply(points[i + span], twiddles[k << (BITS - 1 - stage)]);
        points[i] = a + b;
        points[i + span] = a - b;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = t; i < POINTS; i += BLOCK)
        out[get_group_id(0) * POINTS + i] = points[i];
}
#else
static void run(void)
{
    LAUNCH(fft, DIM(SIGNALS, 1), DIM(BLOCK, 1), ARRAY(data.twiddles), ARRAY(data.in),
           ARRAY(data.out));
}
#endif

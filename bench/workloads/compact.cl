#include "compact.h"

#ifdef __OPENCL_VERSION__
/* The sum of the values of this work-item and of those before it. */
static int block_scan(int value, local int *sums)
{
#ifdef SUB_GROUPS
    int warp = get_sub_group_id();
    value = sub_group_scan_inclusive_add(value);
    if (get_sub_group_local_id() == WARP - 1)
        sums[warp] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int earlier = 0; earlier < warp; earlier++)
        value += sums[earlier];
    return value;
#else
    int t = get_local_id(0);
    sums[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int before = t >= offset ? sums[t - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sums[t];
#endif
}

#ifdef SUB_GROUPS
#define KERNEL __attribute__((intel_reqd_sub_group_size(32))) kernel
#else
#define KERNEL kernel
#endif

KERNEL void count(int n, global const float *restrict in, global int *restrict counts)
{
    local int sums[BLOCK];
    int i = get_global_id(0), t = get_local_id(0);
    sums[t] = i < n && KEEP(in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t == 0) {
        int kept = 0;
        for (int other = 0; other < BLOCK; other++)
            kept += sums[other];
        counts[get_group_id(0)] = kept;
    }
}

KERNEL void scan(int n, global int *values)
{
    local int sums[BLOCK], total;
    int t = get_local_id(0), carry = 0;
    for (int start = 0; start < n; start += BLOCK) {
        int value = values[start + t], sum = block_scan(value, sums);
        values[start + t] = carry + sum - value;
        if (t == BLOCK - 1)
            total = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        carry += total;
    }
}

KERNEL void place(int n, global const float *restrict in, global const int *restrict offsets,
                  global float *restrict out)
{
    local int sums[BLOCK];
    int i = get_global_id(0);
    float value = i < n ? in[i] : 0;
    int rank = block_scan(KEEP(value), sums);
    if (KEEP(value))
        out[offsets[get_group_id(0)] + rank - 1] = value;
}
#else
static void run(void)
{
    LAUNCH(count, DIM(BLOCKS, 1), DIM(BLOCK, 1), INT(N), ARRAY(data.in), ARRAY(data.offsets));
    LAUNCH(scan, DIM(1, 1), DIM(BLOCK, 1), INT(BLOCKS), ARRAY(data.offsets));
    LAUNCH(place, DIM(BLOCKS, 1), DIM(BLOCK, 1), INT(N), ARRAY(data.in), ARRAY(data.offsets),
           ARRAY(data.out));
}
#endif

#include "layernorm.h"

#ifdef __OPENCL_VERSION__
static float block_sum(float value, local float *sums)
{
#ifdef SUB_GROUPS
    int lane = get_sub_group_local_id();
    value = sub_group_reduce_add(value);
    if (lane == 0)
        sums[get_sub_group_id()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = lane < BLOCK / WARP ? sums[lane] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return sub_group_reduce_add(value);
#else
    int t = get_local_id(0);
    sums[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    value = sums[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
#endif
}

#ifdef SUB_GROUPS
__attribute__((intel_reqd_sub_group_size(32)))
#endif
kernel void layernorm(int columns, global const float *restrict in,
                      global const float *restrict weight, global const float *restrict bias,
                      global float *restrict out)
{
    local float sums[BLOCK];
    global const float *x = in + get_group_id(0) * columns;
    global float *y = out + get_group_id(0) * columns;
    int t = get_local_id(0), size = get_local_size(0);
    float sum = 0, squares = 0;
    for (int i = t; i < columns; i += size)
        sum += x[i];
    float mean = block_sum(sum, sums) / columns;
    for (int i = t; i < columns; i += size)
        squares += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrt(block_sum(squares, sums) / columns + EPSILON);
    for (int i = t; i < columns; i += size)
        y[i] = (x[i] - mean) * scale * weight[i] + bias[i];
}
#else
static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        LAUNCH(layernorm, DIM(ROWS, 1), DIM(BLOCK, 1), INT(COLUMNS), ARRAY(data.in),
               ARRAY(data.weight), ARRAY(data.bias), ARRAY(data.out));
}
#endif

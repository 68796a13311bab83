#include "softmax.h"

#ifdef __OPENCL_VERSION__
#ifdef SUB_GROUPS
#define warp_max(value, scratch) sub_group_reduce_max(value)
#define warp_sum(value, scratch) sub_group_reduce_add(value)
#else
/* Each call needs scratch of its own: PoCL 7.1 gives a wrong result if a barrier frees it. */
static float warp_reduce(float value, local float *scratch, bool maximum)
{
    int t = get_local_id(0), lane = t % WARP;
    scratch[t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = WARP / 2; offset > 0; offset /= 2) {
        if (lane < offset)
            scratch[t] =
                maximum ? fmax(scratch[t], scratch[t + offset]) : scratch[t] + scratch[t + offset];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return scratch[t - lane];
}
#define warp_max(value, scratch) warp_reduce(value, scratch, true)
#define warp_sum(value, scratch) warp_reduce(value, scratch, false)
#endif

/* No warp may leave before a barrier, so the rows must fill the blocks. */
#ifdef SUB_GROUPS
__attribute__((intel_reqd_sub_group_size(32)))
#endif
kernel void softmax(int columns, global const float *restrict in, global float *restrict out)
{
    local float maxima[BLOCK], sums[BLOCK];
    int row = get_global_id(0) / WARP, lane = get_local_id(0) % WARP;
    global const float *x = in + (size_t)row * columns;
    global float *y = out + (size_t)row * columns;

    float largest = -INFINITY, sum = 0;
    for (int i = lane; i < columns; i += WARP)
        largest = fmax(largest, x[i]);
    largest = warp_max(largest, maxima);
    for (int i = lane; i < columns; i += WARP) {
        y[i] = exp(x[i] - largest);
        sum += y[i];
    }
    float scale = 1 / warp_sum(sum, sums);
    for (int i = lane; i < columns; i += WARP)
        y[i] *= scale;
}
#else
static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        LAUNCH(softmax, DIM(ROWS * WARP / BLOCK, 1), DIM(BLOCK, 1), INT(COLUMNS), ARRAY(data.in),
               ARRAY(data.out));
}
#endif

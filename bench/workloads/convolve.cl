#include "convolve.h"

#ifdef __OPENCL_VERSION__
kernel void convolve(int width, int height, constant float *weights,
                     global const float *restrict in, global float *restrict out)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int row = clamp(y + dy, 0, height - 1), column = clamp(x + dx, 0, width - 1);
            sum += weights[(dy + RADIUS) * SIDE + dx + RADIUS] * in[row * width + column];
        }
    out[y * width + x] = sum;
}
#else
static void run(void)
{
    LAUNCH(convolve, DIM(blocks_for(WIDTH, BLOCK), blocks_for(HEIGHT, BLOCK)), DIM(BLOCK, BLOCK),
           INT(WIDTH), INT(HEIGHT), ARRAY(data.weights), ARRAY(data.in), ARRAY(data.out));
}
#endif

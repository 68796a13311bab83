/* A 7x7 filter over an image, with its weights in constant memory and clamped edges. */
#define NAME "convolve"
#define CHECKSUM 861.7601
#define TOLERANCE 0.01

enum { WIDTH = 3840, HEIGHT = 2160, RADIUS = 3, SIDE = 2 * RADIUS + 1, BLOCK = 16 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *weights, *in, *out;
} data;

static void make_inputs(void)
{
    data.weights = fill(read_only(float, SIDE *SIDE), SIDE * SIDE, 1, -0.5, 0.5);
    data.in = fill(read_only(float, WIDTH *HEIGHT), WIDTH * HEIGHT, 2, -1, 1);
    data.out = read_write(float, WIDTH *HEIGHT);
}

static double checksum(void)
{
    return digest_floats(data.out, WIDTH * HEIGHT);
}
#endif

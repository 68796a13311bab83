/* Softmax, a warp to a row whose length is no multiple of 32. */
#define NAME "softmax"
#define CHECKSUM 178.468
#define TOLERANCE 0.02

enum { ROWS = 12288, COLUMNS = 1000, STEPS = 2, BLOCK = 128, WARP = 32 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *in, *out;
} data;

static void make_inputs(void)
{
    data.in = fill(read_only(float, ROWS *COLUMNS), ROWS * COLUMNS, 1, -4, 4);
    data.out = read_write(float, ROWS *COLUMNS);
}

static double checksum(void)
{
    return COLUMNS * digest_floats(data.out, ROWS * COLUMNS);
}
#endif

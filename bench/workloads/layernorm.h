/* Layer normalisation, a block to a row; its sums go through shuffles and shared memory. */
#define NAME "layernorm"
#define CHECKSUM 3059.648
#define TOLERANCE 0.02

enum { ROWS = 8192, COLUMNS = 1536, STEPS = 3, BLOCK = 256, WARP = 32 };
#define EPSILON 1e-5f

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *in, *weight, *bias, *out;
} data;

static void make_inputs(void)
{
    data.in = fill(read_only(float, ROWS *COLUMNS), ROWS * COLUMNS, 1, -1, 2);
    data.weight = fill(read_only(float, COLUMNS), COLUMNS, 2, 0.5, 1.5);
    data.bias = fill(read_only(float, COLUMNS), COLUMNS, 3, -1, 1);
    data.out = read_write(float, ROWS *COLUMNS);
}

static double checksum(void)
{
    return digest_floats(data.out, ROWS * COLUMNS);
}
#endif

/* A matrix transposed through padded 32x32 tiles in shared memory, by 32x8 blocks. */
#define NAME "transpose"
#define CHECKSUM 67095058136
#define TOLERANCE 0

enum { ROWS = 4000, COLUMNS = 4128, STEPS = 2, TILE = 32, BLOCK_ROWS = 8 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *in, *out;
} data;

static void make_inputs(void)
{
    data.in = fill(read_only(float, ROWS *COLUMNS), ROWS * COLUMNS, 1, -1, 1);
    data.out = read_write(float, ROWS *COLUMNS);
}

static double checksum(void)
{
    return digest_words(data.out, ROWS * COLUMNS);
}
#endif

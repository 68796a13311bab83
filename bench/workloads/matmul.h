/* C = A B in single precision, with 16x16 tiles in shared memory. */
#define NAME "matmul"
#define CHECKSUM -1547.425
#define TOLERANCE 0.05

enum { N = 800, TILE = 16 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *a, *b, *c;
} data;

static void make_inputs(void)
{
    data.a = fill(read_only(float, N *N), N * N, 1, -1, 1);
    data.b = fill(read_only(float, N *N), N * N, 2, -1, 1);
    data.c = read_write(float, N *N);
}

static double checksum(void)
{
    return digest_floats(data.c, N * N);
}
#endif

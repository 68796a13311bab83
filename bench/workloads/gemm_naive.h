/* C = alpha A B + beta C, a thread for each element, straight from global memory. */
#define NAME "gemm_naive"
#define CHECKSUM -3770.664
#define TOLERANCE 0.05

enum { N = 928, BLOCK = 16 };
#define ALPHA 0.5f
#define BETA 2.0f

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *a, *b, *c;
} data;

static void make_inputs(void)
{
    data.a = fill(read_only(float, N *N), N * N, 1, -1, 1);
    data.b = fill(read_only(float, N *N), N * N, 2, -1, 1);
    data.c = fill(read_write(float, N *N), N * N, 3, -1, 1);
}

static double checksum(void)
{
    return digest_floats(data.c, N * N);
}
#endif

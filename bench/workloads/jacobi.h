/* Five-point Jacobi sweeps with a fixed boundary, in 16x16 blocks. */
#define NAME "jacobi"
#define CHECKSUM 272.24636
#define TOLERANCE 0.001

enum { N = 4096, STEPS = 4, BLOCK = 16 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *grid[2];
} data;

static void make_inputs(void)
{
    for (int i = 0; i < 2; i++)
        data.grid[i] = fill(read_write(float, N *N), N * N, 1, -1, 1);
}

static double checksum(void)
{
    return digest_floats(data.grid[STEPS % 2], N * N);
}
#endif

/* C = alpha A B + beta C: 128x128 tiles, 8x8 elements in the registers of a thread, float4 loads.
 */
#define NAME "gemm_tiled"
#define CHECKSUM -2443.083
#define TOLERANCE 0.05

enum { N = 1024, TILE = 128, DEPTH = 8, PATCH = 8, BLOCK = TILE * TILE / (PATCH * PATCH) };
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

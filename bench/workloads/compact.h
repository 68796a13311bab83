/* Stream compaction in order: count in each block, scan the counts, then place by ballot. */
#define NAME "compact"
#define CHECKSUM 902708797670
#define TOLERANCE 0

enum { N = 1 << 24, BLOCK = 256, BLOCKS = N / BLOCK, WARP = 32 };
#define KEEP(value) ((value) > 0)

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *in, *out;
    int *offsets;
} data;

static void make_inputs(void)
{
    data.in = fill(read_only(float, N), N, 1, -1, 1);
    data.out = read_write(float, N);
    data.offsets = read_write(int, BLOCKS);
}

static double checksum(void)
{
    return digest_words(data.out, N);
}
#endif

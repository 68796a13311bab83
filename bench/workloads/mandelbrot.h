/* Escape times: a divergent loop. Each fused operation is spelt out, so the counts are exact. */
#define NAME "mandelbrot"
#define CHECKSUM 96236994934
#define TOLERANCE 0

enum { WIDTH = 1536, HEIGHT = 1024, LIMIT = 256, BLOCK = 16 };
#define PIXEL (1.0f / 512)

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    int *counts;
} data;

static void make_inputs(void)
{
    data.counts = read_write(int, WIDTH *HEIGHT);
}

static double checksum(void)
{
    return digest_words(data.counts, WIDTH * HEIGHT);
}
#endif

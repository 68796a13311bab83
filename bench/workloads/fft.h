/* Complex transforms of 1,024 points, a block each: radix 2, in place in shared memory. */
#define NAME "fft"
#define CHECKSUM 2476.609
#define TOLERANCE 0.02

enum { BITS = 10, POINTS = 1 << BITS, SIGNALS = 8192, BLOCK = POINTS / 2 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

#include <math.h>

/* Real and imaginary parts alternate. */
enum { FLOATS = 2 * POINTS * SIGNALS };

static struct {
    float *twiddles, *in, *out;
} data;

static void make_inputs(void)
{
    data.twiddles = read_only(float, POINTS);
    for (int k = 0; k < POINTS / 2; k++) {
        data.twiddles[2 * k] = (float)cos(2 * M_PI * k / POINTS);
        data.twiddles[2 * k + 1] = (float)-sin(2 * M_PI * k / POINTS);
    }
    data.in = fill(read_only(float, FLOATS), FLOATS, 1, -0.125, 0.125);
    data.out = read_write(float, FLOATS);
}

static double checksum(void)
{
    return digest_floats(data.out, FLOATS);
}
#endif

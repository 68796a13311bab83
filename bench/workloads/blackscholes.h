/* European option prices: expf, logf, sqrtf and division. */
#define NAME "blackscholes"
#define CHECKSUM 232.499
#define TOLERANCE 0.25

enum { N = 4000000, STEPS = 2, BLOCK = 128 };
#define RATE 0.03f
#define VOLATILITY 0.25f

/* The normal distribution's tail over exp(-d^2 / 2): Abramowitz and Stegun, formula 26.2.17. */
#define TAIL_SCALE 0.2316419f
#define TAIL(t)          \
    (0.39894228f * (t) * \
     (0.31938153f +      \
      (t) * (-0.356563782f + (t) * (1.781477937f + (t) * (-1.821255978f + (t) * 1.330274429f)))))

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    float *spot, *strike, *years, *call, *put;
} data;

static void make_inputs(void)
{
    data.spot = fill(read_only(float, N), N, 1, 20, 60);
    data.strike = fill(read_only(float, N), N, 2, 20, 60);
    data.years = fill(read_only(float, N), N, 3, 0.5, 8);
    data.call = read_write(float, N);
    data.put = read_write(float, N);
}

static double checksum(void)
{
    return digest_floats(data.call, N) + 2 * digest_floats(data.put, N);
}
#endif

#include "convolve.h"

static inline int clamp(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

static inline float filter(const float *weights, const float *const *rows, int x, bool near_edge)
{
    float sum = 0;
#pragma GCC unroll 7
    for (int i = 0; i < SIDE; i++)
#pragma GCC unroll 7
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            sum += weights[i * SIDE + dx + RADIUS] *
                   rows[i][near_edge ? clamp(x + dx, WIDTH) : x + dx];
    return sum;
}

/* Only the ends of a row are clamped, so that the rest is plain vector loads. */
static void convolve(const float *restrict weights, const float *restrict in, float *restrict out)
{
#pragma omp parallel for
    for (int y = 0; y < HEIGHT; y++) {
        const float *rows[SIDE];
        for (int i = 0; i < SIDE; i++)
            rows[i] = &in[clamp(y + i - RADIUS, HEIGHT) * WIDTH];
#pragma omp simd
        for (int x = RADIUS; x < WIDTH - RADIUS; x++)
            out[y * WIDTH + x] = filter(weights, rows, x, false);
        for (int x = 0; x < RADIUS; x++) {
            out[y * WIDTH + x] = filter(weights, rows, x, true);
            out[y * WIDTH + WIDTH - 1 - x] = filter(weights, rows, WIDTH - 1 - x, true);
        }
    }
}

static void run(void)
{
    convolve(on_device(data.weights), on_device(data.in), on_device(data.out));
}

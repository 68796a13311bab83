#include "fft.h"

enum { LANES = 8 };

/* The same point of several signals: every butterfly is then a whole vector, whatever its span. */
typedef float Vector __attribute__((vector_size(sizeof(float) * LANES)));

static void fft(const float *restrict twiddles, const float *restrict in, float *restrict out)
{
    int reversed[POINTS] = {0};
    for (int i = 1; i < POINTS; i++)
        reversed[i] = reversed[i / 2] / 2 + i % 2 * (POINTS / 2);

#pragma omp parallel for
    for (int first = 0; first < SIGNALS; first += LANES) {
        Vector points[POINTS][2];
        for (int i = 0; i < POINTS; i++)
            for (int part = 0; part < 2; part++)
                for (int lane = 0; lane < LANES; lane++)
                    points[reversed[i]][part][lane] = in[2 * ((first + lane) * POINTS + i) + part];
        for (int stage = 0, span = 1; stage < BITS; stage++, span *= 2)
            for (int group = 0; group < POINTS; group += 2 * span)
                for (int k = 0; k < span; k++) {
                    const float *twiddle = &twiddles[k << (BITS - stage)];
                    Vector *a = points[group + k], *b = points[group + k + span];
                    Vector x = b[0] * twiddle[0] - b[1] * twiddle[1];
                    Vector y = b[0] * twiddle[1] + b[1] * twiddle[0];
                    b[0] = a[0] - x;
                    b[1] = a[1] - y;
                    a[0] += x;
                    a[1] += y;
                }
        for (int lane = 0; lane < LANES; lane++)
            for (int i = 0; i < POINTS; i++)
                for (int part = 0; part < 2; part++)
                    out[2 * ((first + lane) * POINTS + i) + part] = points[i][part][lane];
    }
}

static void run(void)
{
    fft(on_device(data.twiddles), on_device(data.in), on_device(data.out));
}

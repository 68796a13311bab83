/* D2Q9 lattice Boltzmann (pull, BGK) on a periodic grid, with bounce-back in solid cells. */
#define NAME "lbm"
#define CHECKSUM -310.72538
#define TOLERANCE 0.002

enum { WIDTH = 1000, HEIGHT = 1000, CELLS = WIDTH * HEIGHT, Q = 9, STEPS = 6, BLOCK = 128 };
#define OMEGA 1.2f

/* clang-format off */
#define LATTICE \
    const int ex[Q] = {0, 1, 0, -1, 0, 1, -1, -1, 1}; \
    const int ey[Q] = {0, 0, 1, 0, -1, 1, 1, -1, -1}; \
    const int opposite[Q] = {0, 3, 4, 1, 2, 7, 8, 5, 6}
/* clang-format on */
#define WEIGHT(q) ((q) == 0 ? 4.0f / 9 : (q) < 5 ? 1.0f / 9 : 1.0f / 36)

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    int *solid;
    float *f[2]; /* [Q][HEIGHT][WIDTH] */
} data;

/* An array of discs in a fluid near rest. */
static void make_inputs(void)
{
    data.solid = read_only(int, CELLS);
    for (int i = 0; i < CELLS; i++) {
        int dx = i % WIDTH % 200 - 100, dy = i / WIDTH % 200 - 100;
        data.solid[i] = dx * dx + dy * dy < 30 * 30;
    }
    for (int i = 0; i < 2; i++)
        data.f[i] = read_write(float, Q *CELLS);
    for (int i = 0; i < Q * CELLS; i++)
        data.f[0][i] = WEIGHT(i / CELLS) * (float)random_between(1, i, 0.75, 1.25);
}

static double checksum(void)
{
    return digest_floats(data.f[STEPS % 2], Q * CELLS);
}
#endif

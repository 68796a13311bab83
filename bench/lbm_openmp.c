/* The peer of heddle-lbm's benchmark: D3Q19 BGK in float on a periodic cube, with the same layout
 * and arithmetic, as a vectorised loop in C with OpenMP. */
#include "lbm/lattice.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#define INLINE static inline __attribute__((always_inline))

enum { Q = 19, LINE = 32, STAGGER = (16 * 32 + 6) * LINE, HUGE_PAGE = 2 << 20 };
static const float omega = 1 / 0.8F;
static const double speed = 0.02;

INLINE float add_signed(float sum, int c, float value)
{
    return c > 0 ? sum + value : c < 0 ? sum - value : sum;
}

/* Populations are stored less their weights. */
INLINE void collide(float f[Q], float rate)
{
    float excess = f[0], u[3] = {-0.0F, -0.0F, -0.0F};
#pragma GCC unroll 19
    for (int i = 1; i < Q; i += 2) {
        excess += f[i] + f[i + 1];
#pragma GCC unroll 19
        for (int axis = 0; axis < 3; axis++)
            u[axis] = add_signed(u[axis], lbm_velocity(i, axis), f[i] - f[i + 1]);
    }
    float inverse = 1 / (1 + excess), keep = 1 - rate, linear = 3 * rate * (1 + excess);
#pragma GCC unroll 19
    for (int axis = 0; axis < 3; axis++)
        u[axis] *= inverse;
    float rest = rate * excess - linear / 2 * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    f[0] = keep * f[0] + (float)lbm_weight(Q, 0) * rest;
#pragma GCC unroll 19
    for (int i = 1; i < Q; i += 2) {
        float w = (float)lbm_weight(Q, i), cu = -0.0F;
#pragma GCC unroll 19
        for (int axis = 0; axis < 3; axis++)
            cu = add_signed(cu, lbm_velocity(i, axis), u[axis]);
        float odd = w * linear * cu, even = 1.5F * cu * odd + w * rest;
        f[i] = keep * f[i] + (even + odd);
        f[i + 1] = keep * f[i + 1] + (even - odd);
    }
}

/* A population that moves along x arrives at `behind` or `ahead` in its row. */
INLINE void update(float *const rows[Q], long behind, long x, long ahead)
{
    const long places[3] = {ahead, x, behind};
    float f[Q];
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++)
        f[i] = rows[i][places[lbm_velocity(i, 0) + 1]];
    collide(f, omega);
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++)
        rows[i][places[lbm_velocity(i, 0) + 1]] = f[lbm_opposite(i)];
}

static void update_row(const LbmGrid *grid, float *populations, int row, int parity)
{
    long n = grid->size[0];
    float *rows[Q];
#pragma GCC unroll 19
    for (int i = 0; i < Q; i++) {
        int at[3] = {parity * lbm_velocity(i, 0), row % n, row / n};
        rows[i] = populations + lbm_arriving(grid, at, i, parity);
    }
    if (parity) {
        update(rows, n - 1, 0, 1);
        update(rows, n - 2, n - 1, 0);
    }
#pragma omp simd
    for (long x = parity; x < n - parity; x++)
        update(rows, x - parity, x, x + parity);
}

/* Taylor and Green's vortices at equilibrium. Each row is first touched by its own thread. */
static float *create_populations(const LbmGrid *grid)
{
    size_t bytes = (Q * grid->stride * sizeof(float) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    float *populations = aligned_alloc(HUGE_PAGE, bytes);
    if (!populations) {
        fputs("lbm_openmp: out of memory\n", stderr);
        exit(1);
    }
    madvise(populations, bytes, MADV_HUGEPAGE);
    int n = grid->size[0];
#pragma omp parallel for
    for (int row = 0; row < n * n; row++) {
        for (int at[3] = {0, row % n, row / n}; at[0] < n; at[0]++) {
            double x = 2 * M_PI * (at[0] + 0.5) / n, y = 2 * M_PI * (at[1] + 0.5) / n;
            double u = -speed * cos(x) * sin(y), v = speed * sin(x) * cos(y);
            double density = 1 - 0.75 * speed * speed * (cos(2 * x) + cos(2 * y));
            float f[Q];
#pragma GCC unroll 19
            for (int i = 0; i < Q; i++) {
                double along = lbm_velocity(i, 0) * u + lbm_velocity(i, 1) * v;
                f[i] = (float)(lbm_weight(Q, i) * (density - 1 + 3 * density * along));
            }
            collide(f, 1);
#pragma GCC unroll 19
            for (int i = 0; i < Q; i++)
                populations[lbm_arriving(grid, at, i, 0)] = f[i];
        }
    }
    return populations;
}

/* After an even number of steps. */
static double kinetic_energy(const LbmGrid *grid, const float *populations)
{
    double energy = 0;
    for (int at[3] = {0}; at[2] < grid->size[2]; lbm_next_node(at, grid->size)) {
        double density = 1, momentum[3] = {0};
#pragma GCC unroll 19
        for (int i = 0; i < Q; i++) {
            double f = populations[lbm_arriving(grid, at, i, 0)];
            density += f;
#pragma GCC unroll 19
            for (int axis = 0; axis < 3; axis++)
                momentum[axis] += lbm_velocity(i, axis) * f;
        }
        for (int axis = 0; axis < 3; axis++)
            energy += momentum[axis] * momentum[axis] / (2 * density);
    }
    return energy;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    long n = argc == 3 ? strtol(argv[1], NULL, 10) : 0, steps = n ? strtol(argv[2], NULL, 10) : 0;
    if (n < LINE || n > 1024 || n % LINE || steps < 2 || steps % 2) {
        fputs("usage: lbm_openmp SIZE STEPS, with a multiple of 32 up to 1024 and even steps\n",
              stderr);
        return 2;
    }
    LbmGrid grid = {{n, n, n}, {n, n, n}, n, Q, 1, n * n * n + STAGGER};
    float *populations = create_populations(&grid);
    double start = seconds();
    for (long step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int row = 0; row < n * n; row++)
            update_row(&grid, populations, row, step % 2);
    }
    double mlups = 1e-6 * (double)(n * n * n * steps) / (seconds() - start);
    printf("{\"mlups\": %.2f, \"energy\": %.17g}\n", mlups, kinetic_energy(&grid, populations));
    free(populations);
    return 0;
}

/* The peer of examples/jacobi.cu: the same sweeps and the same report, in C with OpenMP. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { MAX_SWEEPS = 1000, HUGE_PAGE = 2 << 20 };
static const double tolerance = 1e-6;

/* Huge pages, each first touched by the thread that will sweep it. */
static double *create_grid(int n)
{
    size_t bytes = (sizeof(double) * n * n + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
    double *grid = aligned_alloc(HUGE_PAGE, bytes);
    if (!grid) {
        fputs("jacobi: out of memory\n", stderr);
        exit(1);
    }
    madvise(grid, bytes, MADV_HUGEPAGE);
#pragma omp parallel for
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            grid[y * n + x] = y == 0;
    return grid;
}

static double sweep(int n, const double *restrict in, double *restrict out)
{
    double error = 0;
#pragma omp parallel for reduction(max : error)
    for (int y = 1; y < n - 1; y++)
#pragma omp simd reduction(max : error)
        for (int i = y * n + 1; i < y * n + n - 1; i++) {
            double next = 0.25 * (in[i + 1] + in[i - 1] + in[i - n] + in[i + n]);
            out[i] = next;
            error = fmax(error, fabs(next - in[i]));
        }
    return error;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void describe_field(int n, const double *field)
{
    double sum = 0;
    for (int i = 0; i < n * n; i++)
        sum += field[i];
    printf("middle column, rows 1, 10 and 50: %.12f %.12f %.13f\n", field[n + n / 2],
           field[10 * n + n / 2], field[50 * n + n / 2]);
    printf("corners of row 1: %.12f %.12f; sum of all points: %.5f\n", field[n + 1],
           field[2 * n - 2], sum);
}

int main(int argc, char **argv)
{
    long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n < 64 || n > 32768) {
        fputs("usage: jacobi_openmp SIZE, with a size from 64 to 32768\n", stderr);
        return 2;
    }
    double *in = create_grid(n), *out = create_grid(n), error = 1, start = seconds();
    int sweeps = 0;
    for (; error > tolerance && sweeps < MAX_SWEEPS; sweeps++) {
        error = sweep(n, in, out);
        double *swept = out;
        out = in;
        in = swept;
        if (sweeps % 100 == 0)
            printf("%5d, %0.6f\n", sweeps, error);
    }
    printf("total: %.3f s\n", seconds() - start);
    printf("error after %d sweeps: %.10e\n", sweeps, error);
    describe_field(n, in);
    free(in);
    free(out);
    return 0;
}

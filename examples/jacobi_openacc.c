// jacobi.cu with OpenACC directives in place of kernels. See docs/offload.md.
//
//     gcc -O2 -fopenacc -foffload=nvptx-none -no-pie examples/jacobi_openacc.c -lm -o jacobi
//     ACC_DEVICE_TYPE=nvidia heddle run -- ./jacobi [SIZE]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_SWEEPS = 1000 };
static const double tolerance = 1e-6;

// Returns the largest change. Each gang takes whole rows, and its vector lanes walk along them.
static double sweep(long n, const double *restrict in, double *restrict out)
{
    double error = 0;
#pragma acc parallel loop gang present(in[0 : n * n], out[0 : n * n]) reduction(max : error)
    for (long y = 1; y < n - 1; y++) {
#pragma acc loop vector reduction(max : error)
        for (long x = 1; x < n - 1; x++) {
            long i = y * n + x;
            out[i] = 0.25 * (in[i + 1] + in[i - 1] + in[i - n] + in[i + n]);
            double change = fabs(out[i] - in[i]);
            error = change > error ? change : error;
        }
    }
    return error;
}

static double seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long n = argc > 1 ? strtol(argv[1], &end, 10) : 4096;
    if (argc > 2 || (end && *end) || n < 64 || n > 32768) {
        fprintf(stderr, "usage: jacobi [SIZE], with a size from 64 to 32768\n");
        return 2;
    }
    double *grids = calloc(2 * n * n, sizeof *grids), error = 1, elapsed = 0;
    if (!grids) {
        fprintf(stderr, "jacobi: out of memory\n");
        return 1;
    }
    double *grid[2] = {grids, grids + n * n};
    for (long x = 0; x < n; x++)
        grid[0][x] = grid[1][x] = 1;

    // Without this region, each sweep would copy both grids to the device and back.
    int sweeps = 0;
#pragma acc data copy(grids[0 : 2 * n * n])
    for (double start = seconds(); error > tolerance && sweeps < MAX_SWEEPS; sweeps++) {
        error = sweep(n, grid[sweeps % 2], grid[!(sweeps % 2)]);
        if (sweeps % 100 == 0)
            printf("%5d, %0.6f\n", sweeps, error);
        elapsed = seconds() - start;
    }

    const double *middle = grid[sweeps % 2] + n / 2;
    printf("total: %.3f s, %.0f sweeps/s\n", elapsed, sweeps / elapsed);
    printf("error after %d sweeps: %.10e\n", sweeps, error);
    printf("middle column, rows 1, 10 and 50: %.12f %.12f %.13f\n", middle[n], middle[10 * n],
           middle[50 * n]);
    free(grids);
    return 0;
}

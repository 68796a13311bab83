/* Prints the milliseconds that a Jacobi sweep takes. The flags choose among the directives. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 5, POINTS_A_ROUND = 1 << 26 };

static float sweep(long n, const float *restrict in, float *restrict out)
{
    float error = 0;
#pragma acc parallel loop gang present(in[0 : n * n], out[0 : n * n]) reduction(max : error)
#ifdef TARGET
#pragma omp target teams distribute parallel for reduction(max : error)
#else
#pragma omp parallel for reduction(max : error)
#endif
    for (long y = 1; y < n - 1; y++) {
#pragma acc loop vector reduction(max : error)
#pragma omp simd reduction(max : error)
        for (long x = 1; x < n - 1; x++) {
            long i = y * n + x;
            out[i] = 0.25F * (in[i + 1] + in[i - 1] + in[i - n] + in[i + n]);
            float change = fabsf(out[i] - in[i]);
            error = change > error ? change : error;
        }
    }
    return error;
}

int main(int count, char **arguments)
{
    long n = count > 1 ? strtol(arguments[1], NULL, 10) : 4096, size = n * n;
    long sweeps = 1 + POINTS_A_ROUND / size / (n < 1024 ? 8 : 1);
    float *grids = malloc(2 * size * sizeof *grids), error = 0;
    double best = INFINITY;
    for (long i = 0; i < 2 * size; i++)
        grids[i] = i % size < n ? 2 : 1;
#pragma acc data copyin(grids[0 : 2 * size])
#ifdef TARGET
#pragma omp target data map(to : grids[0 : 2 * size])
#endif
    for (long round = 0, done = 0; round < ROUNDS; round++) {
        struct timespec start, end;
        timespec_get(&start, TIME_UTC);
        for (long i = 0; i < sweeps; i++, done++)
            error = sweep(n, grids + done % 2 * size, grids + (1 - done % 2) * size);
        timespec_get(&end, TIME_UTC);
        best = fmin(best, (double)(end.tv_sec - start.tv_sec) * 1e3 +
                              (double)(end.tv_nsec - start.tv_nsec) * 1e-6);
    }
    printf("%.3f %.9f\n", best / (double)sweeps, error);
    free(grids);
    return 0;
}

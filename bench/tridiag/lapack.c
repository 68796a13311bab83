/* LAPACK's dgtsv, called for each system in an OpenMP loop. */
#include "peers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void dgtsv_(const int *size, const int *sides, double *lower, double *diagonal, double *upper,
            double *x, const int *stride, int *info);

static double time_gtsv(Arrays *host)
{
    const int size = (int)host->problem.size, one = 1;
    double *a = app_allocate(host->bytes, 1), *b = app_allocate(host->bytes, 1);
    double *c = app_allocate(host->bytes, 1), *x = host->arrays.x, best = INFINITY;
    for (int round = 0; round < 6; round++) {
        memcpy(a, host->arrays.a, host->bytes);
        memcpy(b, host->arrays.b, host->bytes);
        memcpy(c, host->arrays.c, host->bytes);
        memcpy(x, host->arrays.d, host->bytes);
        double start = app_seconds();
#pragma omp parallel for
        for (size_t system = 0; system < host->problem.systems; system++) {
            size_t at = system * size;
            int info;
            dgtsv_(&size, &one, a + at + 1, b + at, c + at, x + at, &size, &info);
        }
        best = fmin(best, app_seconds() - start);
    }
    free(a);
    free(b);
    free(c);
    return best;
}

const Peer peers[] = {{"dgtsv", TRIDIAG_CONSECUTIVE, true, true, time_gtsv}, {0}};

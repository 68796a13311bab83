#include "histogram.h"

static void histogram(int n, const unsigned char *restrict bytes, unsigned *restrict bins)
{
#pragma omp parallel for reduction(+ : bins[ : BINS])
    for (int i = 0; i < n; i++)
        bins[bytes[i]]++;
}

static void run(void)
{
    histogram(N, on_device(data.bytes), on_device(data.bins));
}

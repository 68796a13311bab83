#include "compact.h"

enum { CHUNK = 4096, CHUNKS = N / CHUNK };

static void compact(const float *restrict in, int *restrict offsets, float *restrict out)
{
    offsets[0] = 0;
#pragma omp parallel for
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        int kept = 0;
#pragma omp simd reduction(+ : kept)
        for (int i = chunk * CHUNK; i < (chunk + 1) * CHUNK; i++)
            kept += KEEP(in[i]);
        offsets[chunk + 1] = kept;
    }
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        offsets[chunk + 1] += offsets[chunk];

    /* Every value is stored and the unwanted are overwritten: there is no branch to mispredict. */
#pragma omp parallel for
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        float *next = &out[offsets[chunk]], *end = &out[offsets[chunk + 1]];
        for (const float *value = &in [chunk * CHUNK]; next < end; value++) {
            *next = *value;
            next += KEEP(*value);
        }
    }
}

static void run(void)
{
    compact(on_device(data.in), on_device(data.offsets), on_device(data.out));
}

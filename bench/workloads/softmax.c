#include "softmax.h"

static void softmax(int rows, int columns, const float *restrict in, float *restrict out)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        const float *x = &in[row * columns];
        float *y = &out[row * columns], largest = x[0], sum = 0;
#pragma omp simd reduction(max : largest)
        for (int i = 0; i < columns; i++)
            largest = fmaxf(largest, x[i]);
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < columns; i++) {
            y[i] = expf(x[i] - largest);
            sum += y[i];
        }
        float scale = 1 / sum;
#pragma omp simd
        for (int i = 0; i < columns; i++)
            y[i] *= scale;
    }
}

static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        softmax(ROWS, COLUMNS, on_device(data.in), on_device(data.out));
}

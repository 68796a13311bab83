#include "layernorm.h"

static void layernorm(int columns, const float *restrict in, const float *restrict weight,
                      const float *restrict bias, float *restrict out)
{
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++) {
        const float *x = &in[row * columns];
        float sum = 0, squares = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < columns; i++)
            sum += x[i];
        float mean = sum / columns;
#pragma omp simd reduction(+ : squares)
        for (int i = 0; i < columns; i++)
            squares += (x[i] - mean) * (x[i] - mean);
        float scale = 1 / sqrtf(squares / columns + EPSILON);
#pragma omp simd
        for (int i = 0; i < columns; i++)
            out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
    }
}

static void run(void)
{
    for (int step = 0; step < STEPS; step++)
        layernorm(COLUMNS, on_device(data.in), on_device(data.weight), on_device(data.bias),
                  on_device(data.out));
}

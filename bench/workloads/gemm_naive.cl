#include "gemm_naive.h"

#ifdef __OPENCL_VERSION__
kernel void gemm(int n, float alpha, global const float *a, global const float *b, float beta,
                 global float *c)
{
    int column = get_global_id(0), row = get_global_id(1);
    if (row < n && column < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + column];
        c[row * n + column] = alpha * sum + beta * c[row * n + column];
    }
}
#else
static void run(void)
{
    LAUNCH(gemm, DIM(blocks_for(N, BLOCK), blocks_for(N, BLOCK)), DIM(BLOCK, BLOCK), INT(N),
           FLOAT(ALPHA), ARRAY(data.a), ARRAY(data.b), FLOAT(BETA), ARRAY(data.c));
}
#endif

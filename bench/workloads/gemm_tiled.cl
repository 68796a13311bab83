#include "gemm_tiled.h"

#ifdef __OPENCL_VERSION__
kernel void gemm(int n, float alpha, global const float *restrict a, global const float *restrict b,
                 float beta, global float *restrict c)
{
    local float a_tile[DEPTH][TILE], b_tile[DEPTH][TILE];
    int t = get_local_id(0);
    int top = t / (TILE / PATCH) * PATCH, left = t % (TILE / PATCH) * PATCH;
    int a_row = t / (DEPTH / 4), a_column = t % (DEPTH / 4) * 4;
    int b_row = t / (TILE / 4), b_column = t % (TILE / 4) * 4;
    a += get_group_id(1) * TILE * n;
    b += get_group_id(0) * TILE;
    c += get_group_id(1) * TILE * n + get_group_id(0) * TILE;

    float sums[PATCH][PATCH] = {{0}};
    for (int start = 0; start < n; start += DEPTH) {
        float4 four = vload4(0, &a[a_row * n + start + a_column]);
        a_tile[a_column][a_row] = four.x;
        a_tile[a_column + 1][a_row] = four.y;
        a_tile[a_column + 2][a_row] = four.z;
        a_tile[a_column + 3][a_row] = four.w;
        vstore4(vload4(0, &b[(start + b_row) * n + b_column]), 0, &b_tile[b_row][b_column]);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
#pragma unroll
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = a_tile[k][top + i];
                from_b[i] = b_tile[k][left + i];
            }
#pragma unroll
            for (int i = 0; i < PATCH; i++)
#pragma unroll
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += from_a[i] * from_b[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < PATCH; i++)
#pragma unroll
        for (int j = 0; j < PATCH; j += 4) {
            global float *out = &c[(top + i) * n + left + j];
            float4 four = (float4)(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
            vstore4(alpha * four + beta * vload4(0, out), 0, out);
        }
}
#else
static void run(void)
{
    LAUNCH(gemm, DIM(N / TILE, N / TILE), DIM(BLOCK, 1), INT(N), FLOAT(ALPHA), ARRAY(data.a),
           ARRAY(data.b), FLOAT(BETA), ARRAY(data.c));
}
#endif

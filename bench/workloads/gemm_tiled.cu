#include "gemm_tiled.h"

__global__ void __launch_bounds__(BLOCK)
    gemm(int n, float alpha, const float *__restrict__ a, const float *__restrict__ b, float beta,
         float *__restrict__ c)
{
    __shared__ __align__(16) float a_tile[DEPTH][TILE], b_tile[DEPTH][TILE];
    int t = threadIdx.x;
    int top = t / (TILE / PATCH) * PATCH, left = t % (TILE / PATCH) * PATCH;
    int a_row = t / (DEPTH / 4), a_column = t % (DEPTH / 4) * 4;
    int b_row = t / (TILE / 4), b_column = t % (TILE / 4) * 4;
    a += blockIdx.y * TILE * n;
    b += blockIdx.x * TILE;
    c += blockIdx.y * TILE * n + blockIdx.x * TILE;

    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < n; start += DEPTH) {
        // A is transposed on the way, so that a thread's eight rows are neighbours.
        float4 four = *reinterpret_cast<const float4 *>(&a[a_row * n + start + a_column]);
        a_tile[a_column][a_row] = four.x;
        a_tile[a_column + 1][a_row] = four.y;
        a_tile[a_column + 2][a_row] = four.z;
        a_tile[a_column + 3][a_row] = four.w;
        *reinterpret_cast<float4 *>(&b_tile[b_row][b_column]) =
            *reinterpret_cast<const float4 *>(&b[(start + b_row) * n + b_column]);
        __syncthreads();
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
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < PATCH; i++)
#pragma unroll
        for (int j = 0; j < PATCH; j += 4) {
            float4 *out = reinterpret_cast<float4 *>(&c[(top + i) * n + left + j]), old = *out;
            *out = make_float4(
                alpha * sums[i][j] + beta * old.x, alpha * sums[i][j + 1] + beta * old.y,
                alpha * sums[i][j + 2] + beta * old.z, alpha * sums[i][j + 3] + beta * old.w);
        }
}

static void run(void)
{
    gemm<<<dim3(N / TILE, N / TILE), BLOCK>>>(N, ALPHA, on_device(data.a), on_device(data.b), BETA,
                                              on_device(data.c));
}

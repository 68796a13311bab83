/* C = alpha A B + beta C for a CPU: a packed panel of B, and a tile of C in eight registers. */
#ifdef __AVX512F__
enum { LANES = 16 };
#else
enum { LANES = 8 };
#endif
enum { TILE_ROWS = 4, TILE_VECTORS = 2, TILE_COLUMNS = TILE_VECTORS * LANES };
_Static_assert(N % TILE_COLUMNS == 0, "there is no code for partial tiles");

typedef float Vector __attribute__((vector_size(sizeof(float) * LANES), aligned(4), may_alias));

static void gemm(float alpha, const float *restrict a, const float *restrict b, float beta,
                 float *restrict c)
{
#pragma omp parallel for
    for (int left = 0; left < N; left += TILE_COLUMNS) {
        _Alignas(64) Vector panel[N][TILE_VECTORS];
        for (int k = 0; k < N; k++)
            memcpy(panel[k], &b[k * N + left], sizeof panel[k]);
        for (int top = 0; top < N; top += TILE_ROWS) {
            Vector sums[TILE_ROWS][TILE_VECTORS] = {0};
            for (int k = 0; k < N; k++)
                for (int row = 0; row < TILE_ROWS; row++)
                    for (int i = 0; i < TILE_VECTORS; i++)
                        sums[row][i] += a[(top + row) * N + k] * panel[k][i];
            for (int row = 0; row < TILE_ROWS; row++) {
                Vector *out = (Vector *)&c[(top + row) * N + left];
                for (int i = 0; i < TILE_VECTORS; i++)
                    out[i] = alpha * sums[row][i] + beta * out[i];
            }
        }
    }
}

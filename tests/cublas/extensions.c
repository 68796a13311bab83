/* cuBLAS's own routines: batches, small systems, and mixed types. */
#include "matrices.h"

#include <cublasLt.h>
#include <math.h>

enum { CASES = 8, BATCH = 3 };

#define V(matrix) (matrix).data, (matrix).ld

static Matrix integers(int count)
{
    cudaDataType whole = type;
    type = CUDA_R_32I;
    Matrix made = vector(count, 1);
    type = whole;
    return made;
}

/* Matrices of one shape, evenly spaced, and an array of pointers to them. */
typedef struct {
    Matrix items[BATCH];
    long long stride;
    void *pointers;
    int ld;
} Batch;

static Batch batch_of(int rows, int columns, cublasOperation_t op, size_t element)
{
    Matrix shape = {op ? columns : rows, op ? rows : columns, .op = op};
    shape.ld = shape.rows + 4 - (shape.rows % 4);
    Batch batch = {.pointers = integers(2 * BATCH).data, .ld = shape.ld};
    for (int i = 0; i < BATCH; i++) {
        batch.items[i] = make(shape);
        ((void **)batch.pointers)[i] = batch.items[i].data;
    }
    batch.stride = ((char *)batch.items[1].data - (char *)batch.items[0].data) / (long long)element;
    return batch;
}

#define POINTERS(batch) (batch).pointers, (batch).ld
#define STRIDED(batch) (batch).items[0].data, (batch).ld, (batch).stride
#define EACH(i) for (int(i) = 0; (i) < BATCH; (i)++)

static size_t size_of(cudaDataType of)
{
    return of == CUDA_R_8I                         ? 1
           : of == CUDA_R_16F || of == CUDA_R_16BF ? 2
           : of == CUDA_R_32F || of == CUDA_R_32I  ? 4
           : of == CUDA_C_64F                      ? 16
                                                   : 8;
}

static Batch batch(int rows, int columns, int op)
{
    return batch_of(rows, columns, (cublasOperation_t)op, size_of(type));
}

static void batched_products(int m, int n, int k)
{
    Batch a = batch(m, k, pick(3)), b = batch(k, n, pick(3)), c = batch(m, n, 0);
    Batch x = batch(k, 1, 0), y = batch(m, 1, 0);
    Matrix alpha = factor(false), beta = factor(false), *first = a.items;
    CALL(gemmBatched, first->op, b.items->op, m, n, k, alpha.data, POINTERS(a), POINTERS(b),
         beta.data, POINTERS(c), BATCH);
    CALL(gemmStridedBatched, first->op, b.items->op, m, n, k, alpha.data, STRIDED(a), V(b.items[0]),
         0, beta.data, STRIDED(c), BATCH);
    CALL(gemvBatched, first->op, first->rows, first->columns, alpha.data, POINTERS(a), x.pointers,
         1, beta.data, y.pointers, 1, BATCH);
    CALL(gemvStridedBatched, first->op, first->rows, first->columns, alpha.data, STRIDED(a),
         x.items->data, 1, x.stride, beta.data, y.items->data, 1, y.stride, BATCH);
    EACH(i)
    {
        multiply(alpha.plain[0], a.items[i], b.items[i], beta.plain[0], c.items[i]);
        multiply(alpha.plain[0], a.items[i], b.items[0], beta.plain[0], c.items[i]);
        multiply(alpha.plain[0], a.items[i], x.items[i], beta.plain[0], y.items[i]);
        multiply(alpha.plain[0], a.items[i], x.items[i], beta.plain[0], y.items[i]);
        AGREES(c.items[i]), AGREES(y.items[i]);
    }
}

static void elementwise(int m, int n)
{
    Matrix a = general(m, n, (cublasOperation_t)pick(3)),
           b = general(m, n, (cublasOperation_t)pick(3));
    Matrix c = general(m, n, CUBLAS_OP_N), alpha = factor(false), beta = factor(false);
    cublasSideMode_t side = (cublasSideMode_t)pick(2);
    Matrix x = vector(side ? n : m, pick(2) ? -2 : 1);
    CALL(geam, a.op, b.op, m, n, alpha.data, V(a), beta.data, beta.plain[0] != 0 ? b.data : NULL,
         b.ld, V(c));
    CALL(dgmm, side, m, n, V(c), V(x), V(c));
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            *place(&c, i, j) = get(&x, side ? j : i, 0) *
                               ((alpha.plain[0] * get(&a, i, j)) + (beta.plain[0] * get(&b, i, j)));
    AGREES(c);
}

static void packing(int n)
{
    Matrix shape = {n, n, .structure = SYMMETRIC, .uplo = (cublasFillMode_t)pick(2)};
    Matrix from = make(shape), to = make(shape);
    shape.storage = PACKED;
    Matrix packed = make(shape);
    CALL(trttp, from.uplo, n, V(from), packed.data);
    CALL(tpttr, from.uplo, n, packed.data, V(to));
    for (int i = 0; i < n * n; i++)
        if (place(&to, i % n, i / n))
            *place(&to, i % n, i / n) = *place(&packed, i % n, i / n) = get(&from, i % n, i / n);
    AGREES(packed), AGREES(to);
}

/* Well conditioned, with its large elements off the diagonal if it `needs_pivots`. */
static Batch systems(int m, int n, bool needs_pivots)
{
    Batch a = batch(m, n, 0);
    EACH(i)
    {
        for (int j = 0; j < n; j++)
            *place(&a.items[i], (j + needs_pivots) % n, j) = 4 * m;
        upload(&a.items[i]);
    }
    return a;
}

/* Right sides whose solutions are the plain copies. */
static Batch sides_for(const Batch *a, cublasOperation_t op, int count)
{
    Batch b = batch(a->items->rows, count, 0), x = batch(a->items->columns, count, 0);
    EACH(i)
    {
        multiply(1, with_op(a->items[i], op), x.items[i], 0, b.items[i]);
        upload(&b.items[i]);
        for (int k = 0; k < b.items->rows * count; k++) {
            int row = k % b.items->rows, column = k / b.items->rows;
            *place(&b.items[i], row, column) =
                row < x.items->rows ? get(&x.items[i], row, column) : 0;
        }
    }
    return b;
}

static void check_inverses(const Batch *a, const Batch *inverses)
{
    int n = a->items->rows;
    Matrix product = general(n, n, CUBLAS_OP_N);
    EACH(i)
    {
        download(&inverses->items[i]);
        multiply(1, a->items[i], inverses->items[i], 0, product);
        for (int k = 0; k < n * n; k++)
            CHECK(cabs(get(&product, k % n, k / n) - (k % n == k / n)) < 1e-4);
    }
}

static void factorisations(int n, bool pivots)
{
    cublasOperation_t op = (cublasOperation_t)pick(3);
    Batch a = systems(n, n, pivots), b = sides_for(&a, op, 2), inverses = batch(n, n, 0);
    Matrix order = integers(n * BATCH), info = integers(BATCH);
    int status = 1;
    EACH(i) info.plain[i] = 0;
    CALL(matinvBatched, n, POINTERS(a), POINTERS(inverses), info.data, BATCH);
    check_inverses(&a, &inverses);
    CALL(getrfBatched, n, POINTERS(a), pivots ? order.data : NULL, info.data, BATCH);
    AGREES(info);
    CALL(getrsBatched, op, n, 2, POINTERS(a), pivots ? order.data : NULL, POINTERS(b), &status,
         BATCH);
    EQUAL(status, 0);
    EACH(i) AGREES(b.items[i]);
    inverses = batch(n, n, 0);
    CALL(getriBatched, n, POINTERS(a), pivots ? order.data : NULL, POINTERS(inverses), info.data,
         BATCH);
    check_inverses(&a, &inverses);

    for (int i = 0; i < n; i++)
        *place(&a.items[1], i, n - 1) = 0;
    EACH(i) upload(&a.items[i]);
    CALL(getrfBatched, n, POINTERS(a), order.data, info.data, BATCH);
    info.plain[1] = n;
    AGREES(info);
}

static void least_squares(int m, int n)
{
    Batch a = systems(m, n, false), b = sides_for(&a, CUBLAS_OP_N, 2), tau = batch(n, 1, 0);
    int status = 1;
    CALL(gelsBatched, CUBLAS_OP_N, m, n, 2, POINTERS(a), POINTERS(b), &status, NULL, BATCH);
    EACH(i) AGREES(b.items[i]);

    EACH(i) upload(&a.items[i]);
    double squares = 0;
    for (int i = 0; i < m; i++)
        squares += pow(cabs(get(&a.items[2], i, 0)), 2);
    CALL(geqrfBatched, m, n, POINTERS(a), tau.pointers, &status, BATCH);
    EACH(i) download(&a.items[i]);
    CHECK(!status && fabs(cabs(get(&a.items[2], 0, 0)) - sqrt(squares)) < 1e-4);

    a = systems(n, n, false);
    EACH(i) a.items[i].structure = TRIANGULAR;
    b = sides_for(&a, CUBLAS_OP_T, 2);
    CALL(trsmBatched, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_NON_UNIT,
         n, 2, scalar(1).data, POINTERS(a), POINTERS(b), BATCH);
    EACH(i) AGREES(b.items[i]);
}

void test_extensions(void)
{
    for (int i = 0; i < CASES; i++) {
        begin();
        batched_products(i ? 1 + pick(9) : 90, i ? pick(9) : 80, i ? 1 + pick(9) : 40);
        elementwise(i ? pick(40) : 400, i ? pick(40) : 350);
        packing(1 + pick(9));
        begin();
        factorisations(1 + pick(12), i % 2);
        begin();
        least_squares(8 + pick(4), 1 + pick(8));
    }
}

/* ---- Mixed types ---- */

typedef struct {
    cudaDataType in, out, scalar;
    cublasComputeType_t compute;
} Mixture;

static void mixed_products(Mixture types, int m, int n, int k)
{
    type = types.in;
    Batch a = batch(m, k, 1), b = batch(k, n, 0);
    type = types.out;
    Batch c = batch(m, n, 0);
    type = types.scalar;
    Matrix alpha = scalar(1), beta = scalar(pick(2));
#define TYPED(batch, of) (batch).items[0].data, of, (batch).ld
    GIVES(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha.data, TYPED(a, types.in),
                       TYPED(b, types.in), beta.data, TYPED(c, types.out), types.compute,
                       CUBLAS_GEMM_DEFAULT),
          SUCCESS);
    multiply(1, a.items[0], b.items[0], beta.plain[0], c.items[0]);
    AGREES(c.items[0]);
    GIVES(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha.data,
                                     TYPED(a, types.in), a.stride, TYPED(b, types.in), b.stride,
                                     beta.data, TYPED(c, types.out), c.stride, BATCH, types.compute,
                                     CUBLAS_GEMM_DEFAULT_TENSOR_OP),
          SUCCESS);
    GIVES(cublasGemmBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, alpha.data, a.pointers,
                              types.in, a.ld, b.pointers, types.in, b.ld, beta.data, c.pointers,
                              types.out, c.ld, BATCH, types.compute, CUBLAS_GEMM_DEFAULT),
          SUCCESS);
    EACH(i)
    {
        multiply(1, a.items[i], b.items[i], beta.plain[0], c.items[i]);
        multiply(1, a.items[i], b.items[i], beta.plain[0], c.items[i]);
        AGREES(c.items[i]);
    }
}

static void narrow_vectors(cudaDataType narrow, int n)
{
    type = narrow;
    Matrix x = vector(n, 2), y = vector(n, -1), product = scalar(0);
    type = CUDA_R_32F;
    Matrix alpha = scalar(-2);
    GIVES(cublasDotEx(handle, n, x.data, narrow, 2, y.data, narrow, -1, product.data, narrow,
                      CUDA_R_32F),
          SUCCESS);
    GIVES(cublasAxpyEx(handle, n, alpha.data, CUDA_R_32F, x.data, narrow, 2, y.data, narrow, -1,
                       CUDA_R_32F),
          SUCCESS);
    GIVES(cublasScalEx(handle, n, alpha.data, CUDA_R_32F, x.data, narrow, 2, CUDA_R_32F), SUCCESS);
    multiply(1, with_op(x, CUBLAS_OP_N), y, 0, product);
    for (int i = 0; i < n; i++)
        *place(&y, 0, i) += *place(&x, 0, i) *= -2;
    AGREES(product), AGREES(x), AGREES(y);
}

/* Every half, scaled by factors that make it round, underflow and overflow. */
static void rounding_of_halves(void)
{
    enum { COUNT = 1 << 16 };
    static const float factors[] = {1, 1.5F, 1.0F / 3, 0x1p-9F, 1001};
    type = CUDA_R_32F;
    uint16_t *bits = vector(COUNT, 1).data;
    for (size_t k = 0; k < sizeof factors / sizeof *factors; k++) {
        for (int i = 0; i < COUNT; i++)
            bits[i] = (uint16_t)i;
        GIVES(cublasScalEx(handle, COUNT, scalar(factors[k]).data, CUDA_R_32F, bits, CUDA_R_16F, 1,
                           CUDA_R_32F),
              SUCCESS);
        OK(cudaDeviceSynchronize());
        for (int i = 0; i < COUNT; i++) {
            union {
                uint16_t bits;
                _Float16 value;
            } wanted = {(uint16_t)i};
            float exact = (float)wanted.value * factors[k];
            wanted.value = (_Float16)exact;
            CHECK(isnan(exact) ? (bits[i] & 0x7fff) > 0x7c00 : bits[i] == wanted.bits);
        }
    }
}

/* ---- cublasLt ---- */

static cublasLtMatrixLayout_t layout_of(const Matrix *matrix, bool by_rows)
{
    cublasLtMatrixLayout_t layout;
    cublasLtOrder_t order = (cublasLtOrder_t)by_rows;
    EQUAL(cublasLtMatrixLayoutCreate(&layout, matrix->type,
                                     by_rows ? matrix->columns : matrix->rows,
                                     by_rows ? matrix->rows : matrix->columns, matrix->ld),
          0);
    EQUAL(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order,
                                           sizeof order),
          0);
    return layout;
}

static double activate(cublasLtEpilogue_t epilogue, double x)
{
    if (epilogue & CUBLASLT_EPILOGUE_GELU)
        return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + (0.044715 * x * x * x))));
    return epilogue & CUBLASLT_EPILOGUE_RELU ? fmax(x, 0) : x;
}

static void described_product(cublasLtEpilogue_t epilogue, bool by_rows, int m, int n, int k)
{
    type = CUDA_R_32F;
    bool a_by_rows = by_rows && pick(2);
    cublasOperation_t transa = (cublasOperation_t)pick(2);
    Matrix a = batch(m, k, transa ^ a_by_rows).items[0], b = batch(k, n, by_rows).items[0];
    Matrix c = batch(m, n, by_rows).items[0], d = batch(m, n, by_rows).items[0],
           bias = vector(m, 1);
    Matrix kept = batch(m, n, 0).items[0];
    int64_t kept_ld = kept.ld;
    cublasLtHandle_t light;
    cublasLtMatmulDesc_t product;
    EQUAL(cublasLtCreate(&light), 0);
    EQUAL(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F), 0);
#define SET(attribute, value)                                                                 \
    EQUAL(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_##attribute, &(value), \
                                         sizeof(value)),                                      \
          0)
    SET(TRANSA, transa), SET(EPILOGUE, epilogue);
    if (epilogue & CUBLASLT_EPILOGUE_BIAS)
        SET(BIAS_POINTER, bias.data);
    if (epilogue >= CUBLASLT_EPILOGUE_GELU_AUX)
        SET(EPILOGUE_AUX_POINTER, kept.data), SET(EPILOGUE_AUX_LD, kept_ld);
    cublasLtMatrixLayout_t layouts[] = {layout_of(&a, a_by_rows), layout_of(&b, by_rows),
                                        layout_of(&c, by_rows)};
    GIVES(cublasLtMatmul(light, product, &(float){0.25F}, a.data, layouts[0], b.data, layouts[1],
                         &(float){1}, c.data, layouts[2], d.data, layouts[2], NULL, NULL, 0, NULL),
          SUCCESS);
    AGREES(c);
    multiply(0.25, a, b, 1, c);
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++) {
            double x =
                creal(get(&c, i, j) + (epilogue & CUBLASLT_EPILOGUE_BIAS ? bias.plain[i] : 0));
            double at = creal(get(&kept, i, j));
            double slope = (activate(CUBLASLT_EPILOGUE_GELU, at + 1e-6) -
                            activate(CUBLASLT_EPILOGUE_GELU, at)) /
                           1e-6;
            *(by_rows ? place(&d, j, i) : place(&d, i, j)) =
                epilogue == CUBLASLT_EPILOGUE_DGELU ? x * slope : activate(epilogue, x);
            if (epilogue == CUBLASLT_EPILOGUE_GELU_AUX_BIAS)
                *place(&kept, i, j) = x;
        }
    AGREES(d), AGREES(kept);
    for (int i = 0; i < 3; i++)
        EQUAL(cublasLtMatrixLayoutDestroy(layouts[i]), 0);
    EQUAL(cublasLtMatmulDescDestroy(product) | cublasLtDestroy(light), 0);
}

void test_mixed_types(void)
{
    static const Mixture mixtures[] = {
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
        {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
        {CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
        {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F},
    };
    static const cublasLtEpilogue_t epilogues[] = {
        CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_DGELU};
    for (size_t i = 0; i < sizeof mixtures / sizeof *mixtures; i++) {
        begin();
        mixed_products(mixtures[i], i == 1 ? 232 : 12, i == 1 ? 172 : 8, 12);
        narrow_vectors(i % 2 ? CUDA_R_16F : CUDA_R_16BF, 30);
        begin();
        described_product(epilogues[i < 4 ? i : 0], i >= 4, i == 2 ? 232 : 12, i == 2 ? 172 : 8,
                          12);
    }
    begin();
    rounding_of_halves();
}

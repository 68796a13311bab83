/* Levels 1 to 3, with options, strides and sizes picked at random. Some are cut into parts. */
#include "matrices.h"

#include <math.h>

enum { CASES = 16 };

#define V(vector) (vector).data, (vector).ld

static int increment(void)
{
    return (int[]){1, 1, 2, -1, -2}[pick(5)];
}

static Matrix real_result(void)
{
    cudaDataType whole = type;
    type = type == CUDA_R_32F || type == CUDA_C_32F ? CUDA_R_32F : CUDA_R_64F;
    Matrix result = scalar(7);
    type = whole;
    return result;
}

static void reductions(int n)
{
    Matrix x = vector(n, 1 + pick(2)), y = vector(n, increment()), product = scalar(7);
    Matrix sum = real_result(), norm = real_result();
    cudaDataType whole = type;
    type = CUDA_R_32I;
    Matrix largest = scalar(7), smallest = scalar(7);
    type = whole;
    for (int i = 0; i < n; i++)
        *place(&x, 0, i) = i == n - 1 - (n / 9)              ? 9
                           : get(&x, i, 0) != 0 || i > n / 2 ? get(&x, i, 0)
                                                             : 1;
    upload(&x);
    double most = -1, least = INFINITY, squares = 0;
    sum.plain[0] = largest.plain[0] = smallest.plain[0] = 0;
    for (int i = 0; i < n; i++) {
        Number value = get(&x, i, 0);
        double size = fabs(creal(value)) + fabs(cimag(value));
        sum.plain[0] += size;
        squares += creal(value * conj(value));
        largest.plain[0] = size > most ? i + 1 : largest.plain[0];
        smallest.plain[0] = size < least ? i + 1 : smallest.plain[0];
        most = fmax(most, size);
        least = fmin(least, size);
    }
    norm.plain[0] = sqrt(squares);
    BY_TYPE(Sasum, Dasum, Scasum, Dzasum, n, V(x), sum.data);
    BY_TYPE(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, V(x), norm.data);
    BY_TYPE(Isamax, Idamax, Icamax, Izamax, n, V(x), largest.data);
    BY_TYPE(Isamin, Idamin, Icamin, Izamin, n, V(x), smallest.data);
    AGREES(sum), AGREES(norm), AGREES(largest), AGREES(smallest);

    multiply(1, with_op(y, CUBLAS_OP_N), x, 0, product);
    EITHER(dot, dotu, n, V(x), V(y), product.data);
    AGREES(product);
    product.plain[0] = 0;
    for (int i = 0; i < n; i++)
        product.plain[0] += conj(get(&x, i, 0)) * get(&y, i, 0);
    EITHER(dot_64, dotc_64, n, V(x), V(y), product.data);
    AGREES(product);
}

static void elementwise(int n)
{
    Matrix x = vector(n, 1 + pick(2)), y = vector(n, increment()), z = vector(n, increment());
    Matrix alpha = factor(false), real = factor(true), c = factor(true);
    Number a = alpha.plain[0], r = real.plain[0];
    CALL(axpy, n, alpha.data, V(x), V(y));
    CALL(scal, n, alpha.data, V(x));
    CALL(swap, n, V(x), V(y));
    BY_TYPE(Sscal, Dscal, Csscal, Zdscal, n, real.data, V(x));
    CALL(rot, n, V(x), V(y), c.data, alpha.data);
    BY_TYPE(Srot, Drot, Csrot, Zdrot, n, V(x), V(y), c.data, real.data);
    CALL(copy, n, V(y), V(z));
    for (int i = 0; i < n; i++) {
        Number u = r * (get(&y, i, 0) + (a * get(&x, i, 0))), v = a * get(&x, i, 0);
        Number p = (c.plain[0] * u) + (a * v), q = (c.plain[0] * v) - (conj(a) * u);
        *place(&x, 0, i) = (c.plain[0] * p) + (r * q);
        *place(&z, 0, i) = *place(&y, 0, i) = (c.plain[0] * q) - (r * p);
    }
    AGREES(x), AGREES(y), AGREES(z);
}

/* Each rotation, applied to the pair that it was made from, leaves a zero. */
static void rotations(void)
{
    Matrix a = scalar(3), b = scalar(is_complex() ? 4 * I : 4), c = real_result(), s = scalar(0);
    CALL(rotg, a.data, b.data, c.data, s.data);
    a.plain[0] = 5, c.plain[0] = 0.6, s.plain[0] = is_complex() ? -0.8 * I : 0.8;
    AGREES(a), AGREES(c), AGREES(s);
    if (is_complex())
        return;
    Matrix d1 = scalar(1), d2 = scalar(1), x1 = scalar(4), y1 = scalar(2), param = scalar(0);
    Matrix x = vector(1, 1), y = vector(1, 1);
    x.plain[0] = 4, y.plain[0] = 2;
    upload(&x), upload(&y);
    BY_TYPE(Srotmg, Drotmg, Srotmg, Drotmg, d1.data, d2.data, x1.data, y1.data, param.data);
    BY_TYPE(Srotm, Drotm, Srotm, Drotm, 1, V(x), V(y), param.data);
    x.plain[0] = x1.plain[0] = 5, y.plain[0] = 0;
    AGREES(x), AGREES(y), AGREES(x1);
}

void test_level_1(void)
{
    for (int i = 0; i < CASES; i++) {
        begin();
        reductions(i == 1 ? 140001 : i * 5);
        begin();
        elementwise(i == 1 ? 140001 : i * 5);
        rotations();
    }
}

/* ---- Level 2 ---- */

static Matrix square(int n, Structure structure, Storage storage)
{
    cublasFillMode_t uplo = (cublasFillMode_t)pick(2);
    int band = pick(4);
    bool is_triangular = structure == TRIANGULAR;
    return make((Matrix){n, n, 0, structure, storage, uplo ? 0 : band, uplo ? band : 0, uplo,
                         (cublasDiagType_t)(is_triangular && pick(2)),
                         .op = (cublasOperation_t)(is_triangular ? pick(3) : 0)});
}

static void general_products(int m, int n)
{
    cublasOperation_t op = (cublasOperation_t)pick(3);
    Matrix a = with_op(general(m, n, CUBLAS_OP_N), op), alpha = factor(false), beta = factor(false);
    Matrix band = make((Matrix){m, n, .storage = BAND, pick(3), pick(3), .op = op});
    Matrix x = vector(op ? m : n, increment()), y = vector(op ? n : m, increment());
    CALL(gemv, op, m, n, alpha.data, V(a), V(x), beta.data, V(y));
    multiply(alpha.plain[0], a, x, beta.plain[0], y);
    AGREES(y);
    CALL(gbmv, op, m, n, band.below, band.above, alpha.data, V(band), V(x), beta.data, V(y));
    multiply(alpha.plain[0], band, x, beta.plain[0], y);
    AGREES(y);

    x = vector(m, increment()), y = vector(n, increment()), a.op = CUBLAS_OP_N;
    EITHER(ger, geru, m, n, alpha.data, V(x), V(y), V(a));
    multiply(alpha.plain[0], x, with_op(y, CUBLAS_OP_N), 1, a);
    EITHER(ger, gerc, m, n, alpha.data, V(x), V(y), V(a));
    for (size_t i = 0; i < y.count; i++)
        y.plain[i] = conj(y.plain[i]);
    multiply(alpha.plain[0], x, with_op(y, CUBLAS_OP_N), 1, a);
    AGREES(a);
}

static Matrix adjoint_row(Matrix x, bool conjugates)
{
    Matrix row = general(1, x.columns, CUBLAS_OP_N);
    for (int i = 0; i < x.columns; i++)
        *place(&row, 0, i) = conjugates ? conj(get(&x, i, 0)) : get(&x, i, 0);
    return row;
}

static void self_adjoint(int n, Structure structure, Storage storage)
{
    bool conjugates = structure == HERMITIAN;
    Matrix a = square(n, structure, storage), x = vector(n, increment()),
           y = vector(n, increment());
    Matrix alpha = factor(false), beta = factor(false), first = factor(conjugates);
    if (storage == BAND) {
        EITHER(sbmv, hbmv, a.uplo, n, a.below + a.above, alpha.data, V(a), V(x), beta.data, V(y));
    } else if (storage == PACKED) {
        EITHER(spmv, hpmv, a.uplo, n, alpha.data, a.data, V(x), beta.data, V(y));
        EITHER(spr, hpr, a.uplo, n, first.data, V(x), a.data);
        EITHER(spr2, hpr2, a.uplo, n, alpha.data, V(x), V(y), a.data);
    } else if (conjugates) {
        EITHER(symv, hemv, a.uplo, n, alpha.data, V(a), V(x), beta.data, V(y));
        EITHER(syr, her, a.uplo, n, first.data, V(x), V(a));
        EITHER(syr2, her2, a.uplo, n, alpha.data, V(x), V(y), V(a));
    } else {
        CALL(symv, a.uplo, n, alpha.data, V(a), V(x), beta.data, V(y));
        CALL(syr, a.uplo, n, first.data, V(x), V(a));
        CALL(syr2, a.uplo, n, alpha.data, V(x), V(y), V(a));
    }
    multiply(alpha.plain[0], a, x, beta.plain[0], y);
    if (storage != BAND) {
        multiply(first.plain[0], x, adjoint_row(x, conjugates), 1, a);
        multiply(alpha.plain[0], x, adjoint_row(y, conjugates), 1, a);
        multiply(conjugates ? conj(alpha.plain[0]) : alpha.plain[0], y, adjoint_row(x, conjugates),
                 1, a);
    }
    AGREES(y), AGREES(a);
}

static void triangular(int n, Storage storage)
{
    Matrix a = square(n, TRIANGULAR, storage), x = vector(n, increment()), start = vector(n, 1);
    for (int i = 0; i < n; i++)
        start.plain[i] = get(&x, i, 0);
#define TRIANGLE(whole, band, packed)                                       \
    if (storage == FULL)                                                    \
        CALL(whole, a.uplo, a.op, a.diag, n, V(a), V(x));                   \
    else if (storage == BAND)                                               \
        CALL(band, a.uplo, a.op, a.diag, n, a.below + a.above, V(a), V(x)); \
    else                                                                    \
        CALL(packed, a.uplo, a.op, a.diag, n, a.data, V(x))
    TRIANGLE(trmv, tbmv, tpmv);
    multiply(1, a, x, 0, x);
    AGREES(x);
    TRIANGLE(trsv, tbsv, tpsv);
    for (int i = 0; i < n; i++)
        *place(&x, 0, i) = start.plain[i];
    AGREES(x);
}

void test_level_2(void)
{
    for (int i = 0; i < CASES; i++) {
        begin();
        general_products(i ? 1 + pick(20) : 410, i ? 1 + pick(20) : 390);
        self_adjoint(pick(20), SYMMETRIC, FULL);
        for (Storage storage = FULL; storage <= PACKED; storage++) {
            begin();
            self_adjoint(pick(20), HERMITIAN, storage);
            triangular(pick(9), storage);
        }
    }
}

/* ---- Level 3 ---- */

static void product(int m, int n, int k)
{
    Matrix a = general(m, k, (cublasOperation_t)pick(3)),
           b = general(k, n, (cublasOperation_t)pick(3));
    Matrix c = general(m, n, CUBLAS_OP_N), alpha = factor(false), beta = factor(false);
    if (pick(2))
        CALL(gemm, a.op, b.op, m, n, k, alpha.data, V(a), V(b), beta.data, V(c));
    else
        EITHER(gemm_64, gemm3m_64, a.op, b.op, m, n, k, alpha.data, V(a), V(b), beta.data, V(c));
    multiply(alpha.plain[0], a, b, beta.plain[0], c);
    AGREES(c);
}

static void one_sided(int order, int other)
{
    cublasSideMode_t side = (cublasSideMode_t)pick(2);
    int m = side ? other : order, n = side ? order : other;
    Matrix a = square(order, pick(2) ? SYMMETRIC : HERMITIAN, FULL),
           t = square(order, TRIANGULAR, FULL);
    Matrix b = general(m, n, CUBLAS_OP_N), c = general(m, n, CUBLAS_OP_N);
    Matrix alpha = factor(false), beta = factor(false), half = scalar(0.5);
    if (a.structure == SYMMETRIC)
        CALL(symm, side, a.uplo, m, n, alpha.data, V(a), V(b), beta.data, V(c));
    else
        EITHER(symm, hemm, side, a.uplo, m, n, alpha.data, V(a), V(b), beta.data, V(c));
    multiply(alpha.plain[0], side ? b : a, side ? a : b, beta.plain[0], c);
    AGREES(c);
    CALL(trmm, side, t.uplo, t.op, t.diag, m, n, alpha.data, V(t), V(b), V(c));
    multiply(alpha.plain[0], side ? b : t, side ? t : b, 0, c);
    AGREES(c), AGREES(b);
    CALL(trsm, side, t.uplo, t.op, t.diag, m, n, half.data, V(t), V(c));
    for (int j = 0; j < n; j++)
        for (int i = 0; i < m; i++)
            *place(&c, i, j) = alpha.plain[0] * get(&b, i, j) / 2;
    AGREES(c);
}

static void rank_k(int n, int k, bool conjugates)
{
    cublasOperation_t across = conjugates ? CUBLAS_OP_C : CUBLAS_OP_T;
    cublasOperation_t op = pick(2) ? across : CUBLAS_OP_N, other = op ? CUBLAS_OP_N : across;
    Matrix a = general(n, k, op), b = general(n, k, op);
    Matrix c = square(n, conjugates ? HERMITIAN : SYMMETRIC, FULL);
    Matrix first = factor(conjugates), alpha = factor(false), beta = factor(conjugates);
    if (conjugates) {
        EITHER(syrk, herk, c.uplo, op, n, k, first.data, V(a), beta.data, V(c));
        EITHER(syr2k, her2k, c.uplo, op, n, k, alpha.data, V(a), V(b), beta.data, V(c));
        EITHER(syrkx, herkx, c.uplo, op, n, k, first.data, V(b), V(b), beta.data, V(c));
    } else {
        CALL(syrk, c.uplo, op, n, k, first.data, V(a), beta.data, V(c));
        CALL(syr2k, c.uplo, op, n, k, alpha.data, V(a), V(b), beta.data, V(c));
        CALL(syrkx, c.uplo, op, n, k, first.data, V(a), V(b), beta.data, V(c));
    }
    multiply(first.plain[0], a, with_op(a, other), beta.plain[0], c);
    multiply(alpha.plain[0], a, with_op(b, other), beta.plain[0], c);
    multiply(conjugates ? conj(alpha.plain[0]) : alpha.plain[0], b, with_op(a, other), 1, c);
    multiply(first.plain[0], conjugates ? b : a, with_op(b, other), beta.plain[0], c);
    AGREES(c);
}

void test_level_3(void)
{
    for (int i = 0; i < CASES; i++) {
        begin();
        product(i < 2 ? 170 - (i * 60) : pick(20), i < 2 ? 161 : pick(20), i < 2 ? 45 : pick(20));
        one_sided(i < 2 ? 8 : pick(8), i < 2 ? 6001 : pick(20));
        rank_k(i < 2 ? 260 : pick(20), i < 2 ? 16 : pick(20), i % 2);
    }
}

/* The routines that take more than one call of OpenBLAS. */
#include "libs/cublas/compute.h"

#include <string.h>

Operand compute_scalar(const Call *part, double complex *storage, double complex value)
{
    type_store(part->type, storage, value);
    return (Operand){.data = (char *)storage, .type = part->type};
}

bool compute_rotg(const Call *part)
{
    OPENBLAS(part->routine, part, part->a.data, part->b.data, part->c.data, part->s.data,
             part->param.data);
    return true;
}

bool compute_trmm(const Call *part)
{
    Call in_place = *part;
    if (part->C.name && part->B.data && part->C.data != part->B.data)
        operand_copy(&part->C, &part->B);
    if (part->C.name)
        in_place.B = part->C;
    return openblas_call(&in_place);
}

/* ---- Updates of a triangle ---- */

/* The rows of op(A) or op(B) from `first` on. */
static Operand rows_from(const Call *part, Operand operand, int64_t first)
{
    operand.data = part->trans ? operand_at(&operand, 0, first) : operand_at(&operand, first, 0);
    return operand;
}

static void update_block(const Call *part, int64_t row, int64_t rows, int64_t column,
                         int64_t columns)
{
    bool is_hermitian = part->routine->flags & ROUTINE_HERMITIAN;
    int transposed = is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T;
    const Operand *second = part->B.name ? &part->B : &part->A;
    Call product = *part;
    product.routine = &routine_gemm;
    product.transa = part->trans ? transposed : CUBLAS_OP_N;
    product.transb = part->trans ? CUBLAS_OP_N : transposed;
    product.m = rows;
    product.n = columns;
    product.A = rows_from(part, part->A, row);
    product.B = rows_from(part, *second, column);
    product.C.data = operand_at(&part->C, row, column);
    openblas_call(&product);
    if (!(part->routine->flags & ROUTINE_SECOND_RANK))
        return;
    double complex alpha = operand_value(&part->alpha, 0, 0), storage[2];
    product.alpha = compute_scalar(part, &storage[0], is_hermitian ? conj(alpha) : alpha);
    product.beta = compute_scalar(part, &storage[1], 1);
    product.A = rows_from(part, part->B, row);
    product.B = rows_from(part, part->A, column);
    openblas_call(&product);
}

/* What some columns have off their diagonal block, in the triangle from `start` to `end`. */
static void update_beside(const Call *part, int64_t start, int64_t first, int64_t count,
                          int64_t end)
{
    if (part->uplo == CUBLAS_FILL_MODE_UPPER)
        update_block(part, start, first - start, first, count);
    else
        update_block(part, first + count, end - first - count, first, count);
}

static void update_diagonal(const Call *part, int64_t first, int64_t count)
{
    char *corner = operand_at(&part->C, first, first);
    if (part->routine->fortran[type_index(part->type)]) {
        Call block = *part;
        block.n = count;
        block.A = rows_from(part, part->A, first);
        block.B = rows_from(part, part->B, first);
        block.C.data = corner;
        openblas_call(&block);
    } else if (count == 1) {
        update_block(part, first, 1, first, 1);
        if (part->routine->flags & ROUTINE_HERMITIAN)
            type_store(part->type, corner, creal(type_load(part->type, corner)));
    } else {
        int64_t half = count / 2;
        update_diagonal(part, first, half);
        update_beside(part, first, first, half, first + count);
        update_diagonal(part, first + half, count - half);
        update_beside(part, first, first + half, count - half, first + count);
    }
}

bool compute_rank_k(const Call *part)
{
    update_diagonal(part, part->first[AXIS_N], part->n);
    update_beside(part, 0, part->first[AXIS_N], part->n, part->C.rows);
    return true;
}

/* ---- Packing ---- */

bool compute_packing(const Call *part)
{
    char *packed = part->packed.data;
    bool is_upper = part->uplo == CUBLAS_FILL_MODE_UPPER, packs = part->routine == &routine_trttp;
    for (int64_t j = 0; j < part->n; j++) {
        char *column = operand_at(&part->A, is_upper ? 0 : j, j);
        size_t size = (size_t)(is_upper ? j + 1 : part->n - j) * type_size(part->type);
        memmove(packs ? packed : column, packs ? column : packed, size);
        packed += size;
    }
    return true;
}

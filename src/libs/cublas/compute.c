/* The routines that take more than one call of OpenBLAS, or that it lacks. */
#include "libs/cublas/compute.h"

#include "support/diagnostic.h"

#include <cblas.h>
#include <string.h>

Operand compute_scalar(const Call *part, double complex *storage, double complex value)
{
    type_store(part->type, storage, value);
    return (Operand){.data = (char *)storage, .type = part->type};
}

static double complex value_of(const Operand *scalar)
{
    return operand_value(scalar, 0, 0);
}

/* OpenBLAS takes a factor of 0 to mean zeros, which would hide a NaN. */
bool compute_scal(const Call *part)
{
    double complex alpha = value_of(&part->alpha);
    int n = (int)part->n, increment = (int)part->x.ld;
    if (alpha == 0)
        for (int i = 0; i < n; i++)
            type_store(part->type, operand_at(&part->x, 0, i), 0.0 * operand_value(&part->x, 0, i));
    else if (part->type == CUDA_C_32F && cimag(alpha) == 0)
        cblas_csscal(n, (float)creal(alpha), part->x.data, increment);
    else if (part->type == CUDA_C_64F && cimag(alpha) == 0)
        cblas_zdscal(n, creal(alpha), part->x.data, increment);
    else
        openblas_call(part);
    return true;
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
    double complex alpha = value_of(&part->alpha), storage[2];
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

/* ---- Element by element ---- */

enum { TILE = 32 };

/* A term of geam: one with a factor of 0 reads a zero instead of its matrix. */
typedef struct {
    const void *data;
    int64_t down, across;
    bool conjugates;
} Term;

static Term term_of(const Operand *matrix, const Operand *factor, int operation)
{
    static const double complex zero;
    if (value_of(factor) == 0)
        return (Term){.data = &zero};
    return (Term){matrix->data, operation ? matrix->ld : 1, operation ? 1 : matrix->ld,
                  operation == CUBLAS_OP_C};
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define ELEMENTWISE(letter, T, conjugate)                                                         \
    static inline T element_##letter(Term term, int64_t i, int64_t j)                             \
    {                                                                                             \
        T value = ((const T *)term.data)[(i * term.down) + (j * term.across)];                    \
        return term.conjugates ? conjugate(value) : value;                                        \
    }                                                                                             \
    static void add_##letter(const Call *part, Term a, Term b, int64_t height)                    \
    {                                                                                             \
        T alpha = *(T *)part->alpha.data, beta = *(T *)part->beta.data, *c = (T *)part->C.data;   \
        for (int64_t top = 0; top < part->m; top += height)                                       \
            for (int64_t j = 0, end = least(top + height, part->m); j < part->n; j++)             \
                for (int64_t i = top; i < end; i++)                                               \
                    c[i + (j * part->C.ld)] =                                                     \
                        (alpha * element_##letter(a, i, j)) + (beta * element_##letter(b, i, j)); \
    }                                                                                             \
    static void multiply_##letter(const Call *part, Term a, Term x)                               \
    {                                                                                             \
        T *c = (T *)part->C.data;                                                                 \
        for (int64_t j = 0; j < part->n; j++)                                                     \
            for (int64_t i = 0; i < part->m; i++)                                                 \
                c[i + (j * part->C.ld)] = element_##letter(a, i, j) * element_##letter(x, i, j);  \
    }
ELEMENTWISE(s, float, )
ELEMENTWISE(d, double, )
ELEMENTWISE(c, float complex, conjf)
ELEMENTWISE(z, double complex, conj)
/* NOLINTEND(bugprone-macro-parentheses) */

bool compute_geam(const Call *part)
{
    static void (*const add[])(const Call *, Term, Term, int64_t) = {add_s, add_d, add_c, add_z};
    Term a = term_of(&part->A, &part->alpha, part->transa);
    Term b = term_of(&part->B, &part->beta, part->transb);
    if (!a.data || !b.data) {
        diagnostic_say("%s: %s is null, but its factor is not 0", part->name, a.data ? "B" : "A");
        return false;
    }
    add[type_index(part->type)](part, a, b, a.down > 1 || b.down > 1 ? TILE : part->m);
    return true;
}

bool compute_dgmm(const Call *part)
{
    static void (*const multiply[])(const Call *, Term, Term) = {multiply_s, multiply_d, multiply_c,
                                                                 multiply_z};
    int64_t down = part->side == CUBLAS_SIDE_LEFT ? part->x.ld : 0;
    multiply[type_index(part->type)](
        part, (Term){part->A.data, 1, part->A.ld, false},
        (Term){operand_at(&part->x, 0, 0), down, part->x.ld - down, false});
    return true;
}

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

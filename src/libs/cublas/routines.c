/* The table of routines, and the shapes of their operands. */
#include "libs/cublas/compute.h"

#include <cublasLt.h>
#include <string.h>

enum {
    IN = HEDDLE_READS,
    OUT = HEDDLE_WRITES,
    IN_OUT = IN | OUT,
    PARTLY_IN = IN | HEDDLE_PARTLY, /* a triangle or a band */
};

typedef struct {
    int64_t length;
    Axis axis;
} Extent;

#define M ((Extent){call->m, AXIS_M})
#define N ((Extent){call->n, AXIS_N})
#define FIXED(length) ((Extent){length, AXIS_NONE})

static void matrix(Operand *operand, unsigned use, Extent rows, Extent columns, bool is_transposed)
{
    operand->use |= use;
    operand->rows = is_transposed ? columns.length : rows.length;
    operand->columns = is_transposed ? rows.length : columns.length;
    operand->row_axis = is_transposed ? columns.axis : rows.axis;
    operand->column_axis = is_transposed ? rows.axis : columns.axis;
}

static void vector(Operand *operand, unsigned use, Extent length)
{
    if (operand->name)
        matrix(operand, use, FIXED(1), length, false);
    operand->is_vector = true;
}

/* One that has no argument for its increment. */
static void array(Operand *operand, unsigned use, Extent length)
{
    operand->ld = 1;
    vector(operand, use, length);
}

static void scalar(Operand *operand, unsigned use, int64_t count)
{
    array(operand, use, FIXED(count));
    operand->is_scalar = true;
}

static bool is_on_host(const Call *call)
{
    return call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
}

static bool is_zero(const Call *call, const Operand *factor)
{
    return is_on_host(call) && type_load(factor->type, factor->data) == 0;
}

/* What a factor of 0 scales is not read. One on the device may turn out to be 0. */
static unsigned scaled_by(const Call *call, const Operand *factor)
{
    return !is_on_host(call) ? PARTLY_IN : is_zero(call, factor) ? 0 : IN;
}

/* A unit of cost is a tenth of a nanosecond or two: half an element of a pass through memory, or
 * eight multiplications of a matrix product. */
static const char *work(Call *call, double cost, bool splits_m, bool splits_n)
{
    call->cost = cost;
    call->splits[AXIS_M] = splits_m;
    call->splits[AXIS_N] = splits_n;
    return NULL;
}

static const char *stream_through(Call *call, double elements, bool splits_m, bool splits_n)
{
    return work(call, 2 * elements, splits_m, splits_n);
}

/* ---- Level 1 ---- */

static const char *vectors(Call *call, unsigned x_use, unsigned y_use)
{
    if (call->n < 0 || (!call->y.name && call->x.ld <= 0))
        call->n = 0;
    vector(&call->x, x_use, N);
    vector(&call->y, y_use, N);
    bool piles_up = (x_use & OUT && !call->x.ld) || (y_use & OUT && !call->y.ld);
    return stream_through(call, (double)call->n, false, !piles_up);
}

static const char *describe_reduction(Call *call)
{
    scalar(&call->result, OUT, 1);
    call->result.is_exact = true;
    return vectors(call, IN, IN);
}

static const char *describe_axpy(Call *call)
{
    return vectors(call, IN, IN_OUT);
}

static const char *describe_copy(Call *call)
{
    return vectors(call, PARTLY_IN, OUT);
}

static const char *describe_pair(Call *call)
{
    unsigned use = call->routine == &routine_swap ? PARTLY_IN | OUT : IN_OUT;
    return vectors(call, use, use);
}

static const char *describe_scal(Call *call)
{
    return vectors(call, IN_OUT, 0);
}

static const char *describe_rotg(Call *call)
{
    bool is_modified = call->param.name;
    scalar(&call->a, IN_OUT, 1);
    scalar(&call->b, IN_OUT, 1);
    scalar(&call->c, is_modified ? IN_OUT : OUT, 1);
    scalar(&call->s, is_modified ? IN : OUT, 1);
    scalar(&call->param, OUT, 5);
    call->c.is_exact = true;
    return work(call, 1, false, false);
}

/* ---- Level 2 ---- */

static const char *describe_gemv(Call *call)
{
    matrix(&call->A, IN, M, N, false);
    vector(&call->x, IN, call->trans ? M : N);
    vector(&call->y, OUT | scaled_by(call, &call->beta), call->trans ? N : M);
    return stream_through(call, (double)call->m * (double)call->n, !call->trans, call->trans);
}

static const char *describe_gbmv(Call *call)
{
    describe_gemv(call);
    matrix(&call->A, PARTLY_IN, FIXED(call->kl + call->ku + 1), N, false);
    return stream_through(call, call->m ? (double)call->A.rows * (double)call->n : 0, false, false);
}

/* A symmetric or triangular A: whole, a band, or packed. */
static const char *half_matrix(Call *call, unsigned use)
{
    const char *letters = call->routine->arguments;
    if (strchr(letters, 'P'))
        array(&call->AP, use, FIXED(call->n * (call->n + 1) / 2));
    else
        matrix(&call->A, use, strchr(letters, 'k') ? FIXED(call->k + 1) : N, N, false);
    return stream_through(call, (double)call->A.rows * (double)call->A.columns, false, false);
}

static const char *describe_square(Call *call)
{
    vector(&call->x, call->y.name ? IN : IN_OUT, N);
    if (call->y.name)
        vector(&call->y, OUT | scaled_by(call, &call->beta), N);
    return half_matrix(call, PARTLY_IN);
}

static const char *describe_update(Call *call)
{
    vector(&call->x, IN, N);
    vector(&call->y, IN, N);
    return half_matrix(call, PARTLY_IN | OUT);
}

static const char *describe_ger(Call *call)
{
    vector(&call->x, IN, M);
    vector(&call->y, IN, N);
    matrix(&call->A, IN_OUT, M, N, false);
    return stream_through(call, (double)call->m * (double)call->n, true, true);
}

/* ---- Level 3 ---- */

static double product_cost(const Call *call, int64_t depth)
{
    return (double)call->m * (double)call->n * (double)(depth + 16) / 8;
}

static const char *describe_gemm(Call *call)
{
    unsigned use = is_zero(call, &call->alpha) ? 0 : IN;
    matrix(&call->A, use, M, FIXED(call->k), call->transa);
    matrix(&call->B, use, FIXED(call->k), N, call->transb);
    matrix(&call->C, OUT | scaled_by(call, &call->beta), M, N, false);
    call->k = use ? call->k : 0;
    return work(call, product_cost(call, call->k), true, true);
}

static const char *describe_matmul(Call *call)
{
    describe_gemm(call);
    call->C.use &= ~OUT;
    matrix(&call->D, OUT, M, N, false);
    array(&call->bias, IN, M);
    if (call->auxiliary.name)
        matrix(&call->auxiliary, call->epilogue == CUBLASLT_EPILOGUE_DGELU ? IN : OUT, M, N, false);
    return NULL;
}

/* A stands on one side, so the columns or the rows of the rest are independent. */
static const char *one_side(Call *call)
{
    Extent order = call->side == CUBLAS_SIDE_LEFT ? M : N;
    matrix(&call->A, PARTLY_IN, order, order, false);
    return work(call, product_cost(call, order.length), order.axis == AXIS_N, order.axis == AXIS_M);
}

static const char *describe_symm(Call *call)
{
    matrix(&call->B, IN, M, N, false);
    matrix(&call->C, OUT | scaled_by(call, &call->beta), M, N, false);
    return one_side(call);
}

static const char *describe_trsm(Call *call)
{
    matrix(&call->B, scaled_by(call, &call->alpha) | (call->C.name ? 0 : OUT), M, N, false);
    if (call->C.name)
        matrix(&call->C, OUT, M, N, false);
    return one_side(call);
}

/* A part is some columns of the triangle, and finds its rows of A and B by itself. */
static const char *describe_rank_k(Call *call)
{
    if (call->trans) /* cuBLAS takes either, though only one keeps C's symmetry */
        call->trans = call->routine->flags & ROUTINE_HERMITIAN ? CUBLAS_OP_C : CUBLAS_OP_T;
    matrix(&call->A, IN, FIXED(call->n), FIXED(call->k), call->trans);
    if (call->B.name)
        matrix(&call->B, IN, FIXED(call->n), FIXED(call->k), call->trans);
    matrix(&call->C, PARTLY_IN | OUT, FIXED(call->n), FIXED(call->n), false);
    return work(call, (double)call->n * (double)call->n * (double)(call->k + 16) / 16, false, true);
}

/* ---- Extensions ---- */

static bool overlaps_badly(const Call *call, const Operand *input, int operation)
{
    return input->use && input->data == call->C.data && (operation || input->ld != call->C.ld);
}

static const char *describe_geam(Call *call)
{
    matrix(&call->A, call->A.data || is_on_host(call) ? scaled_by(call, &call->alpha) : 0, M, N,
           call->transa);
    matrix(&call->B, call->B.data || is_on_host(call) ? scaled_by(call, &call->beta) : 0, M, N,
           call->transb);
    matrix(&call->C, OUT, M, N, false);
    if (overlaps_badly(call, &call->A, call->transa) ||
        overlaps_badly(call, &call->B, call->transb))
        return "an input that is also C must have C's leading dimension, and no transposition";
    return stream_through(call, (double)call->m * (double)call->n, true, true);
}

static const char *describe_dgmm(Call *call)
{
    matrix(&call->A, IN, M, N, false);
    vector(&call->x, IN, call->side == CUBLAS_SIDE_LEFT ? M : N);
    matrix(&call->C, OUT, M, N, false);
    return stream_through(call, (double)call->m * (double)call->n, true, true);
}

static const char *describe_packing(Call *call)
{
    bool packs = call->routine == &routine_trttp;
    array(&call->packed, packs ? OUT : IN, FIXED(call->n * (call->n + 1) / 2));
    return half_matrix(call, packs ? PARTLY_IN : OUT);
}

/* ---- Batches of small systems ---- */

/* Some for each of the batch, one after the other. */
static void integers(Operand *operand, unsigned use, int64_t count, bool is_optional)
{
    array(operand, is_optional && !operand->data ? 0 : use, FIXED(count));
    operand->stride = count;
    operand->is_exact = true;
}

static const char *factors(Call *call, unsigned use, int64_t rows, int64_t right_sides)
{
    matrix(&call->A, use, FIXED(rows), N, false);
    double cost = (double)rows * (double)call->n * (double)(call->n + right_sides);
    return work(call, cost + 1000, false, false);
}

static const char *describe_getrf(Call *call)
{
    integers(&call->pivots, OUT, call->n, true);
    integers(&call->info, OUT, 1, true);
    return factors(call, IN_OUT, call->n, 0);
}

static const char *describe_getri(Call *call)
{
    integers(&call->pivots, IN, call->n, true);
    integers(&call->info, OUT, 1, false);
    matrix(&call->C, OUT, N, N, false);
    if (call->routine == &routine_matinv && call->n > SOLVE_MOST_INVERTED)
        return "n is more than 32; use getrfBatched and getriBatched";
    return factors(call, IN, call->n, call->n);
}

static const char *describe_getrs(Call *call)
{
    integers(&call->pivots, IN, call->n, true);
    matrix(&call->B, IN_OUT, N, FIXED(call->nrhs), false);
    return factors(call, IN, call->n, call->nrhs);
}

static const char *describe_geqrf(Call *call)
{
    array(&call->tau, OUT, FIXED(call->m < call->n ? call->m : call->n));
    return factors(call, IN_OUT, call->m, 0);
}

static const char *describe_gels(Call *call)
{
    integers(&call->info, OUT, 1, true);
    matrix(&call->C, IN_OUT, M, FIXED(call->nrhs), false);
    return factors(call, IN_OUT, call->m, call->nrhs);
}

/* ---- The table ---- */

/* OpenBLAS installs no header that declares them all, so the first pass does. */
#define ALL(name) EACH(s##name, d##name, c##name, z##name)
#define REAL(name) void s##name##_(void), d##name##_(void);
#define COMPLEX(name) void c##name##_(void), z##name##_(void);
#define EACH(s, d, c, z) void s##_(void), d##_(void), c##_(void), z##_(void);
#define NONE
#define ROUTINE(name, letters, shape, compute, routines, flags) routines
#include "libs/cublas/routines.def"
#undef REAL
#undef COMPLEX
#undef EACH
#undef NONE
#undef ROUTINE

#define REAL(name) s##name##_, d##name##_
#define COMPLEX(name) NULL, NULL, c##name##_, z##name##_
#define EACH(s, d, c, z) s##_, d##_, c##_, z##_
#define NONE NULL
#define ROUTINE(name, letters, shape, compute, routines, flags) \
    const Routine routine_##name = {letters, describe_##shape, compute, {routines}, flags};
#include "libs/cublas/routines.def" /* NOLINT(readability-duplicate-include) */

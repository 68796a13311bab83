/* Batches of small systems: LU and QR, and what they solve. A part is one matrix. */
#include "libs/cublas/compute.h"

#include <stdlib.h>

/* From 1; 0 if there is none. */
static int first_zero_on_diagonal(const Call *part)
{
    for (int i = 0; i < part->n; i++)
        if (operand_value(&part->A, i, i) == 0)
            return i + 1;
    return 0;
}

static void report(const Call *part, int info)
{
    if (part->info.data)
        *(int *)part->info.data = info;
}

static void factor_without_pivots(const Call *part)
{
    const Operand *a = &part->A;
    const Routine *outer = type_is_complex(part->type) ? &routine_geru : &routine_ger;
    double complex storage;
    const void *minus_one = compute_scalar(part, &storage, -1).data;
    for (int64_t j = 0; j + 1 < part->n; j++) {
        double complex pivot = operand_value(a, j, j);
        for (int64_t i = j + 1; i < part->n && pivot != 0; i++)
            type_store(a->type, operand_at(a, i, j), operand_value(a, i, j) / pivot);
        const int *rest = BY_ADDRESS(part->n - j - 1), *ld = BY_ADDRESS(a->ld);
        OPENBLAS(outer, part, rest, rest, minus_one, operand_at(a, j + 1, j), BY_ADDRESS(1),
                 operand_at(a, j, j + 1), ld, operand_at(a, j + 1, j + 1), ld);
    }
}

bool solve_getrf(const Call *part)
{
    if (part->pivots.data)
        OPENBLAS(&routine_getrf, part, BY_ADDRESS(part->n), BY_ADDRESS(part->n), part->A.data,
                 BY_ADDRESS(part->A.ld), part->pivots.data, BY_ADDRESS(0));
    else
        factor_without_pivots(part);
    report(part, first_zero_on_diagonal(part));
    return true;
}

static void solve_triangle(const Call *part, const Operand *sides, bool is_upper)
{
    double complex storage;
    OPENBLAS(&routine_trsm, part, "L", is_upper ? "U" : "L", &"NTC"[part->trans],
             is_upper ? "N" : "U", BY_ADDRESS(part->n), BY_ADDRESS(sides->columns),
             compute_scalar(part, &storage, 1).data, part->A.data, BY_ADDRESS(part->A.ld),
             sides->data, BY_ADDRESS(sides->ld));
}

/* The pivots are the program's data, so one that is out of range must not lead outside. */
static void swap_rows(const Call *part, const Operand *sides, bool backwards)
{
    const int *pivots = (const int *)part->pivots.data, *ld = BY_ADDRESS(sides->ld);
    for (int64_t step = 0; pivots && step < part->n; step++) {
        int64_t row = backwards ? part->n - 1 - step : step, other = (int64_t)pivots[row] - 1;
        if (other != row && other >= 0 && other < part->n)
            OPENBLAS(&routine_swap, part, BY_ADDRESS(sides->columns), operand_at(sides, row, 0), ld,
                     operand_at(sides, other, 0), ld);
    }
}

static void solve_factored(const Call *part, const Operand *sides)
{
    if (!part->trans)
        swap_rows(part, sides, false);
    solve_triangle(part, sides, part->trans);
    solve_triangle(part, sides, !part->trans);
    if (part->trans)
        swap_rows(part, sides, true);
}

bool solve_getrs(const Call *part)
{
    solve_factored(part, &part->B);
    return true;
}

bool solve_getri(const Call *part)
{
    for (int64_t j = 0; j < part->n; j++)
        for (int64_t i = 0; i < part->n; i++)
            type_store(part->type, operand_at(&part->C, i, j), i == j);
    solve_factored(part, &part->C);
    report(part, first_zero_on_diagonal(part));
    return true;
}

bool solve_matinv(const Call *part)
{
    double complex factors[SOLVE_MOST_INVERTED * SOLVE_MOST_INVERTED];
    int pivots[SOLVE_MOST_INVERTED];
    Call copy = *part;
    copy.A.data = (char *)factors;
    copy.A.ld = SOLVE_MOST_INVERTED;
    copy.pivots.data = (char *)pivots;
    operand_copy(&copy.A, &part->A);
    return solve_getrf(&copy) && solve_getri(&copy);
}

static void factor_qr(const Call *part, void *tau, void *work)
{
    OPENBLAS(&routine_geqrf, part, BY_ADDRESS(part->m), BY_ADDRESS(part->n), part->A.data,
             BY_ADDRESS(part->A.ld), tau, work, BY_ADDRESS(0));
}

bool solve_geqrf(const Call *part)
{
    double complex *work = malloc((size_t)(part->n + 1) * sizeof *work);
    if (!work)
        return false;
    factor_qr(part, part->tau.data, work);
    free(work);
    return true;
}

bool solve_gels(const Call *part)
{
    double complex *tau = malloc((size_t)((2 * part->n) + part->nrhs + 1) * sizeof *tau);
    if (!tau)
        return false;
    double complex *work = tau + part->n;
    factor_qr(part, tau, work);
    OPENBLAS(&routine_gels, part, "L", type_is_complex(part->type) ? "C" : "T", BY_ADDRESS(part->m),
             BY_ADDRESS(part->nrhs), BY_ADDRESS(part->n), part->A.data, BY_ADDRESS(part->A.ld), tau,
             part->C.data, BY_ADDRESS(part->C.ld), work, BY_ADDRESS(0));
    int info = first_zero_on_diagonal(part);
    if (!info)
        solve_triangle(part, &part->C, true);
    report(part, info);
    free(tau);
    return true;
}

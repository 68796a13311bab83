/* The slow path for one doubtful system. */
#include "tridiag/library/careful.h"

#include <math.h>

typedef long double Wide;

typedef struct {
    Wide a, b, c, d;
} WideRow;

static Wide get(const CarefulSystem *system, const void *array, size_t i)
{
    size_t at = system->start + i * system->step;
    if (system->problem->precision == TRIDIAG_FLOAT)
        return ((const float *)array)[at];
    return ((const double *)array)[at];
}

static void set_unknown(const CarefulSystem *system, size_t i, Wide value)
{
    size_t at = system->start + i * system->step;
    if (system->problem->precision == TRIDIAG_FLOAT)
        ((float *)system->arrays->x)[at] = (float)value;
    else
        ((double *)system->arrays->x)[at] = (double)value;
}

static WideRow get_row(const CarefulSystem *system, size_t i)
{
    const TridiagArrays *arrays = system->arrays;
    return (WideRow){i > 0 ? get(system, arrays->a, i) : 0, get(system, arrays->b, i),
                     i + 1 < system->problem->size ? get(system, arrays->c, i) : 0,
                     get(system, arrays->d, i)};
}

bool careful_is_finite(const CarefulSystem *system)
{
    for (size_t i = 0; i < system->problem->size; i++) {
        WideRow row = get_row(system, i);
        if (!isfinite(row.a) || !isfinite(row.b) || !isfinite(row.c) || !isfinite(row.d))
            return false;
    }
    return true;
}

/* What ties row i to the one above. */
static Wide coupling(const CarefulSystem *system, size_t i)
{
    if (i == 0 || i == system->problem->size)
        return 0;
    return get(system, system->arrays->a, i) * get(system, system->arrays->c, i - 1);
}

/* A zero pivot is harmless if its row is tied to the next: the one after that recovers. */
static Wide nudged(Wide pivot)
{
    return pivot ? pivot : 0x1p-6000L;
}

/*
 * That is the sum over all entries of |A[i][j] inverse[j][i]|. The inverse's three middle diagonals
 * follow from the pivots of elimination from the top and from the bottom.
 */
double careful_sensitivity(const CarefulSystem *system, Wide *from_top)
{
    size_t size = system->problem->size;
    Wide pivot = 1, unnudged = 1, tie = 0, sum = 0;
    for (size_t i = 0; i < size; i++) {
        Wide diagonal = get(system, system->arrays->b, i);
        from_top[i] = pivot = nudged(diagonal - tie / pivot);
        unnudged = diagonal - tie / unnudged;
        tie = coupling(system, i + 1);
        if (!unnudged && !tie)
            return INFINITY;
    }
    pivot = 1;
    for (size_t i = size; i-- > 0;) {
        Wide diagonal = get(system, system->arrays->b, i);
        Wide from_below = coupling(system, i + 1) / pivot;
        sum += (fabsl(diagonal) + 2 * fabsl(from_below)) / fabsl(from_top[i] - from_below);
        pivot = nudged(diagonal - from_below);
    }
    return isnan(sum) ? INFINITY : (double)sum;
}

double careful_row_error(const CarefulSystem *system)
{
    Wide worst = 0, above = 0, own = get(system, system->arrays->x, 0);
    for (size_t i = 0; i < system->problem->size; i++) {
        WideRow row = get_row(system, i);
        Wide below = i + 1 < system->problem->size ? get(system, system->arrays->x, i + 1) : 0;
        Wide left = row.a * above, middle = row.b * own, right = row.c * below;
        Wide residual = fabsl(row.d - left - middle - right);
        Wide total = fabsl(row.d) + fabsl(left) + fabsl(middle) + fabsl(right);
        if (residual > worst * total)
            worst = residual / total;
        above = own;
        own = below;
    }
    return (double)worst;
}

static WideRow get_scaled_row(const CarefulSystem *system, size_t i)
{
    WideRow row = get_row(system, i);
    Wide total = fabsl(row.a) + fabsl(row.b) + fabsl(row.c);
    Wide scale = total ? scalbnl(1, -ilogbl(total)) : 1;
    return (WideRow){row.a * scale, row.b * scale, row.c * scale, row.d * scale};
}

/* At step i, a row's a, b and c are the coefficients of unknowns i, i + 1 and i + 2. */
bool careful_solve(const CarefulSystem *system, Wide *work)
{
    size_t size = system->problem->size;
    WideRow top = get_scaled_row(system, 0), upper = {top.b, top.c, 0, top.d};
    for (size_t i = 0; i < size; i++) {
        WideRow lower = i + 1 < size ? get_scaled_row(system, i + 1) : (WideRow){0};
        bool swaps = fabsl(lower.a) > fabsl(upper.a);
        WideRow pivot = swaps ? lower : upper, other = swaps ? upper : lower;
        if (!pivot.a)
            return false;
        Wide *kept = work + CAREFUL_WORK * i;
        kept[0] = pivot.b / pivot.a;
        kept[1] = pivot.c / pivot.a;
        kept[2] = pivot.d / pivot.a;
        upper = (WideRow){other.b - other.a * kept[0], other.c - other.a * kept[1], 0,
                          other.d - other.a * kept[2]};
    }
    Wide next = 0, after = 0;
    for (size_t i = size; i-- > 0;) {
        const Wide *kept = work + CAREFUL_WORK * i;
        Wide x = kept[2] - kept[0] * next - kept[1] * after;
        set_unknown(system, i, x);
        after = next;
        next = x;
    }
    return true;
}

void careful_withhold(const CarefulSystem *system)
{
    for (size_t i = 0; i < system->problem->size; i++)
        set_unknown(system, i, NAN);
}

/* Reductions. The parts have a fixed length and are joined in order, so threads change no bit. */
#include "libs/cublas/compute.h"

#include <cblas.h>
#include <math.h>

static void store(const Call *call, Partial total)
{
    bool gives_index = call->routine == &routine_amax || call->routine == &routine_amin;
    type_store(call->result.type, call->result.data,
               gives_index ? (double)total.index : total.value);
}

static bool give(const Call *part, Partial partial)
{
    if (part->partials)
        part->partials[part->first[AXIS_N] / REDUCE_PART] = partial;
    else
        store(part, partial);
    return true;
}

bool reduce_find(const Call *part)
{
    typedef int Search(const int *, const void *, const int *);
    Search *search = (Search *)part->routine->fortran[type_index(part->type)];
    int index = part->n ? search(BY_ADDRESS(part->n), part->x.data, BY_ADDRESS(part->x.ld)) : 0;
    double complex found = index ? operand_value(&part->x, 0, index - 1) : 0;
    double size = fabs(creal(found)) + fabs(cimag(found));
    return give(part, (Partial){size, part->first[AXIS_N] + index});
}

bool reduce_measure(const Call *part)
{
    typedef float Single(const int *, const void *, const int *);
    typedef double Double(const int *, const void *, const int *);
    void (*routine)(void) = part->routine->fortran[type_index(part->type)];
    int n = (int)part->n, increment = (int)part->x.ld;
    double value = type_real(part->type) == CUDA_R_32F
                       ? ((Single *)routine)(&n, part->x.data, &increment)
                       : ((Double *)routine)(&n, part->x.data, &increment);
    return give(part, (Partial){.value = value});
}

bool reduce_dot(const Call *part)
{
    int n = (int)part->n, incx = (int)part->x.ld, incy = (int)part->y.ld;
    const void *x = part->x.data, *y = part->y.data;
    bool conjugates = part->routine->flags & ROUTINE_HERMITIAN;
    float complex single = 0;
    double complex value = 0;
    switch (part->type) {
    case CUDA_R_32F: value = cblas_sdot(n, x, incx, y, incy); break;
    case CUDA_R_64F: value = cblas_ddot(n, x, incx, y, incy); break;
    case CUDA_C_32F:
        (conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(n, x, incx, y, incy, &single);
        value = single;
        break;
    default: (conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(n, x, incx, y, incy, &value);
    }
    return give(part, (Partial){.value = value});
}

bool reduce_finish(const void *arguments, size_t first, size_t count)
{
    const Call *call = arguments;
    (void)first, (void)count;
    Partial total = call->partials[0];
    for (int64_t i = 1; i < call->parts[AXIS_N]; i++) {
        Partial next = call->partials[i];
        if (call->routine == &routine_amax)
            total = creal(next.value) > creal(total.value) ? next : total;
        else if (call->routine == &routine_amin)
            total = creal(next.value) < creal(total.value) ? next : total;
        else if (call->routine == &routine_nrm2)
            total.value = hypot(creal(total.value), creal(next.value));
        else
            total.value += next.value;
    }
    store(call, total);
    return true;
}

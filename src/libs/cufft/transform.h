/* A plan's transform, and running it as passes over the data. */
#ifndef HEDDLE_LIBS_CUFFT_TRANSFORM_H
#define HEDDLE_LIBS_CUFFT_TRANSFORM_H

#include "libs/common/library.h"
#include "libs/cufft/lines.h"

#include <complex.h>

typedef struct {
    Kind kind;
    bool is_double;
    size_t shape[AXES];
    bool is_packed; /* or else it has these, in elements: */
    size_t input_strides[AXES], output_strides[AXES];

    /* Made when first needed, and freed with the transform. */
    char *scratch;
    double complex *roots;
    CUuserObject keeper;
} Transform;

/* One call of a transform. */
typedef struct {
    const char *name;
    Transform *transform;
    CUstream stream;
} Call;

CUresult transform_submit(const Call *call, void *input, void *output, bool is_forward);
void transform_destroy(void *transform);

/*
 * A pass transforms all lines along one axis. With `is_twisted` it is the first half of a long
 * transform: each result is then multiplied by the root of unity for its indices on the last two
 * axes.
 */
CUresult pass_submit(const Call *call, const Lines *lines, bool is_twisted);

/* The table that twisting needs. NULL means that there was no memory. */
double complex *pass_make_roots(size_t length);

static inline size_t real_size(bool is_double)
{
    return is_double ? sizeof(double) : sizeof(float);
}

#endif

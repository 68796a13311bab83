/* The passes of a transform: one for each dimension, or two for a few long lines. */
#include "libs/cufft/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/*
 * pocketfft uses vectors and threads only across lines. With fewer than FEW_LINES, a line of
 * LONG_LINE or more is better folded into a table with at least LEAST_FOLD rows and columns.
 */
enum { FEW_LINES = 8, LONG_LINE = 1 << 12, LEAST_FOLD = 16 };

void transform_destroy(void *transform)
{
    free(((Transform *)transform)->scratch);
    free(((Transform *)transform)->roots);
    free(transform);
}

static size_t complex_size(const Transform *transform)
{
    return 2 * real_size(transform->is_double);
}

/* A real signal's spectrum is symmetric, and only half of it is stored. */
static size_t complex_row(const Transform *transform)
{
    size_t length = transform->shape[LAST_AXIS];
    return transform->kind == COMPLEX_TO_COMPLEX ? length : length / 2 + 1;
}

static View packed_view(const Transform *transform, void *start, size_t element, size_t row)
{
    View view = {start, {[LAST_AXIS] = (ptrdiff_t)element, [LAST_AXIS - 1] = (ptrdiff_t)row}};
    for (int axis = LAST_AXIS - 1; axis > 0; axis--)
        view.strides[axis - 1] = view.strides[axis] * (ptrdiff_t)transform->shape[axis];
    return view;
}

/* In place, packed real rows are padded to the size of the complex ones. */
static View user_view(const Transform *transform, void *start, bool is_output, bool is_in_place)
{
    bool is_real = transform->kind == (is_output ? COMPLEX_TO_REAL : REAL_TO_COMPLEX);
    size_t element = complex_size(transform) / (is_real ? 2 : 1);
    View view =
        packed_view(transform, start, element,
                    is_real && !is_in_place ? element * transform->shape[LAST_AXIS]
                                            : complex_size(transform) * complex_row(transform));
    const size_t *strides = is_output ? transform->output_strides : transform->input_strides;
    for (size_t axis = 0; axis < AXES; axis++) {
        if (!transform->is_packed)
            view.strides[axis] = (ptrdiff_t)(strides[axis] * element);
        if (transform->shape[axis] == 1)
            view.strides[axis] = 0;
    }
    return view;
}

/* Room for the complex side. Its start is null if there was no memory. */
static View scratch_view(Transform *transform)
{
    size_t element = complex_size(transform);
    View view = packed_view(transform, NULL, element, element * complex_row(transform));
    if (!transform->scratch)
        transform->scratch = malloc((size_t)view.strides[0] * transform->shape[0]);
    view.start = transform->scratch;
    return view;
}

/* Whether writing a line's result could spoil the input of another. */
static bool lines_collide(const Lines *lines)
{
    const ptrdiff_t *from = lines->from.strides, *to = lines->to.strides;
    if (lines->from.start != lines->to.start)
        return false;
    if (lines->kind == COMPLEX_TO_COMPLEX)
        return memcmp(from, to, AXES * sizeof *from) != 0;
    return memcmp(from, to, LAST_AXIS * sizeof *from) != 0 ||
           (size_t)(from[LAST_AXIS] + to[LAST_AXIS]) > 3 * real_size(lines->is_double);
}

/* The number of rows to fold each line into, or 0. */
static size_t choose_fold(const Transform *transform)
{
    size_t length = transform->shape[LAST_AXIS];
    if (transform->kind != COMPLEX_TO_COMPLEX || transform->shape[0] >= FEW_LINES ||
        transform->shape[1] * transform->shape[2] > 1 || length < LONG_LINE)
        return 0;
    for (size_t rows = (size_t)sqrt((double)length); rows >= LEAST_FOLD; rows--)
        if (length % rows == 0)
            return rows;
    return 0;
}

/* Bailey's four steps: transform the columns, twist, transpose, and transform the columns again. */
static CUresult submit_folded(const Call *call, const Lines *whole, size_t rows)
{
    Transform *transform = call->transform;
    size_t length = transform->shape[LAST_AXIS], columns = length / rows;
    if (!transform->roots)
        transform->roots = pass_make_roots(length);
    View scratch = scratch_view(transform);
    if (!transform->roots || !scratch.start)
        return CUDA_ERROR_OUT_OF_MEMORY;
    scratch.strides[2] = scratch.strides[3];
    scratch.strides[3] *= (ptrdiff_t)rows;

    Lines first = *whole;
    first.shape[2] = rows;
    first.shape[3] = columns;
    Lines second = first;
    first.axis = 2;
    first.from.strides[2] = whole->from.strides[3] * (ptrdiff_t)columns;
    first.to = second.from = scratch;
    second.to.strides[2] = whole->to.strides[3];
    second.to.strides[3] *= (ptrdiff_t)rows;
    CUresult result = pass_submit(call, &first, true);
    return result ? result : pass_submit(call, &second, false);
}

/*
 * The real side, if any, is along the last axis, whose pass must be next to it. Between passes the
 * data lie in the output if that is complex, and the input is changed only if it is the output too.
 */
static CUresult submit_by_axis(const Call *call, const Lines *whole)
{
    Transform *transform = call->transform;
    bool ends_real = whole->kind == COMPLEX_TO_REAL, collides = lines_collide(whole);
    size_t axes[AXES], count = 0;
    if (!ends_real)
        axes[count++] = LAST_AXIS;
    for (size_t axis = LAST_AXIS - 1; axis > 0; axis--)
        if (whole->shape[axis] > 1)
            axes[count++] = axis;
    if (collides && count + ends_real == 1)
        axes[count++] = 1; /* of length 1, so a copy */
    if (ends_real)
        axes[count++] = LAST_AXIS;

    View between = ends_real ? whole->from : whole->to, from = whole->from;
    if (count > 1 && (collides || between.start != whole->to.start))
        between = scratch_view(transform);
    CUresult result = between.start ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; !result && i < count; i++, from = between) {
        Lines lines = *whole;
        lines.axis = axes[i];
        lines.from = from;
        lines.to = i + 1 < count ? between : whole->to;
        if (lines.axis != LAST_AXIS) {
            lines.kind = COMPLEX_TO_COMPLEX;
            lines.shape[LAST_AXIS] = complex_row(transform);
        }
        result = pass_submit(call, &lines, false);
    }
    return result;
}

CUresult transform_submit(const Call *call, void *input, void *output, bool is_forward)
{
    const Transform *transform = call->transform;
    Lines whole = {.kind = transform->kind,
                   .is_double = transform->is_double,
                   .is_forward = is_forward,
                   .axis = LAST_AXIS,
                   .from = user_view(transform, input, false, input == output),
                   .to = user_view(transform, output, true, input == output)};
    memcpy(whole.shape, transform->shape, sizeof whole.shape);
    size_t rows = choose_fold(transform);
    return rows ? submit_folded(call, &whole, rows) : submit_by_axis(call, &whole);
}

/* A pass as a task: how threads share its lines, and which memory it touches. */
#include "libs/cufft/transform.h"

#include <math.h>
#include <stdlib.h>

/* pocketfft transforms this many lines at once in the widest vectors that it is built for. */
enum { LINES_AT_ONCE = 8 };

/* A root of unity is the product of one from a fine table of this size and one from a coarse. */
enum { FINE_ROOTS = 1024 };

typedef struct {
    Lines lines;
    size_t cut_axis, unit_size; /* a unit is a slab this thick */
    const double complex *roots;
} Pass;

double complex *pass_make_roots(size_t length)
{
    size_t count = FINE_ROOTS + length / FINE_ROOTS + 1;
    double complex *roots = malloc(count * sizeof *roots);
    for (size_t i = 0; roots && i < count; i++) {
        double power = (double)(i < FINE_ROOTS ? i : (i - FINE_ROOTS) * FINE_ROOTS);
        roots[i] = cexp(-2 * M_PI * I * (power / (double)length));
    }
    return roots;
}

static void twist_line(const Pass *pass, void *line, size_t index)
{
    const Lines *lines = &pass->lines;
    for (size_t i = 0, power = 0; i < lines->shape[lines->axis]; i++, power += index) {
        double complex root =
            pass->roots[power % FINE_ROOTS] * pass->roots[FINE_ROOTS + power / FINE_ROOTS];
        root = lines->is_forward ? root : conj(root);
        if (lines->is_double)
            ((double complex *)line)[i] *= root;
        else
            ((float complex *)line)[i] *= (float complex)root;
    }
}

static bool run_slab(const Pass *pass, size_t first, size_t thickness)
{
    Lines slab = pass->lines;
    size_t cut = pass->cut_axis;
    slab.shape[cut] = thickness < slab.shape[cut] - first ? thickness : slab.shape[cut] - first;
    slab.from.start += (ptrdiff_t)first * slab.from.strides[cut];
    slab.to.start += (ptrdiff_t)first * slab.to.strides[cut];
    if (!heddle_transform_lines(&slab))
        return false;
    for (size_t batch = 0; pass->roots && batch < slab.shape[0]; batch++)
        for (size_t i = 0; i < slab.shape[cut]; i++)
            twist_line(pass, slab.to.start + batch * slab.to.strides[0] + i * slab.to.strides[cut],
                       first + i);
    return true;
}

/* Lines are twisted while they are in the cache. */
static bool run(const void *arguments, size_t first, size_t count)
{
    const Pass *pass = arguments;
    size_t step = pass->roots ? 1 : count;
    for (size_t unit = first; unit < first + count; unit += step)
        if (!run_slab(pass, unit * pass->unit_size, step * pass->unit_size))
            return false;
    return true;
}

/* The outermost axis that gives every thread several slabs, or else the longest. */
static size_t choose_cut(const Lines *lines)
{
    size_t cut = lines->axis == 0;
    for (size_t axis = cut; axis < AXES; axis++)
        if (axis != lines->axis && lines->shape[axis] > lines->shape[cut] &&
            lines->shape[cut] < 4 * LINES_AT_ONCE * heddle_task_threads())
            cut = axis;
    return cut;
}

/* Takes the axis of more than one element that has the least stride. AXES means none is left. */
static size_t take_innermost(const View *view, bool is_taken[AXES], const size_t shape[AXES])
{
    size_t best = AXES;
    for (size_t axis = 0; axis < AXES; axis++)
        if (!is_taken[axis] && shape[axis] > 1 &&
            (best == AXES || view->strides[axis] < view->strides[best]))
            best = axis;
    if (best < AXES)
        is_taken[best] = true;
    return best;
}

/* A range has two levels of gaps. Those of any further level, the innermost, count as used. */
static HeddleRange describe(const Lines *lines, bool is_output)
{
    const View *view = is_output ? &lines->to : &lines->from;
    bool is_real = lines->kind == (is_output ? COMPLEX_TO_REAL : REAL_TO_COMPLEX);
    size_t shape[AXES], counts[AXES + 1] = {0}, pitches[AXES + 1] = {1}, levels = 1;
    bool is_taken[AXES] = {false};
    for (size_t axis = 0; axis < AXES; axis++)
        shape[axis] = lines->shape[axis];
    if (lines->kind != COMPLEX_TO_COMPLEX && !is_real)
        shape[lines->axis] = shape[lines->axis] / 2 + 1;
    counts[0] = real_size(lines->is_double) * (is_real ? 1 : 2);
    for (size_t axis; (axis = take_innermost(view, is_taken, shape)) < AXES;) {
        if ((size_t)view->strides[axis] == counts[levels - 1] * pitches[levels - 1]) {
            counts[levels - 1] *= shape[axis];
        } else {
            counts[levels] = shape[axis];
            pitches[levels++] = (size_t)view->strides[axis];
        }
    }
    HeddleRange range = {.name = is_output ? "odata" : "idata",
                         .use = is_output ? HEDDLE_WRITES : HEDDLE_READS,
                         .start = view->start,
                         .width = counts[0]};
    size_t level = 1;
    for (; level + 2 < levels; level++) {
        range.width += (counts[level] - 1) * pitches[level];
        range.use |= HEDDLE_PARTLY;
    }
    range.rows = counts[level];
    range.pitch = pitches[level];
    range.slices = counts[level + 1];
    range.slice_pitch = (ptrdiff_t)pitches[level + 1];
    return range;
}

CUresult pass_submit(const Call *call, const Lines *lines, bool is_twisted)
{
    const Transform *transform = call->transform;
    Pass pass = {.lines = *lines,
                 .cut_axis = is_twisted ? LAST_AXIS : choose_cut(lines),
                 .roots = is_twisted ? transform->roots : NULL};
    size_t length = lines->shape[lines->axis], thickness = lines->shape[pass.cut_axis];
    size_t layer =
        lines->shape[0] * lines->shape[1] * lines->shape[2] * lines->shape[3] / thickness;
    bool is_thin = pass.cut_axis == LAST_AXIS || layer / length < 4 * LINES_AT_ONCE;
    pass.unit_size = is_thin ? LINES_AT_ONCE : 1;

    HeddleRange ranges[2];
    size_t range_count = 0;
    if (lines->from.start != transform->scratch)
        ranges[range_count++] = describe(lines, false);
    if (lines->to.start != transform->scratch)
        ranges[range_count++] = describe(lines, true);
    size_t steps = 64 - (size_t)__builtin_clzll(length);
    return library_submit(call->stream,
                          &(HeddleTask){.name = call->name,
                                        .run = run,
                                        .units = (thickness + pass.unit_size - 1) / pass.unit_size,
                                        .unit_cost = layer * pass.unit_size * steps,
                                        .arguments = &pass,
                                        .arguments_size = sizeof pass,
                                        .ranges = ranges,
                                        .range_count = range_count,
                                        .keeps = transform->keeper});
}

/* Cuts a call into parts for the device's workers, and gives each part operands of one type. */
#include "libs/cublas/compute.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    LEAST_PART_COST = 1 << 16,
    EDGE = 16,                  /* parts start at multiples of this, as OpenBLAS's tiles do */
    MOST_VECTOR_PART = 1 << 18, /* which bounds the memory for widening, and OpenBLAS's int */
};

static int64_t divide_up(int64_t total, int64_t each)
{
    return (total + each - 1) / each;
}

/* The fewest parts for each of the batch that keep all threads equally busy. */
static int64_t parts_wanted(const Call *call)
{
    int64_t threads = heddle_task_threads(), wanted = 1;
    while (call->batchCount < 4 * threads && wanted * call->batchCount % threads)
        wanted++;
    if (call->routine->compute == compute_rank_k && threads > 1)
        wanted *= 4; /* the columns of a triangle differ in length */
    double worthwhile = call->cost / LEAST_PART_COST;
    return worthwhile < 1 ? 1 : worthwhile < (double)wanted ? (int64_t)worthwhile : wanted;
}

void run_plan(Call *call)
{
    int64_t *parts = call->parts, wanted = parts_wanted(call);
    int64_t most_m = call->splits[AXIS_M] ? divide_up(call->m, EDGE) : 1;
    int64_t most_n = call->splits[AXIS_N] ? divide_up(call->n, EDGE) : 1;
    parts[AXIS_M] = parts[AXIS_N] = 1;
    if (call->routine->flags & ROUTINE_REDUCES) {
        parts[AXIS_N] = call->n ? divide_up(call->n, REDUCE_PART) : 1;
        return;
    }
    if (call->routine->flags & ROUTINE_LEVEL_1 && call->splits[AXIS_N] &&
        call->n > wanted * MOST_VECTOR_PART)
        wanted = divide_up(call->n, MOST_VECTOR_PART);
    /* Each tile reads its rows of one input and its columns of the other: square ones read least.
     */
    double least = 0;
    for (int64_t down = 1; down <= most_m && down <= wanted; down++) {
        int64_t across = wanted / down < most_n ? wanted / down : most_n;
        double read = ((double)call->m * (double)across) + ((double)call->n * (double)down);
        int64_t gain = (down * across) - (parts[AXIS_M] * parts[AXIS_N]);
        if (gain > 0 || (!gain && read < least)) {
            parts[AXIS_M] = down;
            parts[AXIS_N] = across;
            least = read;
        }
    }
}

/* ---- One part ---- */

static int64_t start_of(const Call *call, Axis axis, int64_t index)
{
    int64_t length = axis == AXIS_M ? call->m : call->n;
    int64_t start = call->routine->flags & ROUTINE_REDUCES
                        ? index * REDUCE_PART
                        : divide_up(length, EDGE) * index / call->parts[axis] * EDGE;
    return start < length ? start : length;
}

static void narrow_operand(Operand *operand, const Call *part, int64_t batch)
{
    const int64_t lengths[] = {[AXIS_M] = part->m, [AXIS_N] = part->n};
    int64_t rows = operand->row_axis ? lengths[operand->row_axis] : operand->rows;
    int64_t columns = operand->column_axis ? lengths[operand->column_axis] : operand->columns;
    if (operand->use & HEDDLE_INDIRECT)
        operand->data = rows && columns ? ((char **)operand->data)[batch] : NULL;
    operand->data += batch * operand->stride * (int64_t)type_size(operand->type);
    int64_t lowest = part->first[operand->column_axis] + (operand->ld < 0 ? columns - 1 : 0);
    operand->data = operand_at(operand, part->first[operand->row_axis], lowest);
    operand->rows = rows;
    operand->columns = columns;
}

static void cut(Call *part, const Call *call, int64_t unit)
{
    int64_t down = unit % call->parts[AXIS_M], rest = unit / call->parts[AXIS_M];
    int64_t across = rest % call->parts[AXIS_N], batch = rest / call->parts[AXIS_N];
    *part = *call;
    part->first[AXIS_M] = start_of(call, AXIS_M, down);
    part->first[AXIS_N] = start_of(call, AXIS_N, across);
    part->m = start_of(call, AXIS_M, down + 1) - part->first[AXIS_M];
    part->n = start_of(call, AXIS_N, across + 1) - part->first[AXIS_N];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        Operand *operand = &part->operands[i];
        if (!(operand->use & (HEDDLE_READS | HEDDLE_WRITES)))
            operand->data = NULL;
        else if (operand->is_scalar && !operand->data)
            operand->data = part->scalars[i - FIRST_SCALAR];
        else
            narrow_operand(operand, part, batch);
    }
}

/* With small pages, their faults would take longer than filling them. */
static char *allocate(size_t size)
{
    enum { HUGE_PAGE = 2 << 20 };
    if (size < HUGE_PAGE)
        return malloc(size);
    size += -size % HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, size);
    if (memory)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

/* OpenBLAS's gemv refuses an increment of 0, and 0.3.21's complex syr2 misplaces a negative one. */
static bool needs_copy(const Call *part, const Operand *operand)
{
    return operand->data && !operand->is_exact &&
           (operand->type != part->type || (!operand->ld && part->routine == &routine_gemv) ||
            (operand->ld < 0 && part->routine == &routine_syr2));
}

static bool compute_widened(Call *part)
{
    Operand given[OPERAND_COUNT];
    bool is_widened[OPERAND_COUNT] = {0}, done = true;
    for (int i = 0; i < OPERAND_COUNT && done; i++) {
        Operand *operand = &part->operands[i];
        if (!needs_copy(part, operand))
            continue;
        given[i] = *operand;
        operand->type = part->type;
        if (operand->ld || !(operand->use & HEDDLE_WRITES))
            operand->ld = operand->rows > 1 ? operand->rows : 1;
        operand->data =
            allocate(((size_t)(operand->rows * operand->columns) + 1) * type_size(part->type));
        done = is_widened[i] = operand->data;
        if (done && operand->use & HEDDLE_READS)
            operand_copy(operand, &given[i]);
    }
    done = done && part->routine->compute(part);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (!is_widened[i])
            continue;
        if (done && given[i].use & HEDDLE_WRITES)
            operand_copy(&given[i], &part->operands[i]);
        free(part->operands[i].data);
    }
    return done;
}

bool run_parts(const void *arguments, size_t first, size_t count)
{
    bool done = true, is_open = openblas_enter();
    for (size_t unit = first; unit < first + count && done && is_open; unit++) {
        Call part;
        cut(&part, arguments, (int64_t)unit);
        done = compute_widened(&part);
    }
    openblas_leave();
    return done;
}

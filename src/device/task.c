/*
 * A task's ranges are checked when it starts, not when it is submitted: only then do arrays of
 * pointers have their values, and a graph's allocations their memory.
 */
#include "device/task.h"

#include "device/memory.h"
#include "device/tool.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

/* A few microseconds' worth of operations: about what it costs to involve another thread. */
enum { LEAST_SHARED_COST = 1 << 16 };

struct Task {
    atomic_uint references;
    HeddleTask given;
    _Alignas(max_align_t) char copies[];
};

typedef struct {
    Work work;
    Task *task;
    size_t bundle; /* the task's units in each of the job's */
    pthread_mutex_t lock;
    bool is_checked;
} TaskWork;

Task *task_create(const HeddleTask *given)
{
    size_t size = given->arguments_size, padded = size + (-size % _Alignof(HeddleRange));
    Task *task = malloc(sizeof *task + padded + (given->range_count * sizeof(HeddleRange)));
    if (!task)
        return NULL;
    atomic_init(&task->references, 1);
    task->given = *given;
    task->given.units += !given->units;
    task->given.arguments = memcpy(task->copies, given->arguments, size);
    HeddleRange *ranges = (HeddleRange *)(task->copies + padded);
    for (size_t i = 0; i < given->range_count; i++) {
        ranges[i] = given->ranges[i];
        ranges[i].rows += !ranges[i].rows;
        ranges[i].slices += !ranges[i].slices;
    }
    task->given.ranges = ranges;
    if (given->keeps)
        cuUserObjectRetain(given->keeps, 1);
    return task;
}

Task *task_retain(Task *task)
{
    task->references++;
    return task;
}

void task_release(Task *task)
{
    if (--task->references)
        return;
    if (task->given.keeps)
        cuUserObjectRelease(task->given.keeps, 1);
    free(task);
}

void task_stand_in(void *task)
{
    const HeddleTask *given = &((Task *)task)->given;
    given->run(given->arguments, 0, given->units);
}

/* ---- Checking ---- */

typedef struct {
    const HeddleTask *task;
    Context *context;
    void *note;
    Allocation last; /* most slices lie where the one before did */
} Inspection;

static bool check_slice(Inspection *inspection, const HeddleRange *slice)
{
    uintptr_t start = (uintptr_t)slice->start;
    size_t length;
    if (__builtin_mul_overflow(slice->rows - 1, slice->pitch, &length) ||
        __builtin_add_overflow(length, slice->width, &length))
        length = SIZE_MAX;
    TOOL_TELL(task_uses, inspection->note, slice, length);
    Allocation *last = &inspection->last;
    if (slice->use & HEDDLE_ON_HOST)
        return true;
    bool is_known = start - last->start < last->size || memory_find_usable(start, last);
    if (is_known && length <= last->start + last->size - start)
        return true;
    char cause[256];
    if (is_known)
        snprintf(cause, sizeof cause,
                 "illegal address: %s takes %zu bytes from offset %zu of an allocation of %zu",
                 slice->name, length, start - last->start, last->size);
    else
        snprintf(cause, sizeof cause, "illegal address: %s (0x%" PRIxPTR ") is not device memory",
                 slice->name, start);
    context_fail(inspection->context, CUDA_ERROR_ILLEGAL_ADDRESS, inspection->task->name, cause);
    return false;
}

static bool check_range(Inspection *inspection, const HeddleRange *range, unsigned use)
{
    if (!range->width || !(range->use & use))
        return true;
    HeddleRange slice = {range->name, HEDDLE_READS, range->start, range->slices * sizeof(void *),
                         .rows = 1};
    bool is_indirect = range->use & HEDDLE_INDIRECT;
    if (is_indirect && !check_slice(inspection, &slice))
        return false;
    slice = *range;
    slice.use = use | (range->use & (HEDDLE_PARTLY | HEDDLE_ON_HOST));
    for (size_t i = 0; i < range->slices; i++) {
        slice.start = is_indirect ? ((const void *const *)range->start)[i]
                                  : (void *)((uintptr_t)range->start + (i * range->slice_pitch));
        if (!check_slice(inspection, &slice))
            return false;
    }
    return true;
}

/* Reads come first, since to a tool a write gives the bytes a value. */
static void check(const Task *task, Context *context, void *note)
{
    Inspection inspection = {.task = &task->given, .context = context, .note = note};
    for (unsigned use = HEDDLE_READS; use <= HEDDLE_WRITES; use++)
        for (size_t i = 0; i < task->given.range_count; i++)
            if (context->fault || !check_range(&inspection, &task->given.ranges[i], use))
                return;
}

/* ---- Running ---- */

static void run(const Task *task, Context *context, size_t first, size_t count)
{
    const HeddleTask *given = &task->given;
    if (!context->fault && !given->run(given->arguments, first, count))
        context_fail(context, CUDA_ERROR_LAUNCH_FAILED, given->name,
                     "it could not go on; the host may be out of memory");
}

static void run_units(Job *job, Seat *seat, uint32_t first, uint32_t count)
{
    TaskWork *work = (TaskWork *)job;
    Context *context = work->work.stream->context;
    (void)seat;
    activity_start(&work->work.activity);
    pthread_mutex_lock(&work->lock);
    if (!work->is_checked)
        check(work->task, context, work->work.note);
    work->is_checked = true;
    pthread_mutex_unlock(&work->lock);
    size_t start = first * work->bundle, left = work->task->given.units - start;
    run(work->task, context, start, count * work->bundle < left ? count * work->bundle : left);
}

static void finish(Work *work)
{
    task_release(((TaskWork *)work)->task);
}

CUresult task_submit(Stream *stream, Task *task)
{
    static const JobType type = {.run = run_units, .done = stream_job_done};
    const HeddleTask *given = &task->given;
    Activity activity = {.name = journal_is_wanted ? given->name : NULL, .kind = EVENT_KERNEL};
    size_t grain = LEAST_SHARED_COST / (given->unit_cost + 1);
    if (given->units <= grain && stream_claim(stream)) {
        activity_start(&activity);
        check(task, stream->context, NULL);
        run(task, stream->context, 0, given->units);
        activity_end(&activity, stream);
        stream_release(stream);
        return CUDA_SUCCESS;
    }

    TaskWork *work = malloc(sizeof *work);
    if (!work)
        return CUDA_ERROR_OUT_OF_MEMORY;
    size_t bundle = (given->units / INT32_MAX) + 1;
    *work = (TaskWork){.work.job = {.type = &type,
                                    .units = (uint32_t)(((given->units - 1) / bundle) + 1),
                                    .grain = (uint32_t)grain + !grain},
                       .work.finish = finish,
                       .work.activity = activity,
                       .task = task_retain(task),
                       .bundle = bundle,
                       .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
    work->work.note = TOOL_NOTE(task_submitting, given->name);
    CUresult result = stream_submit(stream, &work->work, NULL);
    if (result)
        task_release(task);
    return result;
}

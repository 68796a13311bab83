/* The bytes of a transfer are numbered row after row, and a unit of the job is a run of them. */
#include "device/transfer.h"

#include "device/profiler.h"
#include "device/tool.h"

#include <string.h>
#include <wchar.h>

enum {
    UNIT = 64 << 10,
    MOST_IN_CALLER = 2 * UNIT,
    MOST_STAGED = 1 << 20,
    MOST_UNITS = INT32_MAX,
};

typedef struct {
    Work work;
    Transfer transfer;
    size_t size, unit;
    char staged[];
} TransferWork;

/* `to` is aligned to the element, and `size` is a whole number of them. */
static void fill(char *to, uint32_t pattern, size_t size)
{
    if (pattern == (pattern & 0xff) * 0x01010101) {
        memset(to, (int)(pattern & 0xff), size);
        return;
    }
    size_t head = -(uintptr_t)to % sizeof pattern, words = (size - head) / sizeof pattern;
    memcpy(to, &pattern, head);
    _Static_assert(sizeof(wchar_t) == sizeof pattern, "wmemset fills words");
    wmemset((wchar_t *)(to + head), (wchar_t)pattern, words);
    size_t done = head + (words * sizeof pattern);
    memcpy(to + done, &pattern, size - done);
}

static char *locate(const TransferSide *side, size_t x, size_t y, size_t z)
{
    return side->start + (z * side->slice_pitch) + (y * side->pitch) + x;
}

static void move(const Transfer *transfer, size_t first, size_t count, bool uncached)
{
    size_t row = first / transfer->width, x = first % transfer->width;
    size_t y = row % transfer->height, z = row / transfer->height;
    while (count) {
        size_t length = transfer->width - x < count ? transfer->width - x : count;
        char *to = locate(&transfer->to, x, y, z);
        if (transfer->from.start && uncached && length >= UNIT)
            machine_copy_uncached(to, locate(&transfer->from, x, y, z), length);
        else if (transfer->from.start)
            memmove(to, locate(&transfer->from, x, y, z), length);
        else
            fill(to, transfer->pattern, length);
        count -= length;
        x = 0;
        if (++y == transfer->height) {
            y = 0;
            z++;
        }
    }
}

void transfer_run(const Transfer *transfer)
{
    move(transfer, 0, transfer->width * transfer->height * transfer->depth, false);
}

static void run_units(Job *job, Seat *seat, uint32_t first, uint32_t count)
{
    TransferWork *work = (TransferWork *)job;
    activity_start(&work->work.activity);
    size_t start = first * work->unit, length = count * work->unit;
    (void)seat;
    move(&work->transfer, start, length < work->size - start ? length : work->size - start,
         work->size >= MACHINE_LEAST_UNCACHED && job->units > 1);
}

/* CUDA leaves this undefined. Done in one piece, it at least gives the same result each time. */
static bool overlaps_itself(const Transfer *transfer, size_t size)
{
    uintptr_t to = (uintptr_t)transfer->to.start, from = (uintptr_t)transfer->from.start;
    return from && size == transfer->width && (to - from < size || from - to < size);
}

static void stage(TransferWork *work)
{
    Transfer *transfer = &work->transfer, gather = *transfer;
    gather.to = (TransferSide){work->staged, transfer->width, transfer->width * transfer->height};
    move(&gather, 0, work->size, false);
    transfer->from = gather.to;
}

static bool is_on_device(const TransferSide *side)
{
    Allocation allocation;
    return memory_find((uintptr_t)side->start, &allocation) && allocation.kind <= MEMORY_MANAGED;
}

static Activity activity_of(const Transfer *transfer, size_t size)
{
    const char *name = NULL;
    if (journal_is_wanted)
        name = transfer->from.start
                   ? journal_copy_name(is_on_device(&transfer->from), is_on_device(&transfer->to))
                   : JOURNAL_FILL_NAME;
    return (Activity){.name = name, .kind = EVENT_TRANSFER, .bytes = size};
}

CUresult transfer_submit(Stream *stream, const Transfer *transfer, TransferTiming timing)
{
    static const JobType type = {.run = run_units, .done = stream_job_done};
    Context *context = stream->context;
    size_t size = transfer->width * transfer->height * transfer->depth;
    Activity activity = activity_of(transfer, size);
    PROFILER_TELL(filling, stream, transfer);
    if (size <= MOST_IN_CALLER && stream_claim(stream)) {
        activity_start(&activity);
        if (!context->fault)
            move(transfer, 0, size, false);
        activity_end(&activity, stream);
        stream_release(stream);
        return timing == TRANSFER_BLOCKING ? context_report(context) : CUDA_SUCCESS;
    }

    bool staged = timing == TRANSFER_READ_FIRST && size <= MOST_STAGED && !stream_is_idle(stream);
    TransferWork *work = malloc(sizeof *work + (staged ? size : 0));
    if (!work)
        return CUDA_ERROR_OUT_OF_MEMORY;
    size_t unit = overlaps_itself(transfer, size) ? size : UNIT * ((size / UNIT / MOST_UNITS) + 1);
    *work = (TransferWork){
        .work.job = {.type = &type, .units = (uint32_t)((size + unit - 1) / unit), .grain = 1},
        .work.activity = activity,
        .transfer = *transfer,
        .size = size,
        .unit = unit};
    work->work.note = TOOL_NOTE(transferring, transfer);
    if (staged)
        stage(work);

    Mark end;
    CUresult result = stream_submit(stream, &work->work, &end);
    if (result || staged || timing == TRANSFER_ASYNCHRONOUS)
        return result;
    stream_wait_for(end);
    if (timing == TRANSFER_BLOCKING) /* on a GPU, a copy from pageable memory is only on its way */
        TOOL_TELL(reached, (Mark){stream, end.count - transfer->is_from_pageable});
    return timing == TRANSFER_BLOCKING ? context_report(context) : CUDA_SUCCESS;
}

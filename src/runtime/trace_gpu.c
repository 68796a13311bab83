/*
 * A GPU's kernels and copies on the timeline. Each is put between two events, which are read much
 * later, so the program is never made to wait. One more event in each context, whose time on the
 * host is known, ties them to the host's clock.
 */
#include "runtime/trace.h"

#include "runtime/driver.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

/* Events cost more to make than to read, so few are kept. */
enum { USUALLY_PENDING = 64 };

typedef struct {
    EventKind kind;
    const char *name;
    uint64_t bytes;
} Work;

typedef struct Timing {
    STAILQ_ENTRY(Timing) link;
    struct Clock *clock;
    CUevent start, end;
    JournalEvent event;
} Timing;

typedef struct Clock {
    struct Clock *next;
    unsigned long long context;
    CUdevice device;
    CUevent origin;
    uint64_t origin_time;
    STAILQ_HEAD(, Timing) pending, spare;
    unsigned pending_count;
} Clock;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Clock *clocks;
static Driver real;

/* In a stream of its own, so that it waits for nothing. */
static bool set_origin(Clock *clock)
{
    CUstream stream;
    if (real.cuEventCreate(&clock->origin, CU_EVENT_DEFAULT) ||
        real.cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, 0))
        return false;
    bool is_set = true;
    for (int pass = 0; pass < 2 && is_set; pass++) /* the first use of a stream is slow */
        is_set =
            !real.cuEventRecord(clock->origin, stream) && !real.cuEventSynchronize(clock->origin);
    clock->origin_time = journal_now();
    real.cuStreamDestroy(stream);
    return is_set;
}

static Clock *find_clock(bool may_create)
{
    unsigned long long context;
    if (real.cuCtxGetId(NULL, &context))
        return NULL;
    Clock *clock = clocks;
    while (clock && clock->context != context)
        clock = clock->next;
    if (clock || !may_create || !(clock = calloc(1, sizeof *clock)))
        return clock;
    *clock = (Clock){.next = clocks, .context = context};
    STAILQ_INIT(&clock->pending);
    STAILQ_INIT(&clock->spare);
    if (!real.cuCtxGetDevice(&clock->device) && set_origin(clock))
        return clocks = clock;
    free(clock);
    return NULL;
}

/* False if the oldest work has not ended. Work that failed is left out. */
static bool read_oldest(Clock *clock)
{
    Timing *timing = STAILQ_FIRST(&clock->pending);
    float length, since;
    CUresult result = real.cuEventElapsedTime(&length, timing->start, timing->end);
    if (result == CUDA_ERROR_NOT_READY)
        return false;
    JournalEvent *kept = NULL;
    if (!result && !real.cuEventElapsedTime(&since, clock->origin, timing->start))
        kept = journal_take(sizeof *kept);
    if (kept) {
        timing->event.start = clock->origin_time + (uint64_t)(int64_t)(since * 1e6);
        timing->event.end = timing->event.start + (uint64_t)(length * 1e6);
        *kept = timing->event;
    }
    STAILQ_REMOVE_HEAD(&clock->pending, link);
    STAILQ_INSERT_TAIL(&clock->spare, timing, link);
    clock->pending_count--;
    return true;
}

static Timing *take_timing(void)
{
    Clock *clock = find_clock(true);
    if (!clock)
        return NULL;
    if (STAILQ_EMPTY(&clock->spare) && clock->pending_count >= USUALLY_PENDING)
        read_oldest(clock);
    Timing *timing = STAILQ_FIRST(&clock->spare);
    if (timing) {
        STAILQ_REMOVE_HEAD(&clock->spare, link);
        return timing;
    }
    timing = calloc(1, sizeof *timing);
    if (timing && !real.cuEventCreate(&timing->start, CU_EVENT_DEFAULT) &&
        !real.cuEventCreate(&timing->end, CU_EVENT_DEFAULT)) {
        timing->clock = clock;
        return timing;
    }
    free(timing);
    return NULL;
}

/* Work that is only being captured does not run, and another stream's capture must not notice us.
 */
static Timing *begin(CUstream stream, Work work)
{
    CUstreamCaptureStatus capture;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    unsigned long long id = JOURNAL_DEFAULT_STREAM;
    if (journal_get()->used > JOURNAL_EVENTS_END) {
        journal_get()->dropped++;
        return NULL;
    }
    if (real.cuStreamIsCapturing(stream, &capture) || capture != CU_STREAM_CAPTURE_STATUS_NONE ||
        (stream && stream != CU_STREAM_LEGACY && real.cuStreamGetId(stream, &id)))
        return NULL;
    real.cuThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_lock(&lock);
    Timing *timing = take_timing();
    pthread_mutex_unlock(&lock);
    real.cuThreadExchangeStreamCaptureMode(&mode);
    if (!timing)
        return NULL;
    timing->event = (JournalEvent){
        .entry = {sizeof(JournalEvent), ENTRY_EVENT, work.kind, (uint16_t)timing->clock->device},
        .name = journal_text(work.name),
        .track = (uint32_t)id,
        .amount = work.bytes};
    real.cuEventRecord(timing->start, stream);
    return timing;
}

static CUresult end(Timing *timing, CUstream stream, CUresult result)
{
    if (!timing)
        return result;
    bool is_timed = !result && !real.cuEventRecord(timing->end, stream);
    pthread_mutex_lock(&lock);
    if (is_timed)
        STAILQ_INSERT_TAIL(&timing->clock->pending, timing, link);
    else
        STAILQ_INSERT_TAIL(&timing->clock->spare, timing, link);
    timing->clock->pending_count += is_timed;
    pthread_mutex_unlock(&lock);
    return result;
}

static Work kernel(CUfunction function)
{
    const char *name;
    return (Work){EVENT_KERNEL, real.cuFuncGetName(&name, function) ? "[kernel]" : name, 0};
}

static Work copy(bool from_device, bool to_device, size_t bytes)
{
    return (Work){EVENT_TRANSFER, journal_copy_name(from_device, to_device), bytes};
}

static Work fill(size_t bytes)
{
    return (Work){EVENT_TRANSFER, JOURNAL_FILL_NAME, bytes};
}

static bool is_device(CUdeviceptr address)
{
    unsigned type = 0;
    real.cuPointerGetAttributes(1, &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_MEMORY_TYPE},
                                &(void *){&type}, address);
    return type == CU_MEMORYTYPE_DEVICE;
}

static bool is_device_side(CUmemorytype type, CUdeviceptr address)
{
    return type == CU_MEMORYTYPE_UNIFIED ? is_device(address) : type != CU_MEMORYTYPE_HOST;
}

#define BOX_COPY(box, depth)                                     \
    copy(is_device_side((box)->srcMemoryType, (box)->srcDevice), \
         is_device_side((box)->dstMemoryType, (box)->dstDevice), \
         (box)->WidthInBytes *(box)->Height *(depth))

/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define TIMED(name, parameters, arguments, stream, description) \
    static CUresult timed_##name parameters                     \
    {                                                           \
        Timing *timing = begin(stream, description);            \
        return end(timing, stream, real.name arguments);        \
    }
#include "runtime/timed_calls.def"
#undef TIMED
/* NOLINTEND(bugprone-macro-parentheses) */

void trace_gpu_attach(void)
{
    if (!journal_is_wanted || !driver.is_gpu || !journal_get())
        return;
    journal_get()->used_gpu = true;
    real = driver;
#define TIMED(name, ...) driver.name = timed_##name;
#include "runtime/timed_calls.def"
#undef TIMED
}

void trace_gpu_finish(void)
{
    pthread_mutex_lock(&lock);
    Clock *clock = clocks ? find_clock(false) : NULL;
    while (clock && clock->pending_count && read_oldest(clock)) {
    }
    pthread_mutex_unlock(&lock);
}

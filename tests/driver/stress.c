/* Many host threads at once. STRESS_CALLS sets how many launches, copies and allocations in all. */
#include "check.h"

#include <malloc.h>
#include <pthread.h>

enum { THREADS = 8, STREAMS = 3, WORDS = 4096, BLOCK = 64, SCRATCH = 200 << 10 };

typedef struct {
    uint64_t random;
    CUstream streams[STREAMS];
    unsigned at; /* the stream that holds its latest work */
    CUevent event;
    CUdeviceptr words;
    uint32_t first, last; /* what the first and the last word will be */
    unsigned calls, calls_made;
} Worker;

static long steps;

static unsigned next_random(Worker *worker, unsigned below)
{
    worker->random = (worker->random * 6364136223846793005U) + 1442695040888963407U;
    return (unsigned)(worker->random >> 33) % below;
}

static void count_call(void *worker)
{
    ((Worker *)worker)->calls_made++;
}

static void verify(Worker *worker, CUstream stream)
{
    uint32_t word;
    OK(cuMemcpyDtoHAsync(&word, worker->words, 4, stream));
    EQUAL(word, worker->first);
    OK(cuMemcpyDtoHAsync(&word, worker->words + (4 * (WORDS - 1)), 4, stream));
    EQUAL(word, worker->last);
    EQUAL(worker->calls_made, worker->calls);
}

static void change_stream(Worker *worker)
{
    OK(cuEventRecord(worker->event, worker->streams[worker->at]));
    if (worker->at && next_random(worker, 4) == 0) {
        OK(cuStreamDestroy(worker->streams[worker->at]));
        OK(cuStreamCreateWithPriority(&worker->streams[worker->at], next_random(worker, 2),
                                      -(int)next_random(worker, 3)));
    }
    worker->at = next_random(worker, STREAMS);
    OK(cuStreamWaitEvent(worker->streams[worker->at], worker->event, 0));
}

static void go_through_scratch(Worker *worker, CUstream stream)
{
    CUdeviceptr scratch;
    OK(cuMemAllocAsync(&scratch, SCRATCH, stream));
    OK(cuMemsetD8Async(scratch, 0, SCRATCH, stream));
    OK(launch("meet", 3, 1, stream, scratch, 3));
    OK(cuMemcpyDtoDAsync(worker->words, scratch, 4, stream));
    OK(cuMemFreeAsync(scratch, stream));
    worker->first = 3;
}

static void take_step(Worker *worker)
{
    CUstream stream = worker->streams[worker->at];
    unsigned choice = next_random(worker, 100), value = next_random(worker, 1000);
    if (choice < 60) {
        bool whole = choice < 8;
        OK(launch("scramble", whole ? WORDS / BLOCK : 1, BLOCK, stream, worker->words, value));
        worker->first = (worker->first * 3) + value;
        worker->last = whole ? (worker->last * 3) + value : worker->last;
    } else if (choice < 70) {
        OK(cuMemcpyHtoDAsync(worker->words, &value, 4, stream));
        worker->first = value;
    } else if (choice < 80) {
        change_stream(worker);
    } else if (choice < 86) {
        go_through_scratch(worker, stream);
    } else if (choice < 90) {
        OK(cuLaunchHostFunc(stream, count_call, worker));
        worker->calls++;
    } else if (choice < 92) {
        OK(cuMemFree(zeroed(1 + (value * value * 2))));
    } else {
        verify(worker, stream);
    }
}

static void *work(void *argument)
{
    Worker *worker = argument;
    OK(cuCtxSetCurrent(context));
    worker->words = zeroed(4 * WORDS);
    worker->event = new_event(0);
    worker->streams[0] = CU_STREAM_PER_THREAD;
    for (int i = 1; i < STREAMS; i++)
        worker->streams[i] = new_stream(i % 2);
    for (long i = 0; i < steps; i++)
        take_step(worker);
    verify(worker, worker->streams[worker->at]);
    for (int i = 1; i < STREAMS; i++)
        OK(cuStreamDestroy(worker->streams[i]));
    OK(cuEventDestroy(worker->event));
    OK(cuMemFree(worker->words));
    return NULL;
}

/* Returns the bytes that the C library has given out afterwards. */
static size_t run_threads(void)
{
    pthread_t threads[THREADS];
    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.random = (uint64_t)i + 1};
        OK(pthread_create(&threads[i], NULL, work, &workers[i]));
    }
    for (int i = 0; i < THREADS; i++)
        OK(pthread_join(threads[i], NULL));
    struct mallinfo2 usage = mallinfo2();
    return usage.uordblks + usage.hblkhd;
}

static void stress(void)
{
    const char *calls = getenv("STRESS_CALLS");
    steps = (calls ? strtol(calls, NULL, 10) : 20000) / THREADS / 2;
    size_t free_before, free_after;
    OK(cuMemGetInfo(&free_before, NULL));
    size_t first = run_threads(), second = run_threads();
    OK(cuMemGetInfo(&free_after, NULL));
    EQUAL(free_after, free_before);
    CHECK(second < first + (1 << 20));
}

TEST(stress_with_four_workers, .environment = "HEDDLE_THREADS=4")
{
    stress();
}

TEST(stress_with_one_worker, .environment = "HEDDLE_THREADS=1")
{
    stress();
}

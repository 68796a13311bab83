/* The order of work: streams, events, host functions, and kernels that wait. */
#include "check.h"

#include <pthread.h>
#include <sys/single_threaded.h>

TEST(work_is_queued_and_runs_in_order)
{
    enum { THREADS = 128, BLOCKS = 64 };
    atomic_bool open;
    CUstream stream = new_stream(0);
    uint32_t *words = pinned(4 * THREADS * BLOCKS), wanted = 0;
    close_gate(stream, &open);
    for (unsigned i = 0; i < 50; i++) {
        OK(launch("scramble", i % 2 ? BLOCKS : 1, THREADS, stream, (uintptr_t)words, i));
        wanted = (wanted * 3) + i;
    }
    EQUAL(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    EQUAL(words[0], 0);
    open = true;
    OK(cuStreamSynchronize(stream));
    EQUAL(words[THREADS - 1], wanted);
}

TEST(tiny_work_is_done_by_the_caller)
{
    uint32_t *word = pinned(4);
    CUdeviceptr device = zeroed(4);
    OK(launch("store", 1, 32, NULL, device, 3));
    OK(cuMemcpyDtoHAsync(word, device, 4, NULL));
    EQUAL(*word, 3);
    CHECK(__libc_single_threaded);
}

TEST(work_goes_on_while_the_host_does_not_wait, .environment = "HEDDLE_THREADS=1")
{
    atomic_uint *count = pinned(4);
    for (unsigned round = 1; round <= 3; round++) {
        OK(launch("meet", 4, 1, NULL, (uintptr_t)count, 0));
        while (*count != 4 * round)
            usleep(100);
    }
}

TEST(the_legacy_stream_orders_blocking_streams_only)
{
    atomic_bool open;
    CUstream first = new_stream(0), second = new_stream(0),
             free = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr word = zeroed(8);
    close_gate(first, &open);
    OK(launch("scramble", 1, 1, first, word, 1));
    OK(cuStreamQuery(second));
    EQUAL(cuStreamQuery(NULL), CUDA_ERROR_NOT_READY);
    OK(launch("scramble", 1, 1, NULL, word, 2));
    OK(launch("scramble", 1, 1, second, word, 3));
    OK(launch("scramble", 1, 1, free, word, 4));
    OK(cuStreamSynchronize(free));
    open = true;
    EQUAL(fetch(word), (((((4 * 3) + 1) * 3) + 2) * 3) + 3);
}

static void *use_own_stream(void *word)
{
    OK(cuCtxSetCurrent(context));
    OK(launch("store", 1, 1, CU_STREAM_PER_THREAD, (uintptr_t)word, 7));
    OK(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    return NULL;
}

TEST(each_thread_has_a_default_stream)
{
    atomic_bool open;
    pthread_t thread;
    uint32_t *word = pinned(4);
    close_gate(CU_STREAM_PER_THREAD, &open);
    OK(pthread_create(&thread, NULL, use_own_stream, word));
    OK(pthread_join(thread, NULL));
    EQUAL(*word, 7);
    EQUAL(cuStreamQuery(CU_STREAM_LEGACY), CUDA_ERROR_NOT_READY);

    union {
        void *entry;
        CUresult (*call)(CUstream, unsigned long long *);
    } get_id;
    unsigned long long own, of_zero;
    OK(cuGetProcAddress("cuStreamGetId", &get_id.entry, CUDA_VERSION,
                        CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, NULL));
    OK(get_id.call(NULL, &of_zero));
    OK(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
    EQUAL(of_zero, own);
    open = true;
    OK(cuCtxSynchronize());
}

TEST(a_wait_is_for_the_recording_before_it)
{
    atomic_bool open;
    CUstream producer = new_stream(CU_STREAM_NON_BLOCKING), consumer = new_stream(0);
    CUevent event = new_event(0);
    CUdeviceptr word = zeroed(4);
    close_gate(producer, &open);
    OK(launch("scramble", 1, 1, producer, word, 1));
    OK(cuEventRecord(event, producer));
    EQUAL(cuEventQuery(event), CUDA_ERROR_NOT_READY);
    OK(cuStreamWaitEvent(consumer, event, 0));
    OK(cuEventRecord(event, new_stream(CU_STREAM_NON_BLOCKING)));
    OK(cuEventQuery(event));
    OK(cuEventDestroy(event));
    OK(cuStreamDestroy(producer));
    OK(launch("scramble", 1, 1, consumer, word, 2));
    open = true;
    EQUAL(fetch(word), 5);
}

static void nap(void *unused)
{
    (void)unused;
    usleep(3000);
}

TEST(events_time_what_lies_between_them)
{
    CUevent start = new_event(0), end = new_event(0);
    float milliseconds;
    OK(cuEventRecord(start, NULL));
    EQUAL(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_INVALID_HANDLE);
    OK(cuLaunchHostFunc(NULL, nap, NULL));
    OK(cuEventRecord(end, NULL));
    OK(cuEventSynchronize(end));
    OK(cuEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds >= 3);
}

static void try_to_wait(CUstream stream, CUresult status, void *result)
{
    *(CUresult *)result = status ? status : cuStreamSynchronize(stream);
}

TEST(a_host_function_may_not_call_the_driver)
{
    CUresult result = CUDA_SUCCESS;
    OK(cuStreamAddCallback(new_stream(0), try_to_wait, &result, 0));
    OK(cuCtxSynchronize());
    EQUAL(result, CUDA_ERROR_NOT_PERMITTED);
}

TEST(more_streams_than_the_pool_has_slots)
{
    enum { STREAMS = 200 };
    atomic_bool open;
    CUdeviceptr counts = zeroed(4 * 16);
    close_gate(NULL, &open);
    for (int i = 0; i < STREAMS; i++)
        OK(launch("count_blocks", 16, 1, new_stream(0), counts, 0));
    open = true;
    EQUAL(fetch(counts + 60), STREAMS);
}

TEST(a_long_queue_drains)
{
    CUdeviceptr count = zeroed(4);
    for (int i = 0; i < 10000; i++)
        OK(launch("meet", 1, 1, NULL, count, 0));
    EQUAL(fetch(count), 10000);
}

TEST(one_thread_keeps_the_order_of_submission, .environment = "HEDDLE_THREADS=1")
{
    enum { THREADS = 256, LAUNCHES = 300 };
    CUstream streams[3];
    for (int i = 0; i < 3; i++)
        OK(cuStreamCreateWithPriority(&streams[i], CU_STREAM_NON_BLOCKING, -i));
    CUdeviceptr words = zeroed(4 * THREADS * 32);
    uint32_t wanted = 0;
    for (unsigned i = 0; i < LAUNCHES; i++) {
        OK(launch("scramble", i % 4 ? 1 : 32, THREADS, streams[i * i % 7 % 3], words, i));
        wanted = (wanted * 3) + i;
    }
    OK(cuStreamSynchronize(streams[2]));
    OK(cuCtxSynchronize());
    EQUAL(fetch(words), wanted);
}

TEST(blocks_that_wait_for_later_ones_are_all_resident)
{
    CUdeviceptr count = zeroed(4);
    OK(launch("meet", 300, 33, NULL, count, 300 * 33));
    EQUAL(fetch(count), 300 * 33);
}

TEST(blocks_that_wait_for_earlier_ones_need_not_be,
     .environment = "HEDDLE_MODEL=t4 HEDDLE_THREADS=3")
{
    CUdeviceptr turn = zeroed(4);
    OK(launch("relay", 3000, 1, NULL, turn, 0));
    EQUAL(fetch(turn), 3000);
}

TEST(a_waiting_kernel_lets_other_streams_run, .environment = "HEDDLE_THREADS=1")
{
    CUstream streams[3] = {new_stream(0), new_stream(0), new_stream(0)};
    CUdeviceptr flags = zeroed(12);
    OK(launch("await", 2, 32, streams[0], flags + 4, flags + 8));
    OK(launch("await", 2, 32, streams[1], flags, flags + 4));
    OK(launch("store", 1, 1, streams[2], flags, 1));
    OK(cuStreamSynchronize(streams[0]));
    EQUAL(fetch(flags + 8), 1);
}

TEST(a_kernel_can_wait_for_the_host)
{
    atomic_uint *flags = pinned(8);
    CUstream other = new_stream(0);
    OK(launch("await", 3, 1, new_stream(0), (uintptr_t)flags, (uintptr_t)(flags + 1)));
    OK(cuMemsetD8Async((uintptr_t)pinned(1 << 20), 1, 1 << 20, other));
    OK(cuStreamSynchronize(other));
    EQUAL(flags[1], 0);
    flags[0] = 1;
    OK(cuCtxSynchronize());
    EQUAL(flags[1], 1);
}

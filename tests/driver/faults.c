/* Kernels that go wrong, and the program's own signals. */
#include "check.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

static void reset(void)
{
    OK(cuDevicePrimaryCtxReset(0));
    check_open();
}

static void note_call(void *called)
{
    *(bool *)called = true;
}

static void note_status(CUstream stream, CUresult status, void *noted)
{
    (void)stream;
    *(CUresult *)noted = status;
}

TEST(a_fault_sticks_until_a_reset,
     .output = "heddle: kernel store failed: illegal address: 0x0 (a null pointer)\n")
{
    uint32_t *word = pinned(4);
    bool called = false;
    CUresult status = CUDA_SUCCESS;
    OK(launch("store", 1, 1, NULL, 0, 1));
    OK(launch("store", 1, 1, NULL, (uintptr_t)word, 1));
    OK(cuLaunchHostFunc(NULL, note_call, &called));
    OK(cuStreamAddCallback(NULL, note_status, &status, 0));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
    EQUAL(cuMemAlloc(&(CUdeviceptr){0}, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
    CHECK(!*word && !called && status == CUDA_ERROR_ILLEGAL_ADDRESS);

    reset();
    CUdeviceptr fresh = zeroed(4);
    OK(launch("store", 1, 1, NULL, fresh, 2));
    EQUAL(fetch(fresh), 2);
}

TEST(all_workers_survive_faults, .environment = "HEDDLE_THREADS=4",
     .output = "heddle: kernel scramble failed: illegal address*")
{
    for (int round = 0; round < 5; round++) {
        OK(launch("scramble", 4096, 256, NULL, zeroed(4) + (UINT64_C(1) << 38), 1));
        EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
        reset();
    }
}

TEST(a_fault_spares_other_contexts, .output = "heddle: kernel store failed: misaligned address*")
{
    OK(launch("store", 1, 1, NULL, zeroed(8) + 2, 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_MISALIGNED_ADDRESS);
    OK(cuCtxCreate(&(CUcontext){0}, 0, 0));
    EQUAL(fetch(zeroed(1 << 20)), 0);
}

TEST(a_large_array_faults_once_freed, .output = "heddle: kernel store failed: illegal address*")
{
    CUdeviceptr array = zeroed(4 << 20);
    OK(launch("copy_word", 1, 1, NULL, array, array - 4));
    OK(launch("copy_word", 1, 1, NULL, array, array + (4 << 20)));
    OK(cuMemFree(array));
    OK(launch("store", 1, 1, NULL, array, 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(a_small_array_faults_two_mebibytes_on,
     .output = "heddle: kernel store failed: illegal address*")
{
    OK(launch("store", 1, 1, NULL, zeroed(4) + (2 << 20), 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(host_memory_is_out_of_reach,
     .output = "heddle: kernel store_if was given 0x*, which is host memory*\n"
               "heddle: kernel store_if failed: illegal address: 4-byte store at 0x*")
{
    static uint32_t word;
    OK(launch("store_if", 1, 1, NULL, (uintptr_t)&word, 0));
    OK(launch("store", 1, 1, NULL, zeroed(4), (uintptr_t)&word));
    OK(cuCtxSynchronize());
    OK(launch("store_if", 1, 1, NULL, (uintptr_t)&word, 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
    EQUAL(word, 0);
}

TEST(host_memory_is_followed_through_calls, .output = "heddle: kernel overflow was given 0x*")
{
    OK(launch("overflow", 1, 1, NULL, (uintptr_t)&(uint32_t){0}, 0));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void store_through_a_host_pointer(void)
{
    static uint32_t words[32], registered[32];
    uint64_t *rows = pinned(2 * sizeof *rows);
    OK(cuMemHostRegister(registered, sizeof registered, 0));
    rows[0] = (uintptr_t)words;
    OK(launch("store_through", 1, 32, NULL, (uintptr_t)rows, 0));
    OK(cuCtxSynchronize());
    rows[0] = (uintptr_t)registered;
    rows[1] = (uintptr_t)words;
    OK(launch("store_through", 1, 32, NULL, (uintptr_t)rows, 1));
    OK(cuCtxSynchronize());
    EQUAL(registered[31], 1);
    rows[0] = zeroed(sizeof words);
    OK(launch("store_through", 1, 32, NULL, (uintptr_t)rows, 2));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(a_host_pointer_in_memory_faults_in_vector_code, .environment = "HEDDLE_ENGINE=simd",
     .output = "heddle: kernel store_through failed: illegal address: a pointer read from memory*")
{
    store_through_a_host_pointer();
}

TEST(a_host_pointer_in_memory_faults_in_the_interpreter, .environment = "HEDDLE_ENGINE=interp",
     .output = "heddle: kernel store_through failed: illegal address: 4-byte store at 0x*")
{
    store_through_a_host_pointer();
}

TEST(endless_recursion_is_a_fault, .output = "heddle: kernel overflow failed: stack overflow*")
{
    OK(launch("overflow", 2, 32, NULL, zeroed(4), 0));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(an_assertion_prints_cudas_message,
     .output = "f:12: f: block: \\[0,0,0\\], thread: \\[5,0,0\\] Assertion `x > 0` failed.\n"
               "heddle: kernel fail_assertion failed: *")
{
    char *texts = memcpy(pinned(8), "f\0x > 0", 8);
    OK(launch("fail_assertion", 1, 32, NULL, (uintptr_t)(texts + 2), (uintptr_t)texts));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ASSERT);
}

TEST(a_trap_stops_blocks_that_would_never_end, .environment = "HEDDLE_THREADS=2",
     .output = "heddle: kernel run_away failed: trap*")
{
    OK(launch("run_away", 2, 1024, NULL, zeroed(4), 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
}

TEST(the_timeout_stops_loops_and_waits, .environment = "HEDDLE_TIMEOUT=0.2 HEDDLE_THREADS=3",
     .output = "heddle: kernel run_away failed: it ran for longer than the timeout of 0.2 seconds\n"
               "heddle: kernel await failed: it ran for longer than the timeout of 0.2 seconds\n")
{
    OK(launch("run_away", 100, 32, NULL, zeroed(4), 100));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_TIMEOUT);
    reset();
    OK(launch("await", 100, 32, NULL, zeroed(4), 0));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_TIMEOUT);
}

static sigjmp_buf recovery;
static struct sigaction found;
static volatile sig_atomic_t outer_calls;

static void recover(int number)
{
    siglongjmp(recovery, number);
}

static void count_and_pass_on(int number, siginfo_t *info, void *state)
{
    outer_calls++;
    found.sa_sigaction(number, info, state);
}

static void crash(void)
{
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
}

static void fault_in_kernel_then_in_host(void)
{
    OK(launch("store", 1, 1, NULL, 0, 1));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
    reset();
    if (sigsetjmp(recovery, 1) == 0) {
        crash();
        CHECK(false);
    }
}

TEST(the_programs_handlers_get_its_own_faults_and_no_others,
     .output = "heddle: kernel store failed: *")
{
    OK(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, NULL));
    fault_in_kernel_then_in_host();

    struct sigaction outer = {.sa_sigaction = count_and_pass_on, .sa_flags = SA_SIGINFO};
    OK(sigaction(SIGSEGV, &outer, &found));
    fault_in_kernel_then_in_host();
    EQUAL(outer_calls, 1);

    OK(sigaction(SIGSEGV, &found, NULL));
    fault_in_kernel_then_in_host();
    EQUAL(outer_calls, 1);
}

TEST(a_crash_in_the_host_is_still_a_crash, .signal = SIGSEGV)
{
    signal(SIGSEGV, SIG_DFL); /* a sanitizer would have its own */
    OK(launch("store", 1, 1, NULL, zeroed(4), 1));
    OK(cuCtxSynchronize());
    crash();
}

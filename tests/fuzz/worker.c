/* Runs a case in the interpreter and in its rival, and compares all the memory they may write. */
#include "worker.h"

#include "../unit/harness.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Compiled kernels stay loaded, so a child is replaced now and then. */
enum { CASES_PER_CHILD = 200, GUARD_SIZE = 1 << 20 };

static void *map(size_t size, int protection, int sharing)
{
    void *memory = mmap(NULL, size, protection, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        perror("fuzz: mmap");
        exit(2);
    }
    return memory;
}

void *fuzz_shared_memory(size_t size)
{
    return map(size, PROT_READ | PROT_WRITE, MAP_SHARED);
}

static uint8_t *map_guarded(size_t size)
{
    uint8_t *memory = (uint8_t *)map(size + 2 * GUARD_SIZE, PROT_NONE, MAP_PRIVATE) + GUARD_SIZE;
    mprotect(memory, size, PROT_READ | PROT_WRITE);
    return memory;
}

static HarnessResult run_engine(FuzzDesk *desk, EngineChoice engine, uint8_t *in, uint8_t *out)
{
    const FuzzLaunch *given = &desk->test.launch;
    desk->compiled = false;
    HarnessLaunch launch = {
        .kernel = FUZZ_KERNEL,
        .engine = engine,
        .dynamic_shared_size = given->dynamic_shared_size,
        .stack_size = FUZZ_STACK_SIZE,
        .chunk = given->chunk,
        .compiled = &desk->compiled,
        .arguments = {(uintptr_t)out, (uintptr_t)out + FUZZ_ALIAS_OFFSET, (uintptr_t)in}};
    memcpy(launch.grid, given->grid, sizeof launch.grid);
    memcpy(launch.block, given->block, sizeof launch.block);
    for (unsigned i = 0; i < FUZZ_SCALARS; i++)
        launch.arguments[3 + i] = given->scalars[i];
    return harness_run(desk->test.text, &launch);
}

static Verdict run_vector_code(FuzzDesk *desk, uint8_t *in, uint8_t *out)
{
    const FuzzCase *test = &desk->test;
    Diagnostic *why = &desk->why;
    static const Verdict verdicts[] = {[HARNESS_DONE] = VERDICT_AGREES,
                                       [HARNESS_DECLINED] = VERDICT_DECLINED,
                                       [HARNESS_FAULT] = VERDICT_FAULTS,
                                       [HARNESS_STUCK] = VERDICT_HANGS};
    char width[16];
    snprintf(width, sizeof width, "%u", test->launch.gang_width);
    setenv("HEDDLE_GANG_WIDTH", width, 1);
    setenv("HEDDLE_TARGET", test->launch.target, 1);
    HarnessResult result = run_engine(desk, ENGINE_SIMD, in, out);
    *why = result.why;
    if (result.status == HARNESS_FAULT)
        diagnostic_set(why, "fault %d %s", result.fault, result.why.text);
    return verdicts[result.status];
}

static Verdict compare(const uint32_t *expected, const uint32_t *found, size_t words,
                       Diagnostic *why)
{
    size_t count = 0, first = 0;
    for (size_t i = words; i--;)
        if (expected[i] != found[i]) {
            count++;
            first = i;
        }
    if (!count)
        return VERDICT_AGREES;
    diagnostic_set(why, "%zu words differ; out+%zu is 0x%08x, but 0x%08x in the interpreter", count,
                   first * 4, found[first], expected[first]);
    return VERDICT_DIFFERS;
}

static Verdict run_both(const FuzzWorker *worker, uint8_t *in, uint8_t *expected, uint8_t *found)
{
    FuzzDesk *desk = worker->desk;
    const FuzzCase *test = &desk->test;
    fuzz_fill_memory(&test->launch, in, expected);
    memcpy(found, expected, test->launch.out_size);
    mprotect(in, FUZZ_IN_SIZE, PROT_READ);
    HarnessResult reference = run_engine(desk, ENGINE_INTERP, in, expected);
    desk->why = reference.why;
    if (reference.status != HARNESS_DONE)
        return VERDICT_NO_REFERENCE;
    desk->has_reference = true;
    Verdict verdict = worker->driver ? fuzz_run_on_driver(worker, test, in, found, &desk->why)
                                     : run_vector_code(desk, in, found);
    if (verdict != VERDICT_AGREES)
        return verdict;
    return compare((uint32_t *)expected, (uint32_t *)found, test->launch.out_size / 4, &desk->why);
}

_Noreturn static void serve(const FuzzWorker *worker, int channel)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (char token; read(channel, &token, 1) == 1;) {
        size_t sizes[3] = {FUZZ_IN_SIZE, worker->desk->test.launch.out_size,
                           worker->desk->test.launch.out_size};
        uint8_t *buffers[3];
        for (unsigned i = 0; i < 3; i++)
            buffers[i] = map_guarded(sizes[i]);
        worker->desk->verdict = run_both(worker, buffers[0], buffers[1], buffers[2]);
        for (unsigned i = 0; i < 3; i++)
            munmap(buffers[i] - GUARD_SIZE, sizes[i] + 2 * GUARD_SIZE);
        if (write(channel, &token, 1) != 1)
            break;
    }
    _exit(0);
}

static void start(FuzzWorker *worker)
{
    int ends[2];
    fflush(NULL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        (worker->child = fork()) < 0) {
        perror("fuzz: cannot start a child");
        exit(2);
    }
    if (!worker->child) {
        close(ends[0]);
        serve(worker, ends[1]);
    }
    setpgid(worker->child, worker->child); /* so that a compiler it starts ends with it */
    close(ends[1]);
    worker->channel = ends[0];
    worker->served = 0;
}

static int end_child(FuzzWorker *worker)
{
    int status = 0;
    kill(-worker->child, SIGKILL);
    waitpid(worker->child, &status, 0);
    close(worker->channel);
    worker->child = 0;
    return status;
}

void fuzz_worker_stop(FuzzWorker *worker)
{
    if (worker->child)
        end_child(worker);
}

Verdict fuzz_judge(FuzzWorker *worker)
{
    FuzzDesk *desk = worker->desk;
    if (!worker->child)
        start(worker);
    desk->has_reference = false;
    char token = 0;
    struct pollfd answer = {.fd = worker->channel, .events = POLLIN};
    send(worker->channel, &token, 1, MSG_NOSIGNAL);
    bool in_time = poll(&answer, 1, (int)worker->timeout * 1000) > 0;
    if (in_time && read(worker->channel, &token, 1) == 1) {
        if (desk->verdict > VERDICT_DIFFERS || ++worker->served == CASES_PER_CHILD)
            end_child(worker);
        return desk->verdict;
    }
    int status = end_child(worker);
    const char *stage = desk->compiled ? "" : " while compiling";
    if (!in_time)
        diagnostic_set(&desk->why, "no end after %u seconds%s", worker->timeout, stage);
    else if (WIFSIGNALED(status))
        diagnostic_set(&desk->why, "%s%s", strsignal(WTERMSIG(status)), stage);
    else
        diagnostic_set(&desk->why, "exit status %d%s", WEXITSTATUS(status), stage);
    if (!desk->has_reference)
        return VERDICT_NO_REFERENCE;
    return in_time ? VERDICT_CRASHES : VERDICT_HANGS;
}

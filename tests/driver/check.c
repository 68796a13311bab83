/* Runs the tests named on the command line, or all, and supplies what they have in common. */
#include "check.h"

#include <fnmatch.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { MOST_SECONDS = 120, MOST_OUTPUT = 1 << 16 };

CUcontext context;
CUmodule module;
static Test *tests, **last_test = &tests;

void check_register(Test *test)
{
    *last_test = test;
    last_test = &test->next;
}

void check_equal(long long found, long long wanted, const char *text, const char *file, int line)
{
    if (found == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, found, wanted);
    _exit(1);
}

const char *check_ptx(void)
{
    static char text[1 << 16];
    FILE *file = fopen("tests/driver/kernels.ptx", "r");
    CHECK(file && fread(text, 1, sizeof text - 1, file));
    fclose(file);
    return text;
}

void check_open(void)
{
    OK(cuInit(0));
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuCtxSetCurrent(context));
    OK(cuModuleLoad(&module, "tests/driver/kernels.ptx"));
}

CUfunction kernel(const char *name)
{
    CUfunction function;
    OK(cuModuleGetFunction(&function, module, name));
    return function;
}

CUresult launch(const char *name, unsigned blocks, unsigned threads, CUstream stream,
                uint64_t first, uint64_t second)
{
    return cuLaunchKernel(kernel(name), blocks, 1, 1, threads, 1, 1, 0, stream,
                          (void *[]){&first, &second}, NULL);
}

CUdeviceptr zeroed(size_t size)
{
    CUdeviceptr address;
    OK(cuMemAlloc(&address, size));
    OK(cuMemsetD8(address, 0, size));
    OK(cuStreamSynchronize(NULL));
    return address;
}

void *pinned(size_t size)
{
    void *pointer;
    OK(cuMemAllocHost(&pointer, size));
    return memset(pointer, 0, size);
}

uint32_t fetch(CUdeviceptr address)
{
    uint32_t word;
    OK(cuMemcpyDtoH(&word, address, sizeof word));
    return word;
}

CUstream new_stream(unsigned flags)
{
    CUstream stream;
    OK(cuStreamCreate(&stream, flags));
    return stream;
}

CUevent new_event(unsigned flags)
{
    CUevent event;
    OK(cuEventCreate(&event, flags));
    return event;
}

static void wait_until_open(void *open)
{
    while (!*(atomic_bool *)open)
        usleep(200);
}

void close_gate(CUstream stream, atomic_bool *open)
{
    *open = false;
    OK(cuLaunchHostFunc(stream, wait_until_open, open));
}

static void run_child(const Test *test, FILE *output)
{
    dup2(fileno(output), STDOUT_FILENO);
    dup2(fileno(output), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(MOST_SECONDS);
    static char environment[256];
    snprintf(environment, sizeof environment, "%s", test->environment ? test->environment : "");
    for (char *rest = environment; rest && *rest;)
        putenv(strsep(&rest, " "));
    if (!test->bare)
        check_open();
    test->run();
    exit(0);
}

static bool passes(const Test *test)
{
    FILE *output = tmpfile();
    CHECK(output);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        run_child(test, output);
    int status;
    EQUAL(waitpid(child, &status, 0), child);

    static char text[MOST_OUTPUT];
    ssize_t length = pread(fileno(output), text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = 0;
    fclose(output);
    bool ended_well =
        test->signal ? WIFSIGNALED(status) && WTERMSIG(status) == test->signal : !status;
    if (ended_well && fnmatch(test->output ? test->output : "", text, 0) == 0)
        return true;
    printf("FAILED %s (wait status %d)\n%s\n", test->name, status, text);
    return false;
}

int main(int count, char **names)
{
    int passed = 0, failed = 0;
    for (const Test *test = tests; test; test = test->next) {
        bool wanted = count == 1;
        for (int i = 1; i < count; i++)
            wanted |= fnmatch(names[i], test->name, 0) == 0;
        if (wanted)
            ++*(passes(test) ? &passed : &failed);
    }
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}

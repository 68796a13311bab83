// Loads the kernel `generated` from a PTX file and runs it once. Prints how long that took, which
// is nearly all compilation, and a digest of what it wrote.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>

#define CHECK(call) check(call, #call)

enum { THREADS = 256, BLOCK = 128, WORDS = 64 * THREADS };

static void check(CUresult result, const char *call)
{
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "%s: error %d\n", call, result);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: first_launch FILE.ptx\n", stderr);
        return 2;
    }
    static float values[WORDS];
    for (int i = 0; i < WORDS; i++)
        values[i] = i * 37 % 101 / 50.0f - 1;

    CUcontext context;
    CUdeviceptr in, out;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuMemAlloc(&in, sizeof values));
    CHECK(cuMemAlloc(&out, sizeof values));
    CHECK(cuMemcpyHtoD(in, values, sizeof values));
    CHECK(cuMemsetD32(out, 0, WORDS));

    auto start = std::chrono::steady_clock::now();
    CUmodule module;
    CUfunction kernel;
    void *arguments[] = {&in, &out};
    CHECK(cuModuleLoad(&module, argv[1]));
    CHECK(cuModuleGetFunction(&kernel, module, "generated"));
    CHECK(cuLaunchKernel(kernel, THREADS / BLOCK, 1, 1, BLOCK, 1, 1, 0, 0, arguments, nullptr));
    CHECK(cuCtxSynchronize());
    std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;

    static unsigned words[WORDS];
    CHECK(cuMemcpyDtoH(words, out, sizeof words));
    unsigned long long digest = 0;
    for (unsigned word : words)
        digest = digest * 1000003 + word;
    printf("%.3f %016llx\n", elapsed.count(), digest);
    return 0;
}

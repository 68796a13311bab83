/* Modules, launches, and what kernels ask of the device. */
#include "check.h"

#include <fenv.h>

#define PTX_START ".version 8.3\n.target sm_75\n.address_size 64\n"

static CUdeviceptr variable(CUmodule in, const char *name)
{
    CUdeviceptr address;
    OK(cuModuleGetGlobal(&address, NULL, in, name));
    return address;
}

TEST(variables_start_with_their_values)
{
    for (int life = 0; life < 2; life++) {
        EQUAL(fetch(variable(module, "numbers") + 12), 0);
        EQUAL(variable(module, "aligned") % 4096, 0);
        OK(launch("use_variables", 1, 1, NULL, 0, 0));
        OK(cuCtxSynchronize());
        EQUAL(*(uint32_t *)variable(module, "common"), 75);
        OK(cuMemsetD32(variable(module, "numbers"), 9, 4));
        EQUAL(cuModuleGetFunction(&(CUfunction){0}, module, "descend"), CUDA_ERROR_NOT_FOUND);
        OK(cuModuleUnload(module));
        EQUAL(cuModuleUnload(module), CUDA_ERROR_INVALID_HANDLE);
        OK(cuModuleLoadData(&module, check_ptx()));
    }
}

TEST(a_library_has_one_copy_of_a_managed_variable, .environment = "HEDDLE_DEVICES=2")
{
    CUlibrary library;
    CUmodule first, second, again;
    OK(cuLibraryLoadData(&library, check_ptx(), NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetModule(&first, library));
    *(uint32_t *)variable(first, "common") = 1;
    OK(cuCtxCreate(&(CUcontext){0}, 0, 1));
    OK(cuLibraryGetModule(&second, library));
    OK(cuLibraryGetModule(&again, library));
    CHECK(again == second && variable(first, "numbers") != variable(second, "numbers"));
    EQUAL(fetch(variable(second, "common")), 1);
    OK(cuLibraryUnload(library));
    EQUAL(cuModuleUnload(first), CUDA_ERROR_INVALID_HANDLE);
}

TEST(errors_in_ptx_go_to_the_log_or_are_printed, .output = "heddle: *:4*\nheddle: cannot read *")
{
    static const char bad[] = PTX_START ".entry k( { ret; }";
    char log[256];
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    EQUAL(cuModuleLoadDataEx(&module, bad, 2, options, values), CUDA_ERROR_INVALID_PTX);
    CHECK(strstr(log, ":4") && (size_t)values[1] == strlen(log));
    EQUAL(cuModuleLoadData(&module, bad), CUDA_ERROR_INVALID_PTX);
    EQUAL(cuModuleLoad(&module, "no such file.ptx"), CUDA_ERROR_FILE_NOT_FOUND);
}

TEST(the_linker_joins_sources)
{
    static char caller[] = PTX_START ".extern .func set();\n"
                                     ".visible .entry k(.param .u64 a, .param .u64 b)"
                                     "{ call set; ret; }";
    static char callee[] = PTX_START ".visible .global .u32 word;\n"
                                     ".visible .func set() { st.global.u32 [word], 3; ret; }";
    CUlinkState state;
    void *image;
    OK(cuLinkCreate(0, NULL, NULL, &state));
    OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, caller, sizeof caller, "caller", 0, NULL, NULL));
    OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, callee, strlen(callee), NULL, 0, NULL, NULL));
    OK(cuLinkComplete(state, &image, NULL));
    OK(cuModuleLoadData(&module, image));
    OK(cuLinkDestroy(state));
    OK(launch("k", 1, 1, NULL, 0, 0));
    EQUAL(fetch(variable(module, "word")), 3);
}

TEST(every_block_runs_once, .environment = "HEDDLE_THREADS=4")
{
    static const unsigned grids[][3] = {{1, 1, 1},   {3, 1, 1},   {7, 5, 3},     {1, 1, 1000},
                                        {997, 3, 1}, {64, 64, 4}, {100003, 1, 1}};
    for (size_t i = 0; i < sizeof grids / sizeof *grids; i++) {
        const unsigned *grid = grids[i];
        size_t blocks = (size_t)grid[0] * grid[1] * grid[2];
        uint32_t *counts = pinned(4 * (blocks + 1));
        OK(cuLaunchKernel(kernel("count_blocks"), grid[0], grid[1], grid[2], 3, 1, 1, 0, NULL,
                          (void *[]){(void *)&counts, &blocks}, NULL));
        OK(cuCtxSynchronize());
        for (size_t k = 0; k <= blocks; k++)
            EQUAL(counts[k], k < blocks ? 3 : 0);
    }
}

TEST(bad_launches_are_refused_and_spoil_nothing,
     .output =
         "heddle: kernel bounded was not launched with <<<(1,1,1), (129,1,1), 0>>>: the block "
         "is larger than the kernel's __launch_bounds__\n")
{
    CUfunction bounded = kernel("bounded");
    uint64_t zero = 0;
    void *arguments[] = {&zero, &zero};
    unsigned usual = 47 * 1024, most = 162 * 1024;
    CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    const unsigned bad[][7] = {{1, 1, 1, 129, 1, 1, 0},           {0, 1, 1, 1, 1, 1, 0},
                               {1, 65536, 1, 1, 1, 1, 0},         {1, 1, 1, 1, 1, 65, 0},
                               {1, 1, 1, 1 << 16, 1 << 16, 1, 0}, {1, 1, 1, 1, 1, 1, usual + 1}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        EQUAL(cuLaunchKernel(bounded, bad[i][0], bad[i][1], bad[i][2], bad[i][3], bad[i][4],
                             bad[i][5], bad[i][6], NULL, arguments, NULL),
              CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuLaunchKernel(bounded, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL), CUDA_ERROR_INVALID_VALUE);
    OK(cuLaunchKernel(bounded, 1, 1, 1, 128, 1, 1, usual, NULL, arguments, NULL));
    EQUAL(cuFuncSetAttribute(bounded, limit, (int)most + 1), CUDA_ERROR_INVALID_VALUE);
    OK(cuFuncSetAttribute(bounded, limit, (int)most));
    OK(cuLaunchKernel(bounded, 1, 1, 1, 128, 1, 1, most, NULL, arguments, NULL));
    OK(cuCtxSynchronize());
}

TEST(arguments_may_come_packed)
{
    uint64_t packed[] = {zeroed(4), 11};
    size_t size = sizeof packed;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    OK(cuLaunchKernel(kernel("store"), 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    EQUAL(fetch(packed[0]), 11);
}

TEST(parameters_may_be_large)
{
    static const char text[] = PTX_START ".visible .entry k(.param .align 8 .b8 all[32000]) {"
                                         ".reg .b64 %a, %b; ld.param.u64 %a, [all];"
                                         "ld.param.u64 %b, [all+31992]; st.u32 [%a], %b; ret; }";
    static uint64_t all[4000] = {[3999] = 13};
    all[0] = zeroed(4);
    OK(cuModuleLoadData(&module, text));
    OK(cuLaunchKernel(kernel("k"), 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){all}, NULL));
    EQUAL(fetch(all[0]), 13);
}

TEST(what_is_not_built_says_so,
     .output = "heddle: a cluster of blocks is not supported on the CPU device\n")
{
    EQUAL(cuFuncSetAttribute(kernel("store"), CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, 2),
          CUDA_ERROR_NOT_SUPPORTED);
}

TEST(occupancy_is_the_models, .environment = "HEDDLE_MODEL=h100")
{
    int blocks, threads;
    size_t shared;
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("store"), 1, 6273));
    EQUAL(blocks, 31);
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("store"), 97, 0));
    EQUAL(blocks, 16);
    OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel("bounded"), NULL, 0, 0));
    CHECK(threads == 128 && blocks == 16 * 132);
    OK(cuOccupancyAvailableDynamicSMemPerBlock(&shared, kernel("store"), 12, 32));
    EQUAL(shared, 18 * 1024);
}

TEST(kernels_round_to_nearest_whatever_the_host_does)
{
    float *numbers = pinned(12);
    numbers[0] = 1;
    numbers[1] = 0x1p-30F;
    OK(fesetround(FE_UPWARD));
    OK(launch("add_floats", 1, 1, NULL, (uintptr_t)numbers, 0));
    OK(cuCtxSynchronize());
    CHECK(numbers[2] == 1);
    volatile float tiny = numbers[1];
    CHECK(1 + tiny > 1);
}

static uint64_t on_device(const void *bytes, size_t size)
{
    return (uintptr_t)memcpy(pinned(size), bytes, size);
}

static void print(const char *format, const void *arguments, size_t size)
{
    OK(launch("print", 1, 1, NULL, on_device(format, strlen(format) + 1),
              size ? on_device(arguments, size) : 0));
}

TEST(printf_waits_for_a_synchronisation,
     .output = "host\n  -7|1.50|x|ab   |ffffffffff|-2|(null)|100%|%n %y|%\nafter\n")
{
    struct {
        int width, number;
        double real;
        int letter;
        uint64_t text, wide;
        int narrow;
        uint64_t null;
    } arguments = {4, -7, 1.5, 'x', on_device("abc", 4), 0xffffffffff, 0xfffe, 0};
    print("%*d|%.2lf|%c|%-5.2s|%llx|%hd|%s|100%%|%n %y|%", &arguments, sizeof arguments);
    print("\n", NULL, 0);
    puts("host");
    OK(cuCtxSynchronize());
    puts("after");
}

TEST(printf_of_a_wild_string_is_a_fault,
     .output = "heddle: kernel print failed: illegal*\nbefore\n")
{
    print("before\n", NULL, 0);
    print("lost %s\n", &(uint64_t){16}, 8);
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static int compare_addresses(const void *a, const void *b)
{
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

TEST(the_heap_fills_and_joins_up_again, .output = "heddle: kernel release failed: free of *")
{
    enum { HEAP = 1 << 20, SIZE = 1000, FITTING = HEAP / 1008, COUNT = 1280 };
    uint64_t *blocks = pinned(8 * COUNT);
    OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, HEAP));
    OK(launch("allocate", COUNT / 64, 64, NULL, (uintptr_t)blocks, SIZE));
    EQUAL(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, HEAP), CUDA_ERROR_INVALID_VALUE);
    qsort(blocks, COUNT, sizeof *blocks, compare_addresses);
    CHECK(!blocks[COUNT - FITTING - 1]);
    for (int i = COUNT - FITTING; i < COUNT; i++)
        CHECK(blocks[i] % 16 == 0 && blocks[i] >= blocks[i - 1] + SIZE);
    OK(launch("release", COUNT / 64, 64, NULL, (uintptr_t)blocks, 0));
    OK(launch("allocate", 1, 1, NULL, (uintptr_t)blocks, HEAP));
    OK(launch("release", 1, 1, NULL, (uintptr_t)blocks, 0));
    OK(cuCtxSynchronize());
    CHECK(blocks[0]);
    OK(launch("release", 1, 1, NULL, (uintptr_t)blocks, 0));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_LAUNCH_FAILED);
}

/* Cooperative launches, whose blocks meet at a barrier in the launch's workspace. */
#include "check.h"

#include <sys/resource.h>

/* In each of three rounds a block counts itself, meets the others, and adds up the count. */
static const char meeting_ptx[] = ".version 8.3\n.target sm_75\n.address_size 64\n"
                                  ".visible .entry meet(.param .u64 out) {\n"
                                  "  .reg .b32 %low, %high, %round, %goal, %seen, %thread;\n"
                                  "  .reg .b64 %out, %workspace, %id, %count;\n"
                                  "  .reg .pred %p;\n"
                                  "  .shared .u32 touched;\n"
                                  "  ld.param.u64 %out, [out];\n"
                                  "  mov.u64 %id, %gridid;\n"
                                  "  st.global.u64 [%out + 16], %id;\n"
                                  "  mov.u32 %high, %envreg1;\n"
                                  "  mov.u32 %low, %envreg2;\n"
                                  "  mov.b64 %workspace, {%low, %high};\n"
                                  "  setp.eq.u64 %p, %workspace, 0;\n"
                                  "  @%p ret;\n"
                                  "  mov.u32 %round, 0;\n"
                                  "  st.volatile.shared.u32 [touched], 1;\n"
                                  "  mov.u64 %count, %out;\n"
                                  "again:\n"
                                  "  add.u32 %round, %round, 1;\n"
                                  "  mov.u32 %thread, %tid.x;\n"
                                  "  setp.ne.u32 %p, %thread, 0;\n"
                                  "  @%p bra met;\n"
                                  "  red.global.add.u32 [%count], 1;\n"
                                  "  red.release.gpu.add.u32 [%workspace + 4], 1;\n"
                                  "  mov.u32 %goal, %nctaid.x;\n"
                                  "  mul.lo.u32 %goal, %goal, %round;\n"
                                  "wait:\n"
                                  "  ld.acquire.gpu.u32 %seen, [%workspace + 4];\n"
                                  "  setp.lt.u32 %p, %seen, %goal;\n"
                                  "  @%p bra wait;\n"
                                  "  ld.global.u32 %seen, [%count];\n"
                                  "  red.global.add.u32 [%out + 12], %seen;\n"
                                  "met:\n"
                                  "  bar.sync 0;\n"
                                  "  add.u64 %count, %count, 4;\n"
                                  "  setp.lt.u32 %p, %round, 3;\n"
                                  "  @%p bra again;\n"
                                  "}\n";

enum { THREADS = 64, SUM = 12, GRID_ID = 16 };

static CUresult meet(unsigned blocks, CUdeviceptr out)
{
    return cuLaunchCooperativeKernel(kernel("meet"), blocks, 1, 1, THREADS, 1, 1, 0, NULL,
                                     (void *[]){&out});
}

TEST(a_full_grid_meets_and_a_larger_one_is_refused, .environment = "HEDDLE_MODEL=t4",
     .output = "heddle: kernel meet was not launched *must fit on the device at once\n")
{
    int each, multiprocessors;
    OK(cuModuleLoadData(&module, meeting_ptx));
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel("meet"), THREADS, 0));
    OK(cuDeviceGetAttribute(&multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    unsigned blocks = (unsigned)(each * multiprocessors);
    for (int repeat = 0; repeat < 2; repeat++) {
        CUdeviceptr out = zeroed(24);
        OK(meet(blocks, out));
        EQUAL(fetch(out + SUM), 3 * blocks * blocks);
    }
    EQUAL(meet(blocks + 1, zeroed(24)), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

static long page_faults(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

TEST(blocks_that_wait_reuse_the_memory_of_the_last_launch, .environment = "HEDDLE_THREADS=1")
{
    enum { BLOCKS = 200 };
    long before = 0;
    OK(cuModuleLoadData(&module, meeting_ptx));
    for (int round = 0; round < 2; round++) {
        CUdeviceptr out = zeroed(GRID_ID + 8);
        before = page_faults();
        OK(meet(BLOCKS, out));
        EQUAL(fetch(out + SUM), 3 * BLOCKS * BLOCKS);
    }
    CHECK(page_faults() - before < BLOCKS / 2);
}

TEST(an_ordinary_launch_has_no_workspace_and_a_new_grid_id)
{
    CUdeviceptr out = zeroed(24);
    OK(cuModuleLoadData(&module, meeting_ptx));
    for (unsigned id = 1; id < 3; id++) {
        OK(launch("meet", 2, THREADS, NULL, out, 0));
        EQUAL(fetch(out), 0);
        EQUAL(fetch(out + GRID_ID), id);
    }
}

/* Settings, devices, contexts and entry points. */
#include "check.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/wait.h>

static int attribute(CUdevice_attribute which)
{
    int value;
    OK(cuDeviceGetAttribute(&value, which, 0));
    return value;
}

TEST(calls_need_init_and_a_context, .bare = true)
{
    CUdeviceptr address;
    EQUAL(cuDeviceGet(&(CUdevice){0}, 0), CUDA_ERROR_NOT_INITIALIZED);
    OK(cuInit(0));
    EQUAL(cuMemAlloc(&address, 4), CUDA_ERROR_INVALID_CONTEXT);
    EQUAL(cuDeviceGet(&(CUdevice){0}, 1), CUDA_ERROR_INVALID_DEVICE);
}

TEST(settings_are_reported,
     .environment = "HEDDLE_MODEL=t4 HEDDLE_DEVICES=3 HEDDLE_THREADS=5 HEDDLE_MEMORY=1.5GiB")
{
    int count;
    size_t total;
    char name[256];
    OK(cuDeviceGetCount(&count));
    OK(cuDeviceTotalMem(&total, 2));
    OK(cuDeviceGetName(name, sizeof name, 0));
    EQUAL(count, 3);
    EQUAL(total, 3 << 29);
    CHECK(strstr(name, "Heddle") && strstr(name, "5 threads"));
    EQUAL(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR), 5);
    EQUAL(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN), 65536);
    OK(cuDeviceGetPCIBusId(name, sizeof name, 2));
    OK(cuDeviceGetByPCIBusId(&count, name));
    EQUAL(count, 2);
}

TEST(threads_follow_the_affinity_mask, .bare = true, .environment = "HEDDLE_THREADS=")
{
    cpu_set_t one;
    char name[256];
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    OK(sched_setaffinity(0, sizeof one, &one));
    OK(cuInit(0));
    OK(cuDeviceGetName(name, sizeof name, 0));
    CHECK(strstr(name, "(1 thread)"));
}

#define BAD_SETTING(name, variable, value)                        \
    TEST(name, .bare = true, .environment = variable "=" value,   \
         .output = "heddle: " variable " is '" value "'; give *") \
    {                                                             \
        EQUAL(cuInit(0), CUDA_ERROR_INVALID_VALUE);               \
        EQUAL(cuInit(0), CUDA_ERROR_INVALID_VALUE);               \
    }

BAD_SETTING(bad_model, "HEDDLE_MODEL", "z80")
BAD_SETTING(bad_threads, "HEDDLE_THREADS", "0")
BAD_SETTING(bad_devices, "HEDDLE_DEVICES", "2x")
BAD_SETTING(bad_engine, "HEDDLE_ENGINE", "steam")
BAD_SETTING(bad_memory, "HEDDLE_MEMORY", "4Q")
BAD_SETTING(bad_timeout, "HEDDLE_TIMEOUT", "-1")

TEST(contexts_nest)
{
    CUcontext inner, found;
    size_t before, after;
    OK(cuMemGetInfo(&before, NULL));
    OK(cuCtxCreate(&inner, 0, 0));
    OK(cuCtxGetCurrent(&found));
    CHECK(found == inner);
    CUstream stream = new_stream(0);
    EQUAL(launch("store", 1, 1, NULL, zeroed(1 << 20), 1), CUDA_ERROR_INVALID_HANDLE);
    OK(cuCtxDestroy(inner));
    OK(cuCtxGetCurrent(&found));
    CHECK(found == context);
    EQUAL(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
    OK(cuMemGetInfo(&after, NULL));
    EQUAL(after, before);
    EQUAL(cuCtxDestroy(context), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(the_last_release_closes_the_primary_context)
{
    unsigned flags;
    int active;
    OK(cuDevicePrimaryCtxRetain(&context, 0));
    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuCtxSynchronize());
    OK(cuDevicePrimaryCtxRelease(0));
    OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
    EQUAL(active, 0);
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
    EQUAL(cuDevicePrimaryCtxRelease(0), CUDA_ERROR_INVALID_CONTEXT);
}

TEST(peers_copy_and_wait_for_each_other, .environment = "HEDDLE_DEVICES=2")
{
    atomic_bool open;
    CUdeviceptr here = zeroed(4);
    CUevent stored = new_event(0);
    close_gate(NULL, &open);
    OK(launch("store", 1, 1, NULL, here, 9));
    OK(cuEventRecord(stored, NULL));

    CUcontext peer;
    OK(cuCtxCreate(&peer, 0, 1));
    CUdeviceptr there = zeroed(4);
    OK(cuCtxEnablePeerAccess(context, 0));
    EQUAL(cuCtxEnablePeerAccess(context, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    OK(cuStreamWaitEvent(NULL, stored, 0));
    OK(cuMemcpyPeerAsync(there, peer, here, context, 4, NULL));
    open = true;
    EQUAL(fetch(there), 9);
}

TEST(a_fork_before_any_thread_works_and_one_after_is_refused, .bare = true,
     .output = "heddle: CUDA cannot be used in a process forked after its parent used it\n")
{
    OK(cuInit(0));
    for (int used = 0; used < 2; used++) {
        int status;
        if (fork() == 0) {
            EQUAL(cuInit(0), used ? CUDA_ERROR_NOT_INITIALIZED : CUDA_SUCCESS);
            if (!used) {
                check_open();
                EQUAL(fetch(zeroed(1 << 20)), 0);
            }
            _exit(0);
        }
        CHECK(wait(&status) > 0 && status == 0);
        check_open();
        zeroed(1 << 20);
    }
}

TEST(entry_points_are_found_by_name, .bare = true)
{
    void *entry;
    CUdriverProcAddressQueryResult status;
    OK(cuGetProcAddress("cuMemAlloc", &entry, 12000, 0, &status));
    CHECK(entry && entry == dlsym(RTLD_DEFAULT, "cuMemAlloc_v2"));
    OK(cuGetProcAddress("cuMemcpyHtoD", &entry, 12000,
                        CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, NULL));
    CHECK(entry && entry == dlsym(RTLD_DEFAULT, "cuMemcpyHtoD_v2_ptds"));
    static const struct {
        const char *name;
        int version;
        const char *symbol;
    } forms[] = {
        {"cuMemAdvise", 12010, "cuMemAdvise"},    {"cuMemAdvise", 12020, "cuMemAdvise_v2"},
        {"cuCtxCreate", 3020, "cuCtxCreate_v2"},  {"cuCtxCreate", 12030, "cuCtxCreate_v3"},
        {"cuCtxCreate", 13000, "cuCtxCreate_v4"}, {"cuGetProcAddress", 11030, "cuGetProcAddress"}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        OK(cuGetProcAddress(forms[i].name, &entry, forms[i].version, 0, &status));
        CHECK(entry && entry == dlsym(RTLD_DEFAULT, forms[i].symbol));
    }
    OK(cuGetProcAddress("cuGraphExecUpdate", &entry, 11000, 0, &status));
    CHECK(!entry && status == CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    OK(cuGetProcAddress("cuserid", &entry, 12000, 0, &status));
    CHECK(!entry);
    CHECK(!dlsym(RTLD_DEFAULT, "stream_create") && !dlsym(RTLD_DEFAULT, "ZSTD_decompress"));
}

TEST(errors_have_names, .bare = true)
{
    const char *text;
    OK(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &text));
    EQUAL(strcmp(text, "CUDA_ERROR_INVALID_PTX"), 0);
    EQUAL(cuGetErrorString((CUresult)998, &text), CUDA_ERROR_INVALID_VALUE);
    CHECK(!text);
}

/* That is how NVIDIA's static runtime starts. */
TEST(asking_for_private_tables_says_how_to_rebuild, .output = "heddle: *nvcc -cudart shared*")
{
    const void *table;
    EQUAL(cuGetExportTable(&table, &(CUuuid){{1}}), CUDA_ERROR_NOT_SUPPORTED);
}

TEST(narrow_addresses_are_refused, .output = "heddle: cuMemFree without _v2 is not supported*")
{
    CUresult (*release)(unsigned);
    *(void **)&release = dlsym(RTLD_DEFAULT, "cuMemFree");
    CHECK(release);
    EQUAL(release(0), CUDA_ERROR_NOT_SUPPORTED);
}

TEST(older_symbols_are_there, .output = "heddle: cuLaunchGrid is not supported*")
{
    CUresult (*destroy)(CUstream), (*launch_grid)(void);
    *(void **)&destroy = dlsym(RTLD_DEFAULT, "cuStreamDestroy");
    *(void **)&launch_grid = dlsym(RTLD_DEFAULT, "cuLaunchGrid");
    CUstream stream = new_stream(0);
    OK(destroy(stream));
    EQUAL(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
    EQUAL(launch_grid(), CUDA_ERROR_NOT_SUPPORTED);
}

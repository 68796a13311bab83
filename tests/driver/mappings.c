/* Virtual memory, libraries, and what processes share. */
#include "check.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

static const size_t granule = 2 << 20;
static const CUmemAllocationProp on_device = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                              .requestedHandleTypes =
                                                  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                              .location.type = CU_MEM_LOCATION_TYPE_DEVICE};

static void allow(CUdeviceptr address, size_t size, CUmemAccess_flags flags)
{
    OK(cuMemSetAccess(address, size, &(CUmemAccessDesc){on_device.location, flags}, 1));
}

static void map_new(CUdeviceptr address)
{
    CUmemGenericAllocationHandle handle;
    OK(cuMemCreate(&handle, granule, &on_device, 0));
    OK(cuMemMap(address, granule, 0, handle, 0));
    OK(cuMemRelease(handle));
    EQUAL(cuMemRelease(handle), CUDA_ERROR_INVALID_VALUE);
}

static size_t available(void)
{
    size_t bytes;
    OK(cuMemGetInfo(&bytes, NULL));
    return bytes;
}

TEST(an_array_grows_in_place)
{
    size_t before = available(), least;
    OK(cuMemGetAllocationGranularity(&least, &on_device, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    EQUAL(least, granule);
    CUdeviceptr base;
    OK(cuMemAddressReserve(&base, 4 * granule, 8 * granule, 0, 0));
    EQUAL(base % (8 * granule), 0);
    map_new(base);
    EQUAL(cuMemsetD8(base, 0, 4), CUDA_ERROR_INVALID_VALUE);
    allow(base, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    OK(launch("store", 1, 1, NULL, base, 7));
    EQUAL(cuMemsetD32(base + granule - 4, 9, 2), CUDA_ERROR_INVALID_VALUE);
    map_new(base + granule);
    allow(base + granule, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    OK(cuMemsetD32(base + granule - 4, 9, 2));
    EQUAL(fetch(base) + fetch(base + granule), 16);
    EQUAL(before - available(), 2 * granule);

    EQUAL(cuMemFree(base), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemAddressFree(base, 4 * granule), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemUnmap(base, 3 * granule), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemUnmap(base, granule));
    EQUAL(fetch(base + granule), 9);
    OK(cuMemUnmap(base + granule, granule));
    OK(cuMemAddressFree(base, 4 * granule));
    EQUAL(available(), before);
}

TEST(an_exported_handle_maps_the_same_bytes, .output = "heddle: kernel store failed*")
{
    CUdeviceptr base;
    CUmemGenericAllocationHandle handle, twin;
    int file;
    OK(cuMemAddressReserve(&base, 2 * granule, 0, 0, 0));
    map_new(base);
    OK(cuMemRetainAllocationHandle(&handle, (void *)(uintptr_t)(base + 100)));
    OK(cuMemExportToShareableHandle(&file, handle, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    OK(cuMemImportFromShareableHandle(&twin, (void *)(intptr_t)file,
                                      CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    EQUAL(cuMemMap(base, granule, 0, twin, 0), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemMap(base + granule, granule, 0, twin, 0));
    allow(base, granule, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    allow(base + granule, granule, CU_MEM_ACCESS_FLAGS_PROT_READ);
    OK(launch("store", 1, 1, NULL, base, 5));
    EQUAL(fetch(base + granule), 5);
    OK(launch("store", 1, 1, NULL, base + granule, 6));
    EQUAL(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(a_kernel_of_a_library_runs_in_any_context, .environment = "HEDDLE_DEVICES=2")
{
    CUlibrary library;
    CUkernel store, missing;
    unsigned kernels, functions;
    size_t offset, size;
    int threads;
    OK(cuLibraryLoadData(&library, check_ptx(), NULL, NULL, 0, NULL, NULL, 0));
    OK(cuLibraryGetKernel(&store, library, "store"));
    EQUAL(cuLibraryGetKernel(&missing, library, "stor"), CUDA_ERROR_NOT_FOUND);
    OK(cuLibraryGetKernelCount(&kernels, library));
    OK(cuModuleGetFunctionCount(&functions, module));
    CHECK(kernels > 1 && kernels == functions);
    OK(cuKernelGetParamInfo(store, 1, &offset, &size));
    CHECK(offset == 8 && size == 8);
    OK(cuKernelGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, store, 1));
    EQUAL(threads, 1024);
    for (uint64_t device = 0; device < 2; device++) {
        OK(cuCtxCreate(&(CUcontext){0}, NULL, 0, (CUdevice)device));
        CUdeviceptr word = zeroed(4);
        uint64_t value = device + 3;
        OK(cuLaunchKernel((CUfunction)store, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&word, &value},
                          NULL));
        EQUAL(fetch(word), value);
    }
    OK(cuLibraryUnload(library));
}

typedef struct {
    CUipcMemHandle memory[2];
    CUipcEventHandle event;
    CUmemPoolPtrExportData pooled;
    int pools[2]; /* the offerer's descriptors; the pointer is from the second */
    atomic_bool is_offered, is_recorded, may_write;
} Offer;

static void await(const atomic_bool *flag)
{
    while (!*flag)
        usleep(100);
}

static CUmemoryPool offer_pool(int *file)
{
    CUmemoryPool pool;
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .handleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    OK(cuMemPoolCreate(&pool, &properties));
    OK(cuMemPoolExportToShareableHandle(file, pool, properties.handleTypes, 0));
    return pool;
}

static CUmemoryPool take_pool(int file)
{
    char path[64];
    CUmemoryPool pool;
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), file);
    OK(cuMemPoolImportFromShareableHandle(&pool, (void *)(intptr_t)open(path, O_RDONLY),
                                          CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
    return pool;
}

static void take_offer(Offer *offer)
{
    CUdeviceptr words[3];
    CUevent event;
    check_open();
    await(&offer->is_offered);
    OK(cuIpcOpenMemHandle(&words[0], offer->memory[0], CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    OK(cuIpcOpenMemHandle(&words[1], offer->memory[1], CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    EQUAL(cuMemPoolImportPointer(&words[2], take_pool(offer->pools[0]), &offer->pooled),
          CUDA_ERROR_INVALID_VALUE);
    OK(cuMemPoolImportPointer(&words[2], take_pool(offer->pools[1]), &offer->pooled));
    OK(cuIpcOpenEventHandle(&event, offer->event));
    close_gate(NULL, &offer->may_write);
    for (unsigned i = 0; i < 3; i++)
        OK(launch("scramble", 1, 1, NULL, words[i], i));
    OK(cuEventRecord(event, NULL));
    offer->is_recorded = true;
    OK(cuIpcCloseMemHandle(words[0]));
    OK(cuMemFree(words[2]));
    _exit(0);
}

/* The small allocations lie in one page. */
TEST(processes_share_memory_and_events, .bare = true)
{
    Offer *offer =
        mmap(NULL, sizeof *offer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (fork() == 0)
        take_offer(offer);
    check_open();
    CUdeviceptr words[3] = {zeroed(4), zeroed(4 << 20)};
    CUevent event = new_event(CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING);
    offer_pool(&offer->pools[0]);
    OK(cuMemAllocFromPoolAsync(&words[2], 4, offer_pool(&offer->pools[1]), NULL));
    for (unsigned i = 0; i < 3; i++)
        OK(cuMemsetD32(words[i], 10, 1));
    OK(cuIpcGetMemHandle(&offer->memory[0], words[0]));
    OK(cuIpcGetMemHandle(&offer->memory[1], words[1]));
    OK(cuMemPoolExportPointer(&offer->pooled, words[2]));
    OK(cuIpcGetEventHandle(&offer->event, event));
    EQUAL(cuIpcOpenMemHandle(&(CUdeviceptr){0}, offer->memory[0], 1), CUDA_ERROR_INVALID_CONTEXT);
    offer->is_offered = true;
    await(&offer->is_recorded);
    EQUAL(cuEventQuery(event), CUDA_ERROR_NOT_READY);
    OK(cuStreamWaitEvent(NULL, event, 0));
    offer->may_write = true;
    for (unsigned i = 0; i < 3; i++)
        EQUAL(fetch(words[i]), 30 + i);
    int status;
    CHECK(wait(&status) > 0 && status == 0);
}

/* Allocations, copies and fills. */
#include "check.h"

enum { MEGABYTE = 1 << 20 };

static unsigned next_random(unsigned below)
{
    static uint64_t state = 1;
    state = (state * 6364136223846793005U) + 1442695040888963407U;
    return (unsigned)(state >> 33) % below;
}

TEST(allocations_are_aligned_and_apart)
{
    enum { COUNT = 64 };
    CUdeviceptr starts[COUNT] = {0};
    size_t sizes[COUNT] = {0};
    for (int round = 0; round < 2000; round++) {
        unsigned i = next_random(COUNT);
        OK(cuMemFree(starts[i]));
        sizes[i] = 1 + next_random(1U << next_random(23));
        OK(cuMemAlloc(&starts[i], sizes[i]));
        EQUAL(starts[i] % 512, 0);
        OK(cuMemsetD8(starts[i] + sizes[i] - 1, 1, 1));
        for (unsigned k = 0; k < COUNT; k++)
            CHECK(k == i || starts[k] + sizes[k] <= starts[i] || starts[i] + sizes[i] <= starts[k]);
    }
}

TEST(successive_arrays_start_at_different_places_in_a_page)
{
    for (size_t size = MEGABYTE / 4; size <= 4 * MEGABYTE; size *= 16) {
        unsigned seen = 0;
        for (int i = 0; i < 8; i++)
            seen |= 1U << (zeroed(size) % 4096 / 512);
        EQUAL(seen, 0xff);
    }
}

TEST(the_memory_limit_holds, .environment = "HEDDLE_MEMORY=8M")
{
    CUdeviceptr first = zeroed(6 * MEGABYTE), second;
    EQUAL(cuMemAlloc(&second, 3 * MEGABYTE), CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cuMemAllocManaged(&second, 3 * MEGABYTE, CU_MEM_ATTACH_GLOBAL), CUDA_ERROR_OUT_OF_MEMORY);
    EQUAL(cuMemAlloc(&second, SIZE_MAX), CUDA_ERROR_OUT_OF_MEMORY);
    OK(cuMemFree(first));
    OK(cuMemAlloc(&second, 3 * MEGABYTE));
}

TEST(only_the_right_call_frees)
{
    CUdeviceptr device = zeroed(1024), variable;
    void *host = pinned(16);
    OK(cuModuleGetGlobal(&variable, NULL, module, "numbers"));
    EQUAL(cuMemFree(device + 512), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemFree(variable), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemFree((uintptr_t)host), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemFreeHost((void *)device), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemFreeHost(host));
    OK(cuMemFree(device));
    EQUAL(cuMemFree(device), CUDA_ERROR_INVALID_VALUE);
}

TEST(copies_and_fills_are_checked_to_the_byte)
{
    char host[128] = {0};
    CUdeviceptr device = zeroed(100), freed = zeroed(4);
    OK(cuMemFree(freed));
    OK(cuMemcpyHtoD(device + 1, host, 99));
    EQUAL(cuMemcpyHtoD(device + 1, host, 100), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemcpy((uintptr_t)host, device, 101), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemcpy(freed, device, 4), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemcpyDtoH(host, (uintptr_t)host, 4), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemsetD2D8(device, 30, 1, 10, 4));
    EQUAL(cuMemsetD2D8(device, 30, 1, 11, 4), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemsetD2D8(device, SIZE_MAX / 2 + 1, 1, 1, 3), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemsetD32(device + 2, 1, 1), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemsetD32(device, 1, (SIZE_MAX / 4) + 2), CUDA_ERROR_INVALID_VALUE);
}

TEST(boxes_are_copied_as_a_loop_would, .environment = "HEDDLE_THREADS=3")
{
    enum { PITCH = 700, HEIGHT = 50, DEPTH = 40, SIZE = PITCH * HEIGHT * DEPTH };
    static unsigned char source[SIZE], wanted[SIZE], found[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        source[i] = (unsigned char)next_random(256);
    CUdeviceptr device = zeroed(SIZE);
    for (int round = 0; round < 40; round++) {
        CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                             .srcHost = source,
                             .srcPitch = PITCH - 1,
                             .srcHeight = HEIGHT - 1,
                             .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                             .dstDevice = device,
                             .dstPitch = PITCH,
                             .dstHeight = HEIGHT,
                             .WidthInBytes = 1 + next_random(PITCH - 10),
                             .Height = 1 + next_random(HEIGHT - 10),
                             .Depth = 1 + next_random(DEPTH - 10),
                             .dstXInBytes = next_random(10),
                             .srcY = next_random(10),
                             .dstZ = next_random(10)};
        OK(round % 2 ? cuMemcpy3D(&box) : cuMemcpy3DAsync(&box, NULL));
        for (size_t z = 0; z < box.Depth; z++)
            for (size_t y = 0; y < box.Height; y++)
                memcpy(&wanted[((((z + box.dstZ) * HEIGHT) + y) * PITCH) + box.dstXInBytes],
                       &source[((z * box.srcHeight) + y + box.srcY) * box.srcPitch],
                       box.WidthInBytes);
        OK(cuMemcpyDtoH(found, device, SIZE));
        EQUAL(memcmp(found, wanted, SIZE), 0);
    }
}

TEST(huge_copies_may_be_uneven_or_overlap)
{
    enum { SIZE = (33 * MEGABYTE) + 7 };
    unsigned char *source = pinned(SIZE), *target = pinned(SIZE + 8);
    for (size_t i = 0; i < SIZE; i++)
        source[i] = (unsigned char)(1 + (i % 251));
    OK(cuMemcpy((uintptr_t)target + 3, (uintptr_t)source, SIZE));
    CHECK(!target[2] && !target[SIZE + 3] && memcmp(target + 3, source, SIZE) == 0);
    OK(cuMemcpy((uintptr_t)target + 8, (uintptr_t)target + 3, SIZE));
    EQUAL(memcmp(target + 8, source, SIZE), 0);
}

TEST(wide_fills_keep_their_pattern_and_their_bounds)
{
    enum { PITCH = 1002, WIDTH = 499, HEIGHT = 600 };
    uint16_t *words = pinned(PITCH * HEIGHT);
    OK(cuMemsetD2D16((uintptr_t)(words + 1), PITCH, 0x1234, WIDTH, HEIGHT));
    for (size_t i = 0; i < PITCH / 2 * HEIGHT; i++)
        EQUAL(words[i], (i % (PITCH / 2)) - 1 < WIDTH ? 0x1234 : 0);
    CUdeviceptr device = zeroed(4 * MEGABYTE);
    OK(cuMemsetD32(device, 0xdeadbeef, MEGABYTE - 1));
    EQUAL(fetch(device + (4 * MEGABYTE) - 8), 0xdeadbeef);
    EQUAL(fetch(device + (4 * MEGABYTE) - 4), 0);
}

TEST(pageable_memory_is_read_before_the_call_returns)
{
    atomic_bool open;
    CUdeviceptr device = zeroed(4);
    uint32_t word = 5;
    close_gate(NULL, &open);
    OK(cuMemcpyHtoDAsync(device, &word, sizeof word, NULL));
    word = 6;
    open = true;
    OK(cuMemcpyDtoHAsync(&word, device, sizeof word, NULL));
    EQUAL(word, 5);
}

static unsigned memory_type(const void *pointer)
{
    unsigned type;
    OK(cuPointerGetAttributes(1, &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_MEMORY_TYPE},
                              (void *[]){&type}, (uintptr_t)pointer));
    return type;
}

TEST(registered_memory_is_known_until_unregistered)
{
    static uint32_t words[64];
    OK(cuMemHostRegister(words, 128, 0));
    EQUAL(cuMemHostRegister(words + 31, 8, 0), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    EQUAL(memory_type(words + 31), CU_MEMORYTYPE_HOST);
    EQUAL(memory_type(words + 32), 0);
    OK(launch("store", 1, 1, NULL, (uintptr_t)words, 8));
    OK(cuMemHostUnregister(words));
    EQUAL(words[0], 8);
    EQUAL(cuMemHostUnregister(words), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

TEST(advice_is_told_back)
{
    CUdeviceptr managed;
    int answer[3];
    OK(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_ACCESSED_BY, 0));
    OK(cuMemAdvise(managed, 64, CU_MEM_ADVISE_SET_ACCESSED_BY, CU_DEVICE_CPU));
    OK(cuMemRangeGetAttribute(answer, sizeof answer, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed,
                              64));
    CHECK(answer[0] == CU_DEVICE_CPU && answer[1] == 0 && answer[2] == CU_DEVICE_INVALID);
    EQUAL(cuMemPrefetchAsync(managed, 65, 0, NULL), CUDA_ERROR_INVALID_VALUE);
    EQUAL(cuMemPrefetchAsync(zeroed(4), 4, 0, NULL), CUDA_ERROR_INVALID_VALUE);
}

TEST(a_stream_reuses_what_it_will_have_freed, .environment = "HEDDLE_MEMORY=8M")
{
    atomic_bool open;
    CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    CUdeviceptr scratch, other;
    uint32_t *results = pinned(400);
    close_gate(stream, &open);
    for (unsigned i = 0; i < 100; i++) {
        OK(cuMemAllocAsync(&scratch, 3 * MEGABYTE, stream));
        OK(launch("store", 1, 1, stream, scratch, i));
        OK(cuMemcpyDtoHAsync(&results[i], scratch, 4, stream));
        OK(cuMemFreeAsync(scratch, stream));
    }
    EQUAL(cuMemFreeAsync(scratch, stream), CUDA_ERROR_INVALID_VALUE);
    OK(cuMemAllocAsync(&other, 3 * MEGABYTE, NULL));
    CHECK(other != scratch);
    open = true;
    OK(cuCtxSynchronize());
    for (unsigned i = 0; i < 100; i++)
        EQUAL(results[i], i);

    CUmemoryPool pool;
    uint64_t used;
    OK(cuDeviceGetMemPool(&pool, 0));
    OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used));
    EQUAL(used, 3 * MEGABYTE);
    OK(cuMemFree(other));
    OK(cuMemAlloc(&other, 7 * MEGABYTE));
}

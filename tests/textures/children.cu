// Launches from device code, and the runtime's other calls there. With an argument, one mistake.
#include "../runtime/check.h"

#include <cstring>

__device__ int device_failures;
#define HOLDS(condition) \
    ((condition)         \
         ? (void)0       \
         : (void)(printf("line %d: %s\n", __LINE__, #condition), atomicAdd(&device_failures, 1)))

constexpr int ROOM = 1 << 14;
static int *data;

static void start()
{
    cudaMemset(data, 0, ROOM * sizeof(int));
}

static int result(int index)
{
    int value = -1;
    CHECK(cudaMemcpy(&value, data + index, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
}

// ---- Order ----

__global__ void append(int *digits, int digit)
{
    *digits = *digits * 10 + digit;
}

__global__ void append_nested(int *digits, int digit)
{
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, digit + 1);
    append<<<1, 1, 0, cudaStreamFireAndForget>>>(digits, digit);
}

// A tail's own tails come before the next, and a stream waits for a grid's tails.
__global__ void tails(int *digits)
{
    append_nested<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 4);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(digits, 6);
    append_nested<<<1, 1>>>(digits, 1);
    append<<<1, 1>>>(digits, 3);
}

__global__ void events(int *digits)
{
    cudaStream_t first, second;
    cudaEvent_t event;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    for (int digit = 1; digit < 9; digit += 2) {
        append_nested<<<1, 1, 0, digit % 4 == 1 ? first : second>>>(digits, digit);
        cudaEventRecord(event, digit % 4 == 1 ? first : second);
        cudaStreamWaitEvent(digit % 4 == 1 ? second : first, event);
    }
    cudaEventDestroy(event);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    HOLDS(cudaGetLastError() == cudaSuccess);
}

__global__ void again(int *count, int left)
{
    ++*count;
    if (left > 1)
        again<<<1, 1, 0, cudaStreamTailLaunch>>>(count, left - 1);
}

static void test_order()
{
    start();
    tails<<<1, 1>>>(data);
    append<<<1, 1>>>(data, 7);
    events<<<1, 1>>>(data + 1);
    again<<<1, 1>>>(data + 2, 3000);
    CHECK(result(0) == 1234567);
    CHECK(result(1) == 12345678);
    CHECK(result(2) == 3000);
}

// ---- Arguments, and many parents ----

struct Mixed {
    char tag;
    double scale;
    short steps[3];
};

template <class Function> __global__ void apply(char bias, Mixed mixed, Function function, int *out)
{
    unsigned i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
    out[i] += function(bias + mixed.tag + (int)(mixed.scale * i) + mixed.steps[i % 3]);
}

// Each block fills its row, then one thread hands it on.
__global__ void rows(int *all)
{
    int *row = all + (blockIdx.y * gridDim.x + blockIdx.x) * 48, factor = (int)blockIdx.y + 1;
    row[threadIdx.x] = 1000;
    __syncthreads();
    if (threadIdx.x == 47)
        apply<<<dim3(2, 3), 8>>>(
            -3, Mixed{5, 2.0, {10, 20, 30}}, [factor](int x) { return factor * x; }, row);
}

__global__ void tree(int *leaves, int depth)
{
    if (depth)
        tree<<<2, 2, 0, cudaStreamFireAndForget>>>(leaves, depth - 1);
    else
        atomicAdd(leaves, 1);
}

static void test_many()
{
    start();
    rows<<<dim3(50, 3), 48>>>(data);
    tree<<<2, 2>>>(data + ROOM - 1, 5);
    CHECK(result(0) == 1012);
    CHECK(result(149 * 48 + 47) == 1000 + 3 * (2 + 94 + 30));
    CHECK(result(ROOM - 1) == 4096);
}

// ---- Waiting ----

__global__ void halve(int *values, int count)
{
    values[threadIdx.x] += values[threadIdx.x + count];
    __syncthreads();
    if (count > 1 && threadIdx.x == 0)
        halve<<<1, count / 2>>>(values, count / 2);
}

#ifdef __HEDDLE__
// The style of CUDA 11 and before.
__global__ void sums(int *all)
{
    int *values = all + blockIdx.x * 8;
    values[threadIdx.x] = (int)(blockIdx.x + threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) {
        halve<<<1, 4>>>(values, 4);
        HOLDS(cudaDeviceSynchronize() == cudaSuccess);
    }
    __syncthreads();
    HOLDS(values[0] == 28 + 8 * (int)blockIdx.x);
}

__global__ void fibonacci(int *out, int n)
{
    *out = n;
    if (n < 2)
        return;
    int *parts;
    HOLDS(cudaMalloc(&parts, 2 * sizeof(int)) == cudaSuccess);
    fibonacci<<<1, 1, 0, cudaStreamFireAndForget>>>(parts, n - 1);
    fibonacci<<<1, 1, 0, cudaStreamFireAndForget>>>(parts + 1, n - 2);
    cudaDeviceSynchronize();
    *out = parts[0] + parts[1];
    cudaFree(parts);
}
#endif

// Its blocks wait for later ones.
__global__ void meet(int *arrived, int *done)
{
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < (int)gridDim.x)
        ;
    atomicAdd(done, 1);
}

__global__ void poll_for_child(int *counts)
{
    meet<<<20, 1>>>(counts, counts + 1);
    while (atomicAdd(counts + 1, 0) < 20)
        ;
    counts[2] = 1;
}

static void test_waiting()
{
    start();
    poll_for_child<<<1, 1>>>(data);
    CHECK(result(2) == 1);
#ifdef __HEDDLE__
    sums<<<100, 8>>>(data);
    CHECK(result(99 * 8) == 28 + 8 * 99);
    fibonacci<<<1, 1>>>(data, 12);
    CHECK(result(0) == 144);
#endif
}

// ---- The other calls ----

__global__ void release(int *memory)
{
    HOLDS(cudaFree(memory) == cudaSuccess);
}

__global__ void transfers(int *out)
{
    int *scratch;
    HOLDS(cudaMalloc(&scratch, 64 * sizeof(int)) == cudaSuccess);
    cudaMemsetAsync(scratch, 0, 64 * sizeof(int));
    append<<<1, 1>>>(scratch + 1, 7);
    cudaMemcpyAsync(out, scratch, 2 * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaMemset2DAsync(scratch, 32, 1, 4, 2);
    cudaMemset3DAsync(cudaPitchedPtr{scratch + 2, 32, 32, 2}, 2, cudaExtent{4, 1, 2});
    cudaMemcpy2DAsync(out + 2, 12, scratch, 32, 12, 3, cudaMemcpyDefault);
    cudaMemcpy3DParms box = {};
    box.srcPtr = {scratch, 32, 32, 2};
    box.srcPos = {8, 0, 1};
    box.dstPtr = {out + 11, 4, 4, 1};
    box.extent = {4, 1, 1};
    box.kind = cudaMemcpyDeviceToDevice;
    cudaMemcpy3DAsync(&box);
    release<<<1, 1>>>(scratch);
    HOLDS(cudaGetLastError() == cudaSuccess);
}

__global__ void __launch_bounds__(96) questions(int processors)
{
    int number = -1;
    size_t limit = 0;
    cudaFuncAttributes attributes;
    HOLDS(!cudaGetDevice(&number) && number == 0);
    HOLDS(!cudaDeviceGetAttribute(&number, cudaDevAttrMultiProcessorCount, 0) &&
          number == processors);
    HOLDS(!cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize) && limit == 8 << 20);
    HOLDS(!cudaFuncGetAttributes(&attributes, questions) && attributes.maxThreadsPerBlock == 96);
    HOLDS(!cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, append, 1024, 0) && number == 2);
    HOLDS(cudaGetErrorName(cudaErrorInvalidValue)[9] == 'I');
    HOLDS(cudaGetErrorString(cudaSuccess)[3] == 'e');
}

static void test_calls()
{
    start();
    transfers<<<1, 1>>>(data);
    const int expected[] = {0, 7, 0x01010101, 7, 0x02020202, 0x01010101,
                            0, 0, 0,          0, 0x02020202, 0x02020202};
    for (int i = 0; i < 12; i++)
        CHECK(result(i) == expected[i]);
    int processors;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    questions<<<1, 1>>>(processors);
}

// ---- Mistakes ----

__global__ void foreign(cudaStream_t stream, int *out)
{
    append<<<1, 1, 0, stream>>>(out, 1);
    HOLDS(cudaGetLastError() == cudaErrorInvalidResourceHandle);
}

__global__ void refused(int *out)
{
    append<<<1, threadIdx.x == 33 ? 2000 : 1>>>(out + threadIdx.x, 1);
    cudaError_t expected = threadIdx.x == 33 ? cudaErrorInvalidConfiguration : cudaSuccess;
    HOLDS(cudaPeekAtLastError() == expected && cudaGetLastError() == expected);
    HOLDS(cudaGetLastError() == cudaSuccess);
    if (threadIdx.x)
        return;
    void *memory;
    HOLDS(cudaMalloc(&memory, 1 << 30) == cudaErrorMemoryAllocation && !memory);
    HOLDS(cudaMemsetAsync(out, 0, ROOM * sizeof(int) + 1) == cudaErrorInvalidValue);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    foreign<<<1, 1>>>(stream, out);
}

__global__ void endless(int *depth)
{
    ++*depth;
    endless<<<1, 1>>>(depth);
    cudaError_t error = cudaGetLastError();
    HOLDS(error == cudaSuccess || error == cudaErrorLaunchMaxDepthExceeded);
}

__global__ void wild(int *out)
{
    append<<<1, 1>>>(nullptr, 1);
    again<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 1 << 30);
}

__global__ void too_soon(int *out)
{
    if (threadIdx.x == 0)
        append<<<1, 1>>>(out, 1);
    __syncthreads();
    out[1 + threadIdx.x] = out[0];
}

__global__ void no_barrier(int *out)
{
    out[threadIdx.x] = 1;
    if (threadIdx.x == 0)
        append<<<1, 1>>>(out + 40, 1);
}

__global__ void rivals(int *out)
{
    append<<<1, 1>>>(out, 1);
}

static void make_mistake(const char *which)
{
    start();
    if (!strcmp(which, "refused")) {
        refused<<<1, 64>>>(data);
        endless<<<1, 1>>>(data + 64);
        CHECK(result(0) == 1 && result(33) == 0 && result(63) == 1 && result(64) == 2048);
    } else if (!strcmp(which, "wild")) {
        wild<<<1, 1>>>(data);
        CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    } else if (!strcmp(which, "races")) {
        too_soon<<<1, 64>>>(data);
        no_barrier<<<1, 64>>>(data);
        rivals<<<2, 1>>>(data);
    }
}

int main(int count, char **arguments)
{
    cudaMalloc(&data, ROOM * sizeof(int));
    if (count > 1) {
        make_mistake(arguments[1]);
    } else {
        test_order();
        test_many();
        test_waiting();
        test_calls();
    }
    int on_device = 0;
    cudaError_t error = cudaMemcpyFromSymbol(&on_device, device_failures, sizeof on_device);
    cudaFree(data);
    return on_device || (error && count == 1);
}

// Correct uses of streams, memory and host threads.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

__constant__ int offset;

__global__ void produce(int *values)
{
    values[threadIdx.x] = threadIdx.x + offset;
}

__global__ void add(const int *in, int *out)
{
    out[threadIdx.x] += in[threadIdx.x];
}

__global__ void count(int *total)
{
    atomicAdd(total, 1);
}

__global__ void every_other(int *values)
{
    values[2 * threadIdx.x] = 1;
}

__global__ void signal_host(int *data, volatile int *flag)
{
    *data = 7;
    __threadfence_system();
    *flag = 1;
}

__global__ void sample(cudaTextureObject_t texture, int *out)
{
    out[threadIdx.x] += tex1Dfetch<int>(texture, threadIdx.x);
}

static int *one, *two, *pinned, *managed, sink;
static cudaStream_t first, second;
static cudaEvent_t event;
enum { BYTES = 32 * sizeof(int) };

static void polled()
{
    produce<<<1, 32, 0, first>>>(managed);
    while (cudaStreamQuery(first) == cudaErrorNotReady) {
    }
    sink += managed[1];
    produce<<<1, 32, 0, first>>>(pinned);
    cudaEventRecord(event, first);
    produce<<<1, 32, 0, first>>>(one);
    while (cudaEventQuery(event) == cudaErrorNotReady) {
    }
    sink += pinned[1];
}

static void through_a_third_stream()
{
    cudaStream_t third;
    cudaStreamCreate(&third);
    produce<<<1, 32, 0, first>>>(one);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(third, event);
    cudaEventRecord(event, third);
    cudaStreamDestroy(third);
    cudaStreamWaitEvent(second, event);
    add<<<1, 32, 0, second>>>(one, two);
}

static void disjoint_or_atomic()
{
    every_other<<<1, 16, 0, first>>>(one);
    every_other<<<1, 16, 0, second>>>(one + 1);
    count<<<1, 32, 0, first>>>(two);
    count<<<1, 32, 0, second>>>(two);
    produce<<<1, 16>>>(managed);
    managed[16] = 1;
}

static void columns()
{
    cudaMemcpy2DAsync(one, 16, pinned, 16, 8, 8, cudaMemcpyHostToDevice, first);
    cudaMemset2DAsync(one + 2, 16, 0, 8, 8, second);
    sink += pinned[0];
    pinned[2] = 1;
}

static void blocking_copy_waits()
{
    int host[32];
    produce<<<1, 32>>>(managed);
    cudaMemcpy(host, one, BYTES, cudaMemcpyDeviceToHost);
    sink += managed[0];
    cudaMemcpyAsync(one, host, BYTES, cudaMemcpyHostToDevice, first);
    host[0] = 1;
    cudaMemcpyAsync(host, one, BYTES, cudaMemcpyDeviceToHost, first);
    sink += host[0];
    cudaMemcpy(one, pinned, BYTES, cudaMemcpyHostToDevice);
    pinned[0] = 2;
    add<<<1, 32, 0, second>>>(one, two);
}

static void free_waits()
{
    int *spare;
    cudaMalloc(&spare, BYTES);
    produce<<<1, 32, 0, first>>>(spare);
    add<<<1, 32, 0, first>>>(spare, managed);
    cudaFree(spare);
    sink += managed[0];
    cudaFree(nullptr);
}

static void host_function()
{
    static std::atomic<bool> done;
    cudaMemcpyAsync(pinned, one, BYTES, cudaMemcpyDeviceToHost, first);
    cudaLaunchHostFunc(first, [](void *) { pinned[0]++; }, nullptr);
    add<<<1, 32, 0, first>>>(pinned, managed);
    cudaLaunchHostFunc(first, [](void *) { done = true; }, nullptr);
    while (!done)
        std::this_thread::yield();
    sink += managed[0];
}

static void flag_in_pinned_memory()
{
    volatile int *flag = pinned + 1;
    *flag = 0;
    signal_host<<<1, 1, 0, first>>>(pinned, flag);
    while (!*flag)
        std::this_thread::yield();
    sink += pinned[0];
}

static void graph_with_a_join()
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    int *scratch;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, BYTES, first);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    produce<<<1, 32, 0, first>>>(one);
    produce<<<1, 32, 0, second>>>(scratch);
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    add<<<1, 32, 0, first>>>(scratch, one);
    cudaFreeAsync(scratch, first);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&runnable, graph, 0);
    cudaGraphLaunch(runnable, second);
    cudaGraphLaunch(runnable, second);
    add<<<1, 32, 0, second>>>(one, two);
    cudaStreamSynchronize(second);
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
}

static void many_threads()
{
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; i++)
        threads.emplace_back([i] {
            for (int round = 0; round < 20; round++) {
                int *own;
                cudaMallocAsync(&own, BYTES, cudaStreamPerThread);
                produce<<<1, 8, 0, cudaStreamPerThread>>>(own);
                add<<<1, 8, 0, cudaStreamPerThread>>>(own, managed + 8 * i);
                cudaFreeAsync(own, cudaStreamPerThread);
                cudaStreamSynchronize(cudaStreamPerThread);
                managed[8 * i]++;
            }
        });
    for (std::thread &thread : threads)
        thread.join();
}

static void filled_by_a_library()
{
    int *text;
    cudaMallocManaged(&text, BYTES);
    snprintf((char *)text, BYTES, "%127d", 1);
    add<<<1, 32>>>(text, two);
    cudaFree(text);
}

static void texture_and_array()
{
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {one, cudaCreateChannelDesc<int>(), BYTES};
    cudaTextureDesc how = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    sample<<<1, 32>>>(texture, two);
    cudaArray_t array;
    int *copy;
    cudaMalloc(&copy, BYTES);
    cudaMallocArray(&array, &resource.res.linear.desc, 8, 4);
    cudaMemcpy2DToArray(array, 0, 0, one, 32, 32, 4, cudaMemcpyDeviceToDevice);
    cudaMemcpy2DFromArray(copy, 32, array, 0, 0, 32, 4, cudaMemcpyDeviceToDevice);
    add<<<1, 32>>>(copy, two);
    cudaFree(copy);
    cudaFreeArray(array);
    cudaDestroyTextureObject(texture);
}

static void partly_filled()
{
    int *device, host[64], copy[64];
    cudaMalloc(&device, sizeof host);
    produce<<<1, 32>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    memcpy(copy, host, sizeof host);
    host[40] = 0;
    sink += copy[31] + host[31] + host[40];
    cudaFree(device);
}

static void questions()
{
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, &sink);
    cudaMemcpy(one, pinned, 0, cudaMemcpyHostToDevice);
    cudaMemPrefetchAsync(managed, BYTES, 0, first);
    sink += managed[0];
    int value = 1;
    cudaMemcpyToSymbolAsync(offset, &value, sizeof value, 0, cudaMemcpyHostToDevice, first);
    produce<<<1, 32, 0, first>>>(one);
}

static std::unique_ptr<int, cudaError_t (*)(void *)> freed_at_exit(nullptr, cudaFree);

int main()
{
    cudaMalloc(&one, BYTES);
    cudaMalloc(&two, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaMemset(two, 0, BYTES);
    cudaDeviceSynchronize();
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    for (auto run :
         {polled, through_a_third_stream, disjoint_or_atomic, columns, blocking_copy_waits,
          free_waits, host_function, flag_in_pinned_memory, graph_with_a_join, many_threads,
          filled_by_a_library, texture_and_array, partly_filled, questions}) {
        run();
        cudaDeviceSynchronize();
    }
    freed_at_exit.reset(one);
    atexit([] { cudaFree(two); });
    cudaFree(managed);
    cudaFreeHost(pinned);
    return cudaGetLastError();
}

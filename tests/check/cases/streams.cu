// Work that is not ordered with other work, or with the host.
#include <cstdio>
#include <cstring>
#include <thread>

__managed__ int counter;

__global__ void produce(int *values)
{
    values[threadIdx.x] = threadIdx.x;
}

__global__ void consume(const int *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void count()
{
    counter = 1;
}

static int *one, *two, *pinned, *managed, sink;
static cudaStream_t first, second;
static cudaEvent_t event;
enum { BYTES = 32 * sizeof(int) };

static void recorded_too_soon()
{
    cudaEventRecord(event, first);
    produce<<<1, 32, 0, first>>>(one);
    cudaStreamWaitEvent(second, event);
    consume<<<1, 32, 0, second>>>(one, two); // <- stream-race
}

static void waited_before_recorded()
{
    produce<<<1, 32, 0, first>>>(one);
    cudaStreamWaitEvent(second, event);
    cudaEventRecord(event, first);
    consume<<<1, 32, 0, second>>>(one, two); // <- stream-race
}

static void wrong_stream_waited_for()
{
    cudaMemcpyAsync(pinned, one, BYTES, cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(second);
    sink += pinned[5]; // <- stream-race
}

static void default_stream_and_non_blocking()
{
    int host[32];
    produce<<<1, 32, 0, first>>>(one);
    cudaMemcpy(host, one, BYTES, cudaMemcpyDeviceToHost); // <- stream-race
}

static void memset_and_non_blocking()
{
    cudaMemset(one, 0, BYTES);
    consume<<<1, 32, 0, first>>>(one, two); // <- stream-race
}

static void overlapping_chunks()
{
    produce<<<1, 17, 0, first>>>(one);
    produce<<<1, 16, 0, second>>>(one + 16); // <- stream-race
}

static void managed_variable()
{
    count<<<1, 1>>>();
    sink += counter; // <- stream-race
}

static void refilled_input()
{
    consume<<<1, 32>>>(managed, two);
    memset(managed, 0, BYTES); // <- stream-race
}

static void registered_memory()
{
    static int host[32];
    cudaHostRegister(host, BYTES, 0);
    cudaMemcpyAsync(one, host, BYTES, cudaMemcpyHostToDevice, first);
    host[7] = 1; // <- stream-race
    cudaStreamSynchronize(first);
    cudaHostUnregister(host);
}

static void read_pinned(void *)
{
    sink += pinned[0]; // <- stream-race
}

static void host_function_in_another_stream()
{
    cudaMemcpyAsync(pinned, one, BYTES, cudaMemcpyDeviceToHost, first);
    cudaLaunchHostFunc(second, read_pinned, nullptr);
}

static void graph_without_an_edge()
{
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    produce<<<1, 32, 0, first>>>(one);
    consume<<<1, 32, 0, second>>>(one, two);
    cudaEventRecord(event, second);
    cudaStreamWaitEvent(first, event);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&runnable, graph, 0);
    cudaGraphLaunch(runnable, first); // <- stream-race
    cudaStreamSynchronize(first);
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
}

static void streams_of_two_threads()
{
    std::thread([] { produce<<<1, 32, 0, first>>>(one); }).join();
    std::thread([] {
        consume<<<1, 32, 0, second>>>(one, two); // <- stream-race
    }).join();
}

static void used_before_allocated()
{
    int *memory;
    cudaMallocAsync(&memory, BYTES, first);
    produce<<<1, 32, 0, second>>>(memory); // <- use-after-free
    cudaDeviceSynchronize();
    cudaFree(memory);
}

static void used_after_free_in_its_stream()
{
    int *memory;
    cudaMallocAsync(&memory, BYTES, first);
    cudaFreeAsync(memory, first);
    produce<<<1, 32, 0, first>>>(memory); // <- use-after-free
}

static void copied_while_freed()
{
    int *memory;
    cudaMalloc(&memory, BYTES);
    cudaMemcpyAsync(pinned, memory, BYTES, cudaMemcpyDeviceToHost, first); // <- use-after-free
    cudaFreeAsync(memory, second);
}

int main()
{
    cudaMalloc(&one, BYTES);
    cudaMalloc(&two, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    for (auto run : {recorded_too_soon, waited_before_recorded, wrong_stream_waited_for,
                     default_stream_and_non_blocking, memset_and_non_blocking, overlapping_chunks,
                     managed_variable, refilled_input, registered_memory,
                     host_function_in_another_stream, graph_without_an_edge, streams_of_two_threads,
                     used_before_allocated, used_after_free_in_its_stream, copied_while_freed}) {
        run();
        cudaDeviceSynchronize();
    }
    cudaFree(one);
    cudaFree(two);
    cudaFree(managed);
    cudaFreeHost(pinned);
    printf("%d\n", sink);
}

/* Graphs and capture through the runtime. The argument names the case. */
#include <atomic>
#include <cstring>
#include <random>
#include <thread>
#include <vector>

#include "check.h"

namespace
{

/* Each step leaves a digit, so the number tells the order. */
__global__ void append(long long *number, int digit)
{
    *number = (*number * 10) + digit;
}

__global__ void take_ticket(int *counter, int *ticket)
{
    *ticket = atomicAdd(counter, 1) + 1;
}

__global__ void set_condition(cudaGraphConditionalHandle handle, const long long *value)
{
    cudaGraphSetConditional(handle, (unsigned)*value);
}

__global__ void count_down(cudaGraphConditionalHandle handle, long long *left)
{
    cudaGraphSetConditional(handle, --*left > 0);
}

__device__ long long variable[2];

cudaStream_t stream;
long long *number;

cudaStream_t new_stream(unsigned flags = cudaStreamDefault)
{
    cudaStream_t made;
    OK(cudaStreamCreateWithFlags(&made, flags));
    return made;
}

cudaEvent_t new_event()
{
    cudaEvent_t made;
    OK(cudaEventCreate(&made));
    return made;
}

cudaGraph_t new_graph()
{
    cudaGraph_t made;
    OK(cudaGraphCreate(&made, 0));
    return made;
}

template <class Body> cudaGraph_t captured(Body body)
{
    cudaGraph_t graph;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    body();
    OK(cudaStreamEndCapture(stream, &graph));
    return graph;
}

cudaGraph_t digits(std::initializer_list<int> list)
{
    return captured([&] {
        for (int digit : list)
            append<<<1, 1, 0, stream>>>(number, digit);
    });
}

cudaGraphExec_t instance(cudaGraph_t graph, unsigned long long flags = 0)
{
    cudaGraphExec_t exec;
    OK(cudaGraphInstantiate(&exec, graph, flags));
    return exec;
}

long long run(cudaGraphExec_t exec)
{
    *number = 0;
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaStreamSynchronize(stream));
    return *number;
}

std::vector<cudaGraphNode_t> nodes_of(cudaGraph_t graph)
{
    size_t count;
    OK(cudaGraphGetNodes(graph, nullptr, &count));
    std::vector<cudaGraphNode_t> nodes(count);
    OK(cudaGraphGetNodes(graph, nodes.data(), &count));
    return nodes;
}

void follow(cudaStream_t later, cudaStream_t earlier)
{
    cudaEvent_t event = new_event();
    OK(cudaEventRecord(event, earlier));
    OK(cudaStreamWaitEvent(later, event));
    OK(cudaEventDestroy(event));
}

/* Random graphs, wider than there are lanes, across two devices, behind a gate that queues them. */
void order()
{
    enum { NODES = 300 };
    static std::atomic<bool> open;
    std::mt19937 random(1);
    int *tickets;
    OK(cudaMallocManaged(&tickets, (NODES + 1) * sizeof(int)));
    for (unsigned most_edges : {1, 2, 5}) {
        cudaGraph_t graph = new_graph();
        std::vector<cudaGraphNode_t> nodes(NODES);
        std::vector<std::pair<int, int>> edges;
        for (int i = 0; i < NODES; i++) {
            int *counter = &tickets[NODES], *ticket = &tickets[i];
            void *arguments[] = {&counter, &ticket};
            cudaKernelNodeParams launch = {(void *)take_ticket, 1, 1, 0, arguments, nullptr};
            OK(cudaSetDevice(random() % 8 == 0));
            OK(cudaGraphAddKernelNode(&nodes[i], graph, nullptr, 0, &launch));
        }
        OK(cudaSetDevice(0));
        for (int from = 1; from < NODES; from++)
            for (unsigned left = random() % (most_edges + 1); left; left--)
                if (int to = (int)(random() % from);
                    !cudaGraphAddDependencies(graph, &nodes[from], &nodes[to], 1))
                    edges.emplace_back(from, to);
        cudaGraphExec_t exec = instance(graph);
        tickets[NODES] = 0;
        open = false;
        OK(cudaLaunchHostFunc(
            stream,
            [](void *) {
                while (!open)
                    std::this_thread::yield();
            },
            nullptr));
        OK(cudaGraphLaunch(exec, stream));
        cudaStream_t other = new_stream();
        OK(cudaGraphLaunch(exec, other));
        OK(cudaGraphExecDestroy(exec));
        EQUAL(tickets[NODES], 0);
        open = true;
        OK(cudaStreamSynchronize(other));
        EQUAL(tickets[NODES], 2LL * NODES);
        for (auto [from, to] : edges)
            CHECK(NODES < tickets[from] && tickets[from] < tickets[to]);
    }
}

void editing()
{
    cudaGraph_t graph = digits({1, 2, 3}), clone;
    std::vector<cudaGraphNode_t> nodes = nodes_of(graph);
    OK(cudaGraphClone(&clone, graph));
    cudaGraphNode_t from[3], to[3], twin;
    size_t count = 3;
    OK(cudaGraphGetEdges(graph, from, to, nullptr, &count));
    CHECK(count == 2 && from[1] == nodes[1] && to[1] == nodes[2] && !to[2]);
    EQUAL(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1), cudaErrorInvalidValue);
    OK(cudaGraphAddDependencies(graph, &nodes[2], &nodes[0], 1));
    cudaGraphExec_t exec;
    EQUAL(cudaGraphInstantiate(&exec, graph), cudaErrorInvalidValue);
    OK(cudaGraphRemoveDependencies(graph, &nodes[1], &nodes[2], 1));
    EQUAL(run(instance(graph)), 312);

    cudaKernelNodeParams launch;
    OK(cudaGraphNodeFindInClone(&twin, nodes[1], clone));
    OK(cudaGraphKernelNodeGetParams(twin, &launch));
    CHECK(launch.func == (void *)append && *(int *)launch.kernelParams[1] == 2);
    int digit = 7;
    void *arguments[] = {launch.kernelParams[0], &digit};
    launch.kernelParams = arguments;
    OK(cudaGraphKernelNodeSetParams(twin, &launch));
    OK(cudaGraphDestroyNode(nodes[1]));
    EQUAL(run(instance(graph)), 31);
    EQUAL(run(instance(clone)), 173);
}

void updates()
{
    cudaGraph_t graph = digits({1, 2}), outer = new_graph();
    cudaGraphExec_t exec = instance(graph);
    cudaGraphExecUpdateResultInfo info;
    OK(cudaGraphNodeSetEnabled(exec, nodes_of(graph)[0], 0));
    OK(cudaGraphExecUpdate(exec, digits({3, 4}), &info));
    EQUAL(run(exec), 4);
    OK(cudaGraphNodeSetEnabled(exec, nodes_of(graph)[0], 1));
    EQUAL(cudaGraphExecUpdate(exec, digits({5}), &info), cudaErrorGraphExecUpdateFailure);
    EQUAL(info.result, cudaGraphExecUpdateErrorTopologyChanged);
    cudaGraph_t other = captured([] {
        append<<<1, 1, 0, stream>>>(number, 6);
        OK(cudaMemsetAsync(number, 0, 1, stream));
    });
    EQUAL(cudaGraphExecUpdate(exec, other, &info), cudaErrorGraphExecUpdateFailure);
    CHECK(info.result == cudaGraphExecUpdateErrorNodeTypeChanged &&
          info.errorNode == nodes_of(other)[1]);
    EQUAL(run(exec), 34);
    EQUAL(run(instance(captured([&] { OK(cudaGraphLaunch(exec, stream)); }))), 34);

    cudaGraphNode_t child;
    OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph));
    exec = instance(outer);
    OK(cudaGraphExecChildGraphNodeSetParams(exec, child, digits({8, 9})));
    EQUAL(cudaGraphExecChildGraphNodeSetParams(exec, child, digits({8})), cudaErrorInvalidValue);
    EQUAL(run(exec), 89);
}

/* A copy reads pageable memory when its node runs, not when the graph is launched. */
void copies()
{
    static long long source;
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t call, in, fill, out;
    cudaHostNodeParams set = {[](void *) { source = 0x0102030405060708; }, nullptr};
    void *address;
    OK(cudaGetSymbolAddress(&address, variable));
    cudaMemsetParams half = {(char *)address + 10, 0, 0xabcd, 2, 1, 1};
    OK(cudaGraphAddHostNode(&call, graph, nullptr, 0, &set));
    OK(cudaGraphAddMemcpyNodeToSymbol(&in, graph, &call, 1, variable, &source, 8, 8,
                                      cudaMemcpyHostToDevice));
    OK(cudaGraphAddMemsetNode(&fill, graph, &in, 1, &half));
    OK(cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &fill, 1, number, variable, 8, 8,
                                        cudaMemcpyDefault));
    cudaGraphExec_t exec = instance(graph);
    EQUAL(run(exec), 0x01020304abcd0708);
    OK(cudaGraphExecMemcpyNodeSetParams1D(exec, out, number, &source, 2, cudaMemcpyDefault));
    EQUAL(run(exec), 0x0708);
    EQUAL(cudaGraphMemcpyNodeSetParamsToSymbol(in, variable, &source, 9, 8, cudaMemcpyDefault),
          cudaErrorInvalidValue);
    cudaMemcpy3DParms copy;
    OK(cudaGraphMemcpyNodeGetParams(in, &copy));
    CHECK(copy.kind == cudaMemcpyHostToDevice && copy.srcPtr.ptr == &source &&
          copy.extent.width == 8);
}

void events()
{
    cudaEvent_t start = new_event(), end = new_event();
    cudaGraphExec_t first = instance(captured([&] {
        OK(cudaEventRecordWithFlags(start, stream, cudaEventRecordExternal));
        OK(cudaLaunchHostFunc(
            stream, [](void *) { std::this_thread::sleep_for(std::chrono::milliseconds(5)); },
            nullptr));
        append<<<1, 1, 0, stream>>>(number, 1);
        OK(cudaEventRecordWithFlags(end, stream, cudaEventRecordExternal));
    }));
    cudaGraphExec_t second = instance(captured([&] {
        OK(cudaStreamWaitEvent(stream, end, cudaEventWaitExternal));
        append<<<1, 1, 0, stream>>>(number, 2);
    }));
    *number = 0;
    OK(cudaGraphLaunch(first, new_stream()));
    OK(cudaGraphLaunch(second, stream));
    OK(cudaStreamSynchronize(stream));
    EQUAL(*number, 12);
    float milliseconds;
    OK(cudaEventElapsedTime(&milliseconds, start, end));
    CHECK(milliseconds >= 5);
}

unsigned long long graph_memory(cudaGraphMemAttributeType attribute)
{
    unsigned long long bytes;
    OK(cudaDeviceGetGraphMemAttribute(0, attribute, &bytes));
    return bytes;
}

void memory()
{
    long long *scratch;
    cudaGraph_t graph = captured([&] {
        for (int trip = 0; trip < 10; trip++) {
            OK(cudaMallocAsync(&scratch, 4096, stream));
            OK(cudaMemcpyAsync(scratch, number, 8, cudaMemcpyDefault, stream));
            append<<<1, 1, 0, stream>>>(scratch, trip);
            OK(cudaMemcpyAsync(number, scratch, 8, cudaMemcpyDefault, stream));
            if (trip < 9)
                OK(cudaFreeAsync(scratch, stream));
        }
    });
    EQUAL(graph_memory(cudaGraphMemAttrReservedMemCurrent), 4096);
    cudaGraph_t clone;
    EQUAL(cudaGraphClone(&clone, graph), cudaErrorNotSupported);
    cudaGraphExec_t exec = instance(graph);
    EQUAL(run(exec), 123456789);
    EQUAL(cudaGraphLaunch(exec, stream), cudaErrorInvalidValue);
    OK(cudaFreeAsync(scratch, stream));
    EQUAL(cudaFree(scratch), cudaErrorInvalidValue);
    OK(cudaGraphExecDestroy(exec));

    exec = instance(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    EQUAL(run(exec), run(exec));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaGraphDestroy(graph));
    OK(cudaMemcpy(number, scratch, 8, cudaMemcpyDefault));
    EQUAL(graph_memory(cudaGraphMemAttrUsedMemCurrent), 4096);
    OK(cudaFree(scratch));
    EQUAL(graph_memory(cudaGraphMemAttrReservedMemCurrent), 0);
}

/* Body n appends n + 1. */
cudaGraphExec_t conditional(cudaGraphConditionalNodeType type, unsigned bodies, long long *value)
{
    cudaGraph_t graph = new_graph();
    cudaGraphNodeParams choice = {cudaGraphNodeTypeConditional};
    OK(cudaGraphConditionalHandleCreate(&choice.conditional.handle, graph, 1,
                                        cudaGraphCondAssignDefault));
    choice.conditional.type = type;
    choice.conditional.size = bodies;
    OK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                     cudaStreamCaptureModeGlobal));
    if (type != cudaGraphCondTypeWhile)
        set_condition<<<1, 1, 0, stream>>>(choice.conditional.handle, value);
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t *after;
    size_t count;
    cudaGraphNode_t node;
    OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &after, &count));
    OK(cudaGraphAddNode(&node, graph, after, count, &choice));
    OK(cudaStreamUpdateCaptureDependencies(stream, &node, 1, cudaStreamSetCaptureDependencies));
    append<<<1, 1, 0, stream>>>(number, 9);
    OK(cudaStreamEndCapture(stream, &graph));
    for (unsigned i = 0; i < bodies; i++) {
        OK(cudaStreamBeginCaptureToGraph(stream, choice.conditional.phGraph_out[i], nullptr,
                                         nullptr, 0, cudaStreamCaptureModeGlobal));
        append<<<1, 1, 0, stream>>>(number, (int)i + 1);
        if (type == cudaGraphCondTypeWhile)
            count_down<<<1, 1, 0, stream>>>(choice.conditional.handle, value);
        OK(cudaStreamEndCapture(stream, nullptr));
    }
    cudaGraphExec_t exec = instance(graph);
    OK(cudaGraphDestroy(graph));
    return exec;
}

void conditions()
{
    long long *value = number + 1;
    cudaGraphExec_t when = conditional(cudaGraphCondTypeIf, 1, value),
                    either = conditional(cudaGraphCondTypeIf, 2, value),
                    which = conditional(cudaGraphCondTypeSwitch, 3, value),
                    loop = conditional(cudaGraphCondTypeWhile, 1, value);
    const struct {
        cudaGraphExec_t exec;
        long long value, wanted;
    } cases[] = {{when, 0, 9},   {when, 5, 19}, {either, 0, 29}, {either, 1, 19},
                 {which, 2, 39}, {which, 3, 9}, {loop, 3, 1119}, {loop, 2, 119}};
    for (const auto &each : cases) {
        *value = each.value;
        EQUAL(run(each.exec), each.wanted);
    }
}

void capture_rules()
{
    cudaStream_t other = new_stream();
    cudaGraph_t graph;
    void *pointer;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    std::thread([&] { OK(cudaMalloc(&pointer, 4)); }).join();
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    OK(cudaFree(pointer));
    OK(cudaThreadExchangeStreamCaptureMode(&mode));
    follow(other, stream);
    append<<<1, 1, 0, other>>>(number, 5);
    follow(stream, other);
    OK(cudaStreamEndCapture(stream, &graph));
    EQUAL(run(instance(graph)), 5);

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    std::thread([&] { EQUAL(cudaMalloc(&pointer, 4), cudaErrorStreamCaptureUnsupported); }).join();
    EQUAL(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    CHECK(!graph);

    cudaEvent_t event = new_event();
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(event, other));
    EQUAL(cudaStreamWaitEvent(stream, event), cudaErrorStreamCaptureMerge);
    EQUAL(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    OK(cudaStreamDestroy(other));

    other = new_stream(cudaStreamNonBlocking);
    OK(cudaStreamBeginCapture(other, cudaStreamCaptureModeGlobal));
    OK(cudaMemsetAsync(number, 0, 8));
    follow(stream, other);
    EQUAL(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureUnmatched);
    OK(cudaDeviceReset());
    OK(cudaMalloc(&pointer, 4));
}

void user_objects()
{
    static int destroyed;
    struct Owned {
        ~Owned()
        {
            destroyed++;
        }
    };
    cudaUserObject_t object;
    cudaGraph_t graph = digits({1});
    OK(cudaUserObjectCreate(&object, new Owned, 1, cudaUserObjectNoDestructorSync));
    OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
    cudaGraphExec_t exec = instance(graph);
    OK(cudaGraphDestroy(graph));
    EQUAL(destroyed, 0);
    OK(cudaGraphExecDestroy(exec));
    EQUAL(destroyed, 1);
}

void after_reset()
{
    cudaGraphExec_t exec = instance(digits({1}));
    OK(cudaDeviceReset());
    EQUAL(cudaGraphLaunch(exec, nullptr), cudaErrorContextIsDestroyed);
    OK(cudaGraphExecDestroy(exec));
}

void dot()
{
    OK(cudaGraphDebugDotPrint(digits({1, 2}), "/dev/stdout", cudaGraphDebugDotFlagsVerbose));
    EQUAL(cudaGraphDebugDotPrint(new_graph(), "no/such/folder", 0), cudaErrorOperatingSystem);
}

} // namespace

int main(int count, char **arguments)
{
    const struct {
        const char *name;
        void (*run)();
    } cases[] = {{"order", order},
                 {"editing", editing},
                 {"updates", updates},
                 {"copies", copies},
                 {"events", events},
                 {"memory", memory},
                 {"conditions", conditions},
                 {"capture_rules", capture_rules},
                 {"user_objects", user_objects},
                 {"after_reset", after_reset},
                 {"dot", dot}};
    stream = new_stream();
    OK(cudaMallocManaged(&number, 2 * sizeof *number));
    for (const auto &each : cases) {
        if (count == 2 && !strcmp(each.name, arguments[1])) {
            each.run();
            return 0;
        }
    }
    return 2;
}

// Two streams, a graph and ranges of each kind, with names and source that look like markup.
#include <nvtx3/nvToolsExt.h>

template <int N> struct script {
};

template <typename T> __global__ void step(float *values)
{
    values[2 * threadIdx.x] += 1; // </td></table><script>alert("source")</script> &amp;
}

int main()
{
    static float host[4096];
    float *device;
    cudaStream_t streams[2];
    cudaMalloc(&device, 2 * sizeof host);
    nvtxRangeId_t whole = nvtxRangeStartW(L"wh\u00f6le");
    nvtxRangePushA("<img src=x onerror=\"alert(1)\">\033[2J\xff");
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    for (int i = 0; i < 2; i++) {
        nvtxEventAttributes_t event = {};
        event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
        event.message.registered = nvtxDomainRegisterStringA(NULL, "inner");
        nvtxRangePushEx(&event);
        cudaStreamCreate(&streams[i]);
        for (int k = 0; k < 50; k++)
            step<script<1>><<<1, 256, 0, streams[i]>>>(device + 4096 * i);
        nvtxRangePop();
    }
    nvtxRangePop();

    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    step<script<1>><<<1, 256, 0, streams[0]>>>(device);
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, streams[0]);

    nvtxMarkA("mark");
    cudaMemcpy(host, device, 1024, cudaMemcpyDefault);
    nvtxRangeEnd(whole);
    return cudaDeviceReset() || host[0] != 51;
}

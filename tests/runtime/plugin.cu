// A shared library that behaviour.cu loads and unloads. Its variable starts afresh each time.
__device__ int calls = 100;

static __global__ void take(int *to)
{
    *to = calls++;
}

extern "C" int plugin_call(int *to)
{
    take<<<1, 1>>>(to);
    return cudaGetLastError();
}

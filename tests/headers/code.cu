/* A kernel whose PTX shows what the headers cost: tests/headers/run counts its instructions. */
__global__ void kernel(float *values, int *lock)
{
    __shared__ int counter;
    auto index = threadIdx;
    dim3 size = blockDim;
    float x = values[index.x];
    values[size.x] = expf(x);
    values[warpSize] = std::exp(x) + powf(x, 2);
    values[0] = atomicAdd(&counter, 1) + atomicCAS(lock, 0, 1);
}

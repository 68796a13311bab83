// Kernels that want few registers, many, and many within a bound.
template <int LIVE> __device__ void churn(float *data, int steps)
{
    float values[LIVE];
#pragma unroll
    for (int i = 0; i < LIVE; i++)
        values[i] = data[(i * 1024) + threadIdx.x];
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
#pragma unroll
        for (int i = 0; i < LIVE; i++)
            values[i] = fmaf(values[i], values[(i + 1) % LIVE], 1);
    }
#pragma unroll
    for (int i = 0; i < LIVE; i++)
        data[(i * 1024) + threadIdx.x] = values[i];
}

__global__ void lean(float *data)
{
    __shared__ float tile[1024];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[1023 - threadIdx.x];
}

__global__ void hungry(float *data, int steps)
{
    churn<90>(data, steps);
}

__global__ void __launch_bounds__(512, 2) bounded(float *data, int steps)
{
    churn<90>(data, steps);
}

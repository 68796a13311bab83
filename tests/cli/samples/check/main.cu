// With callee.cu and reader.cpp: faults that lie in another file than their cause.
__device__ int next_of(const int *values, int i);
int first_of(const int *values);

__global__ void shift(const int *in, int *out)
{
    out[threadIdx.x] = next_of(in, threadIdx.x);
}

int main()
{
    int *in, *out;
    cudaMalloc(&in, 32 * sizeof(int));
    cudaMalloc(&out, 32 * sizeof(int));
    cudaMemset(in, 0, 32 * sizeof(int));
    shift<<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
    int first = first_of(out);
    cudaFree(in);
    cudaFree(out);
    return first;
}

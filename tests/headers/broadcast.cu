/* A race that a GPU hides: the first warp overwrites a word that the others have yet to read. */
__global__ void broadcast(int *out, int trips)
{
    __shared__ int words[8];
    if (threadIdx.x == 0)
        words[0] = 1;
    __syncthreads();
    int seen = words[0], sum = 0;
    for (int i = 0; i < trips; i++)
        sum += __shfl_down_sync(~0u, seen * i, 1);
    if (threadIdx.x % 32 == 0)
        words[threadIdx.x / 32] = sum;
    __syncthreads();
    out[threadIdx.x] = words[threadIdx.x / 32];
}

int main()
{
    int *out, wrong = 0;
    cudaMallocManaged(&out, 256 * sizeof *out);
    broadcast<<<1, 256>>>(out, 100);
    wrong += cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < 256; i++)
        wrong += out[i] != 4950;
    printf("%d wrong\n", wrong);
    return wrong != 0;
}

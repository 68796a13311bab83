/* A kernel has a version for strides that make its accesses consecutive. Others must not use it. */
#include <initializer_list>

__global__ void copy(const char *from, long stride, int *to, int increment)
{
    to[threadIdx.x * increment] = *(const int *)(from + threadIdx.x * stride) + increment;
}

int main()
{
    enum { THREADS = 64, ROOM = 3 * THREADS };
    int *from, *to, wrong = 0;
    cudaMallocManaged(&from, ROOM * sizeof(int));
    cudaMallocManaged(&to, ROOM * sizeof(int));
    for (int i = 0; i < ROOM; i++)
        from[i] = 10 * i;
    for (long step : {1, 3, 0, 1})
        for (int increment : {1, 2}) {
            copy<<<1, THREADS>>>((const char *)from, step * sizeof(int), to, increment);
            wrong += cudaDeviceSynchronize() != cudaSuccess;
            for (int i = 0; i < THREADS; i++)
                wrong += to[i * increment] != from[i * step] + increment;
        }
    printf("%d wrong\n", wrong);
    return wrong != 0;
}

// A host pointer that a kernel reads from memory faults, wherever it hides among valid ones.
#include <cstdio>
#include <cstdlib>
#include <sys/wait.h>
#include <unistd.h>

__global__ void each_block(int **table) { table[blockIdx.x][threadIdx.x] = 1; }
__global__ void each_lane(int **table) { *table[threadIdx.x] = 1; }
__global__ void at_offset(char **table, size_t offset) { table[0][offset + threadIdx.x] = 1; }

__global__ void before_shared(int **table)
{
    __shared__ int cells[32], *volatile alias;
    if (threadIdx.x == 0)
        alias = cells;
    table[0][threadIdx.x] = 1;
    __syncthreads();
    alias[threadIdx.x] = 2;
}

static void attempt(int which)
{
    int **table, *host = (int *)calloc(4096, 1), *pinned = (int *)aligned_alloc(4096, 4096);
    cudaMallocManaged(&table, 2 * sizeof *table);
    cudaHostRegister(pinned, 4096, 0);
    table[0] = which == 0 || which == 2 ? pinned : host;
    table[1] = which == 2 ? host : pinned;
    if (which < 2)
        each_block<<<2, 32>>>(table);
    else if (which == 2)
        each_lane<<<1, 2>>>(table);
    else if (which == 3)
        at_offset<<<1, 32>>>((char **)table, 0);
    else
        before_shared<<<1, 32>>>(table);
    cudaError_t error = cudaDeviceSynchronize();
    printf("%d: %s, host word %d\n", which, cudaGetErrorName(error), host[0]);
}

int main()
{
    for (int which = 0; which < 5; which++) {
        if (fork() == 0) {
            attempt(which);
            return 0;
        }
        wait(NULL);
    }
}

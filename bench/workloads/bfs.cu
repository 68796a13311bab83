#include "bfs.h"

__global__ void expand(int level, const int *__restrict__ starts, const int *__restrict__ edges,
                       int *levels, const int *frontier, int *next, int *lengths)
{
    int length = lengths[level];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
        int vertex = frontier[i], end = starts[vertex + 1];
        for (int edge = starts[vertex]; edge < end; edge++) {
            int neighbour = edges[edge];
            if (levels[neighbour] == UNSEEN &&
                atomicCAS(&levels[neighbour], UNSEEN, level + 1) == UNSEEN)
                next[atomicAdd(&lengths[level + 1], 1)] = neighbour;
        }
    }
}

static void run(void)
{
    for (int level = 0; level < LEVELS; level++)
        expand<<<GRID, BLOCK>>>(level, on_device(data.starts), on_device(data.edges),
                                on_device(data.levels), on_device(data.queue[level % 2]),
                                on_device(data.queue[1 - level % 2]), on_device(data.lengths));
}

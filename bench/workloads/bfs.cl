#include "bfs.h"

#ifdef __OPENCL_VERSION__
kernel void expand(int level, global const int *restrict starts, global const int *restrict edges,
                   global int *levels, global const int *frontier, global int *next,
                   global int *lengths)
{
    int length = lengths[level];
    for (int i = get_global_id(0); i < length; i += (int)get_global_size(0)) {
        int vertex = frontier[i], end = starts[vertex + 1];
        for (int edge = starts[vertex]; edge < end; edge++) {
            int neighbour = edges[edge];
            if (levels[neighbour] == UNSEEN &&
                atomic_cmpxchg(&levels[neighbour], UNSEEN, level + 1) == UNSEEN)
                next[atomic_add(&lengths[level + 1], 1)] = neighbour;
        }
    }
}
#else
static void run(void)
{
    for (int level = 0; level < LEVELS; level++)
        LAUNCH(expand, DIM(GRID, 1), DIM(BLOCK, 1), INT(level), ARRAY(data.starts),
               ARRAY(data.edges), ARRAY(data.levels), ARRAY(data.queue[level % 2]),
               ARRAY(data.queue[1 - level % 2]), ARRAY(data.lengths));
}
#endif

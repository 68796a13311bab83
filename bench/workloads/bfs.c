#include "bfs.h"

enum { CHUNK = 256 };

/* The vertices found from a chunk of the frontier join the queue with one atomic. */
static void expand(int level, const int *restrict starts, const int *restrict edges, int *levels,
                   const int *frontier, int *next, int *lengths)
{
    int length = lengths[level];
#pragma omp parallel for
    for (int first = 0; first < length; first += CHUNK) {
        int found[CHUNK * MAX_DEGREE], count = 0;
        for (int i = first; i < first + CHUNK && i < length; i++) {
            int vertex = frontier[i], end = starts[vertex + 1];
            for (int edge = starts[vertex]; edge < end; edge++) {
                int neighbour = edges[edge];
                if (__atomic_load_n(&levels[neighbour], __ATOMIC_RELAXED) == UNSEEN &&
                    __sync_bool_compare_and_swap(&levels[neighbour], UNSEEN, level + 1))
                    found[count++] = neighbour;
            }
        }
        memcpy(&next[__sync_fetch_and_add(&lengths[level + 1], count)], found, sizeof(int) * count);
    }
}

static void run(void)
{
    for (int level = 0; level < LEVELS; level++)
        expand(level, on_device(data.starts), on_device(data.edges), on_device(data.levels),
               on_device(data.queue[level % 2]), on_device(data.queue[1 - level % 2]),
               on_device(data.lengths));
}

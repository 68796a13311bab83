/* Breadth-first search of a random graph: atomics claim vertices and queue them for the next level.
 */
#define NAME "bfs"
#define CHECKSUM 988320926965
#define TOLERANCE 0

/* LEVELS is above the depth of the graph, so the host need not fetch the length of the queue. */
enum { VERTICES = 1 << 19, MAX_DEGREE = 15, LEVELS = 16, UNSEEN = -1, GRID = 512, BLOCK = 256 };

#ifndef __OPENCL_VERSION__
#include "harness.h"

static struct {
    int *starts, *edges, *levels, *queue[2], *lengths;
} data;

static void make_inputs(void)
{
    int *starts = data.starts = read_only(int, VERTICES + 1);
    for (int vertex = 0; vertex < VERTICES; vertex++)
        starts[vertex + 1] = starts[vertex] + 1 + random_bits(1, vertex) % MAX_DEGREE;
    data.edges = read_only(int, starts[VERTICES]);
    for (int edge = 0; edge < starts[VERTICES]; edge++)
        data.edges[edge] = random_bits(2, edge) % VERTICES;

    /* The search starts from vertex 0, which the first queue holds. */
    data.levels = read_write(int, VERTICES);
    for (int vertex = 1; vertex < VERTICES; vertex++)
        data.levels[vertex] = UNSEEN;
    for (int i = 0; i < 2; i++)
        data.queue[i] = read_write(int, VERTICES);
    data.lengths = read_write(int, LEVELS + 1);
    data.lengths[0] = 1;
}

static double checksum(void)
{
    return digest_words(data.levels, VERTICES) + digest_words(data.lengths, LEVELS + 1);
}
#endif

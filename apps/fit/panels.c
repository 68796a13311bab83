/* Gauss-Legendre quadrature over panels that crowd round the features of a function. */
#include "fit/panels.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { EVEN_PANELS = 4, MOST_DOUBLINGS = 56 };

/* For the interval from 0 to 1. */
static double nodes[PANEL_NODES], weights[PANEL_NODES];

/* The roots of a Legendre polynomial, by Newton's method. */
static void find_nodes(void)
{
    for (int i = 0; i < PANEL_NODES; i++) {
        double z = -cos(M_PI * (i + 0.75) / (PANEL_NODES + 0.5)), slope = 1;
        for (int step = 0; step < 8; step++) {
            double before = 1, now = z;
            for (int k = 2; k <= PANEL_NODES; k++) {
                double next = ((2 * k - 1) * z * now - (k - 1) * before) / k;
                before = now, now = next;
            }
            slope = PANEL_NODES * (z * now - before) / (z * z - 1);
            z -= now / slope;
        }
        nodes[i] = 0.5 + 0.5 * z;
        weights[i] = 1 / ((1 - z * z) * slope * slope);
    }
}

static void add_edge(Panels *panels, double edge)
{
    assert(panels->count < PANELS_MOST_EDGES);
    if (edge > panels->low && edge < panels->high)
        panels->edges[panels->count++] = edge;
}

void panels_start(Panels *panels, double low, double high)
{
    if (!weights[0])
        find_nodes();
    panels->edges[0] = panels->low = low;
    panels->edges[1] = panels->high = high;
    panels->count = 2;
    for (int i = 1; i < EVEN_PANELS; i++)
        add_edge(panels, low + (high - low) * i / EVEN_PANELS);
}

void panels_add_around(Panels *panels, double centre, double width)
{
    double furthest = fmax(panels->high - centre, centre - panels->low);
    add_edge(panels, centre);
    for (int i = 0; i < MOST_DOUBLINGS && width < furthest; i++) {
        add_edge(panels, centre - width);
        add_edge(panels, centre + width);
        width *= 2;
    }
}

static int compare_edges(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

int panels_finish(Panels *panels)
{
    qsort(panels->edges, panels->count, sizeof *panels->edges, compare_edges);
    return (panels->count - 1) * PANEL_NODES;
}

double panels_node(const Panels *panels, int index, double *weight)
{
    const double *edge = &panels->edges[index / PANEL_NODES];
    *weight = (edge[1] - edge[0]) * weights[index % PANEL_NODES];
    return edge[0] + (edge[1] - edge[0]) * nodes[index % PANEL_NODES];
}

/* Events drawn from a model, by inverting a fine table of its distribution. */
#include "fit/sampler.h"

#include "common/common.h"

#include <stdlib.h>

enum { PIECES_IN_PANEL = 128, MOST_DRAWN = MOST_EVENTS / 10 };

static void tabulate(Sampler *sampler, const Mixture *mixture, const Panels *panels)
{
    double *points = sampler->points, *densities = sampler->densities, *below = sampler->below;
    for (int i = 0; i <= sampler->count; i++) {
        const double *edge = &panels->edges[i / PIECES_IN_PANEL];
        double share = (double)(i % PIECES_IN_PANEL) / PIECES_IN_PANEL;
        points[i] = share ? edge[0] + share * (edge[1] - edge[0]) : edge[0];
        densities[i] = fmax(mixture_density(mixture, points[i], NULL), 0);
        if (!i)
            continue;
        double middle = fmax(mixture_density(mixture, 0.5 * (points[i - 1] + points[i]), NULL), 0);
        below[i] = below[i - 1] +
                   (points[i] - points[i - 1]) * (densities[i - 1] + 4 * middle + densities[i]);
    }
    for (int i = 1; i <= sampler->count; i++)
        below[i] /= below[sampler->count];
    for (int i = 0, piece = 0; i < sampler->count; i++) {
        while (below[piece + 1] * sampler->count < i)
            piece++;
        sampler->guide[i] = piece;
    }
}

Sampler sampler_create(const Model *model, const Vector *point, size_t events)
{
    Mixture mixture;
    Panels panels;
    if (!mixture_set(&mixture, model, point))
        app_fail("no events can be drawn: at these values a shape is undefined, or the model has "
                 "no positive integral");
    double negative = mixture_find_negative(&mixture);
    if (!isnan(negative))
        app_fail("no events can be drawn: the density is negative near %s = %.6g",
                 model->observable, negative);
    int count = mixture_panels(&mixture, &panels) / PANEL_NODES * PIECES_IN_PANEL;
    Sampler sampler = {count,
                       app_allocate(count + 1, sizeof(double)),
                       app_allocate(count + 1, sizeof(double)),
                       app_allocate(count + 1, sizeof(double)),
                       app_allocate(count, sizeof(int)),
                       model->extended ? mixture.total : (double)events,
                       model->extended};
    if (sampler.mean_count > MOST_DRAWN)
        app_fail("a sample of %.4g events is too large; the most is %.0e", sampler.mean_count,
                 (double)MOST_DRAWN);
    tabulate(&sampler, &mixture, &panels);
    return sampler;
}

void sampler_free(Sampler *sampler)
{
    free(sampler->points);
    free(sampler->densities);
    free(sampler->below);
    free(sampler->guide);
}

/* Counts the arrivals of a Poisson process, in stretches short enough not to underflow. */
static size_t draw_poisson(Random *random, double mean)
{
    size_t count = 0;
    while (mean > 0) {
        double product = 1, least = exp(-fmin(mean, 500));
        while ((product *= random_uniform(random)) > least)
            count++;
        mean -= 500;
    }
    return count;
}

static double draw_event(const Sampler *sampler, Random *random)
{
    double quantile = random_uniform(random);
    int piece = sampler->guide[(int)fmin(quantile * sampler->count, sampler->count - 1)];
    while (sampler->below[piece + 1] < quantile)
        piece++;
    double share = random_uniform(random), left = sampler->densities[piece],
           right = sampler->densities[piece + 1];
    /* Mirroring what lies above the line turns a flat density into it. */
    if (random_uniform(random) * (left + right) > 2 * (left + share * (right - left)))
        share = 1 - share;
    return sampler->points[piece] + share * (sampler->points[piece + 1] - sampler->points[piece]);
}

double *sampler_draw(const Sampler *sampler, Random *random, size_t *count)
{
    *count = sampler->is_poisson ? draw_poisson(random, sampler->mean_count)
                                 : (size_t)sampler->mean_count;
    double *events = app_allocate(*count + 1, sizeof(double));
    for (size_t i = 0; i < *count; i++)
        events[i] = draw_event(sampler, random);
    return events;
}

/* A model at one set of parameter values, on the host. */
#include "fit/mixture.h"

#include <string.h>

bool mixture_set(Mixture *mixture, const Model *model, const Vector *point)
{
    Density *density = &mixture->density;
    double values[MOST_SLOTS];
    mixture->model = model;
    mixture->total = 0;
    *density = model->layout;
    graph_evaluate(&model->graph, point, model->free_count, model->slot_nodes, density->slots,
                   values, mixture->gradients);
    for (int slot = 0; slot < density->slots; slot++)
        density->values[slot].value = values[slot];
    for (int k = 0; k < density->count; k++) {
        Component *component = &density->components[k];
        if (!shape_prepare(component->kind, component->count,
                           &density->values[component->first + 1]))
            return false;
        Integral integral = integral_of(density_shape(density, k));
        if (!isfinite(integral.logarithm))
            return false;
        component->log_integral = integral.logarithm;
        memcpy(&mixture->integral_slopes[component->first + 1], integral.slopes,
               component->count * sizeof(double));
        mixture->total += values[component->first];
    }
    return mixture->total > 0 && isfinite(mixture->total);
}

/* Gives each slot's term, normalised. */
static double evaluate(const Density *density, double x, double *terms)
{
    double sum = 0;
    for (int k = 0; k < density->count; k++) {
        const Component *component = &density->components[k];
        double *own = &terms[component->first];
        double scale =
            exp(shape_evaluate(density_shape(density, k), x, own) - component->log_integral);
        for (int j = 0; j <= component->count; j++)
            own[j] *= scale;
        sum += density->values[component->first].value * own[0];
    }
    return sum;
}

double mixture_density(const Mixture *mixture, double x, double *parts)
{
    const Density *density = &mixture->density;
    double terms[MOST_SLOTS], sum = evaluate(density, x, terms);
    for (int k = 0; parts && k < density->count; k++) {
        int first = density->components[k].first;
        parts[k] = density->values[first].value * terms[first];
    }
    return sum;
}

void mixture_chain(const Mixture *mixture, const double *slot_sums, Vector *gradient)
{
    const Density *density = &mixture->density;
    int count = mixture->model->free_count;
    memset(gradient->at, 0, count * sizeof(double));
    for (int k = 0; k < density->count; k++) {
        int first = density->components[k].first;
        double own = slot_sums[first], weight = density->values[first].value;
        for (int slot = first; slot <= first + density->components[k].count; slot++) {
            double slope = slot == first
                               ? own
                               : weight * (slot_sums[slot] - mixture->integral_slopes[slot] * own);
            for (int i = 0; i < count; i++)
                gradient->at[i] += slope * mixture->gradients[slot].at[i];
        }
    }
}

int mixture_panels(const Mixture *mixture, Panels *panels)
{
    const Density *density = &mixture->density;
    panels_start(panels, density->domain.low, density->domain.high);
    for (int k = 0; k < density->count; k++)
        shape_add_edges(density_shape(density, k), panels);
    return panels_finish(panels);
}

void mixture_information(const Mixture *mixture, double events, Matrix *information)
{
    Panels panels;
    int size = information->size = mixture->model->free_count;
    for (int i = 0; i < size; i++)
        memset(information->at[i], 0, size * sizeof(double));
    for (int node = 0, count = mixture_panels(mixture, &panels); node < count; node++) {
        double weight, terms[MOST_SLOTS];
        double density = evaluate(&mixture->density, panels_node(&panels, node, &weight), terms);
        /* Where no event is expected, a yield of zero would have all but infinite information. */
        if (!(density * (panels.high - panels.low) > 1e-12 * mixture->total))
            continue;
        Vector slopes;
        mixture_chain(mixture, terms, &slopes);
        weight *= events / (mixture->total * density);
        for (int i = 0; i < size; i++)
            for (int j = 0; j < size; j++)
                information->at[i][j] += weight * slopes.at[i] * slopes.at[j];
    }
}

void mixture_reach(const Mixture *mixture, const Vector *point, Vector *reach)
{
    const Density *density = &mixture->density;
    const Model *model = mixture->model;
    for (int i = 0; i < model->free_count; i++)
        reach->at[i] = INFINITY;
    for (int k = 0; k < density->count; k++) {
        int first = density->components[k].first;
        for (int j = 0; j <= density->components[k].count; j++) {
            double change = j ? shape_reach(density_shape(density, k), j - 1)
                              : fabs(density->values[first].value) + 0.1 * mixture->total;
            for (int i = 0; i < model->free_count; i++)
                reach->at[i] =
                    fmin(reach->at[i], change / fabs(mixture->gradients[first + j].at[i]));
        }
    }
    for (int i = 0; i < model->free_count; i++) {
        reach->at[i] = fmin(reach->at[i], model->high.at[i] - model->low.at[i]);
        if (isinf(reach->at[i]))
            reach->at[i] = 1 + fabs(point->at[i]);
    }
}

double mixture_find_negative(const Mixture *mixture)
{
    Panels panels;
    double least = -1e-9 * mixture->total * mixture->density.domain.inverse_half, where = NAN;
    for (int node = 0, count = mixture_panels(mixture, &panels); node < count; node++) {
        double weight, x = panels_node(&panels, node, &weight),
                       density = mixture_density(mixture, x, NULL);
        if (density < least) {
            least = density;
            where = x;
        }
    }
    return where;
}

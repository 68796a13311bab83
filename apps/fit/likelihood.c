/* The negative log-likelihood (NLL) of a model for some events, and its derivatives. */
#include "fit/likelihood.h"

bool likelihood_evaluate(Likelihood *likelihood, Point *point)
{
    const Model *model = likelihood->model;
    Mixture mixture;
    double slot_sums[MOST_SLOTS];
    likelihood->calls++;
    point->nll = INFINITY;
    if (!mixture_set(&mixture, model, &point->values))
        return false;
    double nll = -events_sum(likelihood->events, &mixture.density, slot_sums);
    mixture_chain(&mixture, slot_sums, &point->gradient);
    for (int i = 0; i < model->free_count; i++) {
        double *slope = &point->gradient.at[i];
        *slope = -*slope;
        for (int k = 0; model->extended && k < mixture.density.count; k++)
            *slope += mixture.gradients[mixture.density.components[k].first].at[i];
        if (!isfinite(*slope))
            return false;
    }
    if (!isfinite(nll))
        return false;
    mixture_reach(&mixture, &point->values, &point->reach);
    point->nll = model->extended ? nll + mixture.total : nll;
    return true;
}

void likelihood_expect_hessian(const Likelihood *likelihood, const Point *point, Matrix *hessian)
{
    Mixture mixture;
    mixture_set(&mixture, likelihood->model, &point->values);
    mixture_information(&mixture, fmax(likelihood->events->count, 1), hessian);
}

/* The point with one value moved; or unmoved, if that leaves the limits or the model's domain. */
static Point step_aside(Likelihood *likelihood, const Point *point, int index, double step)
{
    const Model *model = likelihood->model;
    Point moved = *point;
    double value = moved.values.at[index] += step;
    bool is_allowed = value >= model->low.at[index] && value <= model->high.at[index];
    return is_allowed && likelihood_evaluate(likelihood, &moved) ? moved : *point;
}

void likelihood_measure_hessian(Likelihood *likelihood, const Point *point, bool central,
                                Matrix *hessian)
{
    for (int i = 0; i < hessian->size; i++) {
        /* Gradients are exact, so the step can be small: at most a thousandth of an error. */
        double reach = point->reach.at[i], value = point->values.at[i];
        double step = fmin(1e-5 * reach, 1e-3 / sqrt(fabs(hessian->at[i][i])));
        step = fmax(step, fmax(1e-9 * reach, 1e-13 * fabs(value)));
        Point above = step_aside(likelihood, point, i, step);
        bool needs_below = central || above.values.at[i] == value;
        Point below = needs_below ? step_aside(likelihood, point, i, -step) : *point;
        double span = above.values.at[i] - below.values.at[i];
        for (int j = 0; j < hessian->size; j++)
            hessian->at[i][j] = span ? (above.gradient.at[j] - below.gradient.at[j]) / span : 0;
    }
    for (int i = 0; i < hessian->size; i++)
        for (int j = 0; j < i; j++)
            hessian->at[i][j] = hessian->at[j][i] = 0.5 * (hessian->at[i][j] + hessian->at[j][i]);
}

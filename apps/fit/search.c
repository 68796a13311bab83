/*
 * The minimiser. Each step goes to the minimum of a quadratic inside a box: the limits, cut down to
 * a trusted share of each parameter's reach. A step that does not lower the NLL shrinks the box,
 * and so does one to where the density is not positive.
 *
 * Far from the minimum the quadratic is Fisher's information, which is positive and costs no pass
 * over the events. Near it, BFGS updates follow the data, and the Hessian is measured afresh
 * whenever a step disappoints.
 */
#include "fit/search.h"

#define FINE_EDM 1e-11
#define SMALLEST_RADIUS 1e-11
#define LARGEST_RADIUS 4.0

void search_find_held(const Search *search, bool *held)
{
    for (int i = 0; i < search->hessian.size; i++) {
        double value = search->point.values.at[i], slope = search->point.gradient.at[i];
        double near = 1e-9 * search->point.reach.at[i];
        held[i] = (value - search->low.at[i] <= near && slope >= 0) ||
                  (search->high.at[i] - value <= near && slope <= 0);
    }
}

/* Returns the fall that it expects. The step covers at most a share of the way to a limit. */
static double plan_step(const Search *search, const Matrix *quadratic, double radius, double share,
                        Vector *step)
{
    const Point *point = &search->point;
    Vector low, high;
    for (int i = 0; i < quadratic->size; i++) {
        double trusted = radius * point->reach.at[i];
        low.at[i] = fmax(share * (search->low.at[i] - point->values.at[i]), -trusted);
        high.at[i] = fmin(share * (search->high.at[i] - point->values.at[i]), trusted);
    }
    return matrix_minimise(quadratic, &point->gradient, &low, &high, step);
}

/* Gives the Hessian made positive, and sets the EDM by it. */
static void prepare(Search *search, Spectrum *spectrum, Matrix *quadratic)
{
    bool held[MOST_FREE];
    Vector step;
    search_find_held(search, held);
    matrix_decompose(&search->hessian, held, &search->point.reach, spectrum);
    matrix_compose(spectrum, 1, quadratic);
    search->edm = plan_step(search, quadratic, INFINITY, 1, &step);
}

/* Returns how far the NLL falls. */
static double try_step(const Search *search, const Vector *step, Point *trial)
{
    const Point *point = &search->point;
    for (int i = 0; i < search->hessian.size; i++) {
        double low = search->low.at[i], high = search->high.at[i], value = point->values.at[i];
        trial->values.at[i] = step->at[i] <= low - value    ? low
                              : step->at[i] >= high - value ? high
                                                            : value + step->at[i];
    }
    likelihood_evaluate(search->likelihood, trial);
    double fall = point->nll - trial->nll;
    if (fabs(fall) > 1e-13 * (fabs(point->nll) + search->likelihood->events->count))
        return fall;
    /* That is lost in the rounding of the sum, but the gradients still tell. */
    fall = 0;
    for (int i = 0; i < search->hessian.size; i++)
        fall += 0.5 * (point->gradient.at[i] + trial->gradient.at[i]) *
                (point->values.at[i] - trial->values.at[i]);
    return fall;
}

/* Moves if that helps, and returns the fall as a share of the expected one. */
static double take_step(Search *search, const Matrix *quadratic, double share, double *radius)
{
    Vector step;
    Point trial = search->point;
    double expected = plan_step(search, quadratic, *radius, share, &step), length = 0;
    double ratio = expected > 0 ? try_step(search, &step, &trial) / expected : 0;
    for (int i = 0; i < quadratic->size; i++)
        length = fmax(length, fabs(step.at[i]) / search->point.reach.at[i]);
    if (ratio > 0.5)
        *radius = fmin(fmax(*radius, 2 * length), LARGEST_RADIUS);
    else if (ratio < 0.25)
        *radius = length * (ratio > 0 ? 0.5 : 0.25);
    if (ratio > 0)
        search->point = trial;
    return ratio;
}

static bool may_go_on(const Search *search, double radius)
{
    return radius > SMALLEST_RADIUS && search->likelihood->calls < search->likelihood->most_calls;
}

void search_approach(Search *search)
{
    double radius = 0.5, edm_before = INFINITY;
    for (int count = 0;; count++) {
        Spectrum spectrum;
        Matrix quadratic;
        Vector step;
        likelihood_expect_hessian(search->likelihood, &search->point, &search->hessian);
        prepare(search, &spectrum, &quadratic);
        /* Where the model does not describe the data, this method ends slowly. */
        double edm = plan_step(search, &quadratic, 1, 0.5, &step);
        if (edm < 0.01 || (edm < 1 && edm > 0.5 * edm_before) || count == 40)
            return;
        edm_before = edm;
        do
            if (!may_go_on(search, radius))
                return;
        while (take_step(search, &quadratic, 0.5, &radius) <= 0);
    }
}

/* Sets the Hessian to the BFGS update of the quadratic; or false, if the NLL curved downwards. */
static bool update_hessian(Search *search, const Matrix *quadratic, const Point *before)
{
    Vector step, measured, expected;
    double measured_curve = 0, expected_curve = 0;
    for (int i = 0; i < quadratic->size; i++)
        step.at[i] = search->point.values.at[i] - before->values.at[i];
    for (int i = 0; i < quadratic->size; i++) {
        measured.at[i] = search->point.gradient.at[i] - before->gradient.at[i];
        expected.at[i] = matrix_row_times(quadratic, i, &step);
        measured_curve += measured.at[i] * step.at[i];
        expected_curve += expected.at[i] * step.at[i];
    }
    if (!(measured_curve > 0.05 * expected_curve && expected_curve > 0))
        return false;
    for (int i = 0; i < quadratic->size; i++)
        for (int j = 0; j < quadratic->size; j++)
            search->hessian.at[i][j] = quadratic->at[i][j] +
                                       measured.at[i] * measured.at[j] / measured_curve -
                                       expected.at[i] * expected.at[j] / expected_curve;
    return true;
}

bool search_descend(Search *search, double tolerance, int most_steps)
{
    double radius = 1;
    for (int count = 0, age = 1;; count++) {
        Spectrum spectrum;
        Matrix quadratic;
        prepare(search, &spectrum, &quadratic);
        if (search->edm < tolerance)
            return true;
        if (count == most_steps || !may_go_on(search, radius))
            return false;
        Point before = search->point;
        double ratio = take_step(search, &quadratic, 1, &radius);
        if (ratio <= 0 && age == 0)
            continue;
        if (ratio <= 0 || ++age > 2 * quadratic.size + 4 ||
            !update_hessian(search, &quadratic, &before)) {
            likelihood_measure_hessian(search->likelihood, &search->point, false, &search->hessian);
            age = 0;
        }
    }
}

/* The gradient is zero on a saddle too, such as that of two peaks which start alike. */
static bool leave_saddle(Search *search, const Spectrum *spectrum)
{
    if (!search->hessian.size || spectrum->values.at[spectrum->least] > -1e-6)
        return false;
    Vector step;
    double length = 0;
    for (int i = 0; i < search->hessian.size; i++) {
        step.at[i] = spectrum->vectors.at[spectrum->least][i] * spectrum->scales.at[i];
        length = fmax(length, fabs(step.at[i]) / search->point.reach.at[i]);
    }
    for (int count = 0; count < 12; count++) {
        Point trial = search->point;
        for (int i = 0; i < search->hessian.size; i++)
            step.at[i] *= count ? -0.6 : 0.5 / length;
        if (try_step(search, &step, &trial) > 1e-6) {
            search->point = trial;
            return true;
        }
    }
    return false;
}

void search_finish(Search *search)
{
    for (int round = 0;; round++) {
        Spectrum spectrum;
        Matrix quadratic;
        bool arrived = search_descend(search, FINE_EDM, 400);
        likelihood_measure_hessian(search->likelihood, &search->point, true, &search->hessian);
        prepare(search, &spectrum, &quadratic);
        if (round == 5 || !may_go_on(search, 1))
            return;
        if (!leave_saddle(search, &spectrum) &&
            (search->edm < 1e4 * FINE_EDM || (!arrived && round)))
            return;
    }
}

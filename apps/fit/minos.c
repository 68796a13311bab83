/*
 * Minos errors. The slope of the profile is the gradient by the held parameter, so each point of it
 * gives a Newton step, which a bracket keeps safe.
 */
#include "fit/minos.h"

enum { MOST_POINTS = 60 };

/* Moves along the profile to where the parameter has this value. False if the NLL is not finite. */
static bool follow_profile(Search *search, const Fit *fit, int index, double value)
{
    const Matrix *covariance = &fit->covariance;
    double shift = value - search->point.values.at[index];
    search->low.at[index] = search->high.at[index] = value;
    for (int follows = 1; follows >= 0; follows--) {
        Point trial = search->point;
        for (int i = 0; i < covariance->size; i++) {
            double move = follows * shift * covariance->at[i][index] / covariance->at[index][index];
            move = fmin(fmax(move, -trial.reach.at[i]), trial.reach.at[i]);
            trial.values.at[i] =
                fmin(fmax(trial.values.at[i] + move, search->low.at[i]), search->high.at[i]);
        }
        if (likelihood_evaluate(search->likelihood, &trial)) {
            search->point = trial;
            search->hessian = fit->search.hessian;
            search_descend(search, 1e-6, 100);
            return true;
        }
    }
    return false;
}

bool minos_find(const Fit *fit, int index, int side, Minos *minos, Point *lower)
{
    const Point *best = &fit->search.point;
    Search search = fit->search;
    Point inner = *best;
    double centre = best->values.at[index], limit = (side < 0 ? search.low : search.high).at[index];
    double room = fabs(limit - centre), inside = 0, outside = INFINITY;
    double first = fmin(fit->estimates[index].error, best->reach.at[index]), distance = first;
    *minos = (Minos){MINOS_FAILED, NAN};
    for (int count = 0; count < MOST_POINTS; count++) {
        distance = fmin(distance, room);
        if (!follow_profile(&search, fit, index,
                            distance < room ? centre + side * distance : limit)) {
            /* The edge of the model's domain is a limit too. */
            if (distance - inside < 1e-4 * first) {
                *minos = (Minos){MINOS_AT_LIMIT, side * inside};
                return true;
            }
            search.point = inner;
            distance = 0.5 * (inside + distance);
            continue;
        }
        if (search.point.nll < best->nll - 0.01) {
            *lower = search.point;
            return false;
        }
        bool settled = search.edm < 10 * FIT_MOST_EDM;
        double rise = search.point.nll - best->nll - (settled ? search.edm : 0);
        double slope = side * search.point.gradient.at[index];
        if (rise < 0.5 && distance == room) {
            *minos = (Minos){MINOS_AT_LIMIT, limit - centre};
            return true;
        }
        *(rise < 0.5 ? &inside : &outside) = distance;
        inner = rise < 0.5 ? search.point : inner;

        /* Exact if the rise is a power of the distance. */
        double next = rise > 0 && slope > 0 ? distance * pow(0.5 / rise, rise / (slope * distance))
                                            : INFINITY;
        bool is_close = fabs(rise - 0.5) < 0.01 && fabs(next - distance) < 0.002 * distance;
        if (is_close || outside - inside < 1e-4 * distance) {
            if (settled)
                *minos = (Minos){MINOS_FOUND, side * (is_close ? next : distance)};
            return true;
        }
        next = fmin(next, 3 * distance);
        distance = next > inside && next < outside ? next : 0.5 * (inside + outside);
    }
    return true;
}

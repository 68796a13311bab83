/* The two passes of a run: the cross section, and unweighted events. */
#include "events/sampling.h"

#include "events/lhe.h"

#include <math.h>
#include <stdlib.h>

static void check_finite(double sum, const Generator *generator, long long first)
{
    for (int i = 0; !isfinite(sum) && i < generator->batch.count; i++)
        if (!isfinite(generator->weights[i]))
            app_fail("event %lld has no finite weight; use double precision, or tighter cuts",
                     first + generator->offsets[i]);
}

static void add_batch(Survey *survey, const Generator *generator, int *bins)
{
    const int count = generator->batch.count;
    const double *weights = generator->weights;
    Tally tally = survey->tally;
    double largest = survey->largest;
    for (int i = 0; i < count; i++) {
        tally_add(&tally, weights[i]);
        largest = weights[i] > largest ? weights[i] : largest;
    }
    check_finite(tally.sum, generator, survey->samples);
    survey->tally = tally;
    survey->largest = largest;
    survey->passed += count;
    for (int h = 0; count && h < survey->histogram_count; h++) {
        Histogram *histogram = &survey->histograms[h];
        generator_get_bins(generator, &histogram->axis, bins);
        for (int i = 0; i < count; i++)
            tally_add(&histogram->bins[bins[i]], weights[i]);
    }
}

void survey_take(Survey *survey, Generator *generator, const Collider *collider, long long samples)
{
    int *bins = app_allocate(generator->capacity, sizeof *bins);
    progress_start("sampling");
    do {
        int count = (int)fmin(generator->capacity, samples - survey->samples);
        generator_draw(generator, collider, survey->samples, count);
        add_batch(survey, generator, bins);
        survey->samples += count;
        progress_update((double)survey->samples / samples);
    } while (survey->samples < samples && !checkpoint_interrupted());
    progress_clear();
    free(bins);
}

double survey_asymmetry(const Histogram *sides, double *error)
{
    const Tally backward = sides->bins[1], forward = sides->bins[2];
    const double total = forward.sum + backward.sum;
    *error = 2 * hypot(backward.sum * sqrt(forward.squares), forward.sum * sqrt(backward.squares)) /
             (total * total);
    return (forward.sum - backward.sum) / total;
}

/* Lists the events of a batch that are kept, and returns how many. */
static int choose(Unweighting *state, const Generator *generator, const double *draws,
                  long long wanted, int *chosen)
{
    int count = 0;
    for (int i = 0; i < generator->batch.count && count < wanted; i++) {
        const double weight = generator->weights[i];
        state->sum += weight;
        if (weight > state->limit) {
            state->overweight++;
            state->excess += weight - state->limit;
            state->largest = fmax(state->largest, weight);
        }
        if (weight > draws[i] * state->limit)
            chosen[count++] = i;
    }
    return count;
}

Unweighting unweight(FILE *stream, Generator *generator, const Collider *collider,
                     const Survey *survey, double limit, long long events)
{
    const LheRun run = {&generator->physics, collider, tally_mean(survey->tally, survey->samples),
                        tally_error(survey->tally, survey->samples)};
    Unweighting state = {.limit = limit};
    double *draws = app_allocate(generator->capacity, sizeof *draws);
    int *chosen = app_allocate(generator->capacity, sizeof *chosen);
    lhe_write_start(stream, &run);
    progress_start("unweighting");
    while (state.kept < events && !checkpoint_interrupted() && !ferror(stream)) {
        const long long first = survey->samples + state.trials;
        const double likely = (events - state.kept) * fmax(limit / run.cross_section, 1);
        const int drawn = (int)fmin(generator->capacity, 2 * likely);
        generator_draw(generator, collider, first, drawn);
        generator_get_row(generator, ROW_KEEP_DRAW, draws);
        const int count = choose(&state, generator, draws, events - state.kept, chosen);
        check_finite(state.sum, generator, first);
        state.kept += count;
        state.trials += state.kept < events ? drawn : generator->offsets[chosen[count - 1]] + 1;
        Event *kept = count ? generator_get_events(generator, chosen, count) : NULL;
        for (int i = 0; i < count; i++)
            lhe_write_event(stream, &run, &kept[i]);
        free(kept);
        progress_update((double)state.kept / events);
    }
    progress_clear();
    lhe_write_end(stream);
    free(draws);
    free(chosen);
    return state;
}

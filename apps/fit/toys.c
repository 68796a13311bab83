/* Toy studies: samples drawn from a model and fitted with it. */
#include "fit/toys.h"

#include "fit/sampler.h"

#include <stdlib.h>

/* Neighbouring seeds give unrelated streams. */
static Random seed_random(const ToyPlan *plan)
{
    return (Random){random_bits(&(Random){plan->seed})};
}

/* Welford's running means. The width holds the sum of squares until the end. */
static void add_estimate(Pulls *pulls, const Estimate *estimate)
{
    pulls->at_limit += estimate->limit != 0;
    if (isnan(estimate->error))
        return;
    double pull = (estimate->value - pulls->truth) / estimate->error,
           offset = pull - pulls->pull_mean;
    pulls->count++;
    pulls->mean_value += (estimate->value - pulls->mean_value) / pulls->count;
    pulls->mean_error += (estimate->error - pulls->mean_error) / pulls->count;
    pulls->pull_mean += offset / pulls->count;
    pulls->pull_width += offset * (pull - pulls->pull_mean);
}

static FILE *open_table(const char *path, const Model *model)
{
    FILE *table = output_open(path);
    fputs("toy,events,converged,nll", table);
    for (int i = 0; i < model->free_count; i++) {
        const char *name = model->free_names[i];
        fprintf(table, ",%s,%s_error,%s_pull", name, name, name);
    }
    fputc('\n', table);
    return table;
}

static void write_row(FILE *table, long long number, const Fit *fit, const Vector *truth)
{
    const Likelihood *likelihood = fit->search.likelihood;
    fprintf(table, "%lld,%zu,%d,%.15g", number, likelihood->events->count,
            fit->status == FIT_CONVERGED, fit->search.point.nll);
    for (int i = 0; i < likelihood->model->free_count; i++) {
        const Estimate *estimate = &fit->estimates[i];
        fprintf(table, ",%.12g", estimate->value);
        if (isnan(estimate->error))
            fputs(",,", table);
        else
            fprintf(table, ",%.8g,%.8g", estimate->error,
                    (estimate->value - truth->at[i]) / estimate->error);
    }
    fputc('\n', table);
}

ToyStudy toys_run(const Model *model, const Vector *truth, const ToyPlan *plan)
{
    double began = app_seconds();
    Sampler sampler = sampler_create(model, truth, plan->events);
    Random random = seed_random(plan);
    Events events = {0};
    Likelihood likelihood = {model, &events, 0, FIT_USUAL_CALLS};
    ToyStudy study = {.count = plan->count};
    FILE *table = plan->table ? open_table(plan->table, model) : NULL;
    for (int i = 0; i < model->free_count; i++)
        study.pulls[i].truth = truth->at[i];
    progress_start("toys");
    for (long long number = 1; number <= plan->count; number++) {
        Fit fit;
        size_t count;
        double *values = sampler_draw(&sampler, &random, &count);
        events_load(&events, values, count);
        free(values);
        fit_run(&fit, &likelihood, truth);
        study.failed += fit.status != FIT_CONVERGED;
        for (int i = 0; fit.status == FIT_CONVERGED && i < model->free_count; i++)
            add_estimate(&study.pulls[i], &fit.estimates[i]);
        if (table)
            write_row(table, number, &fit, truth);
        progress_update((double)number / plan->count);
    }
    progress_clear();
    for (Pulls *pulls = study.pulls; pulls < study.pulls + model->free_count; pulls++) {
        pulls->pull_width = pulls->count > 1 ? sqrt(pulls->pull_width / (pulls->count - 1)) : NAN;
        if (!pulls->count)
            pulls->mean_value = pulls->mean_error = pulls->pull_mean = NAN;
    }
    if (table)
        output_close(table);
    events_free(&events);
    sampler_free(&sampler);
    study.seconds = app_seconds() - began;
    return study;
}

void toys_print(FILE *stream, const Model *model, const ToyStudy *study)
{
    fprintf(stream, "%lld toys in %.3g s; %lld failed\n%-14s %13s %13s %11s %18s %17s\n",
            study->count, study->seconds, study->failed, "Parameter", "True", "Mean fitted",
            "Mean error", "Pull mean", "Pull width");
    for (int i = 0; i < model->free_count; i++) {
        const Pulls *pulls = &study->pulls[i];
        double error = pulls->pull_width / sqrt(pulls->count);
        fprintf(stream, "%-14s %13.7g %13.7g %11.4g %+9.3f +- %.3f %8.3f +- %.3f",
                model->free_names[i], pulls->truth, pulls->mean_value, pulls->mean_error,
                pulls->pull_mean, error, pulls->pull_width, error * M_SQRT1_2);
        if (pulls->at_limit)
            fprintf(stream, "  %lld at a limit", pulls->at_limit);
        fputc('\n', stream);
    }
}

json_t *toys_report(const Model *model, const ToyStudy *study)
{
    json_t *parameters = json_object();
    for (int i = 0; i < model->free_count; i++) {
        const Pulls *pulls = &study->pulls[i];
        json_object_set_new(parameters, model->free_names[i],
                            json_pack("{s:f, s:I, s:I, s:o, s:o, s:o, s:o}", "true", pulls->truth,
                                      "count", pulls->count, "at_limit", pulls->at_limit,
                                      "mean_value", report_number(pulls->mean_value), "mean_error",
                                      report_number(pulls->mean_error), "pull_mean",
                                      report_number(pulls->pull_mean), "pull_width",
                                      report_number(pulls->pull_width)));
    }
    return json_pack("{s:I, s:I, s:f, s:o}", "count", study->count, "failed", study->failed,
                     "seconds", study->seconds, "parameters", parameters);
}

void toys_write_sample(const char *path, const Model *model, const Vector *truth,
                       const ToyPlan *plan)
{
    Sampler sampler = sampler_create(model, truth, plan->events);
    Random random = seed_random(plan);
    size_t count;
    double *values = sampler_draw(&sampler, &random, &count);
    FILE *stream = output_open(path);
    fprintf(stream, "%s\n", model->observable);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%.17g\n", values[i]);
    output_close(stream);
    free(values);
    sampler_free(&sampler);
}

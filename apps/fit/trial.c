/* A built-in model with events for it, as `validate` and `bench` use. */
#include "fit/trial.h"

#include "common/common.h"
#include "fit/sampler.h"

#include <stdlib.h>

Trial *trial_create(const char *text)
{
    Trial *trial = app_allocate(1, sizeof *trial);
    trial->model = model_create(text, "built-in model");
    trial->likelihood = (Likelihood){trial->model, &trial->events, 0, FIT_USUAL_CALLS};
    return trial;
}

void trial_free(Trial *trial)
{
    events_free(&trial->events);
    model_free(trial->model);
    free(trial);
}

double *trial_draw(Trial *trial, const Model *truth, size_t count)
{
    Sampler sampler = sampler_create(truth, &truth->start, count);
    double *values = sampler_draw(&sampler, &(Random){1}, &count);
    events_load(&trial->events, values, count);
    sampler_free(&sampler);
    return values;
}

const Fit *trial_fit(Trial *trial)
{
    fit_run(&trial->fit, &trial->likelihood, &trial->model->start);
    fit_add_minos(&trial->fit);
    return &trial->fit;
}

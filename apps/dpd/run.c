/* Equilibration and sampling. */
#include "dpd/run.h"
#include "dpd/ranks.h"

#include <math.h>

/* Closer samples cost time and add little, since they are correlated. A short run takes them all.
 */
enum { SAMPLE_EVERY = 10, SHORT_RUN = 200 };

Run run_create(System *system, EngineOptions options)
{
    return (Run){.system = system, .engine = engine_create(system, options), .last_step = -1};
}

void run_free(Run *run)
{
    engine_free(run->engine);
    system_free(run->system);
}

static void fail_blown_up(const Run *run)
{
    ranks_fail("the run blew up by step %lld: a bead crossed the forces' whole range in one step. "
               "Shorten the timestep, or start gently with 'equilibration steps' and 'scale "
               "temperature every 1'.",
               (long long)run->engine->step);
}

void run_check(Run *run)
{
    if (engine_blew_up(run->engine))
        fail_blown_up(run);
}

const Sample *run_measure(Run *run)
{
    if (run->last_step != run->engine->step) {
        Totals totals = engine_totals(run->engine, true);
        run->last = sample_of(run->system, &totals);
        run->last_step = run->engine->step;
        run_check(run);
        if (!isfinite(run->last.of[PRESSURE] + run->last.of[POTENTIAL_ENERGY]))
            fail_blown_up(run);
    }
    return &run->last;
}

void run_step(Run *run)
{
    const Control *control = &run->system->control;
    engine_step(run->engine);
    int64_t since = run->engine->step - control->equilibration;
    if (since <= 0 && run_is_at(run, control->scale_every))
        engine_scale_to_temperature(run->engine);
    if (since > 0 &&
        (since % SAMPLE_EVERY == 0 || control->steps - control->equilibration < SHORT_RUN))
        averages_add(&run->averages, run_measure(run));
}

Run run_built_in(const char *name, const char *changes, EngineOptions options)
{
    Run run = run_create(system_built_in(name, changes), options);
    engine_start(run.engine);
    return run;
}

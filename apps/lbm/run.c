/* Everything here happens at multiples of a step count, so an interruption changes no result. */
#include "lbm/run.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKPOINT_VERSION = 1, RUN_PARTS = FLOW_PARTS + 2 };

/* A flow that comes no nearer to a steady state in so many crossings of the box has none. */
enum { PATIENCE = 100 };

Run *run_create(Settings settings)
{
    Run *run = app_allocate(1, sizeof *run);
    *run = (Run){.settings = settings,
                 .change = NAN,
                 .least_change = NAN,
                 .expected_end = INFINITY,
                 .batch = 1};
    run->problem = case_read(&run->settings);
    return run;
}

void run_start(Run *run)
{
    run->flow = flow_create(&run->problem);
    run->history = history_create(&run->flow);
}

Run *run_builtin(const char *name, const char *changes, ...)
{
    char text[1024], *rest = text;
    va_list arguments;
    va_start(arguments, changes);
    vsnprintf(text, sizeof text, changes, arguments);
    va_end(arguments);
    Settings settings = {0};
    settings_load(&settings, name);
    for (const char *change; (change = strsep(&rest, ";"));) {
        if (*change)
            settings_set(&settings, change);
    }
    Run *run = run_create(settings);
    run_start(run);
    return run;
}

void run_free(Run *run)
{
    flow_free(&run->flow);
    case_free(&run->problem);
    settings_free(&run->settings);
    free(run->history.values);
    free(run->earlier);
    free(run);
}

bool run_is_over(const Run *run)
{
    bool hopeless = run->problem.open_ended && run->vain_tests >= PATIENCE;
    return run->steady || hopeless || run->failed_step || run->flow.step >= run->problem.steps;
}

/* The larger of the relative changes in the velocity, and in the density and composition. */
static double change_between(const Case *problem, const LbmNode *earlier, const LbmNode *now)
{
    /* A fluid at rest has velocities of rounding error, which never settle. */
    double still = problem->is_double ? 1e-9 : 1e-4;
    double moved = 0, speed = 0, mixed = 0, density = 0;
    for (size_t i = 0; i < case_nodes(problem); i++) {
        for (int axis = 0; axis < 3; axis++) {
            double difference = now[i].velocity[axis] - earlier[i].velocity[axis];
            moved += difference * difference;
            speed += now[i].velocity[axis] * now[i].velocity[axis];
        }
        speed += still * still;
        mixed +=
            pow(now[i].density - earlier[i].density, 2) + pow(now[i].share - earlier[i].share, 2);
        density += now[i].density * now[i].density;
    }
    return sqrt(fmax(moved / speed, mixed / density));
}

static void test_steadiness(Run *run)
{
    const Case *problem = &run->problem;
    const LbmNode *now = flow_nodes(&run->flow);
    if (run->earlier) {
        double last = run->change;
        run->change = change_between(problem, run->earlier, now);
        run->steady = run->change < problem->tolerance && run->flow.step > problem->ramp;
        if (run->change > 0.9 * run->least_change && run->flow.step > problem->ramp) {
            run->vain_tests++;
        } else {
            run->least_change = run->change;
            run->vain_tests = 0;
        }
        if (run->change < last)
            run->expected_end = run->flow.step + (double)case_time_scale(problem) *
                                                     log(run->change / problem->tolerance) /
                                                     log(last / run->change);
    } else {
        run->earlier = app_allocate(case_nodes(problem), sizeof *now);
    }
    memcpy(run->earlier, now, case_nodes(problem) * sizeof *now);
}

static long long until_multiple(const Run *run, long long most, long long period)
{
    long long steps = period ? period - run->flow.step % period : most;
    return steps < most ? steps : most;
}

void run_continue(Run *run)
{
    const Case *problem = &run->problem;
    long long sample = run->history.columns ? problem->sample : 0;
    long long test = problem->tolerance > 0 ? case_time_scale(problem) : 0;
    const long long periods[] = {problem->steps, problem->interval, sample, test};
    long long steps = run->batch;
    for (size_t i = 0; i < APP_COUNT(periods); i++)
        steps = until_multiple(run, steps, periods[i]);

    /* The first step waits for its kernels to be compiled, so it says nothing of speed. */
    bool timed = run->flow.step > run->first_step;
    double start = app_seconds();
    flow_advance(&run->flow, (int)steps);
    run->failed_step = flow_failed_step(&run->flow);
    double seconds = app_seconds() - start;
    if (timed) {
        run->seconds += seconds;
        run->timed_steps += (double)steps;
        run->batch = (int)fmax(1, fmin(fmin(4.0 * run->batch, 1e4), 0.1 * (double)steps / seconds));
    } else {
        progress_start("Stepping");
    }
    if (run->failed_step)
        return;
    if (sample && run->flow.step % sample == 0)
        history_record(&run->history, &run->flow);
    if (test && run->flow.step % test == 0)
        test_steadiness(run);
    double end = fmin((double)problem->steps, run->expected_end);
    progress_update((run->flow.step - run->first_step) / fmax(1, end - run->first_step));
}

double run_mlups(const Run *run)
{
    return 1e-6 * (double)run->flow.geometry.fluid_nodes * run->timed_steps / run->seconds;
}

static void list_parts(const Run *run, CheckpointPart parts[RUN_PARTS])
{
    const History *history = &run->history;
    size_t earlier = run->earlier ? case_nodes(&run->problem) * sizeof(LbmNode) : 0;
    flow_parts(&run->flow, parts);
    parts[FLOW_PARTS] =
        (CheckpointPart){history->values, history->rows * history->columns * sizeof(double), false};
    parts[FLOW_PARTS + 1] = (CheckpointPart){run->earlier, earlier, false};
}

void run_save(const Run *run, const char *path, const char *folder)
{
    CheckpointPart parts[RUN_PARTS];
    list_parts(run, parts);
    json_t *state =
        json_pack("{s:o, s:o?, s:I, s:i, s:I, s:b, s:o, s:o, s:i}", "settings",
                  settings_to_json(&run->settings), "folder", folder ? report_text(folder) : NULL,
                  "geometry", (json_int_t)run->flow.geometry.checksum, "step", run->flow.step,
                  "rows", (json_int_t)run->history.rows, "tested", run->earlier != NULL, "change",
                  report_number(run->change), "least_change", report_number(run->least_change),
                  "vain_tests", run->vain_tests);
    checkpoint_write(path, CHECKPOINT_VERSION, state, parts, RUN_PARTS);
}

Settings run_saved_settings(const char *path, char **folder)
{
    json_t *state = checkpoint_read_state(path, CHECKPOINT_VERSION);
    Settings settings = {0};
    settings_from_json(&settings, json_object_get(state, "settings"));
    const char *saved = json_string_value(json_object_get(state, "folder"));
    *folder = saved ? app_format("%s", saved) : NULL;
    json_decref(state);
    return settings;
}

void run_restore(Run *run, const char *path)
{
    json_t *state = checkpoint_read_state(path, CHECKPOINT_VERSION), *saved = NULL;
    json_t *change = NULL, *least = NULL;
    json_int_t checksum = 0, rows = 0;
    int step = 0, tested = 0;
    if (json_unpack(state, "{s:o, s:I, s:i, s:I, s:b, s:o, s:o, s:i}", "settings", &saved,
                    "geometry", &checksum, "step", &step, "rows", &rows, "tested", &tested,
                    "change", &change, "least_change", &least, "vain_tests", &run->vain_tests))
        app_fail("the checkpoint %s is damaged", path);
    Settings settings = {0};
    settings_from_json(&settings, saved);
    const char *key = settings_difference(&settings, &run->settings);
    if (key || checksum != run->flow.geometry.checksum)
        app_fail("%s is the checkpoint of a case with another %s; to continue that case, give only "
                 "--resume",
                 path, key ? key : "geometry");
    settings_free(&settings);
    if (step > run->problem.steps)
        app_fail("%s is already at step %d, and the case ends at %lld", path, step,
                 run->problem.steps);

    run->history.rows = (size_t)rows;
    run->history.values = app_allocate((size_t)rows * run->history.columns + 1, sizeof(double));
    if (tested)
        run->earlier = app_allocate(case_nodes(&run->problem), sizeof(LbmNode));
    run->change = json_is_number(change) ? json_number_value(change) : NAN;
    run->least_change = json_is_number(least) ? json_number_value(least) : NAN;
    run->steady = run->change < run->problem.tolerance && step > run->problem.ramp;
    CheckpointPart parts[RUN_PARTS];
    list_parts(run, parts);
    checkpoint_read_parts(path, parts, RUN_PARTS);
    flow_restored(&run->flow, step);
    run->first_step = step;
    json_decref(state);
}

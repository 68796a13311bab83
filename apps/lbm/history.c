/* A row holds the step, the force, the outlet's oxygen, and each probe's values. */
#include "lbm/history.h"

#include "lbm/results.h"

#include <math.h>
#include <string.h>

enum { STEP, FORCE, OUTLET = FORCE + 3, PROBES, PROBE_VALUES = 6 };

bool history_has_outlet(const Case *problem)
{
    int end = 0;
    return problem->physics.model == LBM_MIXTURE && case_find_side(problem, SIDE_OUTLET, &end) >= 0;
}

History history_create(const Flow *flow)
{
    const Case *problem = flow->problem;
    bool wanted = flow->geometry.body_count || problem->probe_count || history_has_outlet(problem);
    return (History){.columns = wanted ? PROBES + PROBE_VALUES * (size_t)problem->probe_count : 0};
}

void history_record(History *history, const Flow *flow)
{
    const Case *problem = flow->problem;
    history->values = app_resize(history->values, (history->rows / 1024 + 1) * 1024,
                                 history->columns * sizeof(double));
    double *row = &history->values[history->rows++ * history->columns];
    row[STEP] = flow->step;
    flow_forces(flow, &row[FORCE], NULL);
    row[OUTLET] = history_has_outlet(problem) ? flow_outlet_oxygen(flow) : 0;
    for (int i = 0; i < problem->probe_count; i++) {
        LbmNode node = flow_probe(flow, problem->probes[i]);
        double values[PROBE_VALUES] = {node.velocity[0],           node.velocity[1],
                                       node.velocity[2],           node.density,
                                       flow_pressure(flow, &node), node.share};
        memcpy(&row[PROBES + PROBE_VALUES * i], values, sizeof values);
    }
}

double history_coefficient(const Case *problem, double force)
{
    double scale = problem->density * problem->speed * problem->speed * problem->area / 2;
    return scale > 0 ? force / scale : NAN;
}

static double value(const History *history, size_t row, int column)
{
    return history->values[row * history->columns + (size_t)column];
}

/* Cycles a step. A rise counts only after a fall well below the mean, so that ripples do not. */
static double lift_frequency(const History *history, size_t first, double mean, double swing)
{
    double start = 0, end = 0;
    int rises = 0;
    bool fell = false;
    for (size_t row = first + 1; row < history->rows; row++) {
        double before = value(history, row - 1, FORCE + 1), after = value(history, row, FORCE + 1);
        fell |= before < mean - swing / 2;
        if (!fell || after < mean)
            continue;
        double span = value(history, row, STEP) - value(history, row - 1, STEP);
        end = value(history, row, STEP) - span * (after - mean) / (after - before);
        start = rises++ ? start : end;
        fell = false;
    }
    return rises >= 3 ? (rises - 1) / (end - start) : NAN;
}

ForceStatistics history_statistics(const History *history, const Flow *flow)
{
    const Case *problem = flow->problem;
    double settled = problem->settle >= 0 ? (double)problem->settle : 0.75 * flow->step;
    size_t first = 0;
    while (first < history->rows && value(history, first, STEP) < settled)
        first++;
    double mean[2] = {0}, peak[2] = {NAN, NAN};
    for (int axis = 0; axis < 2; axis++) {
        for (size_t row = first; row < history->rows; row++) {
            mean[axis] += value(history, row, FORCE + axis);
            peak[axis] = fmax(peak[axis], value(history, row, FORCE + axis));
        }
        mean[axis] /= (double)(history->rows - first);
    }
    double swing = peak[1] - mean[1];
    bool swings = swing > 1e-3 * fabs(mean[0]) && problem->speed > 0;
    return (ForceStatistics){
        history_coefficient(problem, mean[0]), history_coefficient(problem, peak[0]),
        history_coefficient(problem, mean[1]), history_coefficient(problem, peak[1]),
        swings ? lift_frequency(history, first, mean[1], swing) * problem->length / problem->speed
               : NAN};
}

static void write_forces(const History *history, const Case *problem, const char *folder)
{
    FILE *stream = results_open_table(
        folder, "forces.csv", problem->speed > 0 ? "step,fx,fy,fz,drag,lift" : "step,fx,fy,fz");
    for (size_t row = 0; row < history->rows; row++) {
        fprintf(stream, "%.0f", value(history, row, STEP));
        for (int axis = 0; axis < 3; axis++)
            fprintf(stream, ",%.12g", value(history, row, FORCE + axis));
        for (int axis = 0; axis < 2 && problem->speed > 0; axis++)
            fprintf(stream, ",%.12g",
                    history_coefficient(problem, value(history, row, FORCE + axis)));
        fputc('\n', stream);
    }
    output_close(stream);
}

static void write_probes(const History *history, const Case *problem, const char *folder)
{
    bool mixture = problem->physics.model == LBM_MIXTURE;
    FILE *stream = results_open_table(folder, "probes.csv",
                                      mixture ? "step,probe,x,y,z,ux,uy,uz,density,pressure,oxygen"
                                              : "step,probe,x,y,z,ux,uy,uz,density,pressure");
    for (size_t row = 0; row < history->rows; row++) {
        for (int probe = 0; probe < problem->probe_count; probe++) {
            const double *point = problem->probes[probe];
            fprintf(stream, "%.0f,%d,%g,%g,%g", value(history, row, STEP), probe + 1, point[0],
                    point[1], point[2]);
            for (int i = 0; i < PROBE_VALUES - !mixture; i++)
                fprintf(stream, ",%.12g", value(history, row, PROBES + PROBE_VALUES * probe + i));
            fputc('\n', stream);
        }
    }
    output_close(stream);
}

void history_write(const History *history, const Flow *flow, const char *folder)
{
    if (flow->geometry.body_count)
        write_forces(history, flow->problem, folder);
    if (flow->problem->probe_count)
        write_probes(history, flow->problem, folder);
    if (history_has_outlet(flow->problem)) {
        FILE *stream = results_open_table(folder, "outlet.csv", "step,oxygen");
        for (size_t row = 0; row < history->rows; row++)
            fprintf(stream, "%.0f,%.12g\n", value(history, row, STEP), value(history, row, OUTLET));
        output_close(stream);
    }
}

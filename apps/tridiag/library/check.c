/*
 * Makes answers of what a method left. A small residual is not enough: where rounding hides a zero
 * pivot, a huge and meaningless x has one. So a matrix that is not clearly dominant is also tested
 * for singularity, on the host.
 */
#include "tridiag/library/careful.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { ARRAYS = 5, ALLOWED_EPSILONS = 8 };
static const double clear_dominance = 1e-4;

typedef struct {
    TridiagPlan *plan;
    const TridiagArrays *device;
    cudaStream_t stream;
    TridiagOutcome *outcomes;
    double *norms;
    char *copy; /* of all five arrays, made only if some system is doubtful */
    TridiagArrays host;
    long double *work;
} Check;

static size_t array_bytes(const TridiagProblem *problem)
{
    return tridiag_length(problem) * tridiag_element_size(problem);
}

static TridiagArrays carve(char *memory, size_t step)
{
    return (TridiagArrays){memory, memory + step, memory + 2 * step, memory + 3 * step,
                           memory + 4 * step};
}

/* Copies the arrays from first to last, where x is the fifth, and waits. */
static TridiagStatus copy_arrays(const TridiagProblem *problem, const TridiagArrays *to,
                                 const TridiagArrays *from, int first, int last,
                                 cudaStream_t stream)
{
    const void *targets[ARRAYS] = {to->a, to->b, to->c, to->d, to->x};
    const void *sources[ARRAYS] = {from->a, from->b, from->c, from->d, from->x};
    cudaError_t error = cudaSuccess;
    for (int i = first; i <= last && !error; i++)
        error = cudaMemcpyAsync((void *)targets[i], sources[i], array_bytes(problem),
                                cudaMemcpyDefault, stream);
    return tridiag_status_of(error ? error : cudaStreamSynchronize(stream));
}

static long double norm_of(const Check *check, size_t system, Norm norm)
{
    return check->norms[norm * check->plan->problem.systems + system];
}

static double ratio(long double residual, long double scale)
{
    return residual == 0 ? 0 : isfinite(scale) ? (double)(residual / scale) : NAN;
}

static double allowed_error(const Check *check)
{
    bool is_float = check->plan->problem.precision == TRIDIAG_FLOAT;
    return ALLOWED_EPSILONS * (is_float ? FLT_EPSILON : DBL_EPSILON);
}

/* Negative if some row is not dominant. */
static double margin_of(const Check *check, size_t system)
{
    return 1 - 2 * (double)norm_of(check, system, NORM_OFF_DIAGONAL);
}

/* Rows are also judged on their own scale, or one large row would excuse all the others. */
static bool is_accurate(const Check *check, size_t system)
{
    double limit = allowed_error(check);
    long double x = norm_of(check, system, NORM_X);
    double plain = ratio(norm_of(check, system, NORM_RESIDUAL),
                         norm_of(check, system, NORM_MATRIX) * x + norm_of(check, system, NORM_D));
    double scaled = ratio(norm_of(check, system, NORM_SCALED_RESIDUAL),
                          x + norm_of(check, system, NORM_SCALED_D));
    check->outcomes[system].backward_error = plain;
    return plain <= limit && scaled <= limit;
}

static TridiagStatus fetch(Check *check)
{
    const TridiagProblem *problem = &check->plan->problem;
    check->copy = malloc(ARRAYS * array_bytes(problem));
    check->work = malloc(problem->size * CAREFUL_WORK * sizeof *check->work);
    if (!check->copy || !check->work)
        return TRIDIAG_OUT_OF_MEMORY;
    check->host = carve(check->copy, array_bytes(problem));
    return copy_arrays(problem, &check->host, check->device, 0, ARRAYS - 1, check->stream);
}

static CarefulSystem host_system(const Check *check, size_t system)
{
    const TridiagProblem *problem = &check->plan->problem;
    return (CarefulSystem){problem, &check->host, tridiag_index(problem, system, 0),
                           tridiag_tile_width(problem)};
}

static TridiagStatus examine(Check *check, size_t index)
{
    TridiagOutcome *outcome = &check->outcomes[index];
    CarefulSystem system = host_system(check, index);
    if (!careful_is_finite(&system))
        return TRIDIAG_NOT_FINITE;
    outcome->condition = careful_sensitivity(&system, check->work);
    if (outcome->condition * DBL_EPSILON >= 1)
        return TRIDIAG_SINGULAR;
    /* With no dominance to hold them down, a few huge and wrong unknowns can excuse the rest. */
    outcome->pivoted =
        !is_accurate(check, index) || (margin_of(check, index) < -clear_dominance &&
                                       careful_row_error(&system) > allowed_error(check));
    return outcome->pivoted && !careful_solve(&system, check->work) ? TRIDIAG_SINGULAR : TRIDIAG_OK;
}

static TridiagStatus send_solutions(Check *check)
{
    return copy_arrays(&check->plan->problem, check->device, &check->host, ARRAYS - 1, ARRAYS - 1,
                       check->stream);
}

static TridiagStatus examine_all(Check *check)
{
    bool pivoted = false;
    TridiagStatus status = tridiag_measure(check->plan, check->device, check->stream, check->norms);
    for (size_t system = 0; system < check->plan->problem.systems && !status; system++) {
        TridiagOutcome *outcome = &check->outcomes[system];
        double margin = margin_of(check, system);
        *outcome = (TridiagOutcome){.condition = 1 / margin};
        if (is_accurate(check, system) && margin >= clear_dominance)
            continue;
        if (!check->copy)
            status = fetch(check);
        if (!status)
            outcome->status = examine(check, system);
        pivoted |= outcome->pivoted;
    }
    if (status || !pivoted)
        return status;
    status = send_solutions(check);
    return status ? status
                  : tridiag_measure(check->plan, check->device, check->stream, check->norms);
}

static TridiagStatus conclude(Check *check)
{
    TridiagStatus first = TRIDIAG_OK;
    for (size_t index = 0; index < check->plan->problem.systems; index++) {
        TridiagOutcome *outcome = &check->outcomes[index];
        if (!outcome->status && !is_accurate(check, index))
            outcome->status = TRIDIAG_INACCURATE;
        double growth = ratio(norm_of(check, index, NORM_X), norm_of(check, index, NORM_SCALED_D));
        outcome->condition = fmax(outcome->condition, growth);
        if (outcome->status) {
            CarefulSystem system = host_system(check, index);
            careful_withhold(&system);
            outcome->backward_error = NAN;
            first = first ? first : outcome->status;
        }
    }
    TridiagStatus sent = first ? send_solutions(check) : TRIDIAG_OK;
    return sent ? sent : first;
}

TridiagStatus tridiag_check(TridiagPlan *plan, const TridiagArrays *device, void *stream,
                            TridiagOutcome *outcomes)
{
    if (!plan || !tridiag_is_complete(device))
        return TRIDIAG_INVALID;
    size_t systems = plan->problem.systems;
    TridiagOutcome *own = outcomes ? NULL : malloc(systems * sizeof *own);
    Check check = {.plan = plan,
                   .device = device,
                   .stream = stream,
                   .outcomes = outcomes ? outcomes : own,
                   .norms = malloc(systems * NORM_COUNT * sizeof(double))};
    TridiagStatus status =
        check.outcomes && check.norms ? examine_all(&check) : TRIDIAG_OUT_OF_MEMORY;
    if (!status)
        status = conclude(&check);
    free(own);
    free(check.norms);
    free(check.copy);
    free(check.work);
    return status;
}

static TridiagStatus solve_in(TridiagPlan *plan, const TridiagArrays *device,
                              const TridiagArrays *host, TridiagOutcome *outcomes)
{
    /* A tile's padding is copied back too, so it must hold something. */
    TridiagStatus status = tridiag_status_of(cudaMemset(device->x, 0, array_bytes(&plan->problem)));
    if (!status)
        status = copy_arrays(&plan->problem, device, host, 0, ARRAYS - 2, NULL);
    if (!status)
        status = tridiag_launch(plan, device, NULL);
    if (!status)
        status = tridiag_check(plan, device, NULL, outcomes);
    if (status >= TRIDIAG_INVALID)
        return status;
    TridiagStatus copied = copy_arrays(&plan->problem, host, device, ARRAYS - 1, ARRAYS - 1, NULL);
    return copied ? copied : status;
}

TridiagStatus tridiag_solve(const TridiagProblem *problem, const TridiagArrays *host,
                            TridiagOutcome *outcomes)
{
    TridiagPlan *plan;
    TridiagStatus status =
        tridiag_is_complete(host) ? tridiag_plan_create(problem, &plan) : TRIDIAG_INVALID;
    if (status)
        return status;
    void *memory = NULL;
    status = tridiag_status_of(cudaMalloc(&memory, ARRAYS * array_bytes(problem)));
    if (!status) {
        TridiagArrays device = carve(memory, array_bytes(problem));
        status = solve_in(plan, &device, host, outcomes);
    }
    cudaFree(memory);
    tridiag_plan_destroy(plan);
    return status;
}

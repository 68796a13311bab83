/* heddle-tridiag: its command line, and the solving of a file. */
#include "tridiag/tridiag.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FAILURES_NAMED = 10, TILE = 32 };
static const double doubtful_error = 1e-3, worst_float_error = 1e-2;

static const char introduction[] =
    "Usage: heddle-tridiag [FILE [SIDES]] [options]\n"
    "       heddle-tridiag validate|bench [options]\n\n"
    "Solves a[i] x[i-1] + b[i] x[i] + c[i] x[i+1] = d[i], for one system or a batch.\n\n"
    "FILE is a table with the columns a, b, c, d and optionally system; or a Matrix Market\n"
    "matrix, whose right-hand sides are in SIDES. '-' is standard input. The solution goes to\n"
    "standard output, and all else to standard error. Each solution is checked; where the method\n"
    "fails, the system is solved again with pivoting. If any is singular, nothing is written and\n"
    "the exit status is 1. With no FILE, a small example is solved.\n";
static const char examples[] =
    "  heddle-tridiag spline.csv --plot x.png >x.txt\n"
    "  heddle-tridiag batch.csv --method pcr --out x.csv --json run.json\n"
    "  heddle-tridiag matrix.mtx sides.mtx --out x.mtx\n"
    "  heddle-tridiag validate\n"
    "  heddle-tridiag bench --systems 65536 --size 64\n";

typedef struct {
    double *x;
    TridiagOutcome *outcomes;
    bool used[TRIDIAG_PCR + 1];
    double seconds;
} Solution;

/* -u'' = 1, whose solution is (i + 1)(n - i) / 2. */
static Input example(void)
{
    enum { SIZE = 7 };
    app_note("no FILE was given, so here is a = c = -1, b = 2, d = 1 in %d rows; see --help", SIZE);
    Input input = {.path = "example",
                   .systems = app_allocate(1, sizeof(System)),
                   .system_count = 1,
                   .unknowns = SIZE,
                   .equations = app_allocate(SIZE, sizeof(Equation)),
                   .order = app_allocate(SIZE, sizeof(size_t))};
    input.systems[0] = (System){app_format("%s", ""), 0, SIZE};
    for (size_t i = 0; i < SIZE; i++) {
        input.equations[i] = (Equation){-1, 2, -1, 1};
        input.order[i] = i;
    }
    return input;
}

/* The members are indices of systems of the problem's size. */
static void solve_group(const Input *input, const size_t *members, TridiagProblem problem,
                        Solution *solution)
{
    problem.layout = problem.systems >= TILE ? TRIDIAG_TILED : TRIDIAG_CONSECUTIVE;
    Arrays host = arrays_create(problem);
    for (size_t i = 0; i < problem.systems; i++)
        for (size_t row = 0; row < problem.size; row++)
            arrays_set(&host, i, row, input->equations[input->systems[members[i]].first + row]);
    TridiagOutcome *outcomes = app_allocate(problem.systems, sizeof *outcomes);
    Job job = job_create(&host);
    /* The first launch also loads, or compiles, the kernels. */
    job_launch(&job);
    device_wait();
    double start = app_seconds();
    job_launch(&job);
    device_wait();
    solution->seconds += app_seconds() - start;
    solution->used[tridiag_plan_method(job.plan)] = true;
    job_collect(&job, &host, outcomes);
    for (size_t i = 0; i < problem.systems; i++) {
        solution->outcomes[members[i]] = outcomes[i];
        for (size_t row = 0; row < problem.size; row++)
            solution->x[input->systems[members[i]].first + row] = arrays_unknown(&host, i, row);
    }
    job_free(&job);
    arrays_free(&host);
    free(outcomes);
}

static int compare_sizes(const void *left, const void *right, void *systems)
{
    size_t first = ((const System *)systems)[*(const size_t *)left].size;
    size_t second = ((const System *)systems)[*(const size_t *)right].size;
    return (first > second) - (first < second);
}

static Solution solve(const Input *input, TridiagMethod method, TridiagPrecision precision)
{
    size_t count = input->system_count, *by_size = app_allocate(count, sizeof *by_size);
    Solution solution = {.x = app_allocate(input->unknowns, sizeof(double)),
                         .outcomes = app_allocate(count, sizeof(TridiagOutcome))};
    for (size_t i = 0; i < count; i++)
        by_size[i] = i;
    qsort_r(by_size, count, sizeof *by_size, compare_sizes, input->systems);
    progress_start("solving");
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t size = input->systems[by_size[first]].size;
        while (end < count && input->systems[by_size[end]].size == size)
            end++;
        TridiagProblem problem = {
            .size = size, .systems = end - first, .precision = precision, .method = method};
        solve_group(input, by_size + first, problem, &solution);
        progress_update((double)end / count);
    }
    free(by_size);
    return solution;
}

static void solution_free(Solution *solution)
{
    free(solution->x);
    free(solution->outcomes);
}

static void add_failure(json_t *failures, const Input *input, size_t index, const char *cause)
{
    const char *label = input->systems[index].label;
    if (input->system_count == 1)
        app_note("%s: %s", input->path, cause);
    else if (json_array_size(failures) < MOST_FAILURES_NAMED)
        app_note("%s: system %s: %s", input->path, label, cause);
    json_array_append_new(failures,
                          json_pack("{s:o, s:s}", "system", report_text(label), "cause", cause));
}

static double relative_difference(const System *system, const double *x, const double *reference)
{
    double difference = 0, largest = 0;
    for (size_t i = system->first; i < system->first + system->size; i++) {
        difference = fmax(difference, fabs(x[i] - reference[i]));
        largest = fmax(largest, fabs(reference[i]));
    }
    return difference ? difference / largest : 0;
}

/* Rounding a file to float can hide a singular matrix, and a small residual a large error. So the
 * solution in double is the judge. */
static json_t *find_failures(const Input *input, const Solution *solution, bool is_float)
{
    json_t *failures = json_array();
    Solution exact = is_float ? solve(input, TRIDIAG_AUTO, TRIDIAG_DOUBLE) : *solution;
    for (size_t i = 0; i < input->system_count; i++) {
        if (exact.outcomes[i].status)
            add_failure(failures, input, i, tridiag_status_text(exact.outcomes[i].status));
        else if (solution->outcomes[i].status ||
                 relative_difference(&input->systems[i], solution->x, exact.x) > worst_float_error)
            add_failure(failures, input, i, "float is not enough for it; use --precision double");
    }
    if (is_float)
        solution_free(&exact);
    return failures;
}

static void summarise(const Input *input, const Solution *solution, bool is_float, json_t *report)
{
    double error = 0, condition = 0, epsilon = is_float ? FLT_EPSILON : DBL_EPSILON;
    size_t pivoted = 0;
    for (size_t i = 0; i < input->system_count; i++) {
        error = fmax(error, solution->outcomes[i].backward_error);
        condition = fmax(condition, solution->outcomes[i].condition);
        pivoted += solution->outcomes[i].pivoted;
    }
    char methods[sizeof METHOD_NAMES] = "";
    for (size_t method = 0, length = 0; method < APP_COUNT(solution->used); method++)
        if (solution->used[method])
            length += snprintf(methods + length, sizeof methods - length, "%s%s", length ? "," : "",
                               method_name(method));
    double rate = input->unknowns / solution->seconds;
    fprintf(stderr,
            "%zu system%s, %zu unknowns, in %s on %s\nmethod: %s\n"
            "worst backward error: %.3g (%.2f eps)\ntime: %.3g ms, %.3g unknowns/s\n",
            input->system_count, input->system_count == 1 ? "" : "s", input->unknowns,
            is_float ? "float" : "double", device_name(), methods, error, error / epsilon,
            1e3 * solution->seconds, rate);
    if (pivoted)
        app_note("%zu of %zu needed pivoting, and went to the host for it", pivoted,
                 input->system_count);
    if (condition * epsilon > doubtful_error)
        app_note("warning: the condition is about %.1e, so few digits of the solution may be right",
                 condition);
    report_add(report, "{s:s, s:o, s:o, s:I, s:f, s:o}", "method", methods, "backward_error",
               report_number(error), "condition", report_number(condition), "pivoted",
               (json_int_t)pivoted, "seconds", solution->seconds, "unknowns_per_second",
               report_number(rate));
}

static int solve_command(int argc, char **argv)
{
    int method = TRIDIAG_AUTO, precision = TRIDIAG_DOUBLE;
    const char *out = "-", *json = NULL, *sides = NULL, *plot = NULL;
    const Option options[] = {
        OPTION_CHOICE("method", METHOD_NAMES, &method, "auto picks by size, batch and device"),
        OPTION_CHOICE("precision", PRECISION_NAMES, &precision, "default double"),
        OPTION_TEXT("rhs", "FILE", &sides, "another way to give SIDES"),
        OPTION_TEXT("out", "FILE", &out, "write the solution there"),
        OPTION_TEXT("plot", "FILE", &plot, "draw it as a PNG"),
        OPTION_TEXT("json", "FILE", &json, "write the method, errors and time as JSON"),
        OPTION_END};
    TextList files = options_parse(&(Command){introduction, options, examples, 2}, argc, argv);
    if (sides && files.count != 1)
        app_misuse("--rhs goes with one FILE");
    if (text_ends_with(out, ".png"))
        app_misuse("--out writes text; for a picture, use --plot");
    output_check(out);
    output_check(plot);
    output_check(json);
    Input input = files.count ? input_read(files.items[0], files.count > 1 ? files.items[1] : sides)
                              : example();
    bool is_float = precision == TRIDIAG_FLOAT;
    Solution solution = solve(&input, method, precision);
    json_t *failures = find_failures(&input, &solution, is_float), *report = report_create("solve");
    size_t failed = json_array_size(failures);
    report_add(report, "{s:I, s:I, s:s, s:b, s:o}", "systems", (json_int_t)input.system_count,
               "unknowns", (json_int_t)input.unknowns, "precision", is_float ? "float" : "double",
               "solved", !failed, "failures", failures);
    if (!failed) {
        input_write_solution(&input, solution.x, out);
        summarise(&input, &solution, is_float, report);
        if (plot)
            plot_write(&input, solution.x, plot);
    } else if (input.system_count > 1) {
        app_note("no solution is written, since %zu of %zu systems failed", failed,
                 input.system_count);
    }
    report_write(report, json);
    solution_free(&solution);
    input_free(&input);
    return failed ? APP_FAILED : 0;
}

int main(int argc, char **argv)
{
    app_start("heddle-tridiag");
    return app_finish(options_dispatch(argc, argv, solve_command, validate_command, bench_command));
}

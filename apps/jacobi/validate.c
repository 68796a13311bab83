/* heddle-jacobi validate. docs/jacobi.md says where the reference values come from. */
#include "jacobi/jacobi.h"

#include <math.h>
#include <stdlib.h>

enum { SWEEPS = 1000, QUICK_ROWS = 320, QUICK_COLUMNS = 512 };

static const struct {
    int sweep;
    const char *printed;
    double error;
} trace[] = {
    {0, "0.250000", 2.500000000000e-01},   {100, "0.002397", 2.397062376472e-03},
    {200, "0.001204", 1.204320329944e-03}, {300, "0.000804", 8.037063006401e-04},
    {400, "0.000603", 6.034607481846e-04}, {500, "0.000483", 4.830019181236e-04},
    {600, "0.000403", 4.025137242296e-04}, {700, "0.000345", 3.451468747247e-04},
    {800, "0.000302", 3.021170179447e-04}, {900, "0.000269", 2.685514561578e-04},
    {999, NULL, 2.419262862734e-04},
};

/* Returns how many sweeps were done. The errors of all of them are kept unless that is null. */
static int relax(Grid *grid, int limit, double tolerance, double *all_errors)
{
    enum { BATCH = 20 };
    progress_start("sweeping");
    for (int total = 0;;) {
        double batch[BATCH], *errors = all_errors ? all_errors + total : batch;
        int done =
            grid_sweep(grid, limit - total < BATCH ? limit - total : BATCH, tolerance, errors);
        total += done;
        progress_update((double)total / limit);
        if (total == limit || errors[done - 1] <= tolerance)
            return total;
    }
}

static void check_default_field(Validation *validation, const Grid *grid)
{
    static const struct {
        int row;
        double value;
    } middle[] = {{1, 0.9643397988982472}, {10, 0.6548123008131539}, {50, 0.025359525784663772}};
    const size_t rows = grid->shape.rows, columns = grid->shape.columns;
    double *u = grid_get(grid, grid->current);
    for (size_t i = 0; i < APP_COUNT(middle); i++)
        validation_relative(validation, u[middle[i].row * columns + columns / 2], middle[i].value,
                            1e-11, "row %d of the middle column", middle[i].row);
    validation_relative(validation, u[columns + 1], 0.4993643334893805, 1e-11, "row 1, column 1");
    validation_relative(validation, u[2 * columns - 2], 0.4993643334893805, 1e-11,
                        "its mirror image");
    /* The columns that a narrower grid lacks would all be like its middle one. */
    long double sum = 0;
    for (size_t i = 0; i < rows * columns; i++)
        sum += u[i] * (i % columns == columns / 2 ? 1 + DEFAULT_SIDE - columns : 1);
    validation_relative(validation, (double)sum, 74817.55693669883, 1e-9, "sum of all points%s",
                        columns < DEFAULT_SIDE ? ", extended to 4096 columns" : "");
    free(u);
}

static void check_default_run(Validation *validation, bool quick)
{
    double errors[SWEEPS] = {0};
    Grid grid = problem_create_grid(
        &(Problem){.rows = quick ? QUICK_ROWS : 0, .columns = quick ? QUICK_COLUMNS : 0});
    validation_absolute(validation, relax(&grid, SWEEPS, 1e-6, errors), SWEEPS, 0,
                        "%zu x %zu: sweeps", grid.shape.rows, grid.shape.columns);
    for (size_t i = 0; i < APP_COUNT(trace); i++) {
        int sweep = trace[i].sweep;
        char *printed = app_format("%0.6f", errors[sweep]);
        if (trace[i].printed)
            validation_text(validation, printed, trace[i].printed, "sweep %d, as printed", sweep);
        validation_relative(validation, errors[sweep], trace[i].error, 1e-10, "sweep %d, error",
                            sweep);
        free(printed);
    }
    check_default_field(validation, &grid);
    grid_free(&grid);
}

static void check_convergence(Validation *validation)
{
    for (int side = 64; side <= 65; side++) {
        Grid grid = problem_create_grid(&(Problem){.rows = side, .columns = side});
        validation_absolute(validation, relax(&grid, 100000, 1e-6, NULL), side == 64 ? 5003 : 5138,
                            0, "%d x %d: sweeps to 1e-6", side, side);
        grid_free(&grid);
    }
    Grid grid = problem_create_grid(&(Problem){.rows = 65, .columns = 65});
    relax(&grid, 20000, 0, NULL);
    double *u = grid_get(&grid, grid.current);
    validation_absolute(validation, u[32 * 65 + 32], 0.25, 1e-10, "65 x 65, 20,000 sweeps: centre");
    validation_absolute(validation, u[16 * 65 + 32], 0.54045205, 5e-9,
                        "the same: row 16, column 32");
    free(u);
    grid_free(&grid);
}

/* With f = 2 pi^2 sin(pi x) sin(pi y) and edges at 0, the discrete solution is a multiple of f. */
static void check_poisson(Validation *validation, FieldType type)
{
    enum { SIDE = 17 };
    const double h = 1.0 / (SIDE - 1);
    double loads[SIDE][SIDE];
    float narrow[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            narrow[y][x] =
                (float)(loads[y][x] = 2 * pow(M_PI * h, 2) * sin(M_PI * x * h) * sin(M_PI * y * h));
    Grid grid =
        grid_create((GridShape){.rows = SIDE, .columns = SIDE, .type = type, .has_loads = true});
    grid_set_loads(&grid, type == FIELD_FLOAT ? (void *)narrow : (void *)loads);
    relax(&grid, 2000, 0, NULL);
    void *u = grid_get(&grid, grid.current);
    validation_relative(
        validation, field_value(&(Field){.type = type, .values = u}, SIDE * SIDE / 2),
        pow(M_PI * h / 2 / sin(M_PI * h / 2), 2), type == FIELD_FLOAT ? 1e-5 : 1e-13,
        "Poisson, a sine in %s: centre", type == FIELD_FLOAT ? "float" : "double");
    free(u);
    grid_free(&grid);
}

int validate_command(int argc, char **argv)
{
    bool quick = false;
    const char *json = NULL;
    const Option options[] = {OPTION_FLAG("quick", &quick, "use 320 x 512 points for 4096 x 4096"),
                              OPTION_TEXT("json", "FILE", &json, "write the checks as JSON"),
                              OPTION_END};
    options_parse(
        &(Command){"Usage: heddle-jacobi validate [options]\n\n"
                   "Compares with published and exact values, and exits with 1 on a miss.\n",
                   options, "  heddle-jacobi validate --quick\n", 0},
        argc, argv);
    output_check(json);
    Validation validation = {0};
    check_default_run(&validation, quick);
    check_convergence(&validation);
    check_poisson(&validation, FIELD_DOUBLE);
    check_poisson(&validation, FIELD_FLOAT);
    return validation_finish(&validation, json);
}

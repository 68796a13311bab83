/* From the user's numbers and tables to a grid. */
#include "jacobi/jacobi.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const edge_names[EDGES] = {"top", "bottom", "left", "right"};

/* A number, or a table of them. */
typedef struct {
    const char *name, *text;
    Table table;
    double number;
} Values;

static Values read_values(const char *name, const char *text, bool may_be_number)
{
    Values values = {.name = name, .text = text};
    if (!text || (may_be_number && text_to_number(text, &values.number)))
        return values;
    if (may_be_number && access(text, F_OK) && text[0] != '-')
        app_misuse("--%s: '%s' is neither a finite number nor a file", name, text);
    TextFile file = text_open(text);
    values.table = table_read_grid(&file);
    text_close(&file);
    return values;
}

static double value_at(const Values *values, size_t index)
{
    return values->table.rows ? values->table.values[index] : values->number;
}

static void settle_side(long long *side, size_t wanted, const Values *values, const char *what)
{
    if (!values->table.rows)
        return;
    if (*side && (size_t)*side != wanted)
        app_fail("%s (--%s) is for %zu %s, and the grid has %lld", values->text, values->name,
                 wanted, what, *side);
    if (wanted < SHORTEST_SIDE || wanted > GRID_LONGEST_SIDE)
        app_fail("%s (--%s) is for %zu %s; a grid has from %d to %d", values->text, values->name,
                 wanted, what, SHORTEST_SIDE, GRID_LONGEST_SIDE);
    *side = (long long)wanted;
}

static Values read_whole(Problem *problem, const char *name, const char *text, bool may_be_number)
{
    Values values = read_values(name, text, may_be_number);
    settle_side(&problem->rows, values.table.rows, &values, "rows");
    settle_side(&problem->columns, values.table.columns, &values, "columns");
    return values;
}

static Values read_edge(Problem *problem, int edge)
{
    const char *text = problem->edges[edge];
    if (!text && edge == TOP && !problem->start)
        text = "1";
    Values values = read_values(edge_names[edge], text, true);
    if (values.table.rows > 1 && values.table.columns > 1)
        app_fail("%s (--%s) has %zu rows of %zu; an edge is one row or one column", text,
                 values.name, values.table.rows, values.table.columns);
    size_t length = values.table.rows * values.table.columns;
    if (edge == TOP || edge == BOTTOM)
        settle_side(&problem->columns, length, &values, "columns");
    else
        settle_side(&problem->rows, length, &values, "rows");
    return values;
}

static double in_range(const GridShape *shape, double value, const Values *origin)
{
    if (!(fabs(value) <= (shape->type == FIELD_FLOAT ? FLT_MAX : DBL_MAX)))
        app_fail("--%s gives %g, which is too large; scale the problem down%s", origin->name, value,
                 shape->type == FIELD_FLOAT ? ", or use --precision double" : "");
    return value;
}

/* Puts some values, times a factor, at every step-th point from the first. */
static void place(const GridShape *shape, void *array, const Values *values, double factor,
                  size_t first, size_t step, size_t from, size_t end)
{
    for (size_t i = from; i < end && values->text; i++) {
        double value = in_range(shape, value_at(values, i) * factor, values);
        if (shape->type == FIELD_FLOAT)
            ((float *)array)[first + i * step] = (float)value;
        else
            ((double *)array)[first + i * step] = value;
    }
}

Grid problem_create_grid(const Problem *stated)
{
    Problem problem = *stated;
    Values start = read_whole(&problem, "start", problem.start, false);
    Values source = read_whole(&problem, "source", problem.source, true), edges[EDGES];
    for (int edge = 0; edge < EDGES; edge++)
        edges[edge] = read_edge(&problem, edge);

    const size_t rows = problem.rows ? problem.rows : DEFAULT_SIDE;
    const size_t columns = problem.columns ? problem.columns : DEFAULT_SIDE;
    const double area = problem.spacing ? problem.spacing * problem.spacing : 1;
    GridShape shape = {.rows = rows,
                       .columns = columns,
                       .type = problem.precision ? FIELD_FLOAT : FIELD_DOUBLE,
                       .has_loads = source.table.rows > 0};
    shape.load = in_range(&shape, source.number * area, &source);
    Grid grid = grid_create(shape);

    void *array = app_allocate(rows * columns, field_type_size(shape.type));
    place(&shape, array, &start, 1, 0, 1, 0, rows * columns);
    place(&shape, array, &edges[TOP], 1, 0, 1, 0, columns);
    place(&shape, array, &edges[BOTTOM], 1, (rows - 1) * columns, 1, 0, columns);
    place(&shape, array, &edges[LEFT], 1, 0, columns, 1, rows - 1);
    place(&shape, array, &edges[RIGHT], 1, columns - 1, columns, 1, rows - 1);
    grid_set_values(&grid, array);
    if (shape.has_loads) {
        place(&shape, array, &source, area, 0, 1, 0, rows * columns);
        grid_set_loads(&grid, array);
    }
    free(array);
    table_free(&start.table);
    table_free(&source.table);
    for (int edge = 0; edge < EDGES; edge++)
        table_free(&edges[edge].table);
    return grid;
}

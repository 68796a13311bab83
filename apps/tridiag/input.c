/* Systems from a table, and solutions in the form of their input. */
#include "tridiag/tridiag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { A, B, C, D, SYSTEM, COLUMNS };
static const TableColumn columns[COLUMNS] = {
    {.name = "a|lower|sub|subdiagonal", .sparse = true},
    {.name = "b|diagonal|diag|main"},
    {.name = "c|upper|super|superdiagonal", .sparse = true},
    {.name = "d|rhs"},
    {.name = "system|system_id|system id|batch", .optional = true, .label = true},
};

/* With no header, the system comes last. A file that has it first must not pass for one. */
static void check_unnamed_systems(TextFile *file, const Table *table)
{
    bool first_counts = true, last_is_whole = true;
    for (size_t row = 0; row < table->rows; row++) {
        double first = table->values[row * COLUMNS + A];
        double before = row ? table->values[(row - 1) * COLUMNS + A] : 0;
        first_counts &= first == floor(first) && first >= before;
    }
    for (size_t i = 0; i < table->label_count; i++) {
        double number;
        last_is_whole &= !text_to_number(table->labels[i], &number) || number == floor(number);
    }
    file->line = table->lines[0];
    if (!last_is_whole || (first_counts && table->values[(table->rows - 1) * COLUMNS + A] > 0))
        text_fail(file, "it is not clear which of the five columns is the system; add a header, "
                        "such as system,a,b,c,d");
}

/* Outside the matrix a value may be left out; one that is there is ignored, but not in silence. */
static double off_diagonal(TextFile *file, double value, bool outside, char name, bool *noted)
{
    if (!outside && isnan(value))
        text_fail(file, "'%c' has no value", name);
    if (outside && fabs(value) > 0 && !*noted) {
        app_note("%s:%ld: a system's first a and last c lie outside its matrix, and are ignored",
                 file->path, file->line);
        *noted = true;
    }
    return outside ? 0 : value;
}

static Input from_table(TextFile *file, const Table *table)
{
    size_t count = table->present[SYSTEM] ? table->label_count : 1;
    Input input = {.path = file->path,
                   .systems = app_allocate(count, sizeof(System)),
                   .system_count = count,
                   .unknowns = table->rows,
                   .equations = app_allocate(table->rows, sizeof(Equation)),
                   .order = app_allocate(table->rows, sizeof(size_t))};
    for (size_t row = 0; row < table->rows; row++)
        input.order[row] = input.systems[(size_t)table->values[row * COLUMNS + SYSTEM]].size++;
    for (size_t i = 0, first = 0; i < count; first += input.systems[i++].size) {
        input.systems[i].first = first;
        input.systems[i].label = app_format("%s", table->present[SYSTEM] ? table->labels[i] : "");
    }
    bool noted = false;
    for (size_t row = 0; row < table->rows; row++) {
        const double *cells = table->values + row * COLUMNS;
        const System *system = &input.systems[(size_t)cells[SYSTEM]];
        size_t i = input.order[row];
        file->line = table->lines[row];
        double a = off_diagonal(file, cells[A], i == 0, 'a', &noted);
        double c = off_diagonal(file, cells[C], i + 1 == system->size, 'c', &noted);
        input.order[row] += system->first;
        input.equations[input.order[row]] = (Equation){a, cells[B], c, cells[D]};
    }
    return input;
}

Input input_read(const char *path, const char *sides_path)
{
    TextFile file = text_open(path);
    Input input;
    if (market_is_one(&file)) {
        input = market_read(&file, sides_path);
    } else if (sides_path || text_ends_with(path, ".mtx")) {
        text_fail(&file, "a Matrix Market file starts with %%%%MatrixMarket; a table comes alone");
    } else {
        Table table = table_read(&file, columns, COLUMNS);
        if (!table.has_header && table.present[SYSTEM])
            check_unnamed_systems(&file, &table);
        input = from_table(&file, &table);
        table_free(&table);
    }
    text_close(&file);
    return input;
}

void input_free(Input *input)
{
    for (size_t i = 0; i < input->system_count; i++)
        free(input->systems[i].label);
    free(input->systems);
    free(input->equations);
    free(input->order);
}

static int compare_position(const void *position, const void *element)
{
    const System *system = element;
    size_t wanted = *(const size_t *)position;
    return wanted < system->first ? -1 : wanted >= system->first + system->size;
}

static void write_label(FILE *stream, const Input *input, size_t position)
{
    const System *system =
        bsearch(&position, input->systems, input->system_count, sizeof *system, compare_position);
    if (!strpbrk(system->label, "\",;#")) {
        fprintf(stream, "%s,", system->label);
        return;
    }
    fputc('"', stream);
    for (const char *letter = system->label; *letter; letter++)
        fprintf(stream, *letter == '"' ? "\"%c" : "%c", *letter);
    fputs("\",", stream);
}

void input_write_solution(const Input *input, const double *x, const char *path)
{
    FILE *stream = output_open(path);
    bool has_labels = input->order && input->system_count > 1;
    if (!input->order)
        fprintf(stream, "%%%%MatrixMarket matrix array real general\n%zu %zu\n",
                input->systems[0].size, input->system_count);
    if (has_labels)
        fputs("system,x\n", stream);
    progress_start("writing");
    for (size_t row = 0; row < input->unknowns && !ferror(stream); row++) {
        size_t position = input->order ? input->order[row] : row;
        if (has_labels)
            write_label(stream, input, position);
        /* The sum turns -0 into 0. */
        fprintf(stream, "%.17g\n", x[position] + 0.0);
        if (stream != stdout)
            progress_update((double)row / input->unknowns);
    }
    output_close(stream);
    progress_clear();
}

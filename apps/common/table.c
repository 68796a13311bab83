/*
 * Tables of numbers. The lines down to the first full row are the preamble: titles, and perhaps a
 * header. The danger is to take a faulty first row, or a header with unknown names, for a title, so
 * a line that could be either is refused.
 */
#include "common/cells.h"
#include "common/common.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PREAMBLE = 1000, ABSENT = -1 };
static const char separators[] = ";\t,| ";

typedef struct {
    const char *text;
    long number;
} Line;

typedef struct {
    TextFile *file;
    const TableColumn *columns; /* null for a grid */
    size_t required;
    Table table;
    size_t room;
    Cells cells;
    char separator;
    size_t margin, width; /* cells before the margin, and from the width on, must be empty */
    long source[TABLE_MOST_NAMED_COLUMNS];
    json_t *label_indices;
    long first_line_of[SPELLING_COUNT];
    char *first_cell_of[SPELLING_COUNT];
} Reader;

/* A formula that failed must not pass for a comment. */
static bool is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#REF!", "#VALUE!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    for (size_t i = 0; i < APP_COUNT(errors); i++)
        if (!strncmp(text, errors[i], strlen(errors[i])))
            return true;
    return false;
}

/* What stands in a row where a number is lacking. */
static bool is_missing_number(const char *cell)
{
    return options_choice_index("nan|inf|infinity|n/a|null", cell + strspn(cell, "+-")) >= 0 ||
           is_spreadsheet_error(cell);
}

static bool is_comment(const char *line)
{
    line += strspn(line, " \t");
    return (*line == '#' || *line == '%') && !is_spreadsheet_error(line);
}

/* Nothing but separators; or a rule, or the fence around pasted text. */
static bool is_empty(const char *line)
{
    return !line[strspn(line, " \t\f,;|\"\xC2\xA0")] ||
           (!line[strspn(line, " \t|+-=:")] && (strstr(line, "--") || strstr(line, "=="))) ||
           !strncmp(line, "```", 3);
}

typedef struct {
    long filled, numbers, gaps;
} Census;

static Census take_census(Reader *reader, const char *line, char separator)
{
    Census census = {0};
    cells_split(&reader->cells, line, separator);
    for (size_t i = 0; i < reader->cells.count; i++) {
        const char *cell = reader->cells.items[i];
        double number;
        census.gaps += !*cell && census.filled;
        census.filled += *cell != '\0';
        census.numbers += cell_to_number(cell, &number) || is_missing_number(cell);
    }
    return census;
}

/* The separator that makes the most numbers of a line, and the least else. */
static char best_separator(Reader *reader, const char *line)
{
    char best = ' ';
    double best_score = -INFINITY;
    for (const char *separator = separators; *separator; separator++) {
        Census census = take_census(reader, line, *separator);
        double score = 3.0 * census.numbers - census.filled - 0.25 * census.gaps;
        if (score > best_score && (*separator == ' ' || strchr(line, *separator))) {
            best_score = score;
            best = *separator;
        }
    }
    return best;
}

static Census best_census(Reader *reader, const char *line)
{
    return take_census(reader, line, best_separator(reader, line));
}

static bool is_mostly_numbers(Census census)
{
    return 2 * census.numbers > census.filled;
}

/* A unit in brackets may follow the name. */
static bool has_name(const TableColumn *column, const char *cell)
{
    if (!strcasecmp(column->name, cell))
        return true;
    size_t length = strcspn(cell, "([");
    const char *after_unit = cell + length + strcspn(cell + length, ")]");
    if (strpbrk(after_unit, ",;\t|"))
        return false;
    while (length && cell[length - 1] == ' ')
        length--;
    for (const char *name = column->name; *name; name += *name == '|') {
        size_t name_length = strcspn(name, "|");
        if (name_length == length && !strncasecmp(name, cell, length))
            return true;
        name += name_length;
    }
    return false;
}

/* Whether the cell names the column, and no other in its line does so better. */
static bool is_heading(const TableColumn *column, const Cells *cells, size_t index)
{
    size_t length = strlen(column->name);
    if (!has_name(column, cells->items[index]))
        return false;
    if (!column->is_typed || !strncmp(column->name, cells->items[index], length))
        return true;
    for (size_t i = 0; i < cells->count; i++)
        if (!strncmp(column->name, cells->items[i], length) && has_name(column, cells->items[i]))
            return false;
    return true;
}

/* Fills source from a line's names, and returns how many columns it names. */
static size_t match_names(Reader *reader, const char *line, char separator)
{
    size_t found = 0;
    cells_split(&reader->cells, is_comment(line) ? line + strspn(line, " \t#%") : line, separator);
    for (size_t column = 0; column < reader->table.columns; column++) {
        reader->source[column] = ABSENT;
        for (size_t i = reader->cells.count; i-- > 0;)
            if (is_heading(&reader->columns[column], &reader->cells, i))
                reader->source[column] = (long)i;
        found += reader->source[column] != ABSENT;
    }
    return found;
}

/* The separator under which the line names the most columns, and at least two; else 0. A comment
 * counts only if it holds nothing else, as NumPy writes a header. */
static char header_separator(Reader *reader, const char *line)
{
    char best = 0;
    size_t most = reader->required > 1;
    for (const char *separator = separators; *separator; separator++) {
        /* One name is too little to tell "mass error,pt" from names between blanks. */
        if (*separator == ' ' && reader->required == 1 && strpbrk(line, ";,|"))
            break;
        size_t found = match_names(reader, line, *separator);
        if (found > most && (!is_comment(line) || found == reader->cells.count)) {
            most = found;
            best = *separator;
        }
    }
    return best;
}

static int first_name_length(const TableColumn *column)
{
    return (int)strcspn(column->name, "|");
}

/* Under a single heading, a comma in a number is a decimal one. */
static bool is_single_column(Reader *reader, const char *heading, const char *row)
{
    return reader->separator == ',' && !strchr(heading, ',') &&
           take_census(reader, row, '\t').numbers == 1;
}

/* Where one column is wanted, the line above the numbers is a header that lacks it. */
static void refuse_header(Reader *reader, Line header)
{
    reader->file->line = header.number;
    text_fail(reader->file, "there is no column '%.*s' in the header '%.300s'",
              first_name_length(reader->columns), reader->columns->name, header.text);
}

static void take_header(Reader *reader, Line header, const char *first_row)
{
    char separator = header_separator(reader, header.text);
    /* Runs of tabs line columns up; they do not stand for empty cells. */
    if (separator == '\t' && take_census(reader, header.text, '\t').gaps)
        separator = ' ';
    bool is_shared = separator != ' ' && strchr(first_row, separator);
    reader->separator = is_shared ? separator : best_separator(reader, first_row);
    if (reader->separator == '\t' && !is_shared)
        reader->separator = ' ';
    if (reader->required == 1 && is_single_column(reader, header.text, first_row))
        reader->separator = '\t';
    if (reader->required == 1 && separator == ' ' &&
        take_census(reader, header.text, ' ').filled > take_census(reader, first_row, ' ').filled)
        refuse_header(reader, header);
    match_names(reader, header.text, separator);
    reader->width = reader->cells.count;
    reader->table.has_header = true;
    reader->file->line = header.number;
    for (size_t column = 0; column < reader->table.columns; column++) {
        const TableColumn *wanted = &reader->columns[column];
        long source = reader->source[column];
        if (source == ABSENT && !wanted->optional)
            text_fail(reader->file, "the header has no column '%.*s'", first_name_length(wanted),
                      wanted->name);
        for (size_t i = source + 1; source != ABSENT && i < reader->width; i++)
            if (is_heading(wanted, &reader->cells, i))
                text_fail(reader->file, "columns %ld and %zu are both '%.*s'", source + 1, i + 1,
                          first_name_length(wanted), wanted->name);
    }
}

static void take_positions(Reader *reader, Line first, const Line *above)
{
    bool wants_one = reader->columns && reader->table.columns == 1;
    reader->separator = best_separator(reader, first.text);
    if (wants_one && above && is_single_column(reader, above->text, first.text))
        reader->separator = '\t';
    cells_split(&reader->cells, first.text, reader->separator);
    reader->width = reader->cells.count;
    while (reader->margin + reader->required < reader->width &&
           !*reader->cells.items[reader->margin])
        reader->margin++;
    size_t count = reader->width - reader->margin;
    reader->file->line = first.number;
    if (!reader->columns)
        reader->table.columns = count;
    else if (wants_one && above && (count > 1 || !reader->columns->any_name))
        refuse_header(reader, *above);
    else if (count > reader->table.columns)
        text_fail(reader->file, "there are %zu columns, and no header to say which is which",
                  count);
    else if (count < reader->required)
        text_fail(reader->file, "%zu values are needed, and this row has %zu", reader->required,
                  count);
    for (size_t column = 0; reader->columns && column < reader->table.columns; column++)
        reader->source[column] = column < count ? (long)(reader->margin + column) : ABSENT;
}

static void check_title(Reader *reader, Line title)
{
    Census census = take_census(reader, title.text, reader->separator);
    if (is_comment(title.text) || (size_t)census.filled != reader->width - reader->margin)
        return;
    reader->file->line = title.number;
    for (size_t i = 0; census.numbers && i < reader->cells.count; i++) {
        double number;
        if (*reader->cells.items[i] && !cell_to_number(reader->cells.items[i], &number))
            text_fail(reader->file, "'%.60s' is not a number; if this line is a title, put # first",
                      reader->cells.items[i]);
    }
    if (reader->columns && !reader->columns->any_name)
        text_fail(reader->file,
                  "as a header, this line lacks the column '%.*s'; if it is a title, put # first",
                  first_name_length(reader->columns), reader->columns->name);
}

static double read_label(Reader *reader, const char *cell)
{
    Table *table = &reader->table;
    json_t *index = json_object_get(reader->label_indices, cell);
    if (index)
        return (double)json_integer_value(index);
    json_object_set_new_nocheck(reader->label_indices, cell,
                                json_integer((json_int_t)table->label_count));
    if (!(table->label_count & (table->label_count + 1)))
        table->labels = app_resize(table->labels, 2 * table->label_count + 1, sizeof(char *));
    table->labels[table->label_count] = app_format("%s", cell);
    return (double)table->label_count++;
}

static double read_cell(Reader *reader, size_t index, const TableColumn *column)
{
    const char *cell = index < reader->cells.count ? reader->cells.items[index] : "";
    if (!*cell && column && column->sparse)
        return NAN;
    if (!*cell && column)
        text_fail(reader->file, "'%.*s' has no value in column %zu", first_name_length(column),
                  column->name, index + 1);
    if (!*cell)
        text_fail(reader->file, "column %zu of %zu has no value", index + 1, reader->width);
    if (column && column->label)
        return read_label(reader, cell);
    double number;
    Spelling spelling = cell_to_number(cell, &number);
    if (!spelling)
        text_fail(reader->file, "'%.60s' in column %zu is not a finite number", cell, index + 1);
    if (!reader->first_line_of[spelling]) {
        reader->first_line_of[spelling] = reader->file->line;
        reader->first_cell_of[spelling] = app_format("%s", cell);
    }
    return number;
}

static void read_row(Reader *reader, const char *line)
{
    Table *table = &reader->table;
    if (is_empty(line) || is_comment(line))
        return;
    cells_split(&reader->cells, line, reader->separator);
    if (reader->cells.open_quote)
        text_fail(reader->file, "a quote is not closed");
    if (reader->cells.count > reader->width)
        text_fail(reader->file, "this row has %zu columns, and the table has %zu",
                  reader->cells.count, reader->width);
    /* Between blanks, nothing tells which value was left out. */
    if (reader->separator == ' ' && reader->cells.count < reader->width && reader->columns)
        text_fail(reader->file, "this row has %zu of the table's %zu columns", reader->cells.count,
                  reader->width);
    for (size_t i = 0; i < reader->margin && i < reader->cells.count; i++)
        if (*reader->cells.items[i])
            text_fail(reader->file, "column %zu has a value here, but none in the first row",
                      i + 1);
    if (table->rows == reader->room) {
        reader->room = 2 * reader->room + 1;
        table->values = app_resize(table->values, reader->room, table->columns * sizeof(double));
        table->lines = app_resize(table->lines, reader->room, sizeof(long));
    }
    double *row = table->values + table->rows * table->columns;
    for (size_t column = 0; column < table->columns; column++) {
        long source = reader->columns ? reader->source[column] : (long)(reader->margin + column);
        const TableColumn *wanted = reader->columns ? &reader->columns[column] : NULL;
        row[column] = source == ABSENT ? 0 : read_cell(reader, source, wanted);
    }
    table->lines[table->rows++] = reader->file->line;
}

static void check_spellings(Reader *reader)
{
    const long *seen = reader->first_line_of;
    bool has_commas = seen[SPELLING_COMMA] || reader->separator == ';';
    Spelling doubtful = SPELLING_BAD;
    if (seen[SPELLING_COMMA_OR_THOUSANDS] && (seen[SPELLING_POINT] || !has_commas))
        doubtful = SPELLING_COMMA_OR_THOUSANDS;
    else if (seen[SPELLING_POINT_OR_THOUSANDS] &&
             (seen[SPELLING_COMMA] || seen[SPELLING_COMMA_OR_THOUSANDS]))
        doubtful = SPELLING_POINT_OR_THOUSANDS;
    reader->file->line = seen[doubtful];
    if (doubtful)
        text_fail(reader->file,
                  "in '%s' the mark may be a decimal one or stand for thousands; save the table "
                  "with decimal points and no grouping",
                  reader->first_cell_of[doubtful]);
}

/* The lines that are not empty, down to the first that must be a row. */
static size_t read_preamble(Reader *reader, Line *lines)
{
    size_t count = 0;
    for (const char *text; count < LONGEST_PREAMBLE && (text = text_next_line(reader->file));) {
        if (is_empty(text) || (is_comment(text) && !header_separator(reader, text)))
            continue;
        lines[count++] = (Line){text, reader->file->line};
        Census census = best_census(reader, text);
        if (!is_comment(text) && (size_t)census.numbers >= reader->required &&
            (reader->required > 2 || is_mostly_numbers(census)))
            break;
    }
    return count;
}

/* Such as "[m],[s]" or "-,-". Bare words could as well be a faulty row. */
static bool holds_units(const char *line)
{
    bool bracketed = false;
    for (; *line; line++) {
        if (!bracketed && !strchr("([ \t,;|\"-", *line))
            return false;
        if (!bracketed && strchr("([", *line) && line[1] >= '0' && line[1] <= '9' && line[2] != '/')
            return false;
        bracketed = strchr("([", *line) || (bracketed && !strchr(")]", *line));
    }
    return true;
}

/* Settles the layout, and returns the index of the first row. */
static size_t find_layout(Reader *reader, const Line *lines, size_t count)
{
    size_t first = count;
    while (first > 0 && !header_separator(reader, lines[first - 1].text))
        first--;
    bool has_header = first > 0;
    while (!has_header && first < count &&
           !is_mostly_numbers(best_census(reader, lines[first].text)))
        first++;
    size_t header = first - 1;
    if (has_header && first + 1 < count && holds_units(lines[first].text))
        first++;
    if (first == count && !has_header && count > 1 && reader->table.columns == 1)
        refuse_header(reader, lines[0]);
    if (first == count)
        text_fail(reader->file, "there are no rows of numbers%s down to here",
                  reader->columns ? "" : " alone");
    if (has_header) {
        take_header(reader, lines[header], lines[first].text);
        return first;
    }
    take_positions(reader, lines[first], first ? &lines[first - 1] : NULL);
    for (size_t i = first; i-- > 0;)
        check_title(reader, lines[i]);
    /* Above a single column, nothing tells a heading from a faulty first value. */
    if (first > 0 && reader->table.columns == 1)
        app_note("%s:%ld: this line is taken for a heading, and the values start below it",
                 reader->file->path, lines[first - 1].number);
    return first;
}

static Table read_table(Reader *reader)
{
    Line lines[LONGEST_PREAMBLE];
    size_t count = read_preamble(reader, lines);
    long resume = reader->file->line;
    reader->label_indices = json_object();
    for (size_t i = find_layout(reader, lines, count); i < count; i++) {
        reader->file->line = lines[i].number;
        read_row(reader, lines[i].text);
    }
    reader->file->line = resume;
    progress_start("reading");
    for (const char *line; (line = text_next_line(reader->file));) {
        read_row(reader, line);
        progress_update(text_share(reader->file));
    }
    progress_clear();
    check_spellings(reader);
    for (size_t column = 0; reader->columns && column < reader->table.columns; column++)
        reader->table.present[column] = reader->source[column] != ABSENT;
    for (int spelling = 0; spelling < SPELLING_COUNT; spelling++)
        free(reader->first_cell_of[spelling]);
    json_decref(reader->label_indices);
    cells_free(&reader->cells);
    return reader->table;
}

Table table_read(TextFile *file, const TableColumn *columns, size_t count)
{
    Reader reader = {.file = file, .columns = columns, .table.columns = count};
    while (reader.required < count && !columns[reader.required].optional)
        reader.required++;
    return read_table(&reader);
}

Table table_read_grid(TextFile *file)
{
    return read_table(&(Reader){.file = file, .required = 1});
}

void table_free(Table *table)
{
    for (size_t i = 0; i < table->label_count; i++)
        free(table->labels[i]);
    free(table->labels);
    free(table->values);
    free(table->lines);
}

/* Matrices and right-hand sides in the Matrix Market format. */
#include "tridiag/tridiag.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char banner[] = "%%MatrixMarket";
enum { MOST_WORDS = 5 };

typedef struct {
    TextFile *file;
    bool is_dense;
    int mirror; /* the factor by which an entry also stands across the diagonal */
    size_t rows, columns, entries;
    size_t taken, row, column; /* the last two are a dense file's next place */
    long size_line;
} Market;

typedef struct {
    size_t row, column;
    double value;
} Entry;

bool market_is_one(const TextFile *file)
{
    return !strncasecmp(file->next + strspn(file->next, " \t\r\n"), banner, strlen(banner));
}

/* Returns how many words the next line has, of which it keeps the first few; 0 at the end. */
static int next_words(TextFile *file, char **words, bool skips_comments)
{
    for (char *line; (line = text_next_line(file));) {
        int count = 0;
        for (char *word, *rest = line; (word = strtok_r(rest, " \t", &rest)); count++)
            if (count < MOST_WORDS)
                words[count] = word;
        if (count && !(skips_comments && *words[0] == '%'))
            return count;
    }
    return 0;
}

static size_t to_count(const TextFile *file, const char *word, const char *what, size_t low,
                       size_t high)
{
    double number;
    if (!text_to_number(word, &number) || number != floor(number) || number < (double)low ||
        number > (double)high)
        text_fail(file, "the %s is '%.40s', and must be from %zu to %zu", what, word, low, high);
    return (size_t)number;
}

static int find_word(const TextFile *file, const char *word, const char *choices)
{
    int index = options_choice_index(choices, word);
    if (index < 0)
        text_fail(file, "'%.40s' is not one of %s", word, choices);
    return index;
}

static Market open_market(TextFile *file)
{
    static const int mirrors[] = {0, 1, -1};
    Market market = {.file = file};
    char *words[MOST_WORDS];
    if (next_words(file, words, false) != MOST_WORDS || strcasecmp(words[1], "matrix") != 0)
        text_fail(file, "expected a line such as '%s matrix coordinate real general'", banner);
    market.is_dense = find_word(file, words[2], "coordinate|array");
    find_word(file, words[3], "real|integer|double");
    market.mirror = mirrors[find_word(file, words[4], "general|symmetric|skew-symmetric")];
    if (next_words(file, words, true) != 3 - market.is_dense)
        text_fail(file, "expected the numbers of rows%s",
                  market.is_dense ? " and columns" : ", columns and entries");
    market.size_line = file->line;
    size_t rows = market.rows =
        to_count(file, words[0], "number of rows", 1, TRIDIAG_MOST_UNKNOWNS);
    market.columns = to_count(file, words[1], "number of columns", 1, TRIDIAG_MOST_UNKNOWNS);
    if (market.mirror && rows != market.columns)
        text_fail(file, "a symmetric matrix must be square");
    if (!market.is_dense)
        market.entries = to_count(file, words[2], "number of entries", 0, 1ull << 40);
    else
        market.entries = market.mirror ? rows * (rows + market.mirror) / 2 : rows * market.columns;
    if (market.entries > file->size)
        text_fail(file, "the file is too short for %zu entries", market.entries);
    market.row = market.mirror < 0;
    progress_start("reading");
    return market;
}

static bool next_entry(Market *market, Entry *entry)
{
    TextFile *file = market->file;
    char *words[MOST_WORDS];
    int count = next_words(file, words, true);
    if (!count && market->taken < market->entries)
        text_fail(file, "the file ends after %zu of its %zu entries", market->taken,
                  market->entries);
    if (!count)
        return false;
    if (market->taken++ == market->entries)
        text_fail(file, "line %ld promised only %zu entries", market->size_line, market->entries);
    if (count != (market->is_dense ? 1 : 3))
        text_fail(file,
                  market->is_dense ? "expected one value" : "expected a row, a column and a value");
    if (!text_to_number(words[count - 1], &entry->value))
        text_fail(file, "'%.40s' is not a finite number", words[count - 1]);
    if (market->is_dense) {
        entry->row = market->row;
        entry->column = market->column;
        if (++market->row == market->rows) {
            market->column++;
            market->row = market->mirror ? market->column + (market->mirror < 0) : 0;
        }
    } else {
        entry->row = to_count(file, words[0], "row", 1, market->rows) - 1;
        entry->column = to_count(file, words[1], "column", 1, market->columns) - 1;
    }
    progress_update(text_share(file));
    return true;
}

static double *coefficient(Equation *equations, size_t row, size_t column)
{
    return column < row ? &equations[row].a : column > row ? &equations[row].c : &equations[row].b;
}

/* Entries that are repeated add up, as they do when a matrix is assembled. */
static Equation *read_matrix(Market *market)
{
    TextFile *file = market->file;
    if (market->rows != market->columns)
        text_fail(file, "the matrix is %zu x %zu, and must be square", market->rows,
                  market->columns);
    if (market->entries < market->rows / 2)
        text_fail(file, "the matrix is singular: it has too few entries to fill its rows");
    Equation *equations = app_allocate(market->rows, sizeof *equations);
    bool has_side[2] = {false, false};
    for (Entry entry; next_entry(market, &entry);) {
        if (entry.value == 0)
            continue;
        if (entry.row > entry.column + 1 || entry.column > entry.row + 1)
            text_fail(file, "the entry (%zu, %zu) is off the three diagonals", entry.row + 1,
                      entry.column + 1);
        *coefficient(equations, entry.row, entry.column) += entry.value;
        if (!market->mirror || entry.row == entry.column)
            continue;
        *coefficient(equations, entry.column, entry.row) += market->mirror * entry.value;
        has_side[entry.row > entry.column] = true;
        if (has_side[0] && has_side[1])
            text_fail(file,
                      "a symmetric file holds one triangle, and this one has entries in both");
    }
    return equations;
}

/* A system for each column, all with the one matrix. */
static Input repeat_matrix(const TextFile *sides, Equation *matrix, size_t size, size_t rows,
                           size_t columns)
{
    if (rows != size)
        text_fail(sides, "the right-hand side has %zu rows, and the matrix has %zu", rows, size);
    if (columns > TRIDIAG_MOST_UNKNOWNS / size)
        text_fail(sides, "there are more than %d unknowns", TRIDIAG_MOST_UNKNOWNS);
    Input input = {.systems = app_allocate(columns, sizeof(System)),
                   .system_count = columns,
                   .unknowns = size * columns,
                   .equations = app_resize(matrix, size * columns, sizeof *matrix)};
    for (size_t i = 0; i < columns; i++) {
        input.systems[i] = (System){app_format("%zu", i + 1), i * size, size};
        memmove(input.equations + i * size, input.equations, size * sizeof *matrix);
    }
    return input;
}

static Input read_market_sides(TextFile *file, Equation *matrix, size_t size)
{
    Market market = open_market(file);
    Input input = repeat_matrix(file, matrix, size, market.rows, market.columns);
    for (Entry entry; next_entry(&market, &entry);) {
        input.equations[entry.column * size + entry.row].d += entry.value;
        if (market.mirror && entry.row != entry.column)
            input.equations[entry.row * size + entry.column].d += market.mirror * entry.value;
    }
    return input;
}

static Input read_table_sides(TextFile *file, Equation *matrix, size_t size)
{
    Table table = table_read_grid(file);
    file->line = table.lines[table.rows - 1];
    Input input = repeat_matrix(file, matrix, size, table.rows, table.columns);
    for (size_t i = 0; i < input.unknowns; i++)
        input.equations[i].d = table.values[i % size * table.columns + i / size];
    table_free(&table);
    return input;
}

Input market_read(TextFile *file, const char *sides_path)
{
    Market market = open_market(file);
    Equation *matrix = read_matrix(&market);
    if (!sides_path)
        app_misuse("%s holds a matrix; give the file of right-hand sides after it", file->path);
    TextFile sides = text_open(sides_path);
    Input input =
        (market_is_one(&sides) ? read_market_sides : read_table_sides)(&sides, matrix, market.rows);
    input.path = file->path;
    text_close(&sides);
    progress_clear();
    return input;
}

/* One line of a table, cut into cells, and the numbers in those. */
#include "common/cells.h"

#include "common/common.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static bool is_separator(char letter, char separator)
{
    return separator == ' ' ? is_blank(letter) : letter == separator;
}

/* Copies what stands between quotes, and returns what follows them. */
static const char *unquote(Cells *cells, const char *from, char **to)
{
    for (from++; *from; from++) {
        if (*from == '"' && from[1] != '"')
            return from + 1;
        from += *from == '"';
        *(*to)++ = *from;
    }
    cells->open_quote = true;
    return from;
}

void cells_split(Cells *cells, const char *line, char separator)
{
    size_t room = strlen(line) + 2;
    if (room > cells->room) {
        cells->room = 2 * room;
        cells->text = app_resize(cells->text, cells->room, 1);
        cells->items = app_resize(cells->items, cells->room, sizeof *cells->items);
    }
    cells->count = 0;
    cells->open_quote = false;
    char *to = cells->text;
    for (const char *from = line;; from++) {
        char *cell = to;
        while (*from == ' ' || (*from == '\t' && separator != '\t'))
            from++;
        if (*from == '"')
            from = unquote(cells, from, &to);
        for (; *from && !is_separator(*from, separator); from++) {
            if (*from == '#' && from > line && is_blank(from[-1]) &&
                (to > cell || separator == ' '))
                break;
            *to++ = *from;
        }
        *to++ = '\0';
        cells->items[cells->count++] = text_trim(cell);
        if (!is_separator(*from, separator))
            break;
    }
    while (cells->count && !*cells->items[cells->count - 1])
        cells->count--;
}

void cells_free(Cells *cells)
{
    free(cells->items);
    free(cells->text);
}

/* Where digits in groups of three, as in "-12,345,678", end; null if they are not so. */
static const char *skip_groups(const char *text, char mark)
{
    text += strspn(text, "+-");
    size_t lead = strspn(text, digits);
    if (lead < 1 || lead > 3 || *text == '0' || text[lead] != mark)
        return NULL;
    for (text += lead; *text == mark; text += 4)
        if (strspn(text + 1, digits) != 3)
            return NULL;
    return text;
}

static bool convert(const char *cell, char decimal, bool grouped, double *number)
{
    char plain[128];
    size_t length = 0;
    if (decimal == '.' && !grouped)
        return text_to_number(cell, number);
    for (; *cell && length + 1 < sizeof plain; cell++) {
        if (*cell == decimal && (cell[1] < '0' || cell[1] > '9'))
            return false;
        if (!grouped || *cell == decimal || (*cell != '.' && *cell != ','))
            plain[length++] = *cell == decimal ? '.' : *cell;
    }
    plain[length] = '\0';
    return !*cell && text_to_number(plain, number);
}

/* Drops the no-break spaces that part groups of three digits. Null if there are none, or others. */
static const char *ungroup(const char *cell, char *plain, size_t room)
{
    size_t length = 0;
    bool dropped = false;
    while (*cell && length + 1 < room) {
        int gap = !strncmp(cell, "\u00A0", 2) ? 2 : !strncmp(cell, "\u202F", 3) ? 3 : 0;
        if (gap && strspn(cell + gap, digits) != 3)
            return NULL;
        dropped |= gap > 0;
        cell += gap;
        plain[length++] = *cell++;
    }
    plain[length] = '\0';
    return dropped && !*cell ? plain : NULL;
}

static Spelling read_spelling(const char *cell, double *number)
{
    const char *first = strpbrk(cell, ".,");
    if (!first)
        return text_to_number(cell, number) ? SPELLING_WHOLE : SPELLING_BAD;
    const char *end = skip_groups(cell, *first);
    bool grouped = strpbrk(first + 1, ".,");
    if (grouped && (!end || (*end && strchr(end, *first))))
        return SPELLING_BAD;
    bool comma = (*first == ',') != grouped;
    if (!convert(cell, comma ? ',' : '.', grouped, number))
        return SPELLING_BAD;
    if (!grouped && end && !*end)
        return comma ? SPELLING_COMMA_OR_THOUSANDS : SPELLING_POINT_OR_THOUSANDS;
    return comma ? SPELLING_COMMA : SPELLING_POINT;
}

Spelling cell_to_number(const char *cell, double *number)
{
    char plain[64];
    Spelling spelling = read_spelling(cell, number);
    return spelling || !ungroup(cell, plain, sizeof plain) ? spelling
                                                           : read_spelling(plain, number);
}

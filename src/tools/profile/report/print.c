/* The report as text. The advice comes last, where a terminal leaves it in sight. */
#include "tools/profile/report/profile.h"

#include <ctype.h>
#include <string.h>

enum {
    WIDTH = 100,
    MOST_KERNELS = 25,
    MOST_LINES = 10,
    MOST_ROWS = 30,
    MOST_ROWS_WITH_COUNTS = 6,
    MOST_COLUMNS = 12
};

typedef LIST(Words) Rows;

/* Names come from the program, and must not steer the terminal. */
static void put(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc(iscntrl((unsigned char)text[i]) ? ' ' : text[i], out);
}

static void print_wrapped(FILE *out, int indent, const char *label, const char *text)
{
    size_t room = (size_t)(WIDTH - indent);
    do {
        size_t length = strlen(text);
        if (length > room) {
            const char *space = memrchr(text, ' ', room + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        fprintf(out, "%-*s", indent, label);
        put(out, text, length);
        fputc('\n', out);
        text += length + (text[length] == ' ');
        label = "";
    } while (*text);
}

/* Figures stand to the right, and the last column is text. A row of one cell is a note. A column
 * with nothing but its heading is left out. */
static void print_table(FILE *out, const Rows *rows)
{
    size_t widths[MOST_COLUMNS] = {0};
    for (uint32_t i = rows->count; i--;)
        for (uint32_t k = 0; k + 1 < rows->items[i].count; k++)
            if (strlen(rows->items[i].items[k]) > widths[k] && (i || widths[k]))
                widths[k] = strlen(rows->items[i].items[k]);
    for (const Words *row = rows->items; row < rows->items + rows->count; row++) {
        const char *last = row->items[row->count - 1];
        for (uint32_t k = 0; k + 1 < row->count; k++)
            if (widths[k]) {
                fprintf(out, "  %*s", (int)(widths[k] - strlen(row->items[k])), "");
                put(out, row->items[k], strlen(row->items[k]));
            }
        fprintf(out, "%*s", row->count > 1 ? 2 * (*last != 0) : (int)widths[0] + 4, "");
        put(out, last, strnlen(last, 2 * (size_t)WIDTH));
        fputc('\n', out);
    }
}

static const char *source_of(Profile *profile, SourcePlace place, int most)
{
    const char *text = report_source_line(&profile->sources, place.file, place.line);
    return !text                          ? ""
           : strlen(text) <= (size_t)most ? text
                                          : arena_format(profile->arena, "%.*s...", most - 3, text);
}

static bool is_of_note(const Line *line)
{
    return line->accesses.count || line->metrics.of[METRIC_DIVERGENT_BRANCHES];
}

static bool is_shown(const KernelProfile *kernel, const Line *line)
{
    unsigned longer = 0;
    for (const Line *other = kernel->lines.items; other < kernel->lines.items + kernel->lines.count;
         other++)
        longer += is_of_note(other) && (other->seconds > line->seconds ||
                                        (other->seconds == line->seconds && other < line));
    bool is_advised = false;
    for (uint32_t i = 0; i < kernel->advice.count; i++)
        is_advised |= kernel->advice.items[i].place.file == line->place.file &&
                      kernel->advice.items[i].place.line == line->place.line;
    return is_advised || (is_of_note(line) && longer < MOST_LINES);
}

static void add_line(Profile *profile, Rows *rows, const Line *line)
{
    enum { MOST_SOURCE = 64 };
    Arena *arena = profile->arena;
    Words row = {0}, figures = show_line(arena, line);
    WORDS_ADD(arena, &row,
              show_place(arena, (SourcePlace){word_base_name(line->place.file), line->place.line}));
    words_add_all(arena, &row, &figures);
    WORDS_ADD(arena, &row, source_of(profile, line->place, MOST_SOURCE));
    LIST_PUSH(arena, *rows, row);
    for (uint32_t i = 0; i < line->accesses.count; i++) {
        const Access *access = &line->accesses.items[i];
        Words note = {0};
        if (!pattern_is_notable(access))
            continue;
        WORDS_ADD(arena, &note,
                  arena_format(arena, "^ %s: %s", pattern_subject(arena, access),
                               pattern_name(arena, access)));
        LIST_PUSH(arena, *rows, note);
    }
}

static void print_kernel(Profile *profile, const KernelProfile *kernel, FILE *out)
{
    enum { LABEL = 14 };
    Arena *arena = profile->arena;
    fputc('\n', out);
    print_wrapped(out, 0, "",
                  arena_format(arena, "Kernel %s: %s", kernel->name, show_launches(arena, kernel)));
    Words facts = show_facts(profile, kernel), heading = {0};
    for (uint32_t i = 0; i < facts.count; i += 2)
        print_wrapped(out, LABEL, arena_format(arena, "  %s", facts.items[i]), facts.items[i + 1]);
    Rows rows = {0};
    WORDS_ADD(arena, &heading, "line");
    for (size_t i = 0; i < LINE_COLUMNS; i++)
        WORDS_ADD(arena, &heading, line_headings[i]);
    WORDS_ADD(arena, &heading, "");
    LIST_PUSH(arena, rows, heading);
    for (uint32_t i = 0; i < kernel->lines.count; i++)
        if (is_shown(kernel, &kernel->lines.items[i]))
            add_line(profile, &rows, &kernel->lines.items[i]);
    if (rows.count > 1) {
        fputc('\n', out);
        print_table(out, &rows);
    }
}

static void print_rest(FILE *out, uint32_t count, uint32_t shown, const char *what)
{
    if (count > shown)
        fprintf(out, "  ... and %u more %s, which --json and --html have\n", count - shown, what);
}

static void print_timeline(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    uint32_t most = profile->has_counts ? MOST_ROWS_WITH_COUNTS : MOST_ROWS;
    fprintf(out, "%s\n", timeline_note(profile));
    for (Table table = 0; table < TABLE_COUNT; table++) {
        const SummaryList *summaries = &profile->tables[table];
        Rows rows = {0};
        if (!summaries->count)
            continue;
        LIST_PUSH(arena, rows, show_summary_headings(arena, table));
        for (uint32_t i = 0; i < summaries->count && i < most; i++)
            LIST_PUSH(arena, rows, show_summary(arena, table, &summaries->items[i]));
        fprintf(out, "\n%s\n", timeline_tables[table].title);
        print_table(out, &rows);
        print_rest(out, summaries->count, most, "rows");
    }
}

static void print_migrations(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    Rows rows = {0};
    LIST_PUSH(arena, rows, show_migration(arena, NULL));
    for (uint32_t i = 0; i < profile->migrations.count && i < MOST_LINES; i++)
        LIST_PUSH(arena, rows, show_migration(arena, &profile->migrations.items[i]));
    fputs("\nManaged memory: modelled migrations, in pages of 64 KiB\n", out);
    print_table(out, &rows);
    print_rest(out, profile->migrations.count, MOST_LINES, "lines");
}

static void print_advice(Profile *profile, FILE *out)
{
    enum { INDENT = 5 };
    Arena *arena = profile->arena;
    fputs(profile->advice.count ? "\nThe changes most worth making\n"
                                : "\nThe counts suggest no change that is worth making.\n",
          out);
    for (uint32_t i = 0; i < profile->advice.count && i < PROFILE_ADVICE_SHOWN; i++) {
        const Advice *advice = &profile->advice.items[i];
        const char *source = source_of(profile, advice->place, WIDTH - INDENT - 2);
        fputc('\n', out);
        print_wrapped(out, INDENT, arena_format(arena, "  %u.", i + 1),
                      arena_format(arena, "%s: %s", show_where(arena, advice), advice->message));
        if (*source)
            print_wrapped(out, INDENT + 2, "     |", source);
        print_wrapped(out, INDENT, "",
                      arena_format(arena, "%s%s", advice->cure, show_other_lines(arena, advice)));
        print_wrapped(out, INDENT, "", show_gain(profile, advice));
    }
}

void profile_print(Profile *profile, FILE *out)
{
    static char buffer[BUFSIZ];
    setvbuf(out, buffer, _IOLBF, sizeof buffer);
    if (profile->used_device) {
        fputs("\nheddle: profile of ", out);
        print_wrapped(out, 0, "", profile->title);
        print_timeline(profile, out);
    }
    for (uint32_t i = 0; i < profile->kernels.count && i < MOST_KERNELS; i++)
        print_kernel(profile, &profile->kernels.items[i], out);
    print_rest(out, profile->kernels.count, MOST_KERNELS, "kernels");
    if (profile->migrations.count)
        print_migrations(profile, out);
    for (uint32_t i = 0; i < profile->remarks.count; i++) {
        fputc('\n', out);
        print_wrapped(out, 0, "", profile->remarks.items[i]);
    }
    if (profile->kernels.count || profile->advice.count)
        print_advice(profile, out);
    if (!profile->used_device)
        diagnostic_say("the program never used the device through Heddle, so there is no profile");
    else if (profile->has_counts && !profile->kernels.count)
        diagnostic_say(profile->patterns.count ? "no kernel that ran matches --kernel"
                                               : "no kernel ran to its end");
    if (profile->status)
        diagnostic_say("the program ended with status %d", profile->status);
}

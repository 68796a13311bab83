/* The report as one page. */
#include "tools/profile/report/page.h"

#include <math.h>
#include <string.h>

enum { OPEN_KERNELS = 3, MOST_WARPS = 3, CONTEXT_LINES = 2, MOST_ROWS = 500 };

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"src/tools/profile/report/page.css\"\n"
        ".byte 0\n"
        ".popsection");
__attribute__((visibility("hidden"))) extern const char page_style[];

const char *page_text(Arena *arena, const char *text)
{
    char *safe = ARENA_NEW(arena, char, strlen(text) * strlen("&#00;") + 1), *end = safe;
    for (; *text; text++)
        if (strchr("<>&\"'", *text))
            end += sprintf(end, "&#%d;", *text);
        else
            *end++ = (unsigned char)*text < ' ' && *text != '\t' ? ' ' : *text;
    return safe;
}

static void write_cells(Arena *arena, FILE *out, const char *tag, const Words *cells)
{
    for (uint32_t i = 0; i < cells->count; i++)
        fprintf(out, "<%s>%s</%s>", tag, page_text(arena, cells->items[i]), tag);
}

static void write_row(Arena *arena, FILE *out, const char *tag, Words cells)
{
    fputs("<tr>", out);
    write_cells(arena, out, tag, &cells);
    fputs("</tr>\n", out);
}

static void write_advice(Profile *profile, const AdviceList *list, FILE *out)
{
    Arena *arena = profile->arena;
    fputs("<ol class=\"advice\">\n", out);
    for (uint32_t i = 0; i < list->count && i < PROFILE_ADVICE_SHOWN; i++) {
        const Advice *advice = &list->items[i];
        const char *source =
            report_source_line(&profile->sources, advice->place.file, advice->place.line);
        fprintf(out, "<li><p><b>%s</b>: %s</p>", page_text(arena, show_where(arena, advice)),
                page_text(arena, advice->message));
        if (source)
            fprintf(out, "<p><code>%s</code></p>", page_text(arena, source));
        fprintf(out, "<p>%s%s</p><p class=\"note\">%s</p></li>\n", page_text(arena, advice->cure),
                page_text(arena, show_other_lines(arena, advice)), show_gain(profile, advice));
    }
    fputs("</ol>\n", out);
}

/* `line` is NULL for one that is shown only as context. */
static void write_source_line(Profile *profile, FILE *out, SourcePlace place, const Line *line,
                              double total, double hottest)
{
    Arena *arena = profile->arena;
    const Words *source = report_source_lines(&profile->sources, place.file);
    if (line) {
        Words cells = show_line(arena, line);
        fprintf(out, "<tr style=\"background:rgb(var(--heat)/%.0f%%)\"><td>%u</td><td>%.0f%%</td>",
                55 * line->seconds / hottest, place.line, 100 * line->seconds / total);
        write_cells(arena, out, "td", &cells);
    } else {
        fprintf(out, "<tr><td>%u</td><td colspan=\"%d\"></td>", place.line, LINE_COLUMNS + 1);
    }
    fprintf(out, "<td>%s",
            place.line - 1 < source->count ? page_text(arena, source->items[place.line - 1]) : "");
    for (uint32_t i = 0; line && i < line->accesses.count; i++)
        if (pattern_is_notable(&line->accesses.items[i]))
            fprintf(out, "<em>&#9650; %s: %s</em>",
                    pattern_subject(arena, &line->accesses.items[i]),
                    pattern_name(arena, &line->accesses.items[i]));
    fputs("</td></tr>\n", out);
}

static void write_heat_map(Profile *profile, const KernelProfile *kernel, FILE *out)
{
    const Line *lines = kernel->lines.items, *end = lines + kernel->lines.count;
    double total = 1e-30, hottest = total;
    for (const Line *line = lines; line < end; line++) {
        total += line->seconds;
        hottest = fmax(hottest, line->seconds);
    }
    fputs(
        "<h3>Source, shaded by modelled cost</h3><div class=\"scroll\"><table class=\"source\">\n",
        out);
    unsigned next = 1;
    for (const Line *line = lines; line < end; line++) {
        SourcePlace place = line->place;
        uint32_t length = report_source_lines(&profile->sources, place.file)->count;
        if (line == lines || line[-1].place.file != place.file) {
            next = 1;
            fputs("<tr><th>line</th><th>cost</th>", out);
            for (size_t i = 0; i < LINE_COLUMNS; i++)
                fprintf(out, "<th>%s</th>", line_headings[i]);
            fprintf(out, "<th>%s</th></tr>\n",
                    place.line ? page_text(profile->arena, word_base_name(place.file))
                               : "code with no line");
        }
        if (place.line > next + 2 * CONTEXT_LINES) {
            fputs(next > 1 ? "<tr><td>&#8942;</td><td colspan=\"9\"></td></tr>\n" : "", out);
            next = place.line - CONTEXT_LINES;
        }
        for (; next < place.line && next <= length; next++)
            write_source_line(profile, out, (SourcePlace){place.file, next}, NULL, total, hottest);
        write_source_line(profile, out, place, line, total, hottest);
        next = place.line + 1;
    }
    fputs("</table></div>\n", out);
}

/* The most wasteful, and then the busiest. */
static double interest_of(const Access *access)
{
    return pattern_is_notable(access) ? pattern_waste(access)
                                      : -1 / (1 + access->site->metrics.of[METRIC_CACHE_CYCLES]);
}

static void write_warps(Profile *profile, const KernelProfile *kernel, FILE *out)
{
    Arena *arena = profile->arena;
    const Access *best[MOST_WARPS + 1] = {0};
    for (uint32_t i = 0; i < kernel->lines.count; i++)
        for (uint32_t k = 0; k < kernel->lines.items[i].accesses.count; k++) {
            const Access *access = &kernel->lines.items[i].accesses.items[k];
            int at = MOST_WARPS;
            for (; at && (!best[at - 1] || interest_of(best[at - 1]) < interest_of(access)); at--)
                best[at] = best[at - 1];
            best[at] = access;
        }
    fputs(*best ? "<h3>What one warp touches</h3>\n" : "", out);
    for (int i = 0; i < MOST_WARPS && best[i]; i++) {
        fprintf(out, "<figure><figcaption><b>%s</b>, %s: %s (%s)</figcaption>\n",
                page_text(arena, show_place(arena, best[i]->place)),
                pattern_subject(arena, best[i]), pattern_name(arena, best[i]),
                pattern_cost(arena, best[i]));
        page_warp(&best[i]->site->example, out);
        fputs("</figure>\n", out);
    }
}

static void write_kernel(Profile *profile, uint32_t index, FILE *out)
{
    Arena *arena = profile->arena;
    const KernelProfile *kernel = &profile->kernels.items[index];
    fprintf(
        out, "<details id=\"kernel-%u\"%s><summary>%u. <b>%s</b>: %s; modelled %s</summary>\n<dl>",
        index + 1, index < OPEN_KERNELS ? " open" : "", index + 1, page_text(arena, kernel->name),
        page_text(arena, show_launches(arena, kernel)), show_seconds(arena, kernel->seconds));
    Words facts = show_facts(profile, kernel);
    for (uint32_t i = 0; i < facts.count; i += 2)
        fprintf(out, "<dt>%s</dt><dd>%s</dd>\n", facts.items[i],
                page_text(arena, facts.items[i + 1]));
    fputs("</dl>\n", out);
    if (profile->kernels.count > 1)
        write_advice(profile, &kernel->advice, out);
    if (kernel->lines.count)
        write_heat_map(profile, kernel, out);
    write_warps(profile, kernel, out);
    page_occupancy(profile, kernel, out);
    fputs("</details>\n", out);
}

static void write_counts(Profile *profile, FILE *out)
{
    fputs("<h2>The changes most worth making</h2>\n", out);
    if (!profile->advice.count)
        fputs("<p>The counts suggest none.</p>\n", out);
    write_advice(profile, &profile->advice, out);
    fputs("<h2>Kernels</h2>\n", out);
    for (uint32_t i = 0; i < profile->kernels.count; i++)
        write_kernel(profile, i, out);
    fprintf(out, "<h2>Roofline, modelled on %s</h2>\n", profile->model->name);
    page_roofline(profile, out);
}

static void write_migrations(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    fputs("<h2>Managed memory</h2><p class=\"note\">Modelled migrations, in pages of 64 KiB.</p>\n"
          "<div class=\"scroll\"><table>\n",
          out);
    write_row(arena, out, "th", show_migration(arena, NULL));
    for (uint32_t i = 0; i < profile->migrations.count; i++)
        write_row(arena, out, "td", show_migration(arena, &profile->migrations.items[i]));
    fputs("</table></div>\n", out);
}

static void write_timeline(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    fprintf(out,
            "<h2>Timeline</h2><p class=\"note\">%s To zoom, open the file of <code>--trace</code> "
            "in Perfetto.</p>\n",
            timeline_note(profile));
    page_timeline(profile, out);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        const SummaryList *rows = &profile->tables[table];
        if (!rows->count)
            continue;
        fprintf(out, "<h3>%s</h3><div class=\"scroll\"><table>\n", timeline_tables[table].title);
        write_row(arena, out, "th", show_summary_headings(arena, table));
        for (uint32_t i = 0; i < rows->count && i < MOST_ROWS; i++)
            write_row(arena, out, "td", show_summary(arena, table, &rows->items[i]));
        fputs("</table></div>\n", out);
        if (rows->count > MOST_ROWS)
            fprintf(out, "<p class=\"note\">The JSON report has %u more rows.</p>\n",
                    rows->count - MOST_ROWS);
    }
}

bool profile_write_html(Profile *profile, FILE *out)
{
    const char *title = page_text(profile->arena, profile->title);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n"
            "<title>%s: Heddle CUDA profile</title>\n<style>\n%s</style></head>\n<body><h1>Profile "
            "of %s</h1>\n",
            title, page_style, title);
    if (profile->status)
        fprintf(out, "<p><b>The program ended with status %d.</b></p>\n", profile->status);
    for (uint32_t i = 0; i < profile->remarks.count; i++)
        fprintf(out, "<p class=\"note\">%s</p>\n",
                page_text(profile->arena, profile->remarks.items[i]));
    if (profile->kernels.count)
        write_counts(profile, out);
    if (profile->migrations.count)
        write_migrations(profile, out);
    if (profile->spans.count)
        write_timeline(profile, out);
    else
        fputs("<p>The program never used the device.</p>\n", out);
    return fputs("</body></html>\n", out) != EOF;
}

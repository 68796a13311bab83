/* The report as text. Each finding starts as a compiler's message does, so that editors find it. */
#include "tools/report/report.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 100, MOST_CALLERS = 8 };

typedef struct {
    Report *report;
    FILE *out;
    bool has_colour;
} Printer;

static const char *bold(const Printer *printer, const char *text)
{
    return printer->has_colour ? arena_format(printer->report->arena, "\033[1m%s\033[0m", text)
                               : text;
}

const char *report_where(Arena *arena, const Frame *frame)
{
    char current[PATH_MAX];
    const char *folder =
        arena_format(arena, "%s/", getcwd(current, sizeof current) ? current : ".");
    const char *file = frame->file;
    file += word_starts_with(file, folder) ? strlen(folder) : 0;
    file += word_starts_with(file, "./") ? 2 : 0;
    return frame->line ? arena_format(arena, "%s:%u", file, frame->line) : file;
}

static const char *where(const Printer *printer, const Frame *frame)
{
    return report_where(printer->report->arena, frame);
}

static void print_wrapped(const Printer *printer, const char *text)
{
    while (*text) {
        size_t length = strlen(text);
        if (length > WIDTH - 2) {
            const char *space = memrchr(text, ' ', WIDTH - 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        fprintf(printer->out, "  %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print_index(const Printer *printer, const char *before, const uint32_t index[3])
{
    fprintf(printer->out, "%s(%u,%u,%u)", before, index[0], index[1], index[2]);
}

static bool is_same_frame(const Frame *a, const Frame *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

/* Whether two places have the same frames from the one at `first` on. */
static bool has_same_frames(const Place *place, const Place *other, uint32_t first)
{
    if (!other || other->frames.count != place->frames.count)
        return false;
    while (first < place->frames.count &&
           is_same_frame(&place->frames.items[first], &other->frames.items[first]))
        first++;
    return first >= place->frames.count;
}

static void print_callers(const Printer *printer, const Place *place)
{
    const Frame *frames = place->frames.items;
    for (uint32_t i = 1; i < place->frames.count; i++) {
        bool launches = frames[i].is_host && !frames[i - 1].is_host;
        if (i <= MOST_CALLERS || launches)
            fprintf(printer->out, "      %s from %s at %s\n", launches ? "launched" : "called",
                    frames[i].function, where(printer, &frames[i]));
        else if (i == MOST_CALLERS + 1)
            fputs("      ...\n", printer->out);
    }
}

static void print_place(const Printer *printer, const Place *place, const Place *before)
{
    const RecordPlace *record = place->record;
    const Frame *frame = place->frames.count ? place->frames.items : NULL;
    FILE *out = printer->out;
    if (!frame && !*record->kernel)
        return;
    fprintf(out, "  %s", record->label);
    if (*record->kernel && (!frame || frame->is_host))
        fprintf(out, " in kernel %s%s", record->kernel, frame ? ", launched" : "");
    if (frame && *frame->function)
        fprintf(out, " in %s", frame->function);
    if (frame)
        fprintf(out, " %s %s", frame->line ? "at" : "of", where(printer, frame));
    if (record->has_thread) {
        print_index(printer, ", by thread ", record->thread);
        print_index(printer, " of block ", record->block);
    }
    fputc('\n', out);
    const char *text = frame ? report_source_line(printer->report, frame->file, frame->line) : NULL;
    if (text && !(before && before->frames.count && is_same_frame(frame, before->frames.items)))
        fprintf(out, "  %5u | %s\n", frame->line, bold(printer, text));
    if (!has_same_frames(place, before, 1))
        print_callers(printer, place);
}

static void print_finding(const Printer *printer, const Finding *finding)
{
    Arena *arena = printer->report->arena;
    const Place *places = finding->places.items;
    const char *title = arena_format(
        arena, "%s: %s: %s", places->frames.count ? where(printer, places->frames.items) : "heddle",
        finding->is_note ? "note" : "error",
        finding->is_note && finding->kind == KIND_RACE ? "harmless race"
                                                       : report_kinds[finding->kind].text);
    fprintf(printer->out, "\n%s", bold(printer, title));
    if (finding->count > 1)
        fprintf(printer->out, " (%" PRIu64 " times)", finding->count);
    fputc('\n', printer->out);
    print_wrapped(printer, finding->message);
    for (uint32_t i = 0; i < finding->places.count; i++)
        print_place(printer, &places[i], i ? &places[i - 1] : NULL);
    print_wrapped(printer,
                  arena_format(arena, "%s%s", finding->is_note ? "" : "Cure: ", finding->cure));
}

/* Races of one function on one variable, with one cure, are mostly one mistake. */
static bool is_variation(const Finding *finding, const Finding *other)
{
    if (finding->kind != KIND_RACE || other->kind != KIND_RACE ||
        strcmp(finding->cure, other->cure) != 0 || finding->places.count != other->places.count)
        return false;
    for (uint32_t i = 0; i < finding->places.count; i++) {
        const Place *a = &finding->places.items[i], *b = &other->places.items[i];
        if (!a->frames.count || !b->frames.count ||
            strcmp(a->record->kernel, b->record->kernel) != 0 ||
            (i < 2 ? strcmp(a->frames.items->function, b->frames.items->function) != 0
                   : !is_same_frame(a->frames.items, b->frames.items)))
            return false;
    }
    return true;
}

static void print_findings(const Printer *printer)
{
    const Finding *findings = printer->report->findings.items;
    uint32_t count = printer->report->findings.count;
    bool *is_printed = ARENA_NEW(printer->report->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        if (is_printed[i])
            continue;
        print_finding(printer, &findings[i]);
        for (uint32_t k = i + 1; k < count; k++) {
            if (!is_variation(&findings[i], &findings[k]))
                continue;
            is_printed[k] = true;
            fprintf(printer->out, "  Likewise %s with %s\n",
                    where(printer, findings[k].places.items[0].frames.items),
                    where(printer, findings[k].places.items[1].frames.items));
        }
    }
}

const char *report_unseen(const Report *report, Kind kind)
{
    const KindInfo *info = &report_kinds[kind];
    if (!(report->kinds >> kind & 1))
        return NULL;
    const char *host = report->host_is_hidden ? info->hidden_on_host : NULL;
    const char *device = report->device_is_hidden ? info->hidden_on_device : NULL;
    if (host && device)
        return arena_format(report->arena, "%s; %s", device, host);
    return host ? host : device;
}

static void print_unseen(const Report *report, FILE *out)
{
    bool is_first = true;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (!report_unseen(report, kind))
            continue;
        if (is_first)
            fputs("heddle: this was not built with `heddle cc --for-check`, so these could not be "
                  "seen:\n",
                  out);
        is_first = false;
        fprintf(out, "  %-16s%s\n", report_kinds[kind].text, report_unseen(report, kind));
    }
    bool lacks_lines = false;
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const Place *place = report->findings.items[i].places.items;
        lacks_lines |= !place->frames.count || !place->frames.items->line;
    }
    if (lacks_lines)
        fputs("heddle: for source lines, build host code with -g and device code with -lineinfo\n",
              out);
}

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

void report_print_summary(const Report *report, FILE *out)
{
    print_unseen(report, out);
    if (report->overflowed)
        fprintf(out, "heddle: findings after the first %d were left out\n", RECORD_FINDINGS);
    if (report->status)
        fprintf(out, "heddle: the program failed with status %d\n", report->status);
    if (!report->used_device && !report->errors) {
        fputs("heddle: the program never used the device, so nothing was checked\n", out);
        return;
    }
    if (report->errors)
        fprintf(out, "heddle: %u finding%s", report->errors, plural(report->errors, "s"));
    else
        fputs("heddle: no findings", out);
    if (report->notes)
        fprintf(out, ", %u note%s", report->notes, plural(report->notes, "s"));
    if (report->suppressed)
        fprintf(out, ", %u suppressed", report->suppressed);
    uint64_t checked = report->launches - report->unchecked_launches;
    fprintf(out, "; %" PRIu64 " launch%s checked", checked, plural(checked, "es"));
    if (report->unchecked_launches)
        fprintf(out, ", %" PRIu64 " left out by --kernel", report->unchecked_launches);
    fputc('\n', out);
}

void report_print_findings(Report *report, FILE *out)
{
    print_findings(&(Printer){report, out, isatty(fileno(out)) && !getenv("NO_COLOR")});
    if (report->findings.count)
        fputc('\n', out);
}

/* Pairs the ends of ranges, sums the timeline up, and writes it in the Trace Event format. */
#include "tools/profile/report/profile.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct TableInfo timeline_tables[TABLE_COUNT] = {
    [TABLE_RANGES] = {"ranges", "NVTX Range Summary", "Instances"},
    [TABLE_CALLS] = {"calls", "CUDA API Summary", "Calls"},
    [TABLE_KERNELS] = {"kernels", "CUDA Kernel Summary", "Instances"},
    [TABLE_TRANSFERS] = {"transfers", "CUDA Memory Operation Summary", "Count"},
};

const char *timeline_note(const Profile *profile)
{
    if (profile->used_gpu)
        return "Times measured on the GPU, with an event before and after each kernel and copy.";
    return profile->has_counts
               ? "Times measured on the CPU, with the counting in them; --timeline leaves it out."
               : "Times measured on the CPU. A kernel's first launch includes compiling it.";
}

/* A stream stands among the threads, with a number above all of theirs. */
static uint32_t track_number(const Span *span)
{
    enum { STREAMS = 1 << 28, DEVICE_SHIFT = 20 };
    if (span->kind < EVENT_KERNEL)
        return span->track;
    return STREAMS + (span->device << DEVICE_SHIFT) + span->track % (1 << DEVICE_SHIFT);
}

uint64_t timeline_track_key(const Span *span)
{
    return (uint64_t)span->process << 32 | track_number(span) << 1 | (span->kind == EVENT_CALL);
}

const char *timeline_track_name(Arena *arena, const Span *span)
{
    if (span->kind < EVENT_KERNEL)
        return span->track == span->process ? "main thread"
                                            : arena_format(arena, "thread %u", span->track);
    return span->track == JOURNAL_DEFAULT_STREAM
               ? arena_format(arena, "device %u, default stream", span->device)
               : arena_format(arena, "device %u, stream %u", span->device, span->track);
}

/* While a range is open, its end holds the number of the one around it. */
static void pair_ranges(Profile *profile, uint64_t last)
{
    Span *spans = profile->spans.items;
    Map open = {0};
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        Span *span = &spans[i];
        if (span->kind < EVENT_PUSH || span->kind > EVENT_END)
            continue;
        MapSlot *top = map_enter(
            &open, MAP_KEY(span->process, span->amount, span->kind <= EVENT_POP ? span->track : 0));
        uint32_t outer = top->number;
        if (span->kind == EVENT_PUSH || span->kind == EVENT_START) {
            span->end = outer;
            top->number = i + 1;
        } else if (outer) {
            top->number = (uint32_t)spans[outer - 1].end;
            spans[outer - 1].end = span->start;
        }
    }
    for (size_t i = 0; i < open.capacity; i++)
        for (uint32_t left = open.slots[i].number; left;) {
            Span *span = &spans[left - 1];
            left = (uint32_t)span->end;
            span->end = last;
        }
    map_clear(&open);
}

/* A GPU's times are rounded, and work in one stream must not seem to overlap. */
static void keep_streams_in_order(Profile *profile)
{
    Map latest = {0};
    for (uint32_t i = 0; profile->used_gpu && i < profile->spans.count; i++) {
        Span *span = &profile->spans.items[i];
        if (span->kind < EVENT_KERNEL)
            continue;
        MapSlot *slot = map_enter(&latest, MAP_KEY(timeline_track_key(span)));
        const Span *before = slot->pointer;
        if (before && before->end > span->start) {
            span->end += before->end - span->start;
            span->start = before->end;
        }
        slot->pointer = span;
    }
    map_clear(&latest);
}

static Table table_of(const Span *span)
{
    switch (span->kind) {
    case EVENT_PUSH:
    case EVENT_START: return TABLE_RANGES;
    case EVENT_CALL: return TABLE_CALLS;
    case EVENT_KERNEL: return TABLE_KERNELS;
    case EVENT_TRANSFER: return TABLE_TRANSFERS;
    default: return TABLE_COUNT;
    }
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_for_tables(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    if (table_of(a) != table_of(b))
        return order(table_of(a), table_of(b));
    return a->name != b->name ? order((uintptr_t)a->name, (uintptr_t)b->name)
                              : order(a->end - a->start, b->end - b->start);
}

static int compare_starts(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return a->start != b->start ? order(a->start, b->start) : order(b->end, a->end);
}

static int compare_totals(const void *left, const void *right)
{
    const Summary *a = left, *b = right;
    return (a->total < b->total) - (a->total > b->total);
}

static double length_of(const Span *span)
{
    return (double)(span->end - span->start);
}

/* Of spans in rising order of length. */
static Summary summarise(const Span *spans, uint32_t count)
{
    Summary summary = {spans->name, .count = count,
                       .median =
                           (length_of(&spans[(count - 1) / 2]) + length_of(&spans[count / 2])) / 2,
                       .least = length_of(spans), .most = length_of(&spans[count - 1])};
    for (uint32_t i = 0; i < count; i++) {
        summary.total += length_of(&spans[i]);
        summary.bytes += spans[i].kind == EVENT_TRANSFER ? (double)spans[i].amount : 0;
    }
    summary.mean = summary.total / count;
    for (uint32_t i = 0; count > 1 && i < count; i++)
        summary.deviation += pow(length_of(&spans[i]) - summary.mean, 2) / (count - 1);
    summary.deviation = sqrt(summary.deviation);
    return summary;
}

static void fill_tables(Profile *profile)
{
    Span *spans = profile->spans.items, *end = spans + profile->spans.count;
    double totals[TABLE_COUNT] = {0};
    qsort(spans, profile->spans.count, sizeof *spans, compare_for_tables);
    for (const Span *first = spans, *next = first; first < end && table_of(first) < TABLE_COUNT;
         first = next) {
        while (next < end && next->name == first->name && table_of(next) == table_of(first))
            next++;
        Summary summary = summarise(first, (uint32_t)(next - first));
        totals[table_of(first)] += summary.total;
        LIST_PUSH(profile->arena, profile->tables[table_of(first)], summary);
    }
    for (Table table = 0; table < TABLE_COUNT; table++) {
        SummaryList *rows = &profile->tables[table];
        for (uint32_t i = 0; i < rows->count; i++)
            rows->items[i].share = rows->items[i].total / fmax(totals[table], 1);
        if (rows->count)
            qsort(rows->items, rows->count, sizeof(Summary), compare_totals);
    }
}

void timeline_finish(Profile *profile)
{
    Span *spans = profile->spans.items;
    uint64_t first = UINT64_MAX, last = 0;
    uint32_t count = 0;
    if (!spans)
        return;
    keep_streams_in_order(profile);
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        first = spans[i].start < first ? spans[i].start : first;
        last = spans[i].end > last ? spans[i].end : last;
    }
    pair_ranges(profile, last);
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        spans[i].start -= first;
        spans[i].end -= first;
        if (spans[i].kind != EVENT_POP && spans[i].kind != EVENT_END)
            spans[count++] = spans[i];
    }
    profile->spans.count = count;
    fill_tables(profile);
    qsort(spans, count, sizeof *spans, compare_starts);
}

/* There may be millions of events, so each name is encoded once and no tree is built. */
static const char *encoded(Profile *profile, Map *known, const char *name)
{
    MapSlot *slot = map_enter(known, MAP_KEY((uintptr_t)name));
    if (!slot->pointer) {
        json_t *string = report_json_text(profile->arena, name);
        char *text = json_dumps(string, JSON_ENCODE_ANY);
        slot->pointer = arena_format(profile->arena, "%s", text ? text : "\"\"");
        free(text);
        json_decref(string);
    }
    return slot->pointer;
}

static void begin_event(FILE *out, const Span *span, const char *name, char phase, uint64_t time)
{
    static const char *const categories[EVENT_KIND_COUNT] = {
        [EVENT_CALL] = "api",          [EVENT_PUSH] = "nvtx",     [EVENT_START] = "nvtx",
        [EVENT_MARK] = "nvtx",         [EVENT_KERNEL] = "kernel", [EVENT_TRANSFER] = "memory",
        [EVENT_HOST_FUNCTION] = "host"};
    fprintf(out,
            ",\n{\"name\":%s,\"cat\":\"%s\",\"ph\":\"%c\",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64
            ".%03u",
            name, categories[span->kind], phase, span->process, track_number(span), time / 1000,
            (unsigned)(time % 1000));
}

static void write_span(FILE *out, const Span *span, const char *name)
{
    uint64_t length = span->end - span->start;
    if (span->kind == EVENT_START) { /* these need not nest */
        begin_event(out, span, name, 'b', span->start);
        fprintf(out, ",\"id\":\"%u.%" PRIu64 "\"}", span->process, span->amount);
        begin_event(out, span, name, 'e', span->end);
        fprintf(out, ",\"id\":\"%u.%" PRIu64 "\"}", span->process, span->amount);
        return;
    }
    begin_event(out, span, name, span->kind == EVENT_MARK ? 'i' : 'X', span->start);
    if (span->kind != EVENT_MARK)
        fprintf(out, ",\"dur\":%" PRIu64 ".%03u", length / 1000, (unsigned)(length % 1000));
    if (span->kind == EVENT_TRANSFER)
        fprintf(out, ",\"args\":{\"bytes\":%" PRIu64 "}", span->amount);
    fputc('}', out);
}

bool profile_write_trace(Profile *profile, FILE *out)
{
    Map known = {0};
    fprintf(out,
            "{\"displayTimeUnit\":\"ns\",\"otherData\":{\"version\":%d},\"traceEvents\":[\n"
            "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%u,\"tid\":0,\"args\":{\"name\":%s}}",
            PROFILE_JSON_VERSION, profile->spans.count ? profile->spans.items->process : 0,
            encoded(profile, &known, profile->title));
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];
        if (!map_enter(&known, MAP_KEY(span->process, track_number(span)))->number++)
            fprintf(out,
                    ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"args\":{"
                    "\"name\":\"%s\"}}",
                    span->process, track_number(span), timeline_track_name(profile->arena, span));
        write_span(out, span, encoded(profile, &known, span->name));
    }
    map_clear(&known);
    return fputs("\n]}\n", out) != EOF;
}

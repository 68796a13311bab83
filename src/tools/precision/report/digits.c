/* Merges the stores of all processes, and writes them as a table and as JSON. */
#include "tools/precision/report/digits.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { PARTS = RECORD_MOST_DIGITS * RECORD_PARTS_OF_DIGIT + 1, MOST_NOTES = 20 };

typedef LIST(RecordStore) StoreList;

static int compare_stores(const void *left, const void *right)
{
    const RecordStore *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : (a->line > b->line) - (a->line < b->line);
    order = order ? order : strcmp(a->kernel, b->kernel);
    return order ? order : strcmp(a->type, b->type);
}

static void add_store(Arena *arena, StoreList *stores, const RecordStore *store)
{
    RecordStore *same = stores->items, *end = same + stores->count;
    while (same < end && compare_stores(same, store))
        same++;
    if (same == end) {
        LIST_PUSH(arena, *stores, *store);
        return;
    }
    for (unsigned i = 0; i < PARTS; i++)
        same->counts[i] += store->counts[i];
    if (store->least < same->least) {
        same->least = store->least;
        memcpy(same->worst, store->worst, sizeof same->worst);
    }
}

static StoreList gather_stores(const Report *report)
{
    StoreList stores = {0};
    for (uint32_t i = 0; i < report->records.count; i++) {
        const Record *record = report->records.items[i];
        for (uint32_t k = 0; k < record->store_count && k < RECORD_STORES; k++)
            if (record->stores[k].least < PARTS)
                add_store(report->arena, &stores, &record->stores[k]);
    }
    if (stores.count)
        qsort(stores.items, stores.count, sizeof *stores.items, compare_stores);
    return stores;
}

static uint64_t count_of(const RecordStore *store, unsigned first, unsigned end)
{
    uint64_t count = 0;
    for (unsigned i = first; i < end && i < PARTS; i++)
        count += store->counts[i];
    return count;
}

static double least_of(const RecordStore *store)
{
    return (double)store->least / RECORD_PARTS_OF_DIGIT;
}

/* The lower one, of an even count. */
static double median_of(const RecordStore *store)
{
    uint64_t total = count_of(store, 0, PARTS);
    unsigned part = 0;
    for (uint64_t below = store->counts[0]; 2 * below < total;)
        below += store->counts[++part];
    return (double)part / RECORD_PARTS_OF_DIGIT;
}

static json_t *store_json(Report *report, const RecordStore *store)
{
    Arena *arena = report->arena;
    json_t *histogram = json_array();
    for (unsigned part = 0; part < PARTS; part += RECORD_PARTS_OF_DIGIT)
        json_array_append_new(histogram, json_integer((json_int_t)count_of(
                                             store, part, part + RECORD_PARTS_OF_DIGIT)));
    return json_pack("{s:o, s:i, s:f, s:f, s:o, s:s, s:I, s:s, s:o, s:o}", "file",
                     report_json_text(arena, store->file), "line", (int)store->line, "min_digits",
                     least_of(store), "median_digits", median_of(store), "kernel",
                     report_json_text(arena, store->kernel), "type", store->type, "count",
                     (json_int_t)count_of(store, 0, PARTS), "worst", store->worst, "text",
                     report_json_text(arena, report_source_line(report, store->file, store->line)),
                     "histogram", histogram);
}

static void print_stores(Report *report, const StoreList *stores, FILE *out)
{
    if (stores->count)
        fprintf(out, "Right digits of stored results:\n  %5s %6s %10s  %-8s  %-21s  %s\n", "least",
                "median", "count", "type", "worst value", "line");
    for (uint32_t i = 0; i < stores->count; i++) {
        const RecordStore *store = &stores->items[i];
        const char *where =
            report_where(report->arena, &(Frame){store->file, "", store->line, false});
        fprintf(out, "  %5.1f %6.1f %10" PRIu64 "  %-8s  %-21s  %s%sin %s\n", least_of(store),
                median_of(store), count_of(store, 0, PARTS), store->type, store->worst, where,
                *where ? " " : "", store->kernel);
    }
    if (stores->count)
        fputc('\n', out);
}

static bool is_same_line(const Place *a, const Place *b)
{
    if (!a->frames.count || !b->frames.count)
        return strcmp(a->record->kernel, b->record->kernel) == 0;
    return a->frames.items->line == b->frames.items->line &&
           strcmp(a->frames.items->file, b->frames.items->file) == 0;
}

static bool is_cause(const Report *report, const Finding *note)
{
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        for (uint32_t k = 1; k < finding->places.count; k++)
            if (is_same_line(&finding->places.items[k], note->places.items))
                return true;
    }
    return false;
}

static void promote_causes(Report *report)
{
    for (uint32_t i = 0; i < report->findings.count; i++) {
        Finding *note = &report->findings.items[i];
        if (note->is_note && is_cause(report, note)) {
            note->is_note = false;
            report->notes--;
            report->errors++;
        }
    }
}

/* Correct code may have hundreds of notes, so each gets one line. */
static void print_findings(Report *report, FILE *out)
{
    Report errors = *report;
    memset(&errors.findings, 0, sizeof errors.findings);
    for (uint32_t i = 0; i < report->findings.count; i++)
        if (!report->findings.items[i].is_note)
            LIST_PUSH(report->arena, errors.findings, report->findings.items[i]);
    report_print_findings(&errors, out);
    report->sources = errors.sources;
    for (uint32_t i = 0, shown = 0; i < report->findings.count && shown < MOST_NOTES; i++) {
        const Finding *note = &report->findings.items[i];
        const Place *place = note->places.items;
        if (!note->is_note)
            continue;
        shown++;
        fprintf(out, "%s: note: cancellation (%" PRIu64 " time%s): %s\n",
                place->frames.count ? report_where(report->arena, place->frames.items)
                                    : place->record->kernel,
                note->count, note->count == 1 ? "" : "s", note->message);
    }
    if (report->notes > MOST_NOTES)
        fprintf(out, "... and %u more, which --json lists\n", report->notes - MOST_NOTES);
    if (report->notes)
        fputc('\n', out);
}

static bool is_void(const Report *report)
{
    for (uint32_t i = 0; i < report->findings.count; i++)
        if (report->findings.items[i].kind >= KIND_DIVISION &&
            report->findings.items[i].kind <= KIND_POWER)
            return true;
    return false;
}

json_t *digits_report(Report *report, FILE *out)
{
    StoreList stores = gather_stores(report);
    uint64_t library_calls = 0;
    bool lacks_stores = false;
    for (uint32_t i = 0; i < report->records.count; i++) {
        library_calls += report->records.items[i]->library_calls;
        lacks_stores |= report->records.items[i]->lacks_stores;
        report->is_cut_short |= report->records.items[i]->kernel_failed;
    }
    promote_causes(report);
    print_findings(report, out);
    print_stores(report, &stores, out);
    if (is_void(report))
        fputs("heddle: an unstable division, multiplication or power voids the estimate of what "
              "follows from it\n",
              out);
    if (report->is_cut_short)
        fputs("heddle: a kernel failed; `heddle check` says why\n", out);
    if (library_calls)
        fputs("heddle: the results of cuBLAS, cuFFT and cuRAND calls were taken as exact\n", out);
    if (lacks_stores)
        fprintf(out, "heddle: lines after the first %d are not in the table\n", RECORD_STORES);
    if (!stores.count && report->launches > report->unchecked_launches)
        fputs("heddle: no kernel stored a number that it had computed\n", out);

    json_t *list = json_array();
    for (uint32_t i = 0; i < stores.count; i++)
        json_array_append_new(list, store_json(report, &stores.items[i]));
    return json_pack("{s:o, s:b, s:I}", "stores", list, "estimate_is_void", is_void(report),
                     "library_calls", (json_int_t)library_calls);
}

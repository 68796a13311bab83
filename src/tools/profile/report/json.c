/* The report as JSON; docs/profile.md gives the form. */
#include "tools/profile/report/profile.h"

#include <jansson.h>
#include <math.h>

static json_t *count_of(double count)
{
    return json_integer(llround(count));
}

static json_t *ratio_of(double ratio)
{
    return json_real(round(100 * ratio) / 100);
}

/* PTX from clang has hardly any predicated instruction, so the two ratios of lanes are one. */
static void add_counts(json_t *object, const Metrics *metrics)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (metric_info[metric].use != USE_HIDDEN)
            json_object_set_new(object, metric_info[metric].text, count_of(metrics->of[metric]));
    json_object_set_new(object, "active_threads", ratio_of(metrics_active_lanes(metrics)));
    json_object_set_new(object, "active_predicated_on", ratio_of(metrics_active_lanes(metrics)));
}

static json_t *place_of(Profile *profile, SourcePlace place)
{
    return json_pack("{s:o, s:i, s:o}", "file", report_json_text(profile->arena, place.file),
                     "line", (int)place.line, "text",
                     report_json_text(profile->arena, report_source_line(&profile->sources,
                                                                         place.file, place.line)));
}

static json_t *line_of(Profile *profile, const Line *line)
{
    Arena *arena = profile->arena;
    json_t *object = place_of(profile, line->place), *patterns = json_array();
    add_counts(object, &line->metrics);
    for (uint32_t i = 0; i < line->accesses.count; i++) {
        const Access *access = &line->accesses.items[i];
        json_array_append_new(patterns,
                              json_pack("{s:s, s:s}", "access", pattern_subject(arena, access),
                                        "pattern", pattern_name(arena, access)));
    }
    json_object_set_new(object, "patterns", patterns);
    return object;
}

static json_t *advice_of(Profile *profile, const AdviceList *list)
{
    Arena *arena = profile->arena;
    json_t *array = json_array();
    for (uint32_t i = 0; i < list->count && i < PROFILE_ADVICE_SHOWN; i++) {
        const Advice *advice = &list->items[i];
        json_t *object =
            json_pack("{s:s, s:s, s:s, s:f}", "cause", advice->cause, "message", advice->message,
                      "cure", advice->cure, "modelled_seconds_saved", advice->saved_seconds);
        if (advice->kernel) {
            json_object_set_new(object, "modelled_speedup", ratio_of(advice->speedup));
            json_object_set_new(object, "kernel", report_json_text(arena, advice->kernel->name));
        }
        json_object_update_new(object, place_of(profile, advice->place));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *shape_of(const uint32_t size[3])
{
    return json_pack("[o, o, o]", count_of(size[0]), count_of(size[1]), count_of(size[2]));
}

static json_t *kernel_of(Profile *profile, const KernelProfile *kernel)
{
    Arena *arena = profile->arena;
    const Estimate *estimate = &kernel->estimate;
    json_t *object = json_pack(
        "{s:o, s:o, s:I, s:I, s:I, s:b, s:o, s:o}", "name", report_json_text(arena, kernel->name),
        "signature", report_json_text(arena, kernel->signature), "launches",
        (json_int_t)kernel->launches, "blocks", (json_int_t)kernel->blocks, "counted_blocks",
        (json_int_t)kernel->counted_blocks, "sampled", kernel->counted_blocks < kernel->blocks,
        "grid", shape_of(kernel->main->grid), "block", shape_of(kernel->main->block));
    add_counts(object, &kernel->metrics);
    json_object_set_new(object, "modelled",
                        json_pack("{s:f, s:s, s:s, s:o, s:f, s:f, s:i}", "seconds", kernel->seconds,
                                  "bound", estimate->is_memory_bound ? "memory" : "arithmetic",
                                  "limiter", model_limiter_names[estimate->limiter], "memory_bytes",
                                  count_of(kernel->metrics.of[METRIC_MEMORY_BYTES]),
                                  "arithmetic_intensity", metrics_intensity(&kernel->metrics),
                                  "occupancy", estimate->occupancy.fraction, "registers",
                                  (int)kernel->main->registers));
    json_object_set_new(object, "advice", advice_of(profile, &kernel->advice));
    json_t *lines = json_array();
    for (uint32_t i = 0; i < kernel->lines.count; i++)
        json_array_append_new(lines, line_of(profile, &kernel->lines.items[i]));
    json_object_set_new(object, "lines", lines);
    return object;
}

static json_t *managed_of(Profile *profile)
{
    json_t *lines = json_array();
    double bytes[2] = {0};
    for (uint32_t i = 0; i < profile->migrations.count; i++) {
        const Migration *migration = &profile->migrations.items[i];
        json_t *object = place_of(profile, migration->place);
        json_object_update_new(
            object,
            json_pack("{s:o, s:s, s:b, s:I, s:I, s:f}", "kernel",
                      report_json_text(profile->arena, migration->kernel), "to",
                      migration->to_host ? "host" : "device", "prefetch", migration->is_prefetch,
                      "pages", (json_int_t)migration->pages, "bytes", (json_int_t)migration->bytes,
                      "seconds", migration_seconds(migration)));
        json_array_append_new(lines, object);
        bytes[migration->is_prefetch] += (double)migration->bytes;
    }
    return json_pack("{s:o, s:o, s:o}", "faulted_bytes", count_of(bytes[false]), "prefetched_bytes",
                     count_of(bytes[true]), "lines", lines);
}

static json_t *timeline_of(Profile *profile)
{
    json_t *object = json_pack("{s:s, s:I}", "device", profile->used_gpu ? "gpu" : "cpu", "dropped",
                               (json_int_t)profile->dropped);
    for (Table table = 0; table < TABLE_COUNT; table++) {
        json_t *rows = json_array();
        for (uint32_t i = 0; i < profile->tables[table].count; i++) {
            const Summary *row = &profile->tables[table].items[i];
            json_t *entry = json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "name",
                                      report_json_text(profile->arena, row->name), "count",
                                      count_of(row->count), "total_ns", count_of(row->total),
                                      "median_ns", count_of(row->median), "min_ns",
                                      count_of(row->least), "max_ns", count_of(row->most));
            if (table == TABLE_TRANSFERS)
                json_object_set_new(entry, "bytes", count_of(row->bytes));
            json_array_append_new(rows, entry);
        }
        json_object_set_new(object, timeline_tables[table].key, rows);
    }
    return object;
}

json_t *profile_json(Profile *profile)
{
    json_t *kernels = json_array();
    for (uint32_t i = 0; i < profile->kernels.count; i++)
        json_array_append_new(kernels, kernel_of(profile, &profile->kernels.items[i]));
    return json_pack("{s:i, s:s, s:i, s:o, s:o, s:o, s:o}", "version", PROFILE_JSON_VERSION,
                     "model", profile->model->name, "status", profile->status, "advice",
                     advice_of(profile, &profile->advice), "kernels", kernels,
                     "modelled_migrations", managed_of(profile), "timeline", timeline_of(profile));
}

bool profile_write_json(Profile *profile, FILE *out)
{
    json_t *root = profile_json(profile);
    bool is_written = root && json_dumpf(root, out, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 &&
                      fputc('\n', out) != EOF;
    json_decref(root);
    return is_written;
}

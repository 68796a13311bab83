/* Sums the records up by kernel and by source line. */
#include "tools/profile/report/profile.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

const struct MetricInfo metric_info[METRIC_COUNT] = {
#define METRIC(name, text, use) [METRIC_##name] = {text, USE_##use},
#include "tools/profile/metrics.def"
#undef METRIC
};

void metrics_add(Metrics *to, const Metrics *more, double scale)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        to->of[metric] += scale * more->of[metric];
}

static double sum_requests(const Metrics *metrics, RequestKind load, int which)
{
    double sum = 0;
    for (RequestKind kind = load; kind <= load + REQUEST_ATOMIC; kind++)
        sum += metrics->of[kind * REQUEST_METRICS + which];
    return sum;
}

double metrics_global(const Metrics *metrics, int which)
{
    return sum_requests(metrics, REQUEST_LOAD, which);
}

double metrics_shared(const Metrics *metrics, int which)
{
    return sum_requests(metrics, REQUEST_SHARED_LOAD, which);
}

double metrics_active_lanes(const Metrics *metrics)
{
    double instructions = metrics->of[METRIC_INSTRUCTIONS];
    return instructions ? metrics->of[METRIC_THREAD_INSTRUCTIONS] / instructions : 0;
}

double metrics_operations(const Metrics *metrics)
{
    return metrics->of[METRIC_FLOAT_OPERATIONS] + metrics->of[METRIC_DOUBLE_OPERATIONS];
}

double metrics_intensity(const Metrics *metrics)
{
    double bytes = metrics->of[METRIC_MEMORY_BYTES];
    return bytes ? metrics_operations(metrics) / bytes : 0;
}

static bool is_wanted(Profile *profile, const char *name)
{
    const char *bare = arena_string(profile->arena, name, strcspn(name, "<"));
    const char *scope = strrchr(bare, ':');
    for (uint32_t i = 0; i < profile->patterns.count; i++) {
        const char *pattern = profile->patterns.items[i];
        if (!fnmatch(pattern, name, 0) || !fnmatch(pattern, scope ? scope + 1 : bare, 0) ||
            !fnmatch(pattern, bare, 0))
            return true;
    }
    return !profile->patterns.count;
}

void kernels_add(Profile *profile, const Journal *journal, const KernelRecord *record)
{
    const char *symbol = profile_text(profile, journal, record->name);
    const char *name = profile_kernel_name(profile, symbol);
    if (!is_wanted(profile, name))
        return;
    uint32_t index = 0;
    while (index < profile->kernels.count && profile->kernels.items[index].symbol != symbol)
        index++;
    if (index == profile->kernels.count)
        LIST_PUSH(
            profile->arena, profile->kernels,
            (KernelProfile){symbol, name, .signature = profile_signature(profile->arena, symbol)});
    LIST_PUSH(profile->arena, profile->kernels.items[index].series, (Series){journal, record});
}

static void add_access(Arena *arena, Line *line, Access access)
{
    Access *all = line->accesses.items;
    const Example *example = &access.site->example;
    uint32_t at = 0;
    while (at < line->accesses.count && (all[at].site->example.kind != example->kind ||
                                         all[at].site->argument != access.site->argument ||
                                         pattern_shape(&all[at]) != pattern_shape(&access)))
        at++;
    if (at == line->accesses.count)
        LIST_PUSH(arena, line->accesses, access);
    else if (pattern_waste(&all[at]) >= pattern_waste(&access))
        return;
    all = line->accesses.items;
    for (; at && pattern_waste(&all[at - 1]) < pattern_waste(&access); at--)
        all[at] = all[at - 1];
    all[at] = access;
}

static void add_lines(Profile *profile, KernelProfile *kernel, const Series *series, Map *lines)
{
    const KernelRecord *record = series->record;
    for (const Site *site = record->sites; site < record->sites + record->site_count; site++) {
        if (!site->metrics.of[METRIC_INSTRUCTIONS])
            continue;
        SourcePlace place = profile_place(profile, series->journal, site);
        MapSlot *slot = map_enter(lines, MAP_KEY((uintptr_t)place.file, place.line));
        if (!slot->number) {
            LIST_PUSH(profile->arena, kernel->lines, (Line){.place = place});
            slot->number = kernel->lines.count;
        }
        Line *line = &kernel->lines.items[slot->number - 1];
        metrics_add(&line->metrics, &site->metrics, 1);
        metrics_add(&kernel->metrics, &site->metrics, 1);
        if (site->example.pattern)
            add_access(profile->arena, line, (Access){site, record, place});
    }
}

static int compare_lines(const void *left, const void *right)
{
    const SourcePlace *a = left, *b = right;
    return a->file != b->file ? strcmp(a->file, b->file)
                              : (a->line > b->line) - (a->line < b->line);
}

static void finish_kernel(Profile *profile, KernelProfile *kernel)
{
    Map lines = {0};
    double longest = -1;
    Workload main = {0};
    for (uint32_t i = 0; i < kernel->series.count; i++) {
        const KernelRecord *record = kernel->series.items[i].record;
        add_lines(profile, kernel, &kernel->series.items[i], &lines);
        kernel->launches += record->launches;
        kernel->blocks += record->blocks;
        kernel->counted_launches += record->counted_launches;
        kernel->counted_blocks += record->counted_blocks;
        Workload workload = model_workload(profile->model, record);
        double seconds =
            model_estimate(profile->model, &workload).seconds * (double)record->launches;
        kernel->seconds += seconds;
        if (seconds > longest) {
            longest = seconds;
            kernel->main = record;
            main = workload;
        }
    }
    map_clear(&lines);
    main.fills_gpu = true;
    kernel->estimate = model_estimate(profile->model, &main);
    for (uint32_t i = 0; i < kernel->lines.count; i++) {
        Workload alone = {kernel->lines.items[i].metrics, 0, main.needs, true};
        kernel->lines.items[i].seconds = model_estimate(profile->model, &alone).seconds;
    }
    if (kernel->lines.count)
        qsort(kernel->lines.items, kernel->lines.count, sizeof(Line), compare_lines);
}

static int compare_kernels(const void *left, const void *right)
{
    const KernelProfile *a = left, *b = right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : strcmp(a->symbol, b->symbol);
}

void kernels_finish(Profile *profile)
{
    for (uint32_t i = 0; i < profile->kernels.count; i++)
        finish_kernel(profile, &profile->kernels.items[i]);
    if (profile->kernels.count)
        qsort(profile->kernels.items, profile->kernels.count, sizeof(KernelProfile),
              compare_kernels);
}

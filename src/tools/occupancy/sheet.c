/* Both forms of the answer. */
#include "tools/occupancy/sheet.h"

#include <jansson.h>
#include <limits.h>
#include <string.h>

enum { JSON_VERSION = 1, BAR_WIDTH = 32 };

/* A kernel's __launch_bounds__ limit its blocks as the card's own limit does. */
static Limits limits_for(const Sheet *sheet, const SheetRow *row)
{
    Limits limits = *sheet->limits;
    if (row->most_threads && row->most_threads < limits.block_threads)
        limits.block_threads = row->most_threads;
    return limits;
}

static int best_block(const Limits *limits, BlockNeeds needs)
{
    needs.threads = limits->block_threads;
    return occupancy_best_block(limits, needs);
}

/* ---- Text ---- */

static void print_refusal(const Limits *limits, BlockNeeds needs, Limit limit, FILE *out)
{
    if (limit == LIMIT_WARPS)
        fprintf(out, "a block can have %d threads", limits->block_threads);
    else if (limit == LIMIT_SHARED)
        fprintf(out, "a block can have %d bytes of shared memory", limits->block_shared);
    else
        fprintf(out, "each of %d threads can have %d registers", needs.threads,
                occupancy_most_registers(limits, needs.threads, 1));
}

static void print_limits(const Limits *limits, BlockNeeds needs, const Occupancy *result, FILE *out)
{
    const char *separator = "  limited by  ";
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (result->allowed[limit] != result->blocks)
            continue;
        fprintf(out, "%s%s", separator, occupancy_limit_names[limit]);
        separator = ", ";
        if (result->blocks)
            continue;
        fputs(" (", out);
        print_refusal(limits, needs, limit, out);
        fputc(')', out);
    }
    separator = "\n  room for    ";
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (result->allowed[limit] == INT_MAX)
            continue;
        fprintf(out, "%s%d by %s", separator, result->allowed[limit], occupancy_limit_names[limit]);
        separator = ", ";
    }
    fputc('\n', out);
}

/* One line for each run of values that give the same occupancy. */
static void print_curve(const Limits *limits, BlockNeeds needs, CurveAxis axis, FILE *out)
{
    static const char *const titles[] = {"Threads in a block", "Registers of a thread",
                                         "Bytes of shared memory"};
    static const char bar[BAR_WIDTH + 1] = "################################";
    const size_t present[] = {(size_t)needs.threads, (size_t)needs.registers, needs.shared};
    Curve curve;
    occupancy_curve(limits, needs, axis, &curve);
    fprintf(out, "\n  %s\n", titles[axis]);
    bool is_marked = false;
    for (int first = 0, last = 0; first < curve.count; first = ++last) {
        int warps = curve.points[first].warps;
        while (last + 1 < curve.count && curve.points[last + 1].warps == warps)
            last++;
        bool is_present = !is_marked && present[axis] <= (size_t)curve.points[last].value &&
                          warps == occupancy_of(limits, needs).warps;
        is_marked |= is_present;
        char range[32];
        snprintf(range, sizeof range, first == last ? "%d" : "%d to %d", curve.points[first].value,
                 curve.points[last].value);
        fprintf(out, "  %c %16s %5.1f%% %.*s\n", is_present ? '>' : ' ', range,
                100.0 * warps / limits->warps, warps * BAR_WIDTH / limits->warps, bar);
    }
}

static void print_row(const Sheet *sheet, const SheetRow *row, FILE *out)
{
    Limits limits = limits_for(sheet, row);
    BlockNeeds needs = row->needs;
    Occupancy result = occupancy_of(&limits, needs);
    const char *origin = strcmp(row->register_from, "estimate") == 0 ? " (estimated)"
                         : strcmp(row->register_from, "ptxas") == 0  ? " (from ptxas)"
                                                                     : "";
    fprintf(out, "%s%s %d.%d: %d threads, %d registers%s, %zu bytes of shared memory\n",
            row->kernel ? row->kernel : "",
            row->kernel ? ", on compute capability" : "Compute capability", limits.capability / 10,
            limits.capability % 10, needs.threads, needs.registers, origin, needs.shared);
    fprintf(out, "  blocks      %d%s\n  warps       %d of %d\n  occupancy   %.3g%%\n",
            result.blocks,
            result.blocks ? " on each multiprocessor" : ": such a block does not fit", result.warps,
            limits.warps, 100 * result.fraction);
    print_limits(&limits, needs, &result, out);
    needs.threads = best_block(&limits, needs);
    if (needs.threads)
        fprintf(out, "  best size   %d threads, for %.3g%%\n", needs.threads,
                100 * occupancy_of(&limits, needs).fraction);
    for (CurveAxis axis = 0; sheet->rows.count == 1 && axis < CURVE_COUNT; axis++)
        print_curve(&limits, row->needs, axis, out);
}

void sheet_print(const Sheet *sheet, FILE *out)
{
    for (uint32_t i = 0; i < sheet->rows.count; i++) {
        fputs(i ? "\n" : "", out);
        print_row(sheet, &sheet->rows.items[i], out);
    }
    if (sheet->rows.count > 1)
        fputs("\nFor a kernel's curves, add --kernel NAME.\n", out);
}

/* ---- JSON ---- */

static json_t *curves_of(const Limits *limits, BlockNeeds needs)
{
    json_t *curves = json_object();
    for (CurveAxis axis = 0; axis < CURVE_COUNT; axis++) {
        Curve curve;
        occupancy_curve(limits, needs, axis, &curve);
        json_t *points = json_array();
        for (int i = 0; i < curve.count; i++)
            json_array_append_new(points, json_pack("{s:i, s:i, s:f}", occupancy_curve_names[axis],
                                                    curve.points[i].value, "warps",
                                                    curve.points[i].warps, "occupancy",
                                                    (double)curve.points[i].warps / limits->warps));
        json_object_set_new(curves, occupancy_curve_names[axis], points);
    }
    return curves;
}

static json_t *row_of(const Sheet *sheet, const SheetRow *row)
{
    Limits limits = limits_for(sheet, row);
    Occupancy result = occupancy_of(&limits, row->needs);
    json_t *limiting = json_array();
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (result.allowed[limit] == result.blocks)
            json_array_append_new(limiting, json_string(occupancy_limit_names[limit]));
    return json_pack("{s:s*, s:s*, s:i, s:i, s:s, s:I, s:i, s:i, s:f, s:o, s:i, s:o}", "name",
                     row->kernel, "symbol", row->symbol, "threads", row->needs.threads, "registers",
                     row->needs.registers, "registers_from", row->register_from, "shared",
                     (json_int_t)row->needs.shared, "blocks", result.blocks, "warps", result.warps,
                     "occupancy", result.fraction, "limited_by", limiting, "best_block_size",
                     best_block(&limits, row->needs), "curves", curves_of(&limits, row->needs));
}

bool sheet_write_json(const Sheet *sheet, FILE *out)
{
    int capability = sheet->limits->capability;
    json_t *whole = json_pack("{s:i, s:o}", "version", JSON_VERSION, "capability",
                              json_sprintf("%d.%d", capability / 10, capability % 10));
    json_t *rows = json_array();
    bool is_whole = true;
    for (uint32_t i = 0; i < sheet->rows.count; i++)
        is_whole &= json_array_append_new(rows, row_of(sheet, &sheet->rows.items[i])) == 0;
    is_whole &= (sheet->has_kernels ? json_object_set(whole, "kernels", rows)
                                    : json_object_update(whole, json_array_get(rows, 0))) == 0;
    is_whole = is_whole && json_dumpf(whole, out, JSON_INDENT(2)) == 0 && fputc('\n', out) != EOF;
    json_decref(rows);
    json_decref(whole);
    return is_whole;
}

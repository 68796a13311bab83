/* The roofline, the occupancy curves and the timeline, as SVG. */
#include "tools/profile/report/page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A plot's place in its picture, and the values at its edges. */
typedef struct {
    FILE *out;
    double left, right, top, bottom;
    double x_from, x_to, y_from, y_to;
} Plot;

static double x_of(const Plot *plot, double x)
{
    return plot->left +
           (plot->right - plot->left) * (x - plot->x_from) / (plot->x_to - plot->x_from);
}

static double y_of(const Plot *plot, double y)
{
    return plot->bottom -
           (plot->bottom - plot->top) * (y - plot->y_from) / (plot->y_to - plot->y_from);
}

static void begin(const Plot *plot, const char *label, const char *x_title)
{
    enum { RIGHT_MARGIN = 24, BOTTOM_MARGIN = 38 };
    fprintf(plot->out,
            "<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %.0f %.0f\">\n"
            "<text class=\"faint middle\" x=\"%.0f\" y=\"%.0f\">%s</text>\n",
            label, plot->right + RIGHT_MARGIN, plot->bottom + BOTTOM_MARGIN,
            (plot->left + plot->right) / 2, plot->bottom + BOTTOM_MARGIN - 5, x_title);
}

static void x_tick(const Plot *plot, double x, const char *label)
{
    fprintf(plot->out,
            "<path class=\"grid\" d=\"M%.1f %.0fV%.0f\"/><text class=\"faint middle\" x=\"%.1f\" "
            "y=\"%.0f\">%s</text>\n",
            x_of(plot, x), plot->top, plot->bottom, x_of(plot, x), plot->bottom + 15, label);
}

static void y_tick(const Plot *plot, double y, const char *label)
{
    fprintf(plot->out,
            "<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/><text class=\"faint end\" x=\"%.0f\" "
            "y=\"%.1f\">%s</text>\n",
            plot->left, y_of(plot, y), plot->right, plot->left - 6, y_of(plot, y) + 4, label);
}

/* ---- The roofline: both axes are logarithms ---- */

static void write_roof(Profile *profile, const Plot *plot, bool doubles)
{
    double peak = log10(model_operation_rate(profile->model, doubles) / 1e9);
    double slope = log10(model_bandwidth(profile->model) / 1e9);
    fprintf(plot->out,
            "<path class=\"curve%s\" d=\"M%.1f %.1fL%.1f %.1fH%.0f\"/>"
            "<text class=\"end\" x=\"%.0f\" y=\"%.1f\">%s: %s GFLOP/s</text>\n",
            doubles ? " second" : "", plot->left, y_of(plot, plot->x_from + slope),
            x_of(plot, peak - slope), y_of(plot, peak), plot->right, plot->right - 4,
            y_of(plot, peak) + (doubles ? 15 : -6), doubles ? "double" : "float",
            show_count(profile->arena, pow(10, peak)));
}

static void write_point(Profile *profile, const Plot *plot, uint32_t index)
{
    const KernelProfile *kernel = &profile->kernels.items[index];
    double intensity = metrics_intensity(&kernel->metrics);
    double rate = metrics_operations(&kernel->metrics) / kernel->seconds / 1e9;
    double x =
        x_of(plot, intensity ? fmin(fmax(log10(intensity), plot->x_from), plot->x_to) : plot->x_to);
    double y = y_of(plot, fmax(log10(rate), plot->y_from));
    fprintf(plot->out,
            "<a href=\"#kernel-%u\"><title>%s: %.3g FLOP/B, %s GFLOP/s</title>"
            "<circle class=\"orange\" cx=\"%.1f\" cy=\"%.1f\" r=\"9\"/>"
            "<text class=\"inside middle\" x=\"%.1f\" y=\"%.1f\">%u</text></a>\n",
            index + 1, page_text(profile->arena, kernel->name), intensity,
            show_count(profile->arena, rate), x, y, x, y + 4, index + 1);
}

void page_roofline(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    const Plot plot = {out, 70, 1090, 24, 340, -2, 4, 0, 5.3};
    fputs("<figure>", out);
    begin(&plot, "Roofline",
          "arithmetic intensity: floating-point operations for each byte of device memory");
    fputs("<text class=\"faint\" x=\"14\" y=\"14\">GFLOP/s</text>\n", out);
    for (int power = (int)plot.x_from; power <= plot.x_to; power++)
        x_tick(&plot, power, arena_format(arena, "%g", pow(10, power)));
    for (int power = 0; power <= plot.y_to; power++)
        y_tick(&plot, power, show_count(arena, pow(10, power)));
    write_roof(profile, &plot, true);
    write_roof(profile, &plot, false);
    unsigned absent = 0;
    for (uint32_t i = profile->kernels.count; i--;)
        if (metrics_operations(&profile->kernels.items[i].metrics))
            write_point(profile, &plot, i);
        else
            absent++;
    fprintf(
        out,
        "</svg><figcaption>Kernels have their numbers from above. Under the slope, %s/s of memory "
        "bounds them; under the flat roof, arithmetic.%s</figcaption></figure>\n",
        show_bytes(arena, model_bandwidth(profile->model)),
        absent ? " Those with no floating-point operations are left out." : "");
}

/* ---- Occupancy ---- */

static void write_curve(Profile *profile, BlockNeeds needs, CurveAxis axis, FILE *out)
{
    static const char *const titles[CURVE_COUNT] = {"threads in a block",
                                                    "registers of a thread (estimated)",
                                                    "shared memory of a block (KiB)"};
    const double values[CURVE_COUNT] = {needs.threads, needs.registers, (double)needs.shared};
    const Limits *limits = model_limits(profile->model);
    Curve curve;
    occupancy_curve(limits, needs, axis, &curve);
    double unit = axis == CURVE_SHARED ? 1024 : 1, most = curve.points[curve.count - 1].value;
    const Plot plot = {out, 44, 330, 10, 130, 0, most, 0, limits->warps};
    begin(&plot, "Occupancy", titles[axis]);
    int step = (int)exp2(round(log2(most / 4)));
    for (int value = 0; value <= most; value += step)
        x_tick(&plot, value, show_count(profile->arena, value / unit));
    for (int quarter = 0; quarter <= 4; quarter++)
        y_tick(&plot, limits->warps * quarter / 4.0,
               arena_format(profile->arena, "%d%%", 25 * quarter));
    fputs("<polyline class=\"curve\" points=\"", out);
    for (int i = 0; i < curve.count; i++)
        fprintf(out, "%.1f,%.1f ", x_of(&plot, curve.points[i].value),
                y_of(&plot, curve.points[i].warps));
    fprintf(out,
            "\"/><circle class=\"orange\" r=\"5\" cx=\"%.1f\" "
            "cy=\"%.1f\"><title>%.4g</title></circle></svg>\n",
            x_of(&plot, values[axis]), y_of(&plot, occupancy_of(limits, needs).warps),
            values[axis] / unit);
}

void page_occupancy(Profile *profile, const KernelProfile *kernel, FILE *out)
{
    BlockNeeds needs = model_workload(profile->model, kernel->main).needs;
    fputs("<h3>Modelled occupancy, as one need changes</h3><div class=\"row\">\n", out);
    for (CurveAxis axis = 0; axis < CURVE_COUNT; axis++)
        write_curve(profile, needs, axis, out);
    fputs("</div>\n", out);
}

/* ---- The timeline ---- */

enum { MOST_ROWS = 48, MOST_DEPTH = 4, ROW = 22, CHARACTER = 7 };

/* One track, or one level of its ranges. Spans that are too thin to tell apart are drawn as one. */
typedef struct {
    uint64_t key;
    unsigned depth;
    const Span *example, *open;
    uint64_t end, joined;
} Row;

typedef struct {
    Row items[MOST_ROWS];
    unsigned count;
} Rows;

static Row *row_for(Rows *rows, const Span *span)
{
    uint64_t key = timeline_track_key(span);
    bool nests = span->kind != EVENT_CALL && span->kind < EVENT_KERNEL;
    unsigned depth = 0;
    for (Row *row = rows->items; row < rows->items + rows->count; row++) {
        if (row->key != key)
            continue;
        if (!nests || row->end <= span->start || ++depth == MOST_DEPTH)
            return row;
    }
    if (rows->count == MOST_ROWS)
        return NULL;
    rows->items[rows->count] = (Row){key, depth, .example = span};
    return &rows->items[rows->count++];
}

static int compare_rows(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)a->depth - (int)b->depth;
}

static void write_bar(Profile *profile, const Plot *plot, const Row *row, double y)
{
    Arena *arena = profile->arena;
    const Span *span = row->open;
    const char *style = span->kind == EVENT_KERNEL     ? "blue"
                        : span->kind == EVENT_TRANSFER ? "green"
                        : span->kind == EVENT_CALL     ? "orange"
                                                       : "violet";
    double x = fmax(x_of(plot, (double)span->start), plot->left);
    double width = fmax(fmin(x_of(plot, (double)row->end), plot->right) - x - 0.5, 1);
    if ((double)row->end < plot->x_from || x > plot->right)
        return;
    const char *name = row->joined ? arena_format(arena, "%s and %s more", span->name,
                                                  show_count(arena, (double)row->joined))
                                   : span->name;
    fprintf(plot->out,
            "<rect class=\"%s\" x=\"%.1f\" y=\"%.0f\" width=\"%.1f\" height=\"%d\"><title>%s: "
            "%s</title></rect>\n",
            style, x, y, width, ROW - 4, page_text(arena, name),
            show_seconds(arena, (double)(row->end - span->start) / 1e9));
    int room = (int)(width / CHARACTER) - 1;
    if (room >= 4)
        fprintf(plot->out, "<text class=\"inside\" x=\"%.1f\" y=\"%.0f\">%s</text>\n", x + 3,
                y + 13, page_text(arena, arena_format(arena, "%.*s", room, name)));
}

static void write_bars(Profile *profile, const Plot *plot, Rows *rows)
{
    uint64_t thin = (uint64_t)(2 * (plot->x_to - plot->x_from) / (plot->right - plot->left));
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];
        Row *row = row_for(rows, span);
        if (!row)
            continue;
        bool joins =
            row->open && row->open->end - row->open->start < thin && span->end < row->end + thin;
        if (row->open && !joins)
            write_bar(profile, plot, row, plot->top + (double)(row - rows->items) * ROW + 2);
        row->open = joins ? row->open : span;
        row->joined = joins ? row->joined + 1 : 0;
        row->end = joins && row->end > span->end ? row->end : span->end;
    }
    for (unsigned i = 0; i < rows->count; i++)
        if (rows->items[i].open)
            write_bar(profile, plot, &rows->items[i], plot->top + i * ROW + 2);
}

/* Opening and closing the device can take longer than all the work, so the picture leaves them out.
 */
static void find_window(const Profile *profile, double *from, double *to)
{
    double first = INFINITY, last = 0, end = 1;
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];
        end = fmax(end, (double)span->end);
        if (span->kind != EVENT_CALL) {
            first = fmin(first, (double)span->start);
            last = fmax(last, (double)span->end);
        }
    }
    double margin = (last - first) / 20;
    *from = first < last ? fmax(first - margin, 0) : 0;
    *to = first < last ? fmin(last + margin, end) : end;
}

void page_timeline(Profile *profile, FILE *out)
{
    Arena *arena = profile->arena;
    Rows rows = {0};
    double from, to;
    find_window(profile, &from, &to);
    for (uint32_t i = 0; i < profile->spans.count; i++) {
        const Span *span = &profile->spans.items[i];
        Row *row = row_for(&rows, span);
        if (row)
            row->end = span->end;
    }
    qsort(rows.items, rows.count, sizeof(Row), compare_rows);
    const Plot plot = {out, 170, 1090, 0, rows.count * ROW, from, to, 0, 1};
    begin(&plot, "Timeline",
          rows.count == MOST_ROWS ? "time; the trace has the tracks that do not fit" : "time");
    double length = to - from, step = pow(10, floor(log10(length / 2)));
    step *= length / step > 10 ? 2 : 1;
    for (int tick = 0; tick * step <= length; tick++)
        x_tick(&plot, from + tick * step, tick ? show_seconds(arena, tick * step / 1e9) : "0");
    for (unsigned i = 0; i < rows.count; i++) {
        const Span *span = rows.items[i].example;
        rows.items[i].end = 0;
        if (!rows.items[i].depth)
            fprintf(out, "<text x=\"0\" y=\"%u\">%s%s</text>\n", i * ROW + 15,
                    timeline_track_name(arena, span),
                    span->kind == EVENT_CALL    ? ": API"
                    : span->kind < EVENT_KERNEL ? ": NVTX"
                                                : "");
    }
    write_bars(profile, &plot, &rows);
    fputs("</svg>\n", out);
}

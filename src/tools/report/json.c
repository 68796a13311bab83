/* The report as JSON; docs/check.md gives the form. */
#include "tools/report/report.h"

#include <jansson.h>

enum { JSON_VERSION = 1 };

/* Source text and paths need not be UTF-8. */
json_t *report_json_text(Arena *arena, const char *text)
{
    json_t *string = json_string(text ? text : "");
    if (string)
        return string;
    char *plain = arena_format(arena, "%s", text);
    for (char *at = plain; *at; at++)
        if ((unsigned char)*at > INT8_MAX)
            *at = '?';
    return json_string(plain);
}

static json_t *frame_of(Arena *arena, const Frame *frame)
{
    return json_pack("{s:o, s:i, s:o}", "file", report_json_text(arena, frame->file), "line",
                     (int)frame->line, "function", report_json_text(arena, frame->function));
}

static json_t *index_of(const uint32_t index[3])
{
    return json_pack("[I, I, I]", (json_int_t)index[0], (json_int_t)index[1], (json_int_t)index[2]);
}

static json_t *line_of(Report *report, const Frame *frame, const char *label)
{
    json_t *object = frame_of(report->arena, frame);
    json_object_set_new(
        object, "text",
        report_json_text(report->arena, report_source_line(report, frame->file, frame->line)));
    json_object_set_new(object, "label", report_json_text(report->arena, label));
    return object;
}

static json_t *place_of(Report *report, const Place *place)
{
    const RecordPlace *record = place->record;
    json_t *object =
        line_of(report, place->frames.count ? place->frames.items : &(Frame){0}, record->label);
    if (*record->kernel)
        json_object_set_new(object, "kernel", report_json_text(report->arena, record->kernel));
    if (record->has_thread) {
        json_object_set_new(object, "block", index_of(record->block));
        json_object_set_new(object, "thread", index_of(record->thread));
    }
    json_t *stack = json_array();
    for (uint32_t i = 0; i < place->frames.count; i++)
        json_array_append_new(stack, frame_of(report->arena, &place->frames.items[i]));
    json_object_set_new(object, "stack", stack);
    return object;
}

/* What is wrong between streams is mended at the launches. */
static void add_launch(Report *report, const Place *place, json_t *related)
{
    const Frame *frames = place->frames.items;
    for (uint32_t i = 1; i < place->frames.count; i++)
        if (frames[i].is_host && !frames[i - 1].is_host)
            json_array_append_new(related, line_of(report, &frames[i], "Launched"));
}

static json_t *finding_of(Report *report, const Finding *finding)
{
    json_t *object = json_pack("{s:s, s:I, s:o, s:o}", "kind", report_kinds[finding->kind].text,
                               "count", (json_int_t)finding->count, "message",
                               report_json_text(report->arena, finding->message), "cure",
                               report_json_text(report->arena, finding->cure));
    json_object_update_new(object, place_of(report, finding->places.items));
    json_t *related = json_array();
    for (uint32_t i = 1; i < finding->places.count; i++)
        if (finding->places.items[i].frames.count || *finding->places.items[i].record->kernel)
            json_array_append_new(related, place_of(report, &finding->places.items[i]));
    for (uint32_t i = 0; report_names_launches(finding->kind) && i < finding->places.count; i++)
        add_launch(report, &finding->places.items[i], related);
    json_object_set_new(object, "related", related);
    return object;
}

json_t *report_json(Report *report)
{
    json_t *findings = json_array(), *notes = json_array(), *unseen = json_object();
    for (uint32_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        json_array_append_new(finding->is_note ? notes : findings, finding_of(report, finding));
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (report_unseen(report, kind))
            json_object_set_new(unseen, report_kinds[kind].text,
                                json_string(report_unseen(report, kind)));
    return json_pack("{s:i, s:o, s:o, s:i, s:o, s:I, s:I, s:i}", "version", JSON_VERSION,
                     "findings", findings, "notes", notes, "suppressed", (int)report->suppressed,
                     "unseen", unseen, "launches", (json_int_t)report->launches,
                     "unchecked_launches", (json_int_t)report->unchecked_launches, "status",
                     report->status);
}

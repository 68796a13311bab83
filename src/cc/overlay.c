/* Reads clang's messages, collects remedies, and hands clang the edited copies. */
#include "cc/overlay.h"

#include "cc/dependencies.h"
#include "cc/remedies.h"
#include "support/file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_REMEDIED_BYTES = 64 << 20 };

/* A line of the form PATH:LINE:COLUMN: TEXT. */
typedef struct {
    const char *path, *text;
    Source *source; /* NULL unless the overlay has the file */
    unsigned line, column;
} Message;

static Source *find_source(const Overlay *overlay, const char *path)
{
    struct stat wanted;
    struct stat other;
    if (stat(path, &wanted) != 0)
        return NULL;
    for (uint32_t i = 0; i < overlay->sources.count; i++)
        if (stat(overlay->sources.items[i]->path, &other) == 0 && other.st_ino == wanted.st_ino &&
            other.st_dev == wanted.st_dev)
            return overlay->sources.items[i];
    return NULL;
}

static bool parse_message(Arena *arena, const Overlay *overlay, const char *line, Message *message)
{
    for (const char *colon = strchr(line, ':'); colon; colon = strchr(colon + 1, ':')) {
        char *end;
        message->line = (unsigned)strtoul(colon + 1, &end, 10);
        if (!message->line || *end != ':' || !isdigit((unsigned char)end[1]))
            continue;
        message->column = (unsigned)strtoul(end + 1, &end, 10);
        if (!word_starts_with(end, ": "))
            continue;
        message->text = end + 2;
        message->path = arena_string(arena, line, (size_t)(colon - line));
        message->source = find_source(overlay, message->path);
        if (message->source)
            message->column =
                source_original_column(message->source, message->line, message->column);
        return true;
    }
    return false;
}

static const char *next_line(Arena *arena, const char **text)
{
    size_t length = strcspn(*text, "\n");
    const char *line = arena_string(arena, *text, length);
    *text += length + ((*text)[length] == '\n');
    return line;
}

static int64_t token_of(const Message *message)
{
    return message->source ? source_token_at(message->source, message->line, message->column) : -1;
}

/* All are read before any is answered, because an edit changes how columns map. */
static void answer_errors(Arena *arena, const Overlay *overlay, const char *messages)
{
    static const char error[] = "error: ";
    LIST(Complaint) complaints = {0};
    while (*messages) {
        Message message;
        if (!parse_message(arena, overlay, next_line(arena, &messages), &message))
            continue;
        if (word_starts_with(message.text, error)) {
            LIST_PUSH(arena, complaints,
                      (Complaint){.text = message.text + strlen(error),
                                  .source = message.source,
                                  .token = token_of(&message)});
        } else if (complaints.count && word_starts_with(message.text, "note: called by")) {
            complaints.items[complaints.count - 1].is_reached = true;
        } else if (complaints.count &&
                   (word_starts_with(message.text, "note: previous") ||
                    word_starts_with(message.text, "note: member declaration"))) {
            complaints.items[complaints.count - 1].note_source = message.source;
            complaints.items[complaints.count - 1].note_token = token_of(&message);
        }
    }
    for (uint32_t i = 0; i < complaints.count; i++)
        remedies_answer(arena, &complaints.items[i]);
}

/* NULL unless the file has `word` somewhere. */
static Source *load(Arena *arena, const char *path, const char *word)
{
    size_t size = 0;
    char *text = file_read(path, &size);
    Source *source = NULL;
    if (text && size <= MAX_REMEDIED_BYTES && memmem(text, size, word, strlen(word)))
        source = source_scan(arena, path, arena_string(arena, text, size), size);
    free(text);
    return source;
}

static uint32_t count_edits(const Overlay *overlay)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < overlay->sources.count; i++)
        count += overlay->sources.items[i]->edits.count;
    return count;
}

static bool write_copies(Build *build, Overlay *overlay)
{
    overlay->flags = (Words){0};
    for (uint32_t i = 0; i < overlay->sources.count; i++) {
        const Source *source = overlay->sources.items[i];
        if (!source->edits.count || strchr(source->path, ';'))
            continue;
        size_t size;
        const char *text = source_edited(build->arena, source, &size);
        const char *copy = build_temporary(build, "remedied");
        if (!build_write(copy, text, size))
            return false;
        WORDS_ADD(build->arena, &overlay->flags, "-Xclang", "-remap-file", "-Xclang",
                  arena_format(build->arena, "%s;%s", source->path, copy));
    }
    return true;
}

static void load_users_files(Build *build, Overlay *overlay, const Words *files,
                             const char *messages)
{
    for (uint32_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        if ((dependencies_is_system(build, path) && !strstr(messages, path)) ||
            word_starts_with(path, build_toolkit_path(build, "")) || find_source(overlay, path))
            continue;
        Source *source = load(build->arena, path, "");
        if (source)
            LIST_PUSH(build->arena, overlay->sources, source);
    }
}

bool overlay_define(Build *build, Overlay *overlay, const Words *files, const char *signature)
{
    const char *end = strchrnul(signature, '(');
    const char *name = end;
    while (name > signature && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
        name--;
    name = arena_string(build->arena, name, (size_t)(end - name));
    uint32_t before = count_edits(overlay);
    load_users_files(build, overlay, files, "");
    for (uint32_t i = 0; i < overlay->sources.count; i++)
        remedies_define_for_device(build->arena, overlay->sources.items[i], name);
    return count_edits(overlay) > before && write_copies(build, overlay);
}

bool overlay_improve(Build *build, Overlay *overlay, const Words *files, const char *messages)
{
    uint32_t before = count_edits(overlay);
    load_users_files(build, overlay, files, messages);
    answer_errors(build->arena, overlay, messages);
    for (uint32_t i = 0; i < overlay->sources.count; i++)
        remedies_mend_launches(build->arena, overlay->sources.items[i]);
    return count_edits(overlay) > before && write_copies(build, overlay);
}

void overlay_print(const Build *build, const Overlay *overlay, const char *messages)
{
    while (*messages) {
        const char *line = next_line(build->arena, &messages);
        Message message;
        if (parse_message(build->arena, overlay, line, &message))
            fprintf(stderr, "%s:%u:%u: %s\n", message.path, message.line, message.column,
                    message.text);
        else if (!strstr(line, " generated when compiling for "))
            fprintf(stderr, "%s\n", line);
    }
}

bool overlay_mentions(const Build *build, const Words *files, const char *word)
{
    for (uint32_t i = 0; i < files->count; i++) {
        if (word_starts_with(files->items[i], build_toolkit_path(build, "")))
            continue;
        const Source *source = load(build->arena, files->items[i], word);
        for (uint32_t k = 0; source && k < source->tokens.count; k++)
            if (source_is(source, k, word))
                return true;
    }
    return false;
}

/*
 * The log. Callers read it: Jitify, for one, finds the headers that a source needs by compiling
 * until none is reported missing. So places, and two messages, take NVRTC's form.
 */
#include "libs/nvrtc/program.h"

#include <stdio.h>
#include <string.h>

static void remove_all(char *text, const char *part)
{
    size_t length = strlen(part);
    while ((text = strstr(text, part)))
        memmove(text, text + length, strlen(text + length) + 1);
}

/* Finds ":LINE:COLUMN: " in a line that is no excerpt of the source, and what follows it. */
static const char *find_place(const char *line, const char **rest)
{
    for (const char *colon = line; *line != ' ' && (colon = strchr(colon, ':')); colon++) {
        int length = 0;
        (void)sscanf(colon, ":%*[0-9]:%*[0-9]:%*1[ ]%n", &length);
        *rest = colon + length;
        if (length)
            return colon;
    }
    return NULL;
}

static const char *translate_line(Arena *arena, const char *line)
{
    static const char fatal[] = "fatal error: '";
    const char *text;
    const char *place = find_place(line, &text);
    if (!place)
        return line;
    const char *missing = strstr(text, "' file not found");
    if (missing && word_starts_with(text, fatal)) {
        text += strlen(fatal);
        text = arena_format(arena, "catastrophic error: cannot open source file \"%.*s\"",
                            (int)(missing - text), text);
    }
    if (word_starts_with(line, NAMES_FILE ":") && word_starts_with(text, "error: "))
        text = arena_format(arena, "error: Error in parsing name expression: %s",
                            text + strlen("error: "));
    return arena_format(arena, "%.*s(%.*s): %s", (int)(place - line), line,
                        (int)strcspn(place + 1, ":"), place + 1, text);
}

const char *log_translate(Arena *arena, const char *messages, const Words *roots)
{
    Words lines = {0};
    size_t size = 1;
    for (char *rest = arena_format(arena, "%s", messages), *line;
         (line = strtok_r(rest, "\n", &rest));) {
        for (uint32_t i = 0; i < roots->count; i++)
            remove_all(line, roots->items[i]);
        WORDS_ADD(arena, &lines, translate_line(arena, line));
        size += strlen(lines.items[lines.count - 1]) + 1;
    }
    char *log = ARENA_NEW(arena, char, size), *end = log;
    for (uint32_t i = 0; i < lines.count; i++)
        end = stpcpy(stpcpy(end, lines.items[i]), "\n");
    return log;
}

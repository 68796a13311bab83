/*
 * CuPy compiles a kernel for each operation and type, and most of that time goes to the same few
 * headers. So they become part of the precompiled prelude, through macros that heddle/opening.h
 * reads.
 *
 * clang tells a changed header by its size and a time in seconds, so only the headers of installed
 * packages are trusted with this.
 */
#include "libs/nvrtc/compiler/opening.h"

#include "cc/build.h"
#include "support/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINES = 6 };

static bool is_all_installed(Arena *arena, const Options *options)
{
    const char *toolkit = build_find_toolkit(arena);
    for (uint32_t i = 0; i < options->include_folders.count; i++) {
        const char *folder = options->include_folders.items[i];
        if (*folder != '/' ||
            !(strstr(folder, "-packages/") || (toolkit && word_starts_with(folder, toolkit))))
            return false;
    }
    for (uint32_t i = 0; i < options->common.count; i++)
        if (word_starts_with(options->common.items[i], "--include="))
            return false;
    return !options->system_folders.count;
}

/* An error about a missing header must name the source's own line. */
static bool exists(Arena *arena, const Words *folders, const char *name)
{
    for (uint32_t i = 0; i < folders->count; i++)
        if (access(arena_format(arena, "%s/%s", folders->items[i], name), R_OK) == 0)
            return true;
    return false;
}

bool opening_move(Arena *arena, Options *options)
{
    const char *path = options->inputs.items->path;
    char *text = is_all_installed(arena, options) ? file_read(path, NULL) : NULL;
    char *line = text;
    for (int count = 0; text && count < MOST_LINES; count++) {
        char name[128];
        int length = 0;
        line += strspn(line, " \r\n");
        (void)sscanf(line, "#include <%127[A-Za-z0-9_./]>%n", name, &length);
        if (!length || line[length] != '\n' || !exists(arena, &options->include_folders, name))
            break;
        WORDS_ADD(arena, &options->common,
                  arena_format(arena, "-D__HEDDLE_OPENING_%d=<%s>", count, name));
        memset(line, ' ', (size_t)length);
        options->prelude_has_users_headers = true;
    }
    bool done = !options->prelude_has_users_headers || build_write(path, text, strlen(text));
    free(text);
    return done;
}

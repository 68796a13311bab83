/*
 * .file and .loc: where in the user's source each instruction comes from.
 *
 * A line inside the toolkit's or the system's headers tells the user nothing, so code inlined from
 * there takes the line of its call. Where the compiler does not say what it inlined, such code
 * keeps the last line of the user's own.
 */
#include "ptx/reader.h"

#include "support/library_path.h"

#include <stdlib.h>

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

static char *parse_string(PtxReader *reader)
{
    if (reader->lexer.token.kind != PTX_STRING)
        ptx_fail_expected(&reader->lexer, "a string");
    PtxText text = ptx_advance(&reader->lexer).text;
    char *string = arena_string(reader->scratch, text.start + 1, text.length - 2), *to = string;
    for (const char *from = string; *from; from++) {
        bool is_escape = *from == '\\';
        from += is_escape;
        if (is_escape && is_octal(from[0]) && is_octal(from[1]) && is_octal(from[2])) {
            *to++ = (char)((from[0] - '0') * 64 + (from[1] - '0') * 8 + from[2] - '0');
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = 0;
    return string;
}

static PtxText key_of(const uint32_t *numbers, uint32_t count)
{
    return (PtxText){(const char *)numbers, count * (uint32_t)sizeof *numbers};
}

static PtxSymbol *remember(PtxReader *reader, uint64_t mark, PtxText key)
{
    uint64_t scope = ptx_file_scope(reader) | mark;
    PtxSymbol *symbol = ptx_find_in(reader, scope, key);
    if (symbol)
        return symbol;
    key.start = arena_copy(reader->scratch, key.start, key.length);
    return ptx_intern(reader, scope, key);
}

void ptx_parse_file(PtxReader *reader)
{
    PtxLexer *lexer = &reader->lexer;
    IrModule *module = reader->module;
    uint32_t number = (uint32_t)ptx_expect_count(lexer, UINT32_MAX, "a file number");
    const char *folder = "", *name = parse_string(reader);
    if (lexer->token.kind == PTX_STRING) {
        folder = name;
        name = parse_string(reader);
    }
    while (ptx_accept(lexer, ","))
        ptx_expect_count(lexer, UINT64_MAX, "a time or a size");
    const char *path = *folder && *name != '/' ? arena_format(module->arena, "%s/%s", folder, name)
                                               : arena_format(module->arena, "%s", name);
    PtxSymbol *file = remember(reader, PTX_MARK_FILES, key_of(&number, 1));
    file->index = module->files.count;
    file->is_library = library_path_is(path);
    LIST_PUSH(module->arena, module->files, path);
}

static void parse_place(PtxLexer *lexer, uint32_t place[3])
{
    for (int i = 0; i < 3; i++)
        place[i] = (uint32_t)ptx_expect_count(lexer, UINT32_MAX, "a file, line or column");
}

/* Returns the location of the call that this code was inlined at, if it names one. */
static const PtxSymbol *parse_inlining(PtxReader *reader)
{
    PtxLexer *lexer = &reader->lexer;
    const PtxSymbol *call = NULL;
    while (ptx_accept(lexer, ",")) {
        if (ptx_accept(lexer, "inlined_at")) {
            uint32_t place[3];
            parse_place(lexer, place);
            call =
                ptx_find_in(reader, ptx_file_scope(reader) | PTX_MARK_LOCATIONS, key_of(place, 3));
            continue;
        }
        ptx_expect(lexer, "function_name");
        ptx_advance(lexer);
        if (ptx_at(lexer, "+"))
            ptx_parse_integer(lexer);
    }
    return call;
}

/* The user's file that a path in a comment names, which may leave out the folder; or the count. */
static uint32_t find_users_file(const IrModule *module, const char *path, size_t length)
{
    uint32_t index = module->files.count;
    for (uint32_t i = 0; i < module->files.count; i++) {
        const char *file = module->files.items[i], *tail = file + strlen(file) - length;
        if (strlen(file) >= length && !memcmp(tail, path, length) &&
            (tail == file || tail[-1] == '/') && !library_path_is(file) &&
            (index == module->files.count || strlen(file) < strlen(module->files.items[index])))
            index = i;
    }
    return index;
}

/* LLVM names the calls only in a comment: `FILE:LINE:COLUMN @[ FILE:LINE:COLUMN @[ ... ] ]`. */
static void read_commented_calls(PtxReader *reader, const char *at, const char *end)
{
    static const char opening[] = " @[ ";
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    while (line_end && (at = memmem(at, (size_t)(line_end - at), opening, strlen(opening)))) {
        at += strlen(opening);
        const char *colon = memchr(at, ':', (size_t)(line_end - at));
        uint32_t file =
            colon ? find_users_file(reader->module, at, (size_t)(colon - at)) : UINT32_MAX;
        if (file < reader->module->files.count && colon[1] >= '1' && colon[1] <= '9') {
            reader->body.builder.location.file = file;
            reader->body.builder.location.line = (uint32_t)strtoul(colon + 1, NULL, 10);
            return;
        }
    }
}

void ptx_parse_location(PtxReader *reader)
{
    uint32_t place[3];
    const char *text = reader->lexer.token.text.start;
    parse_place(&reader->lexer, place);
    const PtxSymbol *call = parse_inlining(reader);
    const PtxSymbol *file =
        ptx_find_in(reader, ptx_file_scope(reader) | PTX_MARK_FILES, key_of(place, 1));
    IrLocation *location = &reader->body.builder.location;
    if (file && place[1] && (!file->is_library || (!call && !location->line))) {
        location->file = file->index;
        location->line = place[1];
    } else if (call) {
        *location = call->location;
    }
    if (file && file->is_library && !call)
        read_commented_calls(reader, text, reader->lexer.token.text.start);
    if (place[1])
        location->column = place[2];
    remember(reader, PTX_MARK_LOCATIONS, key_of(place, 3))->location = *location;
}

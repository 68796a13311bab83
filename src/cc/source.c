/* Just enough of a C++ lexer to tell code from comments and literals. */
#include "cc/source.h"

#include <ctype.h>
#include <string.h>

enum { MAX_RAW_DELIMITER = 16 };

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static size_t splice_length(const char *at)
{
    if (at[0] != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\r");
    return at[length] == '\n' ? length + 1 : 0;
}

/* The length of the comment, blank or line splice that starts here. */
static size_t gap_length(const char *at)
{
    if (word_starts_with(at, "/*")) {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (word_starts_with(at, "//")) {
        size_t length = 2;
        while (at[length] && at[length] != '\n')
            length += splice_length(at + length) ? splice_length(at + length) : 1;
        return length;
    }
    return !*at || isspace((unsigned char)*at) ? 1 : splice_length(at);
}

/* One that is not closed, such as an apostrophe in #error, ends with its line. */
static size_t literal_length(const char *at)
{
    size_t length = 1;
    while (at[length] && at[length] != *at && at[length] != '\n') {
        size_t splice = splice_length(at + length);
        length += splice ? splice : 1U + (at[length] == '\\' && at[length + 1]);
    }
    return length + (at[length] == *at);
}

static size_t raw_literal_length(const char *quote)
{
    const char *open = memchr(quote, '(', strnlen(quote, MAX_RAW_DELIMITER + 2));
    if (!open)
        return literal_length(quote);
    size_t delimiter = (size_t)(open - quote - 1);
    for (const char *close = strchr(open, ')'); close; close = strchr(close + 1, ')'))
        if (strncmp(close + 1, quote + 1, delimiter) == 0 && close[delimiter + 1] == '"')
            return (size_t)(close - quote) + delimiter + 2;
    return strlen(quote);
}

static size_t token_length(const char *at)
{
    static const char *const raw_prefixes[] = {"R\"", "LR\"", "uR\"", "UR\"", "u8R\""};
    if (*at == '"' || *at == '\'')
        return literal_length(at);
    bool is_number = isdigit((unsigned char)*at);
    size_t length = 0;
    while (
        is_name_byte(at[length]) ||
        (is_number && (at[length] == '.' || (at[length] == '\'' && is_name_byte(at[length + 1])))))
        length++;
    for (size_t i = 0; at[length] == '"' && i < COUNT(raw_prefixes); i++)
        if (word_starts_with(at, raw_prefixes[i]))
            return length + raw_literal_length(at + length);
    return length ? length : 1;
}

Source *source_scan(Arena *arena, const char *path, const char *text, size_t size)
{
    Source *source = ARENA_NEW(arena, Source, 1);
    *source = (Source){.path = path, .text = text, .size = size};
    Token next = {.line = 1, .column = 1, .starts_line = true};
    if (word_starts_with(text, "\xEF\xBB\xBF")) {
        next.offset = 3;
        next.column = 4;
    }
    while (next.offset < size) {
        const char *at = text + next.offset;
        next.length = (uint32_t)gap_length(at);
        if (!next.length) {
            next.length = (uint32_t)token_length(at);
            if (next.starts_line)
                next.in_directive = *at == '#';
            LIST_PUSH(arena, source->tokens, next);
            next.starts_line = false;
        }
        next.starts_line |= *at == '\n';
        for (uint32_t i = 0; i < next.length; i++) {
            next.line += at[i] == '\n';
            next.column = at[i] == '\n' ? 1 : next.column + 1;
        }
        next.offset += next.length;
    }
    return source;
}

static const Token *token_of(const Source *source, int64_t index)
{
    return index >= 0 && index < source->tokens.count ? &source->tokens.items[index] : NULL;
}

bool source_is(const Source *source, int64_t token, const char *text)
{
    const Token *found = token_of(source, token);
    return found && found->length == strlen(text) &&
           memcmp(source->text + found->offset, text, found->length) == 0;
}

bool source_is_name(const Source *source, int64_t token)
{
    const Token *found = token_of(source, token);
    return found && is_name_byte(source->text[found->offset]) &&
           !isdigit((unsigned char)source->text[found->offset]);
}

const char *source_spelling(Arena *arena, const Source *source, int64_t token)
{
    const Token *found = token_of(source, token);
    return found ? arena_string(arena, source->text + found->offset, found->length) : "";
}

int64_t source_token_at(const Source *source, unsigned line, unsigned column)
{
    for (uint32_t i = 0; i < source->tokens.count; i++) {
        const Token *token = &source->tokens.items[i];
        if (token->line == line && column >= token->column &&
            column < token->column + token->length)
            return i;
    }
    return -1;
}

void source_replace(Arena *arena, Source *source, int64_t token, const char *text)
{
    uint32_t place = source->edits.count;
    while (place && source->edits.items[place - 1].token > token)
        place--;
    if (!token_of(source, token) || (place && source->edits.items[place - 1].token == token))
        return;
    Edit edit = {(uint32_t)token, text};
    LIST_PUSH(arena, source->edits, edit);
    memmove(&source->edits.items[place + 1], &source->edits.items[place],
            (source->edits.count - 1 - place) * sizeof edit);
    source->edits.items[place] = edit;
}

/* How far an edit pushes what follows it. */
static uint32_t growth(const Source *source, const Edit *edit)
{
    size_t old = source->tokens.items[edit->token].length;
    return strlen(edit->text) > old ? (uint32_t)(strlen(edit->text) - old) : 0;
}

const char *source_edited(Arena *arena, const Source *source, size_t *size)
{
    *size = source->size;
    for (uint32_t i = 0; i < source->edits.count; i++)
        *size += growth(source, &source->edits.items[i]);
    char *text = ARENA_NEW(arena, char, *size + 1);
    char *end = text;
    size_t copied = 0;
    for (uint32_t i = 0; i < source->edits.count; i++) {
        const Edit *edit = &source->edits.items[i];
        const Token *token = &source->tokens.items[edit->token];
        end = mempcpy(end, source->text + copied, token->offset - copied);
        memset(end, ' ', token->length);
        memcpy(end, edit->text, strlen(edit->text)); // NOLINT(bugprone-not-null-terminated-result)
        end += token->length + growth(source, edit);
        copied = token->offset + token->length;
    }
    memcpy(end, source->text + copied, source->size - copied);
    return text;
}

unsigned source_original_column(const Source *source, unsigned line, unsigned edited_column)
{
    unsigned column = edited_column;
    for (uint32_t i = 0; i < source->edits.count; i++) {
        const Edit *edit = &source->edits.items[i];
        const Token *token = &source->tokens.items[edit->token];
        if (token->line != line || column < token->column)
            continue;
        unsigned pushed = growth(source, edit);
        column = column < token->column + pushed ? token->column : column - pushed;
    }
    return column;
}

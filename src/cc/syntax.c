/* Brackets, statements and declarations, by their marks alone. */
#include "cc/syntax.h"

void syntax_insert_before(Arena *arena, Source *source, int64_t token, const char *text)
{
    source_replace(arena, source, token,
                   arena_format(arena, "%s%s", text, source_spelling(arena, source, token)));
}

bool syntax_is_one_of(const Source *source, int64_t token, const char *marks)
{
    for (; *marks; marks++)
        if (source_is(source, token, (const char[]){*marks, 0}))
            return true;
    return false;
}

int64_t syntax_find_before(const Source *source, int64_t token, const char *word)
{
    for (; token >= 0 && !syntax_is_one_of(source, token, ";{}"); token--)
        if (source_is(source, token, word))
            return token;
    return -1;
}

int64_t syntax_find_after(const Source *source, int64_t at, const char *marks)
{
    for (int depth = 0; at < source->tokens.count; at++) {
        const Token *token = &source->tokens.items[at];
        if ((!depth && syntax_is_one_of(source, at, marks)) ||
            (token->starts_line && at > 0 && token[-1].in_directive && !depth))
            break;
        depth += syntax_is_one_of(source, at, "([{") - syntax_is_one_of(source, at, ")]}");
    }
    return at;
}

int64_t syntax_partner(const Source *source, int64_t token, int step)
{
    for (int depth = 0; token >= 0 && token < source->tokens.count; token += step) {
        depth += syntax_is_one_of(source, token, "({") - syntax_is_one_of(source, token, ")}");
        if (!depth)
            break;
    }
    return token;
}

int64_t syntax_start_of_declaration(const Source *source, int64_t name)
{
    const Token *tokens = source->tokens.items;
    int64_t at = source_is(source, name - 1, "}") ? syntax_partner(source, name - 1, -1) : name;
    while (at > 0 && !syntax_is_one_of(source, at - 1, ";{}") &&
           !(tokens[at].starts_line && (tokens[at].in_directive || tokens[at - 1].in_directive)))
        at--;
    if (!source_is(source, at, "#"))
        return at;
    at += 3; /* past #define NAME */
    bool has_parameters = source_is(source, at, "(") &&
                          tokens[at].offset == tokens[at - 1].offset + tokens[at - 1].length;
    return has_parameters ? syntax_partner(source, at, 1) + 1 : at;
}

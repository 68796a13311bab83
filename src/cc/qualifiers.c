/* To nvcc a function is one thing with the qualifiers of all its declarations; clang overloads. */
#include "cc/qualifiers.h"

#include "cc/syntax.h"

#include <string.h>

static void qualify(Arena *arena, Source *source, int64_t name, const char *qualifiers)
{
    if (!source || !source_is_name(source, name))
        return;
    while (source_is(source, name - 1, ":") && source_is(source, name - 2, ":") &&
           source_is_name(source, name - 3))
        name -= 3;
    syntax_insert_before(arena, source, name, qualifiers);
}

void qualifiers_join(Arena *arena, const Complaint *complaint)
{
    static const char both[] = "__host__ __device__ ";
    const char *text = complaint->text;
    if (strstr(text, "__host__ function") == text && strstr(text, "overload __global__"))
        qualify(arena, complaint->source, complaint->token, "__global__ ");
    else if (strstr(text, "__global__") == text && strstr(text, "overload __host__ function"))
        qualify(arena, complaint->note_source, complaint->note_token, "__global__ ");
    else if (strstr(text, "__global__"))
        return;
    else if (strstr(text, both) == text)
        qualify(arena, complaint->note_source, complaint->note_token, both);
    else
        qualify(arena, complaint->source, complaint->token, both);
}

void qualifiers_repeat(Arena *arena, const Complaint *complaint)
{
    if (complaint->note_source &&
        syntax_find_before(complaint->note_source, complaint->note_token, "__device__") >= 0 &&
        syntax_find_before(complaint->source, complaint->token, "__device__") < 0)
        qualify(arena, complaint->source, complaint->token, "__device__ ");
}

static bool starts_definition(const Source *source, int64_t name)
{
    static const char *const keywords[] = {"if", "for", "while", "switch", "catch", "constexpr"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (source_is(source, name, keywords[i]))
            return false;
    bool is_name = source_is_name(source, name) || source_is(source, name, ">");
    if (!is_name || !source_is(source, name + 1, "("))
        return false;
    int64_t after = syntax_partner(source, name + 1, 1) + 1;
    after += source_is(source, after, "const");
    after += source_is(source, after, "noexcept");
    return source_is(source, after, "{");
}

void qualifiers_defer(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t at = complaint->token;
    for (; at >= 0 && !starts_definition(source, at); at--)
        if (source_is(source, at, "}"))
            at = syntax_partner(source, at, -1);
    while (at > 0 && !syntax_is_one_of(source, at - 1, ";{}") &&
           !source->tokens.items[at - 1].in_directive)
        at--;
    at += source_is(source, at, "extern") && !source_is_name(source, at + 1) ? 2 : 0;
    at += source_is(source, at, "template") && source_is(source, at + 2, ">") ? 3 : 0;
    for (int64_t word = at; source_is_name(source, word); word++)
        if (strstr(source_spelling(arena, source, word), "inline") ||
            source_is(source, word, "template"))
            return;
    if (!complaint->is_reached)
        syntax_insert_before(arena, source, at,
                             strstr(complaint->text, "to __device__ ")
                                 ? "__HEDDLE_HOST_INLINE__ "
                                 : "__HEDDLE_DEVICE_INLINE__ ");
}

static bool is_declarator(const Source *source, int64_t name)
{
    return source && source_is_name(source, name) && name > 0 &&
           !syntax_is_one_of(source, name - 1, ";{}") &&
           (source_is(source, name + 1, "(") || source_is(source, name, "operator"));
}

static bool has_body(const Source *source, int64_t name)
{
    return source_is(source, syntax_find_after(source, name + 1, ";{"), "{");
}

void qualifiers_join_overloads(Arena *arena, const Complaint *complaint)
{
    Source *earlier = complaint->note_source;
    if (!is_declarator(complaint->source, complaint->token) ||
        !is_declarator(earlier, complaint->note_token) ||
        (has_body(complaint->source, complaint->token) && has_body(earlier, complaint->note_token)))
        return;
    qualify(arena, complaint->source, complaint->token, "__host__ __device__ ");
    qualify(arena, earlier, complaint->note_token, "__host__ __device__ ");
}

void qualifiers_join_template(Arena *arena, const Complaint *complaint)
{
    if (!complaint->note_source ||
        syntax_find_before(complaint->source, complaint->token, "__global__") >= 0 ||
        syntax_find_before(complaint->note_source, complaint->note_token, "__global__") >= 0)
        return;
    qualify(arena, complaint->source, complaint->token, "__host__ __device__ ");
    qualify(arena, complaint->note_source, complaint->note_token, "__host__ __device__ ");
}

void qualifiers_widen_default(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t end = syntax_find_after(source, complaint->token, ";{");
    if (source_is(source, end - 1, "default") && source_is(source, end - 2, "="))
        syntax_insert_before(arena, source, complaint->token, "__host__ __device__ ");
}

void qualifiers_widen_guide(Arena *arena, const Complaint *complaint)
{
    qualify(arena, complaint->source, complaint->token, "__host__ __device__ ");
}

static bool is_unevaluated(const Source *source, int64_t token)
{
    for (int64_t at = token - 1; at >= 0 && !syntax_is_one_of(source, at, ";{}"); at--) {
        if (source_is(source, at, ")"))
            at = syntax_partner(source, at, -1);
        else if (source_is(source, at, "(") &&
                 (source_is(source, at - 1, "sizeof") || source_is(source, at - 1, "decltype")))
            return true;
    }
    return false;
}

void qualifiers_widen_unevaluated(Arena *arena, const Complaint *complaint)
{
    if (complaint->note_source && is_unevaluated(complaint->note_source, complaint->note_token))
        qualify(arena, complaint->source, complaint->token, "__host__ __device__ ");
}

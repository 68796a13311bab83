/* Remedies for source that nvcc accepts and clang does not. */
#include "cc/remedies.h"

#include <string.h>

enum { MAX_STATEMENT_TOKENS = 4096 };

static void insert_before(Arena *arena, Source *source, int64_t token, const char *text)
{
    source_replace(arena, source, token,
                   arena_format(arena, "%s%s", text, source_spelling(arena, source, token)));
}

static bool is_one_of(const Source *source, int64_t token, const char *marks)
{
    for (; *marks; marks++)
        if (source_is(source, token, (const char[]){*marks, 0}))
            return true;
    return false;
}

static bool is_triple(const Source *source, int64_t first, const char *mark)
{
    return source_is(source, first, mark) && source_is(source, first + 1, mark) &&
           source_is(source, first + 2, mark);
}

static void join_triple(Arena *arena, Source *source, int64_t first, const char *joined)
{
    if (source->tokens.items[first + 2].offset == source->tokens.items[first].offset + 2)
        return;
    source_replace(arena, source, first, joined);
    source_replace(arena, source, first + 1, "");
    source_replace(arena, source, first + 2, "");
}

static void mend_launch(Arena *arena, Source *source, int64_t open)
{
    int depth = 0;
    int argument = 0;
    join_triple(arena, source, open, "<<<");
    for (int64_t at = open + 3; at < open + MAX_STATEMENT_TOKENS && depth >= 0; at++) {
        if (!depth && source_is(source, at, ";"))
            return;
        if (!depth && is_triple(source, at, ">") && !source_is(source, at + 3, ">")) {
            join_triple(arena, source, at, ">>>");
            return;
        }
        if (!depth && argument < 2 && source_is(source, at, "{") &&
            (at == open + 3 || source_is(source, at - 1, ",")))
            insert_before(arena, source, at, "dim3");
        argument += !depth && source_is(source, at, ",");
        depth += is_one_of(source, at, "([{") - is_one_of(source, at, ")]}");
    }
}

void remedies_mend_launches(Arena *arena, Source *source)
{
    for (int64_t at = 0; at < source->tokens.count; at++) {
        /* `operator<< <T>` names a template, and <<<<<<< is a merge conflict. */
        if (is_triple(source, at, "<") && !source_is(source, at - 1, "operator") &&
            !source_is(source, at - 1, "<") && !source_is(source, at + 3, "<"))
            mend_launch(arena, source, at);
    }
}

/* The word, if it stands between the start of the statement and this token; else -1. */
static int64_t find_before(const Source *source, int64_t token, const char *word)
{
    for (; token >= 0 && !is_one_of(source, token, ";{}"); token--)
        if (source_is(source, token, word))
            return token;
    return -1;
}

/* `extern __shared__ int s[32]` is a definition to nvcc. */
static void drop_extern(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    source_replace(arena, source, find_before(source, complaint->token, "extern"), "");
}

/* A local `__device__ __shared__`. */
static void drop_device(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t device = find_before(source, complaint->token + 1, "__device__");
    if (source_is(source, device + 1, "__shared__") || source_is(source, device - 1, "__shared__"))
        source_replace(arena, source, device, "");
}

/* `#pragma unroll` before no loop. The complaint is at the statement that follows. */
static void drop_unroll(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t start = complaint->token - 1;
    while (start >= 0 && !source->tokens.items[start].starts_line)
        start--;
    if (!source_is(source, start, "#") || !source_is(source, start + 1, "pragma") ||
        !source_is(source, start + 2, "unroll"))
        return;
    for (; start < complaint->token; start++)
        source_replace(arena, source, start, "");
}

static void give_main_a_type(Arena *arena, const Complaint *complaint)
{
    if (source_is(complaint->source, complaint->token, "main"))
        insert_before(arena, complaint->source, complaint->token, "int ");
}

/* `T a[n] = {0};` with a variable n. The complaint is inside the first brackets. */
static void clear_array(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t name = find_before(source, complaint->token, "[") - 1;
    while (source_is(source, name, "]"))
        name = find_before(source, name, "[") - 1;
    int64_t open = complaint->token;
    while (open < source->tokens.count && !is_one_of(source, open, "{;"))
        open++;
    const char *value = source_spelling(arena, source, open + 1);
    int64_t close = open + 1 + (strspn(value, "0.f") == strlen(value) && strchr(value, '0'));
    if (!source_is_name(source, name) || !source_is(source, open, "{") ||
        !source_is(source, close, "}") || !source_is(source, close + 1, ";"))
        return;
    for (int64_t at = open - source_is(source, open - 1, "="); at < close; at++)
        source_replace(arena, source, at, "");
    const char *array = source_spelling(arena, source, name);
    source_replace(arena, source, close,
                   arena_format(arena, "; __builtin_memset(%s, 0, sizeof %s)", array, array));
}

/* `(int)pointer`. */
static void cast_through_integer(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t close = complaint->token + 1;
    while (source_is_name(source, close))
        close++;
    if (source_is(source, complaint->token, "(") && source_is(source, close, ")"))
        source_replace(arena, source, close, ")(__UINTPTR_TYPE__)");
}

static void qualify(Arena *arena, Source *source, int64_t name, const char *qualifiers)
{
    if (!source || !source_is_name(source, name))
        return;
    while (source_is(source, name - 1, ":") && source_is(source, name - 2, ":") &&
           source_is_name(source, name - 3))
        name -= 3;
    insert_before(arena, source, name, qualifiers);
}

/* nvcc joins the qualifiers of a function's declarations; clang wants them the same on each. */
static void join_qualifiers(Arena *arena, const Complaint *complaint)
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

/* A member that is __device__ in its class, and not where it is defined. */
static void repeat_qualifier(Arena *arena, const Complaint *complaint)
{
    if (complaint->note_source &&
        find_before(complaint->note_source, complaint->note_token, "__device__") >= 0 &&
        find_before(complaint->source, complaint->token, "__device__") < 0)
        qualify(arena, complaint->source, complaint->token, "__device__ ");
}

/* The bracket that matches the one at `token`, in the direction of `step`. */
static int64_t partner(const Source *source, int64_t token, int step)
{
    for (int depth = 0; token >= 0 && token < source->tokens.count; token += step) {
        depth += is_one_of(source, token, "({") - is_one_of(source, token, ")}");
        if (!depth)
            break;
    }
    return token;
}

static bool starts_definition(const Source *source, int64_t name)
{
    static const char *const keywords[] = {"if", "for", "while", "switch", "catch", "constexpr"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (source_is(source, name, keywords[i]))
            return false;
    if (!source_is_name(source, name) || !source_is(source, name + 1, "("))
        return false;
    int64_t after = partner(source, name + 1, 1) + 1;
    after += source_is(source, after, "const");
    after += source_is(source, after, "noexcept");
    return source_is(source, after, "{");
}

/*
 * nvcc only warns of a __host__ __device__ function that calls a host function, until a kernel uses
 * it. clang is as patient with one that is inline, so on the device side it is made so.
 */
static void defer_function(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t at = complaint->token;
    for (; at >= 0 && !starts_definition(source, at); at--)
        if (source_is(source, at, "}"))
            at = partner(source, at, -1);
    while (at > 0 && !is_one_of(source, at - 1, ";{}") &&
           !source->tokens.items[at - 1].in_directive)
        at--;
    at += source_is(source, at, "extern") && !source_is_name(source, at + 1) ? 2 : 0;
    for (int64_t word = at; source_is_name(source, word); word++)
        if (strstr(source_spelling(arena, source, word), "inline") ||
            source_is(source, word, "template"))
            return;
    if (!complaint->is_reached)
        insert_before(arena, source, at, "__HEDDLE_DEVICE_INLINE__ ");
}

void remedies_define_for_device(Arena *arena, Source *source, const char *name)
{
    for (int64_t at = 0; at < source->tokens.count; at++)
        if (source_is(source, at, name) && starts_definition(source, at) &&
            find_before(source, at, "__device__") < 0 && find_before(source, at, "__host__") < 0 &&
            find_before(source, at, "__global__") < 0)
            qualify(arena, source, at, "__host__ __device__ ");
}

void remedies_answer(Arena *arena, const Complaint *complaint)
{
    static const struct {
        const char *text;
        void (*apply)(Arena *arena, const Complaint *complaint);
    } remedies[] = {
        {"cannot be 'extern'", drop_extern},
        {"are not allowed on non-static local variables", drop_device},
        {"loop to follow '#pragma unroll'", drop_unroll},
        {"a type specifier is required", give_main_a_type},
        {"variable-sized object may not be initialized", clear_array},
        {"cast from pointer to smaller type", cast_through_integer},
        {"' cannot overload __", join_qualifiers},
        {"does not match any declaration", repeat_qualifier},
        {"' in __host__ __device__ function", defer_function},
    };
    for (size_t i = 0; complaint->source && complaint->token >= 0 && i < COUNT(remedies); i++)
        if (strstr(complaint->text, remedies[i].text))
            remedies[i].apply(arena, complaint);
}

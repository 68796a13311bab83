/* Remedies for source that nvcc accepts and clang does not. */
#include "cc/remedies.h"

#include <ctype.h>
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
 * nvcc lets a __host__ __device__ function call what only one side has, until the other side uses
 * it. clang is as patient with one that is inline, so on that other side it is made so.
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
        insert_before(arena, source, at,
                      strstr(complaint->text, "to __device__ ") ? "__HEDDLE_HOST_INLINE__ "
                                                                : "__HEDDLE_DEVICE_INLINE__ ");
}

/* The first of these marks from `at` on, outside any brackets that open there; or the macro's end.
 */
static int64_t find_after(const Source *source, int64_t at, const char *marks)
{
    for (int depth = 0; at < source->tokens.count; at++) {
        const Token *token = &source->tokens.items[at];
        if ((!depth && is_one_of(source, at, marks)) ||
            (token->starts_line && at > 0 && token[-1].in_directive && !depth))
            break;
        depth += is_one_of(source, at, "([{") - is_one_of(source, at, ")]}");
    }
    return at;
}

static bool is_declarator(const Source *source, int64_t name)
{
    return source && source_is_name(source, name) && name > 0 &&
           !is_one_of(source, name - 1, ";{}") &&
           (source_is(source, name + 1, "(") || source_is(source, name, "operator"));
}

static bool has_body(const Source *source, int64_t name)
{
    return source_is(source, find_after(source, name + 1, ";{"), "{");
}

/* Declared for the host and again for the device: one function to nvcc, and two to clang. */
static void join_declarations(Arena *arena, const Complaint *complaint)
{
    Source *earlier = complaint->note_source;
    if (!is_declarator(complaint->source, complaint->token) ||
        !is_declarator(earlier, complaint->note_token) ||
        (has_body(complaint->source, complaint->token) && has_body(earlier, complaint->note_token)))
        return;
    qualify(arena, complaint->source, complaint->token, "__host__ __device__ ");
    qualify(arena, earlier, complaint->note_token, "__host__ __device__ ");
}

static int64_t start_of_declaration(const Source *source, int64_t name)
{
    const Token *tokens = source->tokens.items;
    int64_t at = source_is(source, name - 1, "}") ? partner(source, name - 1, -1) : name;
    while (at > 0 && !is_one_of(source, at - 1, ";{}") &&
           !(tokens[at].starts_line && (tokens[at].in_directive || tokens[at - 1].in_directive)))
        at--;
    if (!source_is(source, at, "#"))
        return at;
    at += 3; /* past #define NAME */
    bool has_parameters = source_is(source, at, "(") &&
                          tokens[at].offset == tokens[at - 1].offset + tokens[at - 1].length;
    return has_parameters ? partner(source, at, 1) + 1 : at;
}

/*
 * nvcc does not run the constructor of a __shared__ object. The declaration becomes the members of
 * a struct that is never constructed, and each name a static reference, which no lambda captures.
 */
static void leave_unconstructed(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t start = start_of_declaration(source, complaint->token);
    int64_t end = find_after(source, complaint->token + 1, ";={");
    if (start < 0 || start >= complaint->token || !source_is_name(source, complaint->token) ||
        is_one_of(source, complaint->token - 1, ",(") || is_one_of(source, end, "={") ||
        source_is(source, complaint->token + 1, "("))
        return;
    const char *first = source_spelling(arena, source, complaint->token);
    const char *rest = arena_format(
        arena, "; }; __shared__ __heddle::unconstructed<__members_%s> __shared_%s", first, first);
    for (int64_t at = complaint->token; at < end; at = find_after(source, at + 1, ",;") + 1) {
        at += source_is(source, at, "*");
        const char *name = source_spelling(arena, source, at);
        rest = arena_format(arena, "%s; static constexpr auto &%s = __shared_%s.members.%s", rest,
                            name, first, name);
    }
    for (int64_t at = start; at < complaint->token; at++) {
        bool is_dropped = source_is(source, at, "static") || source_is(source, at, "__shared__") ||
                          source_is(source, at, "__device__");
        const char *kept = is_dropped ? "" : source_spelling(arena, source, at);
        if (at == start)
            kept = arena_format(arena, "struct __members_%s { %s", first, kept);
        if (is_dropped || at == start)
            source_replace(arena, source, at, kept);
    }
    source_replace(arena, source, end - 1,
                   arena_format(arena, "%s%s", source_spelling(arena, source, end - 1), rest));
}

/* `%laneid` in an asm that has operands. Only %n0 is nvcc's own. */
static void double_percents(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t at = complaint->token;
    while (*source_spelling(arena, source, at - 1) == '"')
        at--;
    for (const char *text; *(text = source_spelling(arena, source, at)) == '"'; at++) {
        char *doubled = ARENA_NEW(arena, char, 2 * strlen(text) + 1);
        for (char *end = doubled; *text; *end++ = *text++) {
            if (*text == '%' && text[1] == '%')
                *end++ = *text++;
            else if (*text == '%' && (isalpha((unsigned char)text[1]) || text[1] == '_') &&
                     !(text[1] == 'n' && isdigit((unsigned char)text[2])))
                *end++ = '%';
        }
        source_replace(arena, source, at, doubled);
    }
}

/* Arithmetic on `void *`; see heddle/remedies.h. The complaint is at the operator. */
static void count_bytes(Arena *arena, const Complaint *complaint)
{
    Source *source = complaint->source;
    int64_t at = complaint->token;
    if (!is_one_of(source, at, "+-") ||
        (source_is(source, at + 1, source_spelling(arena, source, at)) &&
         source->tokens.items[at + 1].offset == source->tokens.items[at].offset + 1))
        return;
    if (source_is(source, at + 1, "="))
        source_replace(arena, source, at + 1, "= __heddle::bytewise() =");
    else
        insert_before(arena, source, at, "+ __heddle::bytewise() ");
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
        {REMEDIES_REDECLARED, join_declarations},
        {"initialization is not supported for __shared__", leave_unconstructed},
        {"invalid % escape in inline assembly", double_percents},
        {"arithmetic on a pointer to void", count_bytes},
        {"arithmetic on pointers to void", count_bytes},
    };
    Complaint in_macro = *complaint;
    in_macro.source = complaint->macro_source;
    in_macro.token = complaint->macro_token;
    const Complaint *spelled = in_macro.source ? &in_macro : complaint;
    for (size_t i = 0; spelled->source && spelled->token >= 0 && i < COUNT(remedies); i++)
        if (strstr(complaint->text, remedies[i].text))
            remedies[i].apply(arena, spelled);
}

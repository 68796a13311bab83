/* Lines, registers, labels, and the choice of the next statement. */
#include "generator.h"

#include <stdarg.h>
#include <string.h>

static const struct {
    bool (*write)(Generator *g);
    unsigned families;
    Level level;
} statements[] = {
#define STATEMENT(name, text, weight, families, level) {fuzz_write_##name, families, level},
#define DETAIL(name, text)
#include "constructs.def"
#undef STATEMENT
#undef DETAIL
};

uint32_t fuzz_below(Generator *g, size_t limit)
{
    return (uint32_t)(fuzz_random(&g->state) % limit);
}

bool fuzz_chance(Generator *g, unsigned percent)
{
    return fuzz_below(g, 100) < percent;
}

void fuzz_note(Generator *g, Construct construct)
{
    g->draft.counts[construct]++;
}

static const char *format_text(Generator *g, const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    return arena_string(g->draft.arena, text, strlen(text));
}

const char *fuzz_text(Generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(g, format, arguments);
    va_end(arguments);
    return text;
}

void fuzz_line(Generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    FuzzLine line = {format_text(g, format, arguments), g->function, g->scope.depth, false};
    va_end(arguments);
    LIST_PUSH(g->draft.arena, g->draft.lines, line);
}

void fuzz_end_span(Generator *g, uint32_t first, const char *defines)
{
    LIST_PUSH(g->draft.arena, g->draft.spans, (FuzzSpan){first, g->draft.lines.count, defines});
}

const char *fuzz_register(Generator *g, unsigned bits)
{
    const char *kind = bits == 1 ? "p" : bits == 16 ? "h" : bits == 32 ? "r" : "d";
    return fuzz_text(g, "%%%s%u", kind, g->register_count++);
}

const char *fuzz_define(Generator *g, unsigned bits, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_text(g, format, arguments), *result = fuzz_register(g, bits);
    va_end(arguments);
    int opcode = (int)strcspn(text, " ");
    fuzz_line(g, "%.*s %s,%s;", opcode, text, result, text + opcode);
    fuzz_end_span(g, g->draft.lines.count - 1, result);
    return result;
}

const char *fuzz_label(Generator *g)
{
    return fuzz_text(g, "L%u", g->label_count++);
}

void fuzz_place_label(Generator *g, const char *label)
{
    fuzz_line(g, "%s:", label);
    fuzz_end_span(g, g->draft.lines.count - 1, label);
}

void fuzz_optional_branch(Generator *g, const char *condition, const char *label)
{
    fuzz_line(g, "@%s%s bra %s;", fuzz_chance(g, 50) ? "!" : "", condition, label);
    fuzz_end_span(g, g->draft.lines.count - 1, NULL);
}

static void write_statement(Generator *g)
{
    unsigned families = g->families | (g->scope.depth < MOST_DEPTH && g->budget > 0 ? NESTS : 0);
    uint32_t first = g->draft.lines.count;
    g->budget--;
    for (;;) {
        uint32_t kind = fuzz_below(g, COUNT_OF(statements));
        if (fuzz_below(g, 64) < g->weights[kind] && !(statements[kind].families & ~families) &&
            g->scope.level <= statements[kind].level && statements[kind].write(g)) {
            fuzz_note(g, (Construct)kind);
            fuzz_end_span(g, first, NULL);
            return;
        }
    }
}

void fuzz_statements(Generator *g, unsigned most)
{
    for (unsigned count = 1 + fuzz_below(g, g->budget > 0 ? most : 1); count; count--)
        write_statement(g);
}

void fuzz_nested(Generator *g, Level level, unsigned most)
{
    Scope outer = g->scope;
    if (level > outer.level)
        g->scope.level = level;
    g->scope.depth++;
    fuzz_statements(g, most);
    g->scope = outer;
}

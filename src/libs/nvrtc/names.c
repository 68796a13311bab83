/*
 * Name expressions. Each initialises a pointer at the end of the source, which instantiates what it
 * names. The PTX then spells out the symbol, in one of these forms:
 *
 *     .visible .global .align 8 .u64 __heddle_name_0 = _Z6kernelIiEvPT_;
 *     .visible .global .align 8 .u64 __heddle_name_1 = generic(_ZN5space5tableE);
 */
#include "libs/nvrtc/program.h"

#include <ctype.h>
#include <string.h>

const char *names_request(const Program *program)
{
    const Words *expressions = &program->expressions;
    const char *text = expressions->count ? "\n\n#line 1 \"" NAMES_FILE "\"\n" : "";
    for (uint32_t i = 0; i < expressions->count; i++)
        text = arena_format(program->arena, "%s__device__ auto *__heddle_name_%u = (%s);\n", text,
                            i, expressions->items[i]);
    return text;
}

/* Returns the symbol, or NULL if the pointer is anything else, such as an array's element. */
static const char *take_answer(Arena *arena, char *ptx, uint32_t index)
{
    const char *mark = arena_format(arena, " __heddle_name_%u = ", index);
    char *line = strstr(ptx, mark);
    if (!line)
        return NULL;
    const char *symbol = line + strlen(mark);
    if (word_starts_with(symbol, "generic("))
        symbol += strlen("generic(");
    size_t length = strcspn(symbol, ");+\n");
    const char *end = symbol + length + (symbol[length] == ')');
    if (*end != ';' || isdigit((unsigned char)*symbol))
        return NULL;
    symbol = arena_string(arena, symbol, length);
    while (line > ptx && line[-1] != '\n')
        line--;
    memmove(line, end + 1, strlen(end + 1) + 1);
    return symbol;
}

bool names_collect(Program *program, char *ptx)
{
    program->lowered = ARENA_NEW(program->arena, const char *, program->expressions.count);
    for (uint32_t i = 0; i < program->expressions.count; i++) {
        program->lowered[i] = take_answer(program->arena, ptx, i);
        if (!program->lowered[i]) {
            program->log = arena_format(program->arena,
                                        "%s" NAMES_FILE "(%u): error: \"%s\" is neither a kernel "
                                        "nor the address of a variable\n",
                                        program->log, i + 1, program->expressions.items[i]);
            return false;
        }
    }
    return true;
}

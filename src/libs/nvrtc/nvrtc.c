/* NVRTC's entry points. */
#include "libs/nvrtc/program.h"

#include "cc/clang.h"
#include "support/diagnostic.h"

#include <string.h>

#define RETURN_IF_MEMORY_RUNS_OUT(arena)  \
    jmp_buf failure;                      \
    if (setjmp(failure))                  \
        return NVRTC_ERROR_OUT_OF_MEMORY; \
    arena_on_failure(arena, &failure)

#ifndef NVRTC_MAJOR
#define NVRTC_MAJOR 12
#endif

static const int architectures[] = {CLANG_ARCHITECTURES};

const char *nvrtcGetErrorString(nvrtcResult result)
{
    static const char *const names[] = {
#define __HEDDLE_RESULT(name, number) [number] = #name, // NOLINT(bugprone-reserved-identifier)
#include <heddle/nvrtc_results.def>
    };
    return (size_t)result < COUNT(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = COUNT(architectures);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *list)
{
    if (!list)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(list, architectures, sizeof architectures);
    return NVRTC_SUCCESS;
}

static const char *keep(Arena *arena, const char *text)
{
    return arena_string(arena, text, strlen(text));
}

static nvrtcResult fill(nvrtcProgram *out, Arena *arena, ProgramFile source, int count,
                        const char *const *texts, const char *const *names)
{
    RETURN_IF_MEMORY_RUNS_OUT(arena);
    Program *program = ARENA_NEW(arena, Program, 1);
    *program = (Program){.arena = arena,
                         .source = {keep(arena, source.name), keep(arena, source.text)},
                         .log = "",
                         .ptx = ""};
    for (int i = 0; i < count; i++) {
        if (!texts[i] || !names[i])
            return NVRTC_ERROR_INVALID_INPUT;
        LIST_PUSH(arena, program->headers,
                  (ProgramFile){keep(arena, names[i]), keep(arena, texts[i])});
    }
    *out = program;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int headerCount, const char *const *headers,
                               const char *const *headerNames)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || headerCount < 0 || (headerCount && (!headers || !headerNames)))
        return NVRTC_ERROR_INVALID_INPUT;
    Arena *arena = arena_create();
    if (!arena)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    ProgramFile file = {name && *name ? name : "default_program", source};
    nvrtcResult result = fill(program, arena, file, headerCount, headers, headerNames);
    if (result)
        arena_destroy(arena);
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    arena_destroy((*program)->arena);
    *program = NULL;
    return NVRTC_SUCCESS;
}

static bool is_cancelled(const Program *program)
{
    return program->callback && program->callback(program->payload, NULL) == 1;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (optionCount < 0 || (optionCount && !options))
        return NVRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < optionCount; i++)
        if (!options[i])
            return NVRTC_ERROR_INVALID_INPUT;
    program->was_tried = true;
    program->is_compiled = program->has_cubin = false;
    program->log = program->ptx = "";
    if (is_cancelled(program))
        return NVRTC_ERROR_CANCELLED;
    RETURN_IF_MEMORY_RUNS_OUT(program->arena);
    nvrtcResult result = program_compile(program, optionCount, options);
    return is_cancelled(program) ? NVRTC_ERROR_CANCELLED : result;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *payload, void *),
                                 void *payload)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!callback)
        return NVRTC_ERROR_INVALID_INPUT;
    program->callback = callback;
    program->payload = payload;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (program->was_tried)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    RETURN_IF_MEMORY_RUNS_OUT(program->arena);
    words_add_new(program->arena, &program->expressions, keep(program->arena, expression));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !name)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!program->is_compiled)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    for (uint32_t i = 0; i < program->expressions.count; i++) {
        if (strcmp(program->expressions.items[i], expression) == 0) {
            *name = program->lowered[i];
            return NVRTC_SUCCESS;
        }
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

/* An output that was not made is NULL, and has no bytes. */
static nvrtcResult give_size(const char *text, size_t *size)
{
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = text ? strlen(text) + 1 : 0;
    return NVRTC_SUCCESS;
}

static nvrtcResult give_text(const char *text, char *buffer)
{
    if (text && !buffer)
        return NVRTC_ERROR_INVALID_INPUT;
    if (text)
        memcpy(buffer, text, strlen(text) + 1);
    return NVRTC_SUCCESS;
}

#define OUTPUT(Name, text)                                                      \
    nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *size)        \
    {                                                                           \
        return program ? give_size(text, size) : NVRTC_ERROR_INVALID_PROGRAM;   \
    }                                                                           \
    nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *buffer)              \
    {                                                                           \
        return program ? give_text(text, buffer) : NVRTC_ERROR_INVALID_PROGRAM; \
    }
OUTPUT(ProgramLog, program->log)
OUTPUT(PTX, program->ptx)
OUTPUT(CUBIN, program->has_cubin ? program->ptx : NULL)
OUTPUT(LTOIR, NULL)
OUTPUT(NVVM, NULL)
OUTPUT(OptiXIR, NULL)

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program)
{
    return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}

/* NVRTC has no result that means "not supported". */
static nvrtcResult unsupported(const char *call)
{
    diagnostic_say("%s is not supported", call);
    return NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcGetPCHHeapSize(size_t *size) // NOLINT(readability-non-const-parameter)
{
    (void)size;
    return unsupported(__func__);
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size)
{
    (void)size;
    return unsupported(__func__);
}

// NOLINTNEXTLINE(readability-non-const-parameter)
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size)
{
    (void)program, (void)size;
    return unsupported(__func__);
}

/* The makefile builds this file once for each release of CUDA. */
nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = NVRTC_MAJOR;
    *minor = NVRTC_MAJOR == 12 ? 3 : 0;
    return NVRTC_SUCCESS;
}

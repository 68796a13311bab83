/*
 * A libFuzzer target for the image and PTX readers. Whatever they accept must be valid IR, and
 * whatever they refuse gets one line. A form feed divides the text into sources to link.
 */
#include "ptx/ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void check(bool holds, const Diagnostic *why)
{
    if (holds)
        return;
    diagnostic_print(why);
    abort();
}

static const IrModule *read_image(Arena *arena, const uint8_t *data, size_t size, Diagnostic *why)
{
    PtxSource sources[2];
    if (!ptx_from_image(arena, data, size, 80, &sources[0], why))
        return NULL;
    const char *cut = memchr(sources[0].text, '\f', sources[0].length);
    if (cut) {
        size_t first = (size_t)(cut - sources[0].text);
        sources[1] = (PtxSource){"second", cut, sources[0].length - first};
        sources[0].length = first;
    }
    return ptx_read(arena, sources, cut ? 2 : 1, why);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) // NOLINT(misc-use-internal-linkage)
{
    Arena *arena = arena_create();
    Diagnostic why = {0};
    const IrModule *module = read_image(arena, data, size, &why);
    check(module || (why.text[0] && !strchr(why.text, '\n')), &why);
    for (uint32_t i = 0; module && i < module->functions.count; i++) {
        IrFunction *function = module->functions.items[i];
        check(function->unsupported || ir_validate(function, &why), &why);
    }
    arena_destroy(arena);
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const char *const opcodes[] = {
#define INSTRUCTION(opcode, ...) opcode,
#include "ptx/instructions.def"
#undef INSTRUCTION
};

static const char *const modifiers[] = {
    "pred", "b8",     "s8",        "u4",       "s16",   "b16",   "s32",    "u32", "b64",
    "s64",  "b128",   "s16x2",     "f16",      "bf16",  "f16x2", "bf16x2", "f32", "f32x2",
    "f64",  "tf32",   "e4m3",      "e5m2x2",   "rz",    "rm",    "rni",    "rna", "ftz",
    "sat",  "relu",   "satfinite", "cc",       "wide",  "hi",    "approx", "v2",  "v4",
    "v8",   "shared", "local",     "param",    "const", "add",   "cas",    "and", "lt",
    "sync", "m8n8k4", "m16n8k64",  "m32n8k16", "x4"};

static const char *const operands[] = {"%p0", "!%p1",    "%t0",  "%w0",     "%tid.x", "_",
                                       "0",   "-1",      "1.5",  "[%w1+4]", "[0]",    "{%t0,%t1}",
                                       "{}",  "%t0|%p0", "form", "in_base"};

#define PICK(words) (words)[(size_t)rand_r(&seed) % (sizeof(words) / sizeof(words)[0])]

/* Changing bytes seldom gets past the parser, so most mutations put one word for another. */
// NOLINTNEXTLINE(misc-use-internal-linkage)
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (size < 2 || rand_r(&seed) % 4 == 0)
        return LLVMFuzzerMutate(data, size, capacity);
    size_t start = size - 1 - (size_t)rand_r(&seed) % ((size_t)rand_r(&seed) % (size - 1) + 1);
    while (start > 1 && (isalnum(data[start - 1]) || data[start - 1] == '%'))
        start--;
    size_t end = start;
    while (end < size && (isalnum(data[end]) || data[end] == '%'))
        end++;
    const char *word = end < size && data[end] == '.' ? PICK(opcodes) : PICK(operands);
    word = data[start - 1] == '.' ? PICK(modifiers) : word;
    size_t length = strlen(word), after = size - end;
    if (start + length + after > capacity)
        return size;
    memmove(data + start + length, data + end, after);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)word[i];
    return start + length + after;
}

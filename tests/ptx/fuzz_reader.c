/*
 * A libFuzzer target for the image and PTX readers. Whatever they accept must be valid IR, and
 * whatever they refuse gets one line. A form feed divides the text into sources to link.
 */
#include "ptx/ptx.h"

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

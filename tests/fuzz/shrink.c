/* Makes a failing case small, by taking out spans for as long as it still fails. */
#include "draft.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool has_word(const char *text, const char *word)
{
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        if (!isalnum((unsigned char)at[strlen(word)]))
            return true;
    return false;
}

/* Registers belong to their function; other names are unique. A declaration is no use. */
static bool is_used(const FuzzDraft *draft, FuzzSpan span)
{
    const FuzzLine *lines = draft->lines.items;
    uint32_t count = draft->lines.count, function = lines[span.first].function;
    for (uint32_t i = span.end % count; i != span.first; i = (i + 1) % count)
        if (!lines[i].removed && lines[i].function &&
            (span.defines[0] != '%' || lines[i].function == function) &&
            has_word(lines[i].text, span.defines))
            return true;
    return false;
}

static bool remove_span(FuzzDraft *draft, FuzzSpan span)
{
    bool changed = false;
    for (uint32_t i = span.first; i < span.end; i++) {
        changed |= !draft->lines.items[i].removed;
        draft->lines.items[i].removed = true;
    }
    return changed;
}

void fuzz_draft_finish(FuzzDraft *draft, FuzzCase *test)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = draft->spans.count; i--;) {
            FuzzSpan span = draft->spans.items[i];
            if (span.defines && !draft->lines.items[span.first].removed && !is_used(draft, span))
                changed |= remove_span(draft, span);
        }
    }
    test->launch = draft->launch;
    size_t length = 0;
    for (uint32_t i = 0; i < draft->lines.count; i++) {
        FuzzLine line = draft->lines.items[i];
        if (!line.removed)
            length += (size_t)snprintf(test->text + length, sizeof test->text - length, "%*s%s\n",
                                       (int)line.depth * 2, "", line.text);
        if (length >= sizeof test->text)
            abort();
    }
}

typedef struct {
    FuzzDraft *draft;
    FuzzCase *test;
    bool (*still_fails)(void *);
    void *context;
    FuzzLaunch best_launch;
    FuzzLine *best_lines;
} Shrinker;

/* Keeps the draft's changes if the case still fails, and otherwise undoes them. */
static bool try_draft(Shrinker *shrinker)
{
    FuzzDraft *draft = shrinker->draft;
    size_t size = draft->lines.count * sizeof(FuzzLine);
    fuzz_draft_finish(draft, shrinker->test);
    if (shrinker->still_fails(shrinker->context)) {
        shrinker->best_launch = draft->launch;
        memcpy(shrinker->best_lines, draft->lines.items, size);
        return true;
    }
    draft->launch = shrinker->best_launch;
    memcpy(draft->lines.items, shrinker->best_lines, size);
    return false;
}

static void shrink_grid(Shrinker *shrinker)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t *size = &shrinker->draft->launch.grid[axis];
        for (uint32_t smaller = 1; smaller < *size; smaller *= 2) {
            *size = smaller;
            try_draft(shrinker);
        }
    }
}

/* Outer and later spans first. Each try costs a compilation, so a success doubles the next bite. */
static bool shrink_text(Shrinker *shrinker)
{
    FuzzDraft *draft = shrinker->draft;
    bool shrunk = false;
    for (uint32_t next = draft->spans.count, bite = 4; next;) {
        uint32_t index = next, taken = 0;
        while (index && taken < bite) {
            FuzzSpan span = draft->spans.items[--index];
            taken += !span.defines && remove_span(draft, span);
        }
        bool kept = taken && try_draft(shrinker);
        shrunk |= kept;
        if (kept || taken <= 1)
            next = index;
        bite = kept ? bite * 2 : (taken + 1) / 2;
    }
    return shrunk;
}

void fuzz_shrink(FuzzDraft *draft, FuzzCase *test, bool (*still_fails)(void *), void *context)
{
    Shrinker shrinker = {
        draft,
        test,
        still_fails,
        context,
        draft->launch,
        arena_copy(draft->arena, draft->lines.items, draft->lines.count * sizeof(FuzzLine))};
    do
        shrink_grid(&shrinker);
    while (shrink_text(&shrinker));
    fuzz_draft_finish(draft, test);
}

/* The memory that a case starts with, and cases as files. */
#include "case.h"

#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Steele, Lea and Flood's SplitMix64. */
uint64_t fuzz_random(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

static void fill(uint64_t *state, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i + sizeof(uint64_t) <= size; i += sizeof(uint64_t)) {
        uint64_t word = fuzz_random(state);
        memcpy(bytes + i, &word, sizeof word);
    }
}

void fuzz_fill_memory(const FuzzLaunch *launch, uint8_t *in, uint8_t *out)
{
    uint64_t state = ~launch->seed;
    fill(&state, in, FUZZ_IN_SIZE);
    memset(out, 0, FUZZ_ZEROED);
    fill(&state, out + FUZZ_ZEROED, launch->out_size - FUZZ_ZEROED);
}

static const struct {
    const char *name;
    size_t offset;
    unsigned count;
} fields[] = {
    {" width", offsetof(FuzzLaunch, gang_width), 1},
    {" grid", offsetof(FuzzLaunch, grid), 3},
    {" block", offsetof(FuzzLaunch, block), 3},
    {" chunk", offsetof(FuzzLaunch, chunk), 1},
    {" shared", offsetof(FuzzLaunch, dynamic_shared_size), 1},
    {" out", offsetof(FuzzLaunch, out_size), 1},
    {" scalars", offsetof(FuzzLaunch, scalars), FUZZ_SCALARS},
};

void fuzz_case_print(FILE *out, const FuzzCase *test)
{
    fprintf(out, "// seed %" PRIu64, test->launch.seed);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        const uint32_t *numbers = (const uint32_t *)&test->launch + fields[i].offset / 4;
        fputs(fields[i].name, out);
        for (unsigned k = 0; k < fields[i].count; k++)
            fprintf(out, " %u", numbers[k]);
    }
    fprintf(out, " target %s\n%s", test->launch.target, test->text);
}

static bool skip(char **cursor, const char *word)
{
    if (strncmp(*cursor, word, strlen(word)) != 0)
        return false;
    *cursor += strlen(word);
    return true;
}

static bool parse(FuzzCase *test, char *cursor)
{
    FuzzLaunch *launch = &test->launch;
    if (!skip(&cursor, "// seed"))
        return false;
    launch->seed = strtoull(cursor, &cursor, 10);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (!skip(&cursor, fields[i].name))
            return false;
        for (unsigned k = 0; k < fields[i].count; k++)
            ((uint32_t *)launch)[fields[i].offset / 4 + k] = (uint32_t)strtoul(cursor, &cursor, 10);
    }
    if (!skip(&cursor, " target ") || launch->out_size < FUZZ_ZEROED || launch->out_size % 256)
        return false;
    int length = (int)strcspn(cursor, "\r\n");
    snprintf(launch->target, sizeof launch->target, "%.*s", length, cursor);
    cursor += length;
    cursor += strspn(cursor, "\r\n");
    return snprintf(test->text, sizeof test->text, "%s", cursor) < FUZZ_TEXT_SIZE;
}

bool fuzz_case_read(FuzzCase *test, const char *path, Diagnostic *why)
{
    char *text = file_read(path, NULL);
    if (!text)
        return diagnostic_set(why, "%s: %s", path, strerror(errno));
    bool parsed = parse(test, text);
    free(text);
    return parsed || diagnostic_set(why, "%s:1: not a case that the fuzzer saved", path);
}

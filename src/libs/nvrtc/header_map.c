/*
 * A program's header is found by exactly the name in the #include, whatever slashes and dots it
 * has. clang does that with a header map: a hash table, probed in order, of offsets into its
 * strings.
 */
#include "libs/nvrtc/program.h"

#include <string.h>
#include <strings.h>

typedef struct {
    uint32_t name, prefix, suffix; /* the path is the last two, joined; a name of 0 is a gap */
} Bucket;

typedef struct {
    uint32_t magic;
    uint16_t version, reserved;
    uint32_t strings, count, bucket_count, longest_path;
    Bucket buckets[];
} HeaderMap;

static uint32_t hash(const char *name)
{
    uint32_t sum = 0;
    for (; *name; name++)
        sum += (uint32_t)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name) * 13;
    return sum;
}

const void *header_map_create(Program *program, const char *const *roots, size_t *size)
{
    enum { MAGIC = 'h' << 24 | 'm' << 16 | 'a' << 8 | 'p' };
    uint32_t buckets = 2;
    while (buckets < 2 * program->headers.count)
        buckets *= 2;
    size_t start = sizeof(HeaderMap) + buckets * sizeof(Bucket);
    *size = start + 1;
    for (uint32_t i = 0; i < program->headers.count; i++)
        *size += strlen(program->headers.items[i].name) + strlen(roots[i]) + 2;
    HeaderMap *map = arena_allocate(program->arena, 1, *size);
    *map = (HeaderMap){MAGIC, 1, 0, (uint32_t)start, 0, buckets, 0};
    char *strings = (char *)map + start, *end = strings + 1;
    for (uint32_t i = 0; i < program->headers.count; i++) {
        const char *name = program->headers.items[i].name;
        uint32_t at = hash(name) % buckets;
        while (map->buckets[at].name && strcasecmp(strings + map->buckets[at].name, name) != 0)
            at = (at + 1) % buckets;
        Bucket *bucket = &map->buckets[at];
        if (bucket->name && strcmp(strings + bucket->name, name) != 0) {
            program->log = arena_format(program->arena,
                                        "nvrtc: error: headers whose names differ only in case are "
                                        "not supported: \"%s\" and \"%s\"\n",
                                        strings + bucket->name, name);
            return NULL;
        }
        if (bucket->name) /* of two with one name, the first counts */
            continue;
        bucket->name = bucket->suffix = (uint32_t)(end - strings);
        end = stpcpy(end, name) + 1;
        bucket->prefix = (uint32_t)(end - strings);
        end = stpcpy(end, roots[i]) + 1;
        map->count++;
    }
    return map;
}

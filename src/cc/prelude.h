/*
 * cuda_runtime.h, precompiled and kept in the disk cache. Every CUDA source starts with it, and
 * parsing it, twice, is most of the time that a small program takes to compile.
 */
#ifndef HEDDLE_CC_PRELUDE_H
#define HEDDLE_CC_PRELUDE_H

#include "cc/build.h"
#include "support/cache.h"

typedef enum { SIDE_DEVICE, SIDE_HOST, SIDE_COUNT } Side;

typedef struct {
    CacheEntry entries[SIDE_COUNT];
    const char *paths[SIDE_COUNT]; /* NULL where the header must be parsed */
} Prelude;

/* Never fails: without a path the compilation only takes longer. `renew` ignores the cache. */
void prelude_open(Build *build, Prelude *prelude, bool with_host_side, bool renew);
void prelude_close(Prelude *prelude);

/* Whether the user's folders hold a header with the name of one of the system's among `files`. */
bool prelude_is_shadowed(const Build *build, const Words *files);

#endif

/* The build cache of `heddle run`. */
#ifndef HEDDLE_CLI_PROGRAM_H
#define HEDDLE_CLI_PROGRAM_H

#include "cc/options.h"
#include "support/cache.h"

/*
 * Points `entry` at the executable for these flags, building it if the cache has none. Reports a
 * failure. The caller closes the entry either way.
 */
bool program_obtain(Arena *arena, const Words *flags, Options options, CacheEntry *entry);

#endif

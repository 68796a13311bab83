/* What the tools' commands share with `heddle run`. */
#ifndef HEDDLE_CLI_RUN_H
#define HEDDLE_CLI_RUN_H

#include "cli/environment.h"
#include "support/cache.h"

/*
 * Builds the sources, and gives the program's arguments, which end with NULL. Reports a failure.
 * The caller closes the entry either way.
 */
bool run_build(Arena *arena, const Arguments *arguments, Words *command, CacheEntry *entry);

/* Says why the command after `--` did not start. */
void run_say_failure(const char *program, int error);

#endif

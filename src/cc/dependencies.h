/* Make rules: reading the ones clang writes, and writing the ones -M and its kin ask for. */
#ifndef HEDDLE_CC_DEPENDENCIES_H
#define HEDDLE_CC_DEPENDENCIES_H

#include "cc/build.h"

/* Has the command write a rule, and returns the file it will be in. */
const char *dependencies_request(Build *build, Words *command);
/* Adds the rule's files. A compiler that failed may have written none. */
void dependencies_read(const Build *build, const char *rule, Words *files);

bool dependencies_is_installed(const Build *build, const char *path); /* the system's or Heddle's */
bool dependencies_is_system(const Build *build, const char *path);    /* or below an -isystem */

/* The first file is the source. Appends to `rules`. */
const char *dependencies_format(const Build *build, const char *rules, const char *target,
                                const Words *files);

#endif

/* Files that appear whole or not at all. After any failure or signal, the old file is unchanged. */
#pragma once

#include <stdio.h>

/* Write to the stream with no checks: output_close makes them. The path "-" is standard output. */
FILE *output_open(const char *path);
void output_close(FILE *stream);

/* Fails now if the file could not be made later, so that no long run is lost. Null is ignored. */
void output_check(const char *path);

/* With its parents. */
void output_make_folder(const char *path);

/* Removes the files that are still open. Safe in a signal handler. */
void output_abandon(void);

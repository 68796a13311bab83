/* Why something failed: described once where it is found, printed by whoever gives up. */
#ifndef HEDDLE_SUPPORT_DIAGNOSTIC_H
#define HEDDLE_SUPPORT_DIAGNOSTIC_H

#include <stdbool.h>

typedef struct {
    char text[1024]; /* one line: the place, the cause and, if there is one, the cure */
    bool out_of_memory;
} Diagnostic;

/* Both return false, so that a failing function can end with `return diagnostic_set(...)`. */
bool diagnostic_set(Diagnostic *why, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool diagnostic_out_of_memory(Diagnostic *why);

/* Both write "heddle: TEXT" as one line to standard error. */
void diagnostic_print(const Diagnostic *why);
void diagnostic_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif

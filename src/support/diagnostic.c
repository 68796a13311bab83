/* Diagnostics: formatting and printing. */
#include "support/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>

bool diagnostic_set(Diagnostic *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return false;
}

bool diagnostic_out_of_memory(Diagnostic *why)
{
    why->out_of_memory = true;
    return diagnostic_set(why, "out of memory");
}

void diagnostic_print(const Diagnostic *why)
{
    diagnostic_say("%s", why->text);
}

void diagnostic_say(const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s\n", text);
}

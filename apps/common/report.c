/* Results as JSON. */
#include "common/common.h"

#include <math.h>
#include <stdarg.h>

enum { REPORT_VERSION = 1 };

json_t *report_create(const char *command)
{
    return json_pack("{s:i, s:s, s:s, s:o}", "version", REPORT_VERSION, "application", app_name(),
                     "command", command, "device", report_text(device_name()));
}

void report_add(json_t *report, const char *format, ...)
{
    json_error_t error;
    va_list arguments;
    va_start(arguments, format);
    json_t *members = json_vpack_ex(&error, 0, format, arguments);
    va_end(arguments);
    if (!members || json_object_update_new(report, members))
        app_fail("cannot put the results in JSON: %s", error.text);
}

json_t *report_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *report_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_null();
}

void report_write(json_t *report, const char *path)
{
    if (path) {
        FILE *stream = output_open(path);
        json_dumpf(report, stream, JSON_INDENT(2));
        fputc('\n', stream);
        output_close(stream);
    }
    json_decref(report);
}

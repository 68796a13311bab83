/* What `heddle precision` reports beyond findings: causes, and the digits of each line's stores. */
#ifndef HEDDLE_TOOLS_PRECISION_REPORT_DIGITS_H
#define HEDDLE_TOOLS_PRECISION_REPORT_DIGITS_H

#include "tools/report/report.h"

/*
 * Prints all but the summary of a gathered report, and returns the members that its JSON gains.
 * A cancellation that led to a finding becomes one itself.
 */
struct json_t *digits_report(Report *report, FILE *out);

#endif

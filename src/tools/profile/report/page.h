/* The parts of the HTML page. It has no script, and all text from the program goes through
 * page_text(). */
#ifndef HEDDLE_TOOLS_PROFILE_REPORT_PAGE_H
#define HEDDLE_TOOLS_PROFILE_REPORT_PAGE_H

#include "tools/profile/report/profile.h"

/* Fit for an element or a quoted attribute. */
const char *page_text(Arena *arena, const char *text);

/* charts.c */
void page_roofline(Profile *profile, FILE *out);
void page_occupancy(Profile *profile, const KernelProfile *kernel, FILE *out);
void page_timeline(Profile *profile, FILE *out);

/* warp.c */
void page_warp(const Example *example, FILE *out);

#endif

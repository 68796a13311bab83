/* The memory that a library's call uses. */
#ifndef HEDDLE_TOOLS_CHECK_TASKS_H
#define HEDDLE_TOOLS_CHECK_TASKS_H

#include "tools/check/order.h"

/* See device/tool.h. Each takes the lock itself. */
void *tasks_submitting(const char *name);
void tasks_use(void *note, const HeddleRange *slice, size_t length);

#endif

/* Work that kernels submit: the device's events, and its order within one launch by the host. */
#ifndef HEDDLE_TOOLS_CHECK_CHILDREN_H
#define HEDDLE_TOOLS_CHECK_CHILDREN_H

#include "tools/check/grid.h"

/* Before each call of the runtime, and with NULL after it. */
void children_calling(const InterpGroup *group);

void children_report_failure(const char *call, const char *name, const char *text);

/* The rest need the lock. */
Operation *children_create(Operation *parent, const ChildPlace *place);

/* For a grid that has ended, against what its parent did after the launch or beside it. */
void children_check_parent(Grid *child);

#endif

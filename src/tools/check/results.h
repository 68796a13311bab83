/* Unset values that reach the host, and its reads of them. */
#ifndef HEDDLE_TOOLS_CHECK_RESULTS_H
#define HEDDLE_TOOLS_CHECK_RESULTS_H

#include "tools/check/order.h"

/* A quick test of the bytes, without the lock: false if a read of them is surely no fault. */
bool results_look_unset(uintptr_t address, size_t size);

/* These need the lock. The first follows a copy of one row into memory that the host can read. */
void results_copy(const Operation *copy, const Object *from, uintptr_t source, uintptr_t target,
                  size_t size);
/* `object` is NULL for the host's own memory. */
void results_check_read(const Object *object, uintptr_t address, size_t size, const void *caller);

#endif

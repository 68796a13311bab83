/* What the rest of the driver tells the memory pools. */
#ifndef HEDDLE_DRIVER_POOLS_H
#define HEDDLE_DRIVER_POOLS_H

#include "device/memory.h"

/* What all processes know a pool by. 0 for NULL, and for a pool that cannot be shared. */
uint64_t pools_identity(const MemoryPool *pool);

/* The program has freed this allocation, which may or may not be a pool's. */
void pools_note_free(const Allocation *allocation);

/* The device's primary context has closed. */
void pools_reset(int device);

#endif

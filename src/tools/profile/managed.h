/* Where the pages of managed memory would be if the device were a GPU, and what moves them. */
#ifndef HEDDLE_TOOLS_PROFILE_MANAGED_H
#define HEDDLE_TOOLS_PROFILE_MANAGED_H

#include "device/memory.h"
#include "device/transfer.h"
#include "tools/profile/record.h"

void managed_touch_on_device(uintptr_t start, size_t size, bool writes, int device,
                             const KernelRecord *kernel, const Site *site);

/* Whether a kernel there could move any page. */
bool managed_is_away_from(int device);

/* The rest are as in device/profiler.h. */
void managed_allocated(const Allocation *allocation);
void managed_freed(const Allocation *allocation);
void managed_advised(const Allocation *allocation);
void managed_prefetching(Stream *stream, uintptr_t start, size_t size, int device);
void managed_filling(Stream *stream, const Transfer *transfer);
void managed_host_access(uintptr_t address, size_t size, unsigned flags, const void *caller);

#endif

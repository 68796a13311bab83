/*
 * The samples of all memory, by the host's address. Only the thread that runs the device's work
 * reads them; any thread may forget memory that no work uses.
 */
#ifndef HEDDLE_TOOLS_PRECISION_SHADOW_H
#define HEDDLE_TOOLS_PRECISION_SHADOW_H

#include "tools/precision/samples.h"

/*
 * These take 1, 2, 4 or 8 aligned bytes. Samples hold only while memory has the bits that they were
 * written with, which notices what the host or an unobserved kernel has changed.
 */
void shadow_write(uintptr_t address, unsigned size, Word word);
bool shadow_read(uintptr_t address, unsigned size, Samples *samples); /* false if there are none */

/* What was last written, without a look at the memory itself. */
bool shadow_recall(uintptr_t address, unsigned size, Samples *samples, uint64_t *bits);

void shadow_forget(uintptr_t start, size_t size);
void shadow_copy(uintptr_t to, uintptr_t from, size_t size);

#endif

/*
 * Finds the commonest mistake of all: the host's own memory given to a kernel. A GPU faults on it,
 * while a CPU would run on, so such a launch must have each access checked.
 */
#ifndef HEDDLE_DEVICE_POINTERS_H
#define HEDDLE_DEVICE_POINTERS_H

#include "ir/kernel.h"

/* The offsets of the eight-byte words of a kernel's parameters from which it makes addresses. */
typedef struct {
    uint32_t *offsets; /* for the caller to free */
    uint32_t count;
} Pointers;

bool pointers_find(const IrKernel *kernel, Pointers *pointers); /* false when there is no memory */

/* The first of them that holds an address of the host's own memory, or 0. */
uint64_t pointers_to_host(const Pointers *pointers, const void *parameters);

#endif

/* What a running kernel does with streams and events, and the work that it submits to them. */
#ifndef HEDDLE_DEVICE_CHILDREN_H
#define HEDDLE_DEVICE_CHILDREN_H

#include "device/kernel.h"
#include "device/transfer.h"
#include "ir/helpers.h"

#include <driver_types.h>

/* All are called between guard_hold() and guard_release(), and read nothing of the kernel's. */

/* The request is within the device's limits, and its arguments are packed. */
cudaError_t children_launch(const IrCaller *caller, const LaunchRequest *request, uint64_t stream);
cudaError_t children_transfer(const IrCaller *caller, const Transfer *transfer, uint64_t stream);

/* The address of a word that counts the unfinished work of the caller's block; 0: no memory. */
uint64_t children_unfinished(const IrCaller *caller);

cudaError_t children_create_handle(const IrCaller *caller, bool is_event, uint64_t *handle);
cudaError_t children_destroy_handle(const IrCaller *caller, bool is_event, uint64_t handle);
cudaError_t children_record(const IrCaller *caller, uint64_t event, uint64_t stream);
cudaError_t children_wait(const IrCaller *caller, uint64_t stream, uint64_t event);

/* The calling thread's last error. */
cudaError_t children_error(const IrCaller *caller);
void children_set_error(const IrCaller *caller, cudaError_t error);

Function *children_parent(const IrCaller *caller);

#endif

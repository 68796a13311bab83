/* The runtime's calls as kernels make them. */
#ifndef HEDDLE_DRIVER_KERNEL_CALLS_H
#define HEDDLE_DRIVER_KERNEL_CALLS_H

#include "ir/helpers.h"

/* IR_HELPER_RUNTIME, inside guard_run(). */
uint64_t kernel_calls_serve(const IrCaller *caller, const uint64_t *operands);

#endif

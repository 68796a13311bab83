/* How many registers a kernel would take on a GPU. Only NVIDIA's assembler knows; this estimates.
 */
#ifndef HEDDLE_IR_REGISTERS_H
#define HEDDLE_IR_REGISTERS_H

#include "ir/kernel.h"

/* For each thread, with no bound applied. It may exceed what any card allows. */
uint32_t ir_estimate_registers(Arena *scratch, const IrKernel *kernel);

#endif

/* The driver's part of `heddle debug`. docs/architecture.md says how the parts fit. */
#ifndef HEDDLE_TOOLS_DEBUG_DEBUG_H
#define HEDDLE_TOOLS_DEBUG_DEBUG_H

#define DEBUG_VARIABLE "HEDDLE_DEBUGGED"

/* Becomes the device's debugger if that variable is set. */
void debug_attach(void);

#endif

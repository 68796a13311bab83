/* The mirrors that the program holds, one for each source. */
#ifndef HEDDLE_TOOLS_DEBUG_UNITS_H
#define HEDDLE_TOOLS_DEBUG_UNITS_H

#include "interp/machine.h"
#include "support/mirror.h"

/* NULL if the program has none with that id. */
const MirrorUnit *units_find(uint32_t id);

/* Points every mirror's variables, threadIdx among them, at those that this thread sees. */
void units_bind(const InterpMachine *machine, uint32_t thread);

#endif

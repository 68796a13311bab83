/* Which thread gdb sees, and which warps and blocks may run meanwhile. */
#ifndef HEDDLE_TOOLS_DEBUG_FOCUS_H
#define HEDDLE_TOOLS_DEBUG_FOCUS_H

#include "tools/debug/blocks.h"

void focus_note(Block *block, const InterpGroup *group, Event event);
bool focus_steer(Block *block); /* as InterpObserver's */
void focus_forget(const Block *block);

/* Stops gdb in this thread. The block's threads can be looked at, but none will move again. */
void focus_show_fault(Block *block, uint32_t thread);

#endif

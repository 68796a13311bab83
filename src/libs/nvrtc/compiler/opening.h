/* Precompiles the #include lines that a source opens with. */
#ifndef HEDDLE_LIBS_NVRTC_COMPILER_OPENING_H
#define HEDDLE_LIBS_NVRTC_COMPILER_OPENING_H

#include "cc/options.h"

/* Moves what lines it can from the source file into the prelude. The program has no headers of its
 * own. False if the file could not be written. */
bool opening_move(Arena *arena, Options *options);

#endif

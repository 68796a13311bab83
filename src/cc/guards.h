/* The remedy for device functions that are declared only where __CUDA_ARCH__ is defined. */
#ifndef HEDDLE_CC_GUARDS_H
#define HEDDLE_CC_GUARDS_H

#include "cc/source.h"

/*
 * clang's host side instantiates device templates, and nvcc's does not. If the messages miss a
 * function that such a condition hides, this opens the condition to the host side.
 */
void guards_open(Arena *arena, Source *source, const char *messages);

#endif

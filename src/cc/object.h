/* The one change that is made to a host object after clang has written it. */
#ifndef HEDDLE_CC_OBJECT_H
#define HEDDLE_CC_OBJECT_H

#include <stddef.h>

/*
 * clang registers a file's kernels after that file's static constructors, and nvcc before them, so
 * that they can launch kernels. This moves the registration to the front of .init_array.
 * Anything but a 64-bit ELF object with such a constructor is left as it is.
 */
void object_register_first(char *bytes, size_t size);

#endif

/* The compiler driver: `heddle cc`, also installed as nvcc. */
#ifndef HEDDLE_CC_CC_H
#define HEDDLE_CC_CC_H

#include "cc/options.h"

/* Takes the arguments after the command's name, and returns the exit status. */
int cc_main(int count, char **arguments);

/* Does what the options ask, but for running. `files_read` receives every input, direct or not. */
bool cc_build(Arena *arena, const Options *options, Words *files_read);

#endif

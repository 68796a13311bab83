/* Compiling one source. */
#ifndef HEDDLE_CC_COMPILE_H
#define HEDDLE_CC_COMPILE_H

#include "cc/build.h"

/* `phase` is one of those with an output for each source. `files` receives all that was read. */
bool compile_source(Build *build, const Input *input, Phase phase, const char *output,
                    Words *files);

#endif

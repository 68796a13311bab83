/* Linking: programs, shared libraries, archives and relocatable device code. */
#ifndef HEDDLE_CC_LINK_H
#define HEDDLE_CC_LINK_H

#include "cc/build.h"

bool link_program(Build *build, const Words *objects, const char *output);
bool link_archive(Build *build, const Words *objects, const char *output);
bool link_device_code(Build *build, const Words *objects, const char *output);
/* The same as a fat binary, which is all that -dlink makes with -cubin or -fatbin. */
bool link_device_image(Build *build, const Words *objects, const char *output);

#endif

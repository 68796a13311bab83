/* For programs that name this header to get CUDA's qualifiers. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#include "heddle/qualifiers.h"

#endif

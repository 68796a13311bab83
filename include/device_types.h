/* For programs that name this header. cuda_runtime.h has all that it would declare. */
#ifndef __DEVICE_TYPES_H__
#define __DEVICE_TYPES_H__

#include "cuda_runtime.h"

#endif

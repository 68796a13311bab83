/* For programs that name this header. cuda_runtime.h has all that it would declare. */
#ifndef __HOST_CONFIG_H__
#define __HOST_CONFIG_H__

#include "cuda_runtime.h"

#endif

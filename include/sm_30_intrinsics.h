/* For programs that name this header. cuda_runtime.h has all that it would declare. */
#ifndef __SM_30_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__

#include "cuda_runtime.h"

#endif

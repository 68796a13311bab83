/* threadIdx and its kin. A host compiler, such as an editor's, sees them as plain variables. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if defined(__CUDA__) && (defined(__clang__) || defined(__CUDACC_RTC__))
#include "heddle/built_in_variables.h"
#else
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;
#endif

#endif

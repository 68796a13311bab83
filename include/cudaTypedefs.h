/* Types of pointers to the driver's calls, for those that programs usually look up while they run.
 */
#ifndef CUDATYPEDEFS_H
#define CUDATYPEDEFS_H

#include "cuda.h"

#define __HEDDLE_POINTER(name, release) \
    typedef __typeof__(&name) PFN_##name, PFN_##name##_v##release;
__HEDDLE_POINTER(cuDriverGetVersion, 2020)
__HEDDLE_POINTER(cuGetErrorName, 6000)
__HEDDLE_POINTER(cuGetErrorString, 6000)
__HEDDLE_POINTER(cuInit, 2000)
__HEDDLE_POINTER(cuLaunchKernel, 4000)
__HEDDLE_POINTER(cuLaunchKernelEx, 11060)
__HEDDLE_POINTER(cuTensorMapEncodeIm2col, 12000)
__HEDDLE_POINTER(cuTensorMapEncodeTiled, 12000)
__HEDDLE_POINTER(cuTensorMapReplaceAddress, 12000)
#undef __HEDDLE_POINTER

#endif

/* The CUDA runtime, for C, C++ and CUDA. Every CUDA source file gets it without asking. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "heddle/runtime_graph_overloads.h"
#include "heddle/runtime_overloads.h"
#endif

#if defined(__CUDACC__) && defined(__CUDA__)
#include "heddle/device.h"

#include "cuda_device_runtime_api.h"
#endif

#endif

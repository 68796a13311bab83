/* Cooperative groups: the threads that work together, as a value. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#include "cuda_runtime.h"

#ifdef __CUDA__
#include "heddle/groups/partitions.h"
#endif

#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
/* NVIDIA's header brings these in, and programs count on it. */
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#endif

#endif

/* CUDA's qualifiers: attributes in CUDA mode, and harmless in plain C and C++. */
#ifndef HEDDLE_QUALIFIERS_H
#define HEDDLE_QUALIFIERS_H

#include "old_spellings.h"

#if defined(__clang__) && defined(__CUDA__)

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#ifdef __HEDDLE_HIDE_STUBS__ /* or gdb would also stop where the host launches a kernel */
#define __global__ __attribute__((global, nodebug))
#else
#define __global__ __attribute__((global))
#endif
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* clang ignores its own "managed" attribute in CUDA mode; the compiler driver acts on this one. */
#define __managed__ __attribute__((device, section("heddle.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
/* __noinline__ is a keyword in CUDA mode. A macro would break __attribute__((__noinline__)). */

#if __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__
#endif

/* nvcc wraps a lambda that crosses to the device in a type with limits. Here each is itself. */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#if __has_attribute(cluster_dims)
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#endif

#else

/* Code that is shared with host compilers often defines these itself. */
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif
#ifndef __grid_constant__
#define __grid_constant__
#endif

#endif

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)

/* Hints that never change a result. */
#define __inline_hint__
#define __maxnreg__(count)
#define __device_builtin__
#define __cudart_builtin__

/* There is no cuda_fp6.h here, and CCCL must not pick up one of NVIDIA's. */
#ifndef CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif

#ifndef CUDARTAPI
#define CUDARTAPI
#endif

#endif

/*
 * Stands in front of the header in which CCCL asks who compiles it. `heddle cc` tells programs that
 * it is nvcc, but CCCL must know that it is clang, or it uses builtins that device code cannot
 * have.
 */
#pragma clang system_header

/* Under clang, CCCL takes the toolkit's version from here. */
#ifndef __CUDACC_RTC__
#include <cuda.h>
#endif

/* With -rdc=true kernels may call CUB's algorithms, whose ranges only the host can destroy. */
#if defined(__CUDA_ARCH__) && defined(__CUDACC_RDC__) && !defined(CCCL_DISABLE_NVTX)
#define CCCL_DISABLE_NVTX
#endif

/* CCCL would take these types from NVIDIA's headers, where those lie in a system folder. */
#ifndef CCCL_DISABLE_NVFP6_SUPPORT
#define CCCL_DISABLE_NVFP6_SUPPORT
#endif

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")

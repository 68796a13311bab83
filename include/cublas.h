/* The legacy cuBLAS: no handles, letters for options, and scalars and results by value. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give different calls the same names; include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

#define __BLAS_LEGACY
#include "heddle/blas/begin.h"

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasGetVersion(int *version);
cublasStatus_t cublasAlloc(int n, int elemSize, void **pointer);
cublasStatus_t cublasFree(void *pointer);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

#define __INT int
#define __BLAS(prefix, name, ...) __BLAS_GIVING(void, prefix, name, __VA_ARGS__)
#define __BLAS_FILE "routines.def"
#include "heddle/blas/each_type.h"
#undef __INT
#undef __BLAS

#include "heddle/blas/end.h"
#undef __BLAS_LEGACY

#endif

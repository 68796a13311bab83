/*
 * Includes the file __BLAS_FILE once for each of the four types. There, __TYPE is the type and
 * __REAL its real part; __PREFIX starts its calls' names, and __PREFIX_OF_REAL, __PREFIX_BY_REAL,
 * __PREFIX_INDEX and __PREFIX_XT those of calls that give a real number, take one, give an index,
 * and belong to cublasXt.
 */
#define __TYPE __BLAS_PICK(float, double, cuComplex, cuDoubleComplex)
#define __REAL __BLAS_PICK(float, double, float, double)
#define __PREFIX __BLAS_PICK(cublasS, cublasD, cublasC, cublasZ)
#define __PREFIX_OF_REAL __BLAS_PICK(cublasS, cublasD, cublasSc, cublasDz)
#define __PREFIX_BY_REAL __BLAS_PICK(cublasS, cublasD, cublasCs, cublasZd)
#define __PREFIX_INDEX __BLAS_PICK(cublasIs, cublasId, cublasIc, cublasIz)
#define __PREFIX_XT __BLAS_PICK(cublasXtS, cublasXtD, cublasXtC, cublasXtZ)
#define __BLAS_COMPLEX __BLAS_PICK(0, 0, 1, 1)

#define __BLAS_PICK(s, d, c, z) s
#include __BLAS_FILE
#undef __BLAS_PICK
#define __BLAS_PICK(s, d, c, z) d
#include __BLAS_FILE
#undef __BLAS_PICK
#define __BLAS_PICK(s, d, c, z) c
#include __BLAS_FILE
#undef __BLAS_PICK
#define __BLAS_PICK(s, d, c, z) z
#include __BLAS_FILE
#undef __BLAS_PICK

#undef __TYPE
#undef __REAL
#undef __PREFIX
#undef __PREFIX_OF_REAL
#undef __PREFIX_BY_REAL
#undef __PREFIX_INDEX
#undef __PREFIX_XT
#undef __BLAS_COMPLEX
#undef __BLAS_FILE

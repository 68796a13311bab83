/* The words in which the .def files here are written. end.h takes them back. */
#ifdef __BLAS_LEGACY
#define __OP char
#define __FILL char
#define __DIAG char
#define __SIDE char
#define __BY(Type) Type
#define __BLAS_GIVING(Type, prefix, name, ...) Type __BLAS_JOIN(prefix, name, )(__VA_ARGS__);
#else
#define __OP cublasOperation_t
#define __FILL cublasFillMode_t
#define __DIAG cublasDiagType_t
#define __SIDE cublasSideMode_t
#define __BY(Type) const Type *
#define __BLAS_GIVING(Type, prefix, name, ...) __BLAS(prefix, name, __VA_ARGS__, Type *result)
#endif

#define __BLAS_JOIN(prefix, name, width) __BLAS_PASTE(prefix, name, width)
#define __BLAS_PASTE(prefix, name, width) prefix##name##width
#define __BLAS_TEXT(name) __BLAS_QUOTE(name)
#define __BLAS_QUOTE(name) #name

#define __BLAS_RANK_K(prefix, name, Beta)                                                       \
    __BLAS(prefix, name, __FILL uplo, __OP trans, __INT n, __INT k, const __TYPE *alpha,        \
           const __TYPE *A, __INT lda, const __TYPE *B, __INT ldb, const Beta *beta, __TYPE *C, \
           __INT ldc)

#define __BLAS_GEMM_BATCHES(prefix, gemm, Type)                                                   \
    __BLAS(prefix, gemm##Batched, __OP transa, __OP transb, __INT m, __INT n, __INT k,            \
           const Type *alpha, const Type *const *A, __INT lda, const Type *const *B, __INT ldb,   \
           const Type *beta, Type *const *C, __INT ldc, __INT batchCount)                         \
    __BLAS(prefix, gemm##StridedBatched, __OP transa, __OP transb, __INT m, __INT n, __INT k,     \
           const Type *alpha, const Type *A, __INT lda, long long strideA, const Type *B,         \
           __INT ldb, long long strideB, const Type *beta, Type *C, __INT ldc, long long strideC, \
           __INT batchCount)

#define __BLAS_GEMV_BATCHES(prefix, In, Scalar, Out)                                              \
    __BLAS(prefix, gemvBatched, __OP trans, __INT m, __INT n, const Scalar *alpha,                \
           const In *const *A, __INT lda, const In *const *x, __INT incx, const Scalar *beta,     \
           Out *const *y, __INT incy, __INT batchCount)                                           \
    __BLAS(prefix, gemvStridedBatched, __OP trans, __INT m, __INT n, const Scalar *alpha,         \
           const In *A, __INT lda, long long strideA, const In *x, __INT incx, long long stridex, \
           const Scalar *beta, Out *y, __INT incy, long long stridey, __INT batchCount)

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

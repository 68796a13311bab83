/* Includes the file __BLAS_WIDTH_FILE for the calls that take int, and for their _64 forms. */
#define __INT int
#define __BLAS_NAME(prefix, name) __BLAS_JOIN(prefix, name, )
#include __BLAS_WIDTH_FILE
#undef __INT
#undef __BLAS_NAME

#define __BLAS_WIDE
#define __INT int64_t
#define __BLAS_NAME(prefix, name) __BLAS_JOIN(prefix, name, _64)
#include __BLAS_WIDTH_FILE
#undef __INT
#undef __BLAS_NAME
#undef __BLAS_WIDE
#undef __BLAS_WIDTH_FILE

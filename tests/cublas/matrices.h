/*
 * Matrices of small integers, in any type and storage, each with a plain copy on which the tests
 * compute what cuBLAS should. Whole buffers are compared, so the padding must stay as it was.
 */
#ifndef HEDDLE_TESTS_CUBLAS_MATRICES_H
#define HEDDLE_TESTS_CUBLAS_MATRICES_H

#include "../runtime/check.h"

#include <complex.h>
#include <cublas_v2.h>
#include <stdbool.h>

typedef double complex Number;
typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } Structure;
typedef enum { FULL, BAND, PACKED } Storage;

typedef struct {
    int rows, columns, ld; /* a vector is one row, with an `ld` of either sign */
    Structure structure;
    Storage storage;
    int below, above; /* diagonals of a band */
    cublasFillMode_t uplo;
    cublasDiagType_t diag;
    cublasOperation_t op;
    cudaDataType type;
    size_t count;
    void *data;
    Number *plain;
} Matrix;

extern cublasHandle_t handle;
extern int failures;      /* tests go on after one, so that a run on a GPU shows every difference */
extern cudaDataType type; /* of the matrices that are made next */

/* Starts a case: frees the last one's matrices, and picks a pointer mode. */
void begin(void);
int pick(int count);
bool is_complex(void);

Matrix make(Matrix matrix);
Matrix general(int rows, int columns, cublasOperation_t op); /* that size after `op` */
Matrix vector(int length, int increment);                    /* read as a column */
Matrix scalar(Number value);                                 /* where the pointer mode wants it */
Matrix factor(bool is_real);                                 /* any such */

Matrix with_op(Matrix matrix, cublasOperation_t op);
Number get(const Matrix *matrix, int row, int column);
Number *place(const Matrix *matrix, int row, int column); /* NULL if it is not stored */
void upload(const Matrix *matrix);
void download(const Matrix *matrix);

/* c = alpha a b + beta c, on the plain copies. */
void multiply(Number alpha, Matrix a, Matrix b, Number beta, Matrix c);

#define AGREES(matrix) agrees(&(matrix), __func__, __LINE__)
void agrees(const Matrix *matrix, const char *test, int line);

#define GIVES(call, status) gives(call, CUBLAS_STATUS_##status, __func__, __LINE__)
void gives(cublasStatus_t status, cublasStatus_t wanted, const char *test, int line);

/* The call for the present type. */
#define BY_TYPE(s, d, c, z, ...)                                 \
    GIVES(type == CUDA_R_32F   ? cublas##s(handle, __VA_ARGS__)  \
          : type == CUDA_R_64F ? cublas##d(handle, __VA_ARGS__)  \
          : type == CUDA_C_32F ? cublas##c(handle, __VA_ARGS__)  \
                               : cublas##z(handle, __VA_ARGS__), \
          SUCCESS)
#define EITHER(real, complex, ...) BY_TYPE(S##real, D##real, C##complex, Z##complex, __VA_ARGS__)
#define CALL(name, ...) EITHER(name, name, __VA_ARGS__)

void test_level_1(void);
void test_level_2(void);
void test_level_3(void);
void test_extensions(void);
void test_mixed_types(void);
void test_interfaces(void);

#endif

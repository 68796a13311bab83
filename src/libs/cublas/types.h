/* The types of elements, and copies from one to another. */
#ifndef HEDDLE_LIBS_CUBLAS_TYPES_H
#define HEDDLE_LIBS_CUBLAS_TYPES_H

#include "libs/cublas/call.h"

#include <complex.h>

size_t type_size(cudaDataType type); /* 0 for one that no call takes */
bool type_is_complex(cudaDataType type);
cudaDataType type_real(cudaDataType type);

/* 0 to 3 for S, D, C and Z. */
static inline int type_index(cudaDataType type)
{
    return (2 * type_is_complex(type)) + (type_real(type) == CUDA_R_64F);
}

/* Works out the call's type and those of its scalars. False if they do not go together. */
bool type_settle(Call *call);

/* An element. A real type takes the real part, rounded to nearest; an integer wraps. */
double complex type_load(cudaDataType type, const void *from);
void type_store(cudaDataType type, void *to, double complex value);

/* In a vector with a negative increment, the columns count from the end in memory. */
static inline char *operand_at(const Operand *operand, int64_t row, int64_t column)
{
    int64_t step = operand->ld < 0 ? column + 1 - operand->columns : column;
    return operand->data + ((row + (step * operand->ld)) * (int64_t)type_size(operand->type));
}

static inline double complex operand_value(const Operand *operand, int64_t row, int64_t column)
{
    return type_load(operand->type, operand_at(operand, row, column));
}

/* Both have the shape of `to`. */
void operand_copy(const Operand *to, const Operand *from);

#endif

/* The two calls of cuSPARSE that answer. */
#ifndef HEDDLE_LIBS_CUSPARSE_ERRORS_H
#define HEDDLE_LIBS_CUSPARSE_ERRORS_H

#include "libs/common/library.h"

LIBRARY_EXPORT const char *cusparseGetErrorName(int status);
LIBRARY_EXPORT const char *cusparseGetErrorString(int status);

#endif

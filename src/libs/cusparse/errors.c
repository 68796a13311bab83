/* cuSPARSE is not supported. Its callers still ask for the words of the two statuses they get. */
#include "libs/cusparse/errors.h"

enum { STATUS_SUCCESS, STATUS_NOT_SUPPORTED = 10 };

const char *cusparseGetErrorName(int status)
{
    return status == STATUS_SUCCESS         ? "CUSPARSE_STATUS_SUCCESS"
           : status == STATUS_NOT_SUPPORTED ? "CUSPARSE_STATUS_NOT_SUPPORTED"
                                            : "unrecognized error code";
}

const char *cusparseGetErrorString(int status)
{
    return status == STATUS_NOT_SUPPORTED ? "Heddle does not support cuSPARSE"
                                          : cusparseGetErrorName(status);
}

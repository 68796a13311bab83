/* The last error, and errors' names and texts. */
#include "runtime/error.h"

#include <cuda_runtime_api.h>

#include "runtime/driver.h"
#include "support/diagnostic.h"

_Thread_local cudaError_t error_last;

typedef struct {
    cudaError_t error;
    const char *name, *text;
} ErrorInfo;

static const ErrorInfo errors[] = {
#define __HEDDLE_ERROR(name, number, text) {name, #name, text},
#include <heddle/runtime_errors.def>
#undef __HEDDLE_ERROR
};

static ErrorInfo describe(cudaError_t error)
{
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].error == error)
            return errors[i];
    return (ErrorInfo){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe(error).text;
}

void error_set(cudaError_t error)
{
    if (driver.call_failed)
        driver.call_failed(error, describe(error).name, describe(error).text);
    error_last = error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return error_last;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = error_last;
    error_last = cudaSuccess;
    return error;
}

Status error_unsupported(atomic_flag *said, const char *what)
{
    if (!atomic_flag_test_and_set(said))
        diagnostic_say("%s is not supported", what);
    return cudaErrorNotSupported;
}

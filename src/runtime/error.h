/* Each thread's last error. */
#ifndef HEDDLE_RUNTIME_ERROR_H
#define HEDDLE_RUNTIME_ERROR_H

#include <driver_types.h>
#include <stdatomic.h>

/* A CUresult or a cudaError_t: the two give the same numbers to the same errors. */
typedef int Status;

extern _Thread_local cudaError_t error_last;

/* Sets the last error, and tells a tool. */
void error_set(cudaError_t error);

/* Every entry point returns through this. Work that is merely unfinished is no error. */
static inline cudaError_t error_record(Status status)
{
    if (status && status != cudaErrorNotReady)
        error_set((cudaError_t)status);
    return (cudaError_t)status;
}

/* Returns cudaErrorNotSupported, and the first time says that `what` is not. */
Status error_unsupported(atomic_flag *said, const char *what);

#endif

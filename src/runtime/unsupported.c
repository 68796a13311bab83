/* The functions that answer cudaErrorNotSupported. They read no argument, so they declare none,
 * which is why this file must not see cuda_runtime_api.h. */
#include "runtime/error.h"

#define __HEDDLE_UNSUPPORTED(name, ...)                           \
    __attribute__((visibility("default"))) cudaError_t name(void) \
    {                                                             \
        static atomic_flag said = ATOMIC_FLAG_INIT;               \
        return error_record(error_unsupported(&said, #name));     \
    }
/* NOLINTBEGIN(misc-use-internal-linkage) */
#include <heddle/runtime_unsupported.def>
/* NOLINTEND(misc-use-internal-linkage) */

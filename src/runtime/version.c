/* The release of the headers. libcudart.so.13 is linked without this file. */
#include "runtime/version.h"

#include <cuda_runtime_api.h>

const int version_of_runtime = CUDART_VERSION;

/* What `heddle cc` and NVRTC put before every CUDA source, usually precompiled. */
#ifdef __CUDACC_RTC__
#include "freestanding.h"

#include "opening.h"
#else
#include <cuda_runtime.h>
#endif

/* What `heddle cc` puts before every CUDA source, usually precompiled. */
#include <cuda_runtime.h>

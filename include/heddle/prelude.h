/* What `heddle cc` puts before every CUDA source, usually precompiled. */
#include <cuda_runtime.h>

/* For the remedy that lets a __host__ __device__ function call the host's until a kernel uses it.
 */
#ifdef __CUDA_ARCH__
#define __HEDDLE_DEVICE_INLINE__ inline
#else
#define __HEDDLE_DEVICE_INLINE__
#endif

/* One header has all of the device API. */
#include "curand_kernel.h"

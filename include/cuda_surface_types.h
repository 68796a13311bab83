/* Old programs include this. All that it held comes with the runtime. */
#include "cuda_runtime.h"

/* The older place of the NVTX header for the runtime. */
#include "nvtx3/nvToolsExtCudaRt.h"

/* The older place of the NVTX header for the driver. */
#include "nvtx3/nvToolsExtCuda.h"

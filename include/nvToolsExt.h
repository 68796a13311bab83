/* The older place of the NVTX header. */
#include "nvtx3/nvToolsExt.h"

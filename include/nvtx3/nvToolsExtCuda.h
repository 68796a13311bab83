/* NVTX names for the driver's devices, contexts, streams and events. */
#ifndef HEDDLE_NVTOOLSEXTCUDA_H
#define HEDDLE_NVTOOLSEXTCUDA_H

#include "../cuda.h"
#include "nvToolsExt.h"

__HEDDLE_NVTX_NAMER(nvtxNameCuDevice, CUdevice)
__HEDDLE_NVTX_NAMER(nvtxNameCuContext, CUcontext)
__HEDDLE_NVTX_NAMER(nvtxNameCuStream, CUstream)
__HEDDLE_NVTX_NAMER(nvtxNameCuEvent, CUevent)

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA

#endif

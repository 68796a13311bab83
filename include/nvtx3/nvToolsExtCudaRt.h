/* NVTX names for the runtime's devices, streams and events. */
#ifndef HEDDLE_NVTOOLSEXTCUDART_H
#define HEDDLE_NVTOOLSEXTCUDART_H

#include "../driver_types.h"
#include "nvToolsExt.h"

__HEDDLE_NVTX_NAMER(nvtxNameCudaDevice, int)
__HEDDLE_NVTX_NAMER(nvtxNameCudaStream, cudaStream_t)
__HEDDLE_NVTX_NAMER(nvtxNameCudaEvent, cudaEvent_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif

/*
 * Symbols of earlier releases, which cuda.h does not declare. Programs that load the driver
 * themselves look up a fixed list of them, and give up if one is missing though they never call it.
 */
#include "driver/driver.h"

/* NOLINTBEGIN(misc-use-internal-linkage) */

/* These differ from their _v2 in no argument. */
#define SAME(name, parameters, arguments)                          \
    DRIVER_EXPORT CUresult older_##name parameters __asm__(#name); \
    CUresult older_##name parameters                               \
    {                                                              \
        return name arguments;                                     \
    }

/* clang-format off */
SAME(cuCtxDestroy, (CUcontext context), (context))
SAME(cuCtxPopCurrent, (CUcontext *context), (context))
SAME(cuCtxPushCurrent, (CUcontext context), (context))
SAME(cuDevicePrimaryCtxRelease, (CUdevice device), (device))
SAME(cuDevicePrimaryCtxReset, (CUdevice device), (device))
SAME(cuDevicePrimaryCtxSetFlags, (CUdevice device, unsigned flags), (device, flags))
SAME(cuEventDestroy, (CUevent event), (event))
SAME(cuIpcOpenMemHandle, (CUdeviceptr *address, CUipcMemHandle handle, unsigned flags), (address, handle, flags))
SAME(cuLinkAddData, (CUlinkState state, CUjitInputType type, void *data, size_t size, const char *name, unsigned count, CUjit_option *options, void **values), (state, type, data, size, name, count, options, values))
SAME(cuLinkAddFile, (CUlinkState state, CUjitInputType type, const char *path, unsigned count, CUjit_option *options, void **values), (state, type, path, count, options, values))
SAME(cuLinkCreate, (unsigned count, CUjit_option *options, void **values, CUlinkState *state), (count, options, values, state))
SAME(cuMemHostRegister, (void *pointer, size_t bytes, unsigned flags), (pointer, bytes, flags))
SAME(cuStreamDestroy, (CUstream stream), (stream))

/* These read no argument, so they declare none. */
#define LACKING(name) \
    DRIVER_EXPORT CUresult older_##name(void) __asm__(#name); \
    CUresult older_##name(void) { return driver_unsupported(#name); }

/* Launches in steps. */
LACKING(cuFuncSetBlockShape) LACKING(cuFuncSetSharedSize) LACKING(cuLaunch) LACKING(cuLaunchGrid)
LACKING(cuLaunchGridAsync) LACKING(cuParamSetSize) LACKING(cuParamSetTexRef) LACKING(cuParamSetf)
LACKING(cuParamSeti) LACKING(cuParamSetv)

/* Making references to textures and surfaces, and reading them back. */
LACKING(cuSurfRefGetArray) LACKING(cuTexRefCreate) LACKING(cuTexRefDestroy)
LACKING(cuTexRefGetAddress_v2) LACKING(cuTexRefGetAddressMode) LACKING(cuTexRefGetArray)
LACKING(cuTexRefGetFilterMode) LACKING(cuTexRefGetFlags) LACKING(cuTexRefGetFormat)
LACKING(cuTexRefSetAddress2D_v2)

/* Buffers of a graphics library. */
LACKING(cuGraphicsMapResources) LACKING(cuGraphicsResourceGetMappedPointer_v2)
LACKING(cuGraphicsResourceSetMapFlags) LACKING(cuGraphicsSubResourceGetMappedArray)
LACKING(cuGraphicsUnmapResources) LACKING(cuGraphicsUnregisterResource)

/* Green contexts, which are newer than cuda.h. NVIDIA's Python packages for CUDA 13 look them up. */
LACKING(cuCtxFromGreenCtx) LACKING(cuDevResourceGenerateDesc) LACKING(cuGreenCtxCreate)
LACKING(cuGreenCtxDestroy) LACKING(cuGreenCtxStreamCreate)

/* These are new, and declared. */
LACKING(cuTensorMapEncodeIm2col) LACKING(cuTensorMapEncodeTiled) LACKING(cuTensorMapReplaceAddress)

/* From before CUDA 3.2, when addresses had 32 bits. */
#define NARROW(name) \
    DRIVER_EXPORT CUresult older_##name(void) __asm__(#name); \
    CUresult older_##name(void) { return driver_unsupported(#name " without _v2"); }

NARROW(cuArray3DCreate) NARROW(cuArray3DGetDescriptor) NARROW(cuArrayCreate)
NARROW(cuArrayGetDescriptor) NARROW(cuCtxCreate) NARROW(cuDeviceTotalMem)
NARROW(cuGraphicsResourceGetMappedPointer) NARROW(cuMemAlloc) NARROW(cuMemAllocHost)
NARROW(cuMemAllocPitch) NARROW(cuMemFree) NARROW(cuMemGetAddressRange) NARROW(cuMemGetInfo)
NARROW(cuMemHostGetDevicePointer) NARROW(cuMemcpy2D) NARROW(cuMemcpy2DAsync)
NARROW(cuMemcpy2DUnaligned) NARROW(cuMemcpy3D) NARROW(cuMemcpy3DAsync) NARROW(cuMemcpyAtoA)
NARROW(cuMemcpyAtoD) NARROW(cuMemcpyAtoH) NARROW(cuMemcpyAtoHAsync) NARROW(cuMemcpyDtoA)
NARROW(cuMemcpyDtoD) NARROW(cuMemcpyDtoDAsync) NARROW(cuMemcpyDtoH) NARROW(cuMemcpyDtoHAsync)
NARROW(cuMemcpyHtoA) NARROW(cuMemcpyHtoAAsync) NARROW(cuMemcpyHtoD) NARROW(cuMemcpyHtoDAsync)
NARROW(cuMemsetD16) NARROW(cuMemsetD2D16) NARROW(cuMemsetD2D32) NARROW(cuMemsetD2D8)
NARROW(cuMemsetD32) NARROW(cuMemsetD8) NARROW(cuModuleGetGlobal) NARROW(cuTexRefGetAddress)
NARROW(cuTexRefSetAddress) NARROW(cuTexRefSetAddress2D)

LACKING(cuCtxAttach) LACKING(cuCtxDetach) LACKING(cuDeviceGetProperties)
    /* clang-format on */

    /* NOLINTEND(misc-use-internal-linkage) */

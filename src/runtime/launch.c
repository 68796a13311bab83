/* Kernels: launches, attributes and occupancy. After a kernel's first use in a context, a launch
 * takes no lock and allocates nothing. */
#include "runtime/compiler_calls.h"
#include "runtime/registry.h"
#include "runtime/version.h"

/* A launch's arguments are evaluated after its configuration is pushed, and may launch too. They
 * may also throw, which leaves an entry behind, so the stack is a ring that never fills. */
enum { NESTED_LAUNCHES = 32 };

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    size_t depth;
} Configuration;

static _Thread_local struct {
    size_t depth;
    Configuration ring[NESTED_LAUNCHES];
} pending;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream)
{
    size_t depth = ++pending.depth;
    pending.ring[depth % NESTED_LAUNCHES] =
        (Configuration){grid, block, sharedBytes, stream, depth};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                       cudaStream_t *stream)
{
    /* clang's stubs launch whatever this returns, and an empty grid is refused. */
    static const Configuration lost;
    size_t depth = pending.depth;
    const Configuration *top = &pending.ring[depth % NESTED_LAUNCHES];
    if (!depth || top->depth != depth)
        top = &lost;
    pending.depth -= depth > 0;
    *grid = top->grid;
    *block = top->block;
    *shared_bytes = top->shared_bytes;
    *stream = top->stream;
    return top == &lost ? error_record(cudaErrorMissingConfiguration) : cudaSuccess;
}

static bool within_limit(int device, CUdevice_attribute attribute, uint64_t value)
{
    int limit;
    return value &&
           (driver.cuDeviceGetAttribute(&limit, attribute, device) || value <= (uint64_t)limit);
}

/* The driver has one code for all bad arguments; before CUDA 13 the runtime has its own for an
 * impossible shape.
 */
static cudaError_t launch_failed(Status status, dim3 grid, dim3 block)
{
    int device;
    if (status != CUDA_ERROR_INVALID_VALUE || version_of_runtime >= VERSION_CUDA_13 ||
        context_current_device(&device))
        return error_record(status);
    bool possible = within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, grid.x) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, grid.y) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, grid.z) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, block.x) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, block.y) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, block.z) &&
                    within_limit(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                                 (uint64_t)block.x * block.y * block.z);
    return error_record(possible ? status : cudaErrorInvalidConfiguration);
}

/* A size that the driver's parameter cannot hold must stay too large, not wrap. */
static unsigned narrow(size_t shared_bytes)
{
    return shared_bytes < INT_MAX ? (unsigned)shared_bytes : INT_MAX;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream)
{
    TRACE_CALL;
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    Status status = driver.cuLaunchKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                          block.z, narrow(sharedBytes), stream, arguments, NULL);
    return status ? launch_failed(status, grid, block) : cudaSuccess;
}

/* Only the next two use the handle, so the stub can be its own. */
cudaError_t __cudaGetKernel(cudaKernel_t *handle, const void *stub)
{
    *handle = (cudaKernel_t)stub;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __cudaLaunchKernel_ptsz(cudaKernel_t handle, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream)
{
    return cudaLaunchKernel_ptsz(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream)
{
    TRACE_CALL;
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    Status status =
        driver.cuLaunchCooperativeKernel(function, grid.x, grid.y, grid.z, block.x, block.y,
                                         block.z, narrow(sharedBytes), stream, arguments);
    return status ? launch_failed(status, grid, block) : cudaSuccess;
}

_Static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute), "passed on unchanged");

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments)
{
    TRACE_CALL;
    if (!config)
        return error_record(cudaErrorInvalidValue);
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    dim3 grid = config->gridDim, block = config->blockDim;
    CUlaunchConfig launch = {grid.x,
                             grid.y,
                             grid.z,
                             block.x,
                             block.y,
                             block.z,
                             narrow(config->dynamicSmemBytes),
                             config->stream,
                             (CUlaunchAttribute *)config->attrs,
                             config->numAttrs};
    Status status = driver.cuLaunchKernelEx(&launch, function, arguments, NULL);
    return status ? launch_failed(status, grid, block) : cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    TRACE_CALL;
    if (!attributes)
        return error_record(cudaErrorInvalidValue);
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    int values[CU_FUNC_ATTRIBUTE_MAX] = {0};
    for (CUfunction_attribute which = 0; which < CU_FUNC_ATTRIBUTE_MAX; which++) {
        Status status = driver.cuFuncGetAttribute(&values[which], which, function);
        /* A device without clusters need not know their attributes. */
        if (status && which < CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET)
            return error_record(status);
    }
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = values[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES],
        .constSizeBytes = values[CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES],
        .localSizeBytes = values[CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES],
        .maxThreadsPerBlock = values[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK],
        .numRegs = values[CU_FUNC_ATTRIBUTE_NUM_REGS],
        .ptxVersion = values[CU_FUNC_ATTRIBUTE_PTX_VERSION],
        .binaryVersion = values[CU_FUNC_ATTRIBUTE_BINARY_VERSION],
        .cacheModeCA = values[CU_FUNC_ATTRIBUTE_CACHE_MODE_CA],
        .maxDynamicSharedSizeBytes = values[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES],
        .preferredShmemCarveout = values[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT],
        .clusterDimMustBeSet = values[CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET],
        .requiredClusterWidth = values[CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH],
        .requiredClusterHeight = values[CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT],
        .requiredClusterDepth = values[CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH],
        .clusterSchedulingPolicyPreference =
            values[CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE],
        .nonPortableClusterSizeAllowed =
            values[CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED],
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    TRACE_CALL;
    CUfunction function = registry_kernel(kernel);
    return function ? error_record(driver.cuFuncSetAttribute(
                          function, (CUfunction_attribute)attribute, value))
                    : error_last;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config)
{
    CUfunction function = registry_kernel(kernel);
    return function ? error_record(driver.cuFuncSetCacheConfig(function, (CUfunc_cache)config))
                    : error_last;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config)
{
    CUfunction function = registry_kernel(kernel);
    return function
               ? error_record(driver.cuFuncSetSharedMemConfig(function, (CUsharedconfig)config))
               : error_last;
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel)
{
    CUfunction function = registry_kernel(kernel);
    return function ? error_record(driver.cuFuncGetName(name, function)) : error_last;
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index, size_t *offset, size_t *size)
{
    CUfunction function = registry_kernel(kernel);
    return function ? error_record(driver.cuFuncGetParamInfo(function, index, offset, size))
                    : error_last;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel)
{
    if (!function)
        return error_record(cudaErrorInvalidValue);
    *function = registry_kernel(kernel);
    return *function ? cudaSuccess : error_last;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned flags)
{
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    return error_record(driver.cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, function, blockSize, sharedBytes, flags));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, kernel, blockSize, sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, const void *kernel,
                                                      int blocks, int blockSize)
{
    CUfunction function = registry_kernel(kernel);
    if (!function)
        return error_last;
    return error_record(
        driver.cuOccupancyAvailableDynamicSMemPerBlock(sharedBytes, function, blocks, blockSize));
}

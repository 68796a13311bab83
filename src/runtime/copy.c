/* Copies and fills, in one, two and three dimensions. The driver checks them against the
 * allocations; what is checked here is what only the runtime has a name for. */
#include "runtime/copy.h"

#include <string.h>

#include "runtime/array.h"
#include "runtime/registry.h"

/* How a copy or fill is ordered: in a stream, or as the blocking call does it. */
typedef struct {
    bool async;
    cudaStream_t stream;
} Order;

static const Order blocking = {false, NULL};

static Order in_stream(cudaStream_t stream)
{
    return (Order){true, stream};
}

static const struct {
    CUmemorytype from, to;
} directions[] = {
    [cudaMemcpyHostToHost] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
    [cudaMemcpyHostToDevice] = {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDeviceToHost] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
    [cudaMemcpyDeviceToDevice] = {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDefault] = {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

static bool is_direction(enum cudaMemcpyKind kind)
{
    return (unsigned)kind <= cudaMemcpyDefault;
}

static Status copy_1d(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                      Order order)
{
    if (!bytes)
        return cudaSuccess;
    if (!is_direction(kind))
        return cudaErrorInvalidMemcpyDirection;
    if (!to || !from)
        return cudaErrorInvalidValue;
    CUdeviceptr target = driver_address(to), source = driver_address(from);
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return order.async ? driver.cuMemcpyHtoDAsync(target, from, bytes, order.stream)
                           : driver.cuMemcpyHtoD(target, from, bytes);
    case cudaMemcpyDeviceToHost:
        return order.async ? driver.cuMemcpyDtoHAsync(to, source, bytes, order.stream)
                           : driver.cuMemcpyDtoH(to, source, bytes);
    case cudaMemcpyDeviceToDevice:
        return order.async ? driver.cuMemcpyDtoDAsync(target, source, bytes, order.stream)
                           : driver.cuMemcpyDtoD(target, source, bytes);
    default:
        return order.async ? driver.cuMemcpyAsync(target, source, bytes, order.stream)
                           : driver.cuMemcpy(target, source, bytes);
    }
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return IN_CONTEXT(copy_1d(to, from, bytes, kind, blocking));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return IN_CONTEXT(copy_1d(to, from, bytes, kind, in_stream(stream)));
}

static Status copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                      size_t height, enum cudaMemcpyKind kind, Order order)
{
    if (!width || !height)
        return cudaSuccess;
    if (height == 1)
        return copy_1d(to, from, width, kind, order);
    if (width > to_pitch || width > from_pitch)
        return cudaErrorInvalidPitchValue;
    if (!is_direction(kind))
        return cudaErrorInvalidMemcpyDirection;
    if (!to || !from)
        return cudaErrorInvalidValue;
    /* Of each side's two addresses, the driver reads the one that the memory type names. */
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType = directions[kind].from,
        .srcHost = from,
        .srcDevice = driver_address(from),
        .srcPitch = from_pitch,
        .dstMemoryType = directions[kind].to,
        .dstHost = to,
        .dstDevice = driver_address(to),
        .dstPitch = to_pitch,
        .WidthInBytes = width,
        .Height = height,
    };
    return order.async ? driver.cuMemcpy2DAsync(&copy, order.stream)
                       : driver.cuMemcpy2DUnaligned(&copy);
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind)
{
    return IN_CONTEXT(copy_2d(to, toPitch, from, fromPitch, width, height, kind, blocking));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return IN_CONTEXT(
        copy_2d(to, toPitch, from, fromPitch, width, height, kind, in_stream(stream)));
}

static Status check_side(struct cudaPitchedPtr side, struct cudaExtent extent)
{
    if (!side.ptr)
        return cudaErrorInvalidValue;
    if ((extent.height > 1 || extent.depth > 1) && extent.width > side.pitch)
        return cudaErrorInvalidPitchValue;
    return extent.depth > 1 && extent.height > side.ysize ? cudaErrorInvalidValue : cudaSuccess;
}

Status copy_describe(const struct cudaMemcpy3DParms *wanted, CUDA_MEMCPY3D *copy)
{
    if (!wanted)
        return cudaErrorInvalidValue;
    memset(copy, 0, sizeof *copy);
    if (!wanted->extent.width || !wanted->extent.height || !wanted->extent.depth)
        return cudaSuccess;
    if (!is_direction(wanted->kind))
        return cudaErrorInvalidMemcpyDirection;
    *copy = (CUDA_MEMCPY3D){
        .srcXInBytes = wanted->srcPos.x,
        .srcY = wanted->srcPos.y,
        .srcZ = wanted->srcPos.z,
        .srcMemoryType = directions[wanted->kind].from,
        .srcHost = wanted->srcPtr.ptr,
        .srcDevice = driver_address(wanted->srcPtr.ptr),
        .srcPitch = wanted->srcPtr.pitch,
        .srcHeight = wanted->srcPtr.ysize,
        .dstXInBytes = wanted->dstPos.x,
        .dstY = wanted->dstPos.y,
        .dstZ = wanted->dstPos.z,
        .dstMemoryType = directions[wanted->kind].to,
        .dstHost = wanted->dstPtr.ptr,
        .dstDevice = driver_address(wanted->dstPtr.ptr),
        .dstPitch = wanted->dstPtr.pitch,
        .dstHeight = wanted->dstPtr.ysize,
        .WidthInBytes = wanted->extent.width,
        .Height = wanted->extent.height,
        .Depth = wanted->extent.depth,
    };
    Status status = array_adjust_copy(wanted, copy);
    struct cudaExtent bytes = {copy->WidthInBytes, copy->Height, copy->Depth};
    if (!status && !wanted->srcArray)
        status = check_side(wanted->srcPtr, bytes);
    return status || wanted->dstArray ? status : check_side(wanted->dstPtr, bytes);
}

static struct cudaPitchedPtr side_told(CUmemorytype type, const void *host, CUdeviceptr device,
                                       size_t pitch, size_t height)
{
    void *start = type == CU_MEMORYTYPE_HOST ? (void *)host : (void *)(uintptr_t)device;
    return (struct cudaPitchedPtr){start, pitch, pitch, height};
}

Status copy_tell(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *told)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    if (copy->srcMemoryType == CU_MEMORYTYPE_ARRAY || copy->dstMemoryType == CU_MEMORYTYPE_ARRAY)
        return error_unsupported(&said, "reading back a node that copies an array");
    *told = (struct cudaMemcpy3DParms){
        .srcPos = {copy->srcXInBytes, copy->srcY, copy->srcZ},
        .srcPtr = side_told(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcPitch,
                            copy->srcHeight),
        .dstPos = {copy->dstXInBytes, copy->dstY, copy->dstZ},
        .dstPtr = side_told(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstPitch,
                            copy->dstHeight),
        .extent = {copy->WidthInBytes, copy->Height, copy->Depth}};
    while (told->kind < cudaMemcpyDefault && (directions[told->kind].from != copy->srcMemoryType ||
                                              directions[told->kind].to != copy->dstMemoryType))
        told->kind++;
    return cudaSuccess;
}

static Status copy_3d(const struct cudaMemcpy3DParms *wanted, Order order)
{
    CUDA_MEMCPY3D copy;
    Status status = copy_describe(wanted, &copy);
    if (status || !copy.WidthInBytes)
        return status;
    return order.async ? driver.cuMemcpy3DAsync(&copy, order.stream) : driver.cuMemcpy3D(&copy);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
{
    return IN_CONTEXT(copy_3d(copy, blocking));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream)
{
    return IN_CONTEXT(copy_3d(copy, in_stream(stream)));
}

static cudaError_t copy_peer(void *to, int to_device, const void *from, int from_device,
                             size_t bytes, Order order)
{
    const Context *target = context_primary(to_device);
    const Context *source = target ? context_primary(from_device) : NULL;
    if (!source || !context_enter())
        return error_last;
    if (!bytes)
        return cudaSuccess;
    if (order.async)
        return error_record(driver.cuMemcpyPeerAsync(driver_address(to), target->handle,
                                                     driver_address(from), source->handle, bytes,
                                                     order.stream));
    return error_record(driver.cuMemcpyPeer(driver_address(to), target->handle,
                                            driver_address(from), source->handle, bytes));
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t bytes)
{
    TRACE_CALL;
    return copy_peer(to, toDevice, from, fromDevice, bytes, blocking);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t bytes, cudaStream_t stream)
{
    TRACE_CALL;
    return copy_peer(to, toDevice, from, fromDevice, bytes, in_stream(stream));
}

static cudaError_t copy_peer_3d(const struct cudaMemcpy3DPeerParms *wanted, Order order)
{
    if (!wanted)
        return error_record(cudaErrorInvalidValue);
    const Context *target = context_primary(wanted->dstDevice);
    const Context *source = target ? context_primary(wanted->srcDevice) : NULL;
    const struct cudaMemcpy3DParms within = {
        wanted->srcArray, wanted->srcPos, wanted->srcPtr, wanted->dstArray,
        wanted->dstPos,   wanted->dstPtr, wanted->extent, cudaMemcpyDeviceToDevice};
    CUDA_MEMCPY3D plain;
    if (!source || IN_CONTEXT(copy_describe(&within, &plain)))
        return error_last;
    if (!plain.WidthInBytes)
        return cudaSuccess;
    CUDA_MEMCPY3D_PEER copy;
    memcpy(&copy, &plain, sizeof copy);
    copy.srcContext = source->handle;
    copy.dstContext = target->handle;
    return error_record(order.async ? driver.cuMemcpy3DPeerAsync(&copy, order.stream)
                                    : driver.cuMemcpy3DPeer(&copy));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
{
    TRACE_CALL;
    return copy_peer_3d(copy, blocking);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream)
{
    TRACE_CALL;
    return copy_peer_3d(copy, in_stream(stream));
}

void *copy_find_part(const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                     enum cudaMemcpyKind natural)
{
    CUdeviceptr address;
    size_t size;
    if (!registry_variable(symbol, &address, &size))
        return NULL;
    if (offset > size || bytes > size - offset)
        error_record(cudaErrorInvalidValue);
    else if (kind != natural && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        error_record(cudaErrorInvalidMemcpyDirection);
    else
        return (void *)(uintptr_t)(address + offset);
    return NULL;
}

static cudaError_t copy_symbol(const void *symbol, void *other, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind, enum cudaMemcpyKind natural, Order order)
{
    if (!bytes)
        return IN_CONTEXT(cudaSuccess);
    void *part = copy_find_part(symbol, bytes, offset, kind, natural);
    if (!part)
        return error_last;
    return error_record(natural == cudaMemcpyHostToDevice
                            ? copy_1d(part, other, bytes, kind, order)
                            : copy_1d(other, part, bytes, kind, order));
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    TRACE_CALL;
    return copy_symbol(symbol, (void *)from, bytes, offset, kind, cudaMemcpyHostToDevice, blocking);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    TRACE_CALL;
    return copy_symbol(symbol, to, bytes, offset, kind, cudaMemcpyDeviceToHost, blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    TRACE_CALL;
    return copy_symbol(symbol, (void *)from, bytes, offset, kind, cudaMemcpyHostToDevice,
                       in_stream(stream));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    TRACE_CALL;
    return copy_symbol(symbol, to, bytes, offset, kind, cudaMemcpyDeviceToHost, in_stream(stream));
}

static Status fill_1d(CUdeviceptr to, unsigned char value, size_t bytes, Order order)
{
    if (!bytes)
        return cudaSuccess;
    return order.async ? driver.cuMemsetD8Async(to, value, bytes, order.stream)
                       : driver.cuMemsetD8(to, value, bytes);
}

static Status fill_2d(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                      size_t height, Order order)
{
    if (!width || height <= 1)
        return fill_1d(to, value, width * height, order);
    if (width > pitch)
        return cudaErrorInvalidValue;
    return order.async ? driver.cuMemsetD2D8Async(to, pitch, value, width, height, order.stream)
                       : driver.cuMemsetD2D8(to, pitch, value, width, height);
}

static Status fill_3d(struct cudaPitchedPtr to, unsigned char value, struct cudaExtent extent,
                      Order order)
{
    size_t rows;
    if (!extent.width || !extent.height)
        return cudaSuccess;
    if ((extent.depth > 1 && (extent.height > to.ysize || extent.width > to.pitch)) ||
        __builtin_mul_overflow(extent.height, extent.depth, &rows))
        return cudaErrorInvalidValue;
    CUdeviceptr start = driver_address(to.ptr);
    if (extent.height == to.ysize)
        return fill_2d(start, to.pitch, value, extent.width, rows, order);
    Status status = cudaSuccess;
    for (size_t z = 0; z < extent.depth && !status; z++)
        status = fill_2d(start + z * to.ysize * to.pitch, to.pitch, value, extent.width,
                         extent.height, order);
    return status;
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return IN_CONTEXT(fill_1d(driver_address(to), value, bytes, blocking));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return IN_CONTEXT(fill_1d(driver_address(to), value, bytes, in_stream(stream)));
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return IN_CONTEXT(fill_2d(driver_address(to), pitch, value, width, height, blocking));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return IN_CONTEXT(fill_2d(driver_address(to), pitch, value, width, height, in_stream(stream)));
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    return IN_CONTEXT(fill_3d(to, value, extent, blocking));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream)
{
    return IN_CONTEXT(fill_3d(to, value, extent, in_stream(stream)));
}

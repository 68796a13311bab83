/* Copies and fills: every form becomes one in three dimensions, checked to the byte. */
#include "driver/driver.h"

#include "device/memory.h"
#include "device/pages.h"
#include "device/tool.h"
#include "device/transfer.h"

typedef enum { BLOCKING, ASYNC } Mode;

typedef enum {
    PLACE_DEVICE,
    PLACE_SHARED, /* pinned, registered or managed: the host can look at it at any time */
    PLACE_PAGEABLE,
} Place;

/* One side of a copy, as CUDA_MEMCPY3D has it. */
typedef struct {
    CUmemorytype type;
    uintptr_t address;
    size_t x, y, z;
    size_t pitch, height;
} Side;

static bool multiply_add(size_t a, size_t b, size_t *sum)
{
    size_t product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum);
}

/* Finds the first byte and the number of bytes from there to the last. */
static bool measure(const Side *side, const Transfer *shape, TransferSide *out, size_t *length)
{
    bool has_rows = shape->height > 1 || shape->depth > 1;
    if (has_rows && (side->x > side->pitch || shape->width > side->pitch - side->x))
        return false;
    if (shape->depth > 1 && (side->y > side->height || shape->height > side->height - side->y))
        return false;
    size_t slice = 0, start = side->address, end;
    *length = shape->width;
    bool fits =
        (!(side->z || shape->depth > 1) || multiply_add(side->pitch, side->height, &slice)) &&
        multiply_add(side->x, 1, &start) && multiply_add(side->y, side->pitch, &start) &&
        multiply_add(side->z, slice, &start) &&
        multiply_add(shape->height - 1, side->pitch, length) &&
        multiply_add(shape->depth - 1, slice, length) &&
        !__builtin_add_overflow(start, *length, &end);
    *out = (TransferSide){(char *)start, side->pitch, slice};
    return fits;
}

static CUresult resolve(const Side *side, const Transfer *shape, TransferSide *out, Place *place)
{
    if (side->type == CU_MEMORYTYPE_ARRAY)
        return driver_unsupported("a copy to or from an array");
    size_t length;
    if (side->type < CU_MEMORYTYPE_HOST || side->type > CU_MEMORYTYPE_UNIFIED || !side->address ||
        !measure(side, shape, out, &length))
        return CUDA_ERROR_INVALID_VALUE;
    uintptr_t start = (uintptr_t)out->start;
    Allocation allocation;
    bool known = memory_find(start, &allocation);
    if (known && length <= allocation.start + allocation.size - start) {
        *place = allocation.kind == MEMORY_DEVICE ? PLACE_DEVICE : PLACE_SHARED;
        return CUDA_SUCCESS;
    }
    *place = PLACE_PAGEABLE;
    if (!known && side->type != CU_MEMORYTYPE_DEVICE && !pages_cover(start))
        return CUDA_SUCCESS;
    TOOL_TELL(refused_range, start, length);
    return CUDA_ERROR_INVALID_VALUE;
}

static bool is_empty(const Transfer *transfer)
{
    return !transfer->width || !transfer->height || !transfer->depth;
}

static CUresult copy_sides(const Side *to, const Side *from, Transfer transfer, Mode mode,
                           CUstream stream)
{
    DRIVER_TRY(driver_stream(stream, &stream));
    if (is_empty(&transfer))
        return CUDA_SUCCESS;
    Place target, source;
    DRIVER_TRY(resolve(to, &transfer, &transfer.to, &target));
    DRIVER_TRY(resolve(from, &transfer, &transfer.from, &source));
    transfer.is_from_pageable = source == PLACE_PAGEABLE && target == PLACE_DEVICE;
    TransferTiming timing = source == PLACE_PAGEABLE ? TRANSFER_READ_FIRST : TRANSFER_ASYNCHRONOUS;
    /* Even the blocking call does not wait for a copy within the device. */
    if (target == PLACE_PAGEABLE ||
        (mode == BLOCKING && (target != PLACE_DEVICE || source != PLACE_DEVICE)))
        timing = TRANSFER_BLOCKING;
    return transfer_submit(stream, &transfer, timing);
}

static Side on_host(const void *pointer)
{
    return (Side){.type = CU_MEMORYTYPE_HOST, .address = (uintptr_t)pointer};
}

static Side on_device(CUdeviceptr address)
{
    return (Side){.type = CU_MEMORYTYPE_DEVICE, .address = address};
}

static Side anywhere(CUdeviceptr address)
{
    return (Side){.type = CU_MEMORYTYPE_UNIFIED, .address = address};
}

static CUresult copy_row(Side to, Side from, size_t bytes, Mode mode, CUstream stream)
{
    return copy_sides(&to, &from, (Transfer){.width = bytes, .height = 1, .depth = 1}, mode,
                      stream);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return copy_row(anywhere(to), anywhere(from), bytes, BLOCKING, NULL);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy_row(anywhere(to), anywhere(from), bytes, ASYNC, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes)
{
    return copy_row(on_device(to), on_host(from), bytes, BLOCKING, NULL);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return copy_row(on_device(to), on_host(from), bytes, ASYNC, stream);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes)
{
    return copy_row(on_host(to), on_device(from), bytes, BLOCKING, NULL);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy_row(on_host(to), on_device(from), bytes, ASYNC, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes)
{
    return copy_row(on_device(to), on_device(from), bytes, BLOCKING, NULL);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy_row(on_device(to), on_device(from), bytes, ASYNC, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                      size_t bytes)
{
    return toContext && fromContext ? cuMemcpyDtoD(to, from, bytes) : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t bytes, CUstream stream)
{
    return toContext && fromContext ? cuMemcpyDtoDAsync(to, from, bytes, stream)
                                    : CUDA_ERROR_INVALID_CONTEXT;
}

/* The fields that the structures for two and three dimensions share. */
#define SIDE_OF(copy, side)                                                                       \
    {.type = (copy)->side##MemoryType,                                                            \
     .address = (copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->side##Host    \
                                                               : (uintptr_t)(copy)->side##Device, \
     .x = (copy)->side##XInBytes,                                                                 \
     .y = (copy)->side##Y,                                                                        \
     .pitch = (copy)->side##Pitch}

static CUresult copy_plane(const CUDA_MEMCPY2D *copy, Mode mode, CUstream stream)
{
    if (!copy)
        return CUDA_ERROR_INVALID_VALUE;
    Side to = SIDE_OF(copy, dst), from = SIDE_OF(copy, src);
    Transfer shape = {.width = copy->WidthInBytes, .height = copy->Height, .depth = 1};
    return copy_sides(&to, &from, shape, mode, stream);
}

static CUresult copy_volume(const CUDA_MEMCPY3D *copy, Mode mode, CUstream stream)
{
    if (!copy || copy->srcLOD || copy->dstLOD)
        return CUDA_ERROR_INVALID_VALUE;
    Side to = SIDE_OF(copy, dst), from = SIDE_OF(copy, src);
    to.z = copy->dstZ;
    to.height = copy->dstHeight;
    from.z = copy->srcZ;
    from.height = copy->srcHeight;
    Transfer shape = {.width = copy->WidthInBytes, .height = copy->Height, .depth = copy->Depth};
    return copy_sides(&to, &from, shape, mode, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
    return copy_plane(copy, BLOCKING, NULL);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy)
{
    return copy_plane(copy, BLOCKING, NULL);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return copy_plane(copy, ASYNC, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy)
{
    return copy_volume(copy, BLOCKING, NULL);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    return copy_volume(copy, ASYNC, stream);
}

/* ---- Fills ---- */

static CUresult fill(CUdeviceptr to, size_t pitch, uint32_t value, size_t element, size_t width,
                     size_t height, Mode mode, CUstream stream)
{
    static const uint32_t repeat[] = {[1] = 0x01010101, [2] = 0x00010001, [4] = 1};
    DRIVER_TRY(driver_stream(stream, &stream));
    Transfer transfer = {.pattern = value * repeat[element], .height = height, .depth = 1};
    if (!multiply_add(width, element, &transfer.width))
        return CUDA_ERROR_INVALID_VALUE;
    if (is_empty(&transfer))
        return CUDA_SUCCESS;
    if (to % element || (height > 1 && pitch % element))
        return CUDA_ERROR_INVALID_VALUE;
    Side side = {.type = CU_MEMORYTYPE_DEVICE, .address = to, .pitch = pitch};
    Place place;
    DRIVER_TRY(resolve(&side, &transfer, &transfer.to, &place));
    bool waits = mode == BLOCKING && place != PLACE_DEVICE;
    return transfer_submit(stream, &transfer, waits ? TRANSFER_BLOCKING : TRANSFER_ASYNCHRONOUS);
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count)
{
    return fill(to, 0, value, sizeof value, count, 1, BLOCKING, NULL);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream)
{
    return fill(to, 0, value, sizeof value, count, 1, ASYNC, stream);
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                      size_t height)
{
    return fill(to, pitch, value, sizeof value, width, height, BLOCKING, NULL);
}

CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                           size_t height, CUstream stream)
{
    return fill(to, pitch, value, sizeof value, width, height, ASYNC, stream);
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count)
{
    return fill(to, 0, value, sizeof value, count, 1, BLOCKING, NULL);
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream)
{
    return fill(to, 0, value, sizeof value, count, 1, ASYNC, stream);
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                       size_t height)
{
    return fill(to, pitch, value, sizeof value, width, height, BLOCKING, NULL);
}

CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                            size_t height, CUstream stream)
{
    return fill(to, pitch, value, sizeof value, width, height, ASYNC, stream);
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned int value, size_t count)
{
    return fill(to, 0, value, sizeof value, count, 1, BLOCKING, NULL);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned int value, size_t count, CUstream stream)
{
    return fill(to, 0, value, sizeof value, count, 1, ASYNC, stream);
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned int value, size_t width,
                       size_t height)
{
    return fill(to, pitch, value, sizeof value, width, height, BLOCKING, NULL);
}

CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned int value, size_t width,
                            size_t height, CUstream stream)
{
    return fill(to, pitch, value, sizeof value, width, height, ASYNC, stream);
}

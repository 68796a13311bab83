/* Copies and fills: every form becomes one in three dimensions, checked to the byte. */
#include "driver/driver.h"

#include "device/memory.h"
#include "device/pages.h"
#include "device/tool.h"
#include "driver/array.h"
#include "driver/capture.h"
#include "driver/operations.h"

#include <string.h>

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

static bool spans(size_t start, size_t length, size_t size)
{
    return start <= size && length <= size - start;
}

static CUresult resolve_array(const Side *side, const Transfer *shape, TransferSide *out,
                              Place *place)
{
    const Array *array = array_find((CUarray)side->address);
    if (!array)
        return CUDA_ERROR_INVALID_HANDLE;
    const IrTextureLevel *layout = &array->layout;
    Side plain = {CU_MEMORYTYPE_DEVICE, layout->base,     side->x, side->y, side->z,
                  layout->pitch_bytes,  layout->extent[1]};
    size_t length;
    *place = PLACE_DEVICE;
    bool fits = spans(side->x, shape->width, layout->row_bytes) &&
                spans(side->y, shape->height, layout->extent[1]) &&
                spans(side->z, shape->depth, layout->extent[2]) &&
                measure(&plain, shape, out, &length);
    return fits ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult resolve(const Side *side, const Transfer *shape, TransferSide *out, Place *place)
{
    if (side->type == CU_MEMORYTYPE_ARRAY)
        return resolve_array(side, shape, out, place);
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

#define SIDE_OF(copy, side)                                                                    \
    {.type = (copy)->side##MemoryType,                                                         \
     .address = (copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->side##Host \
                : (copy)->side##MemoryType == CU_MEMORYTYPE_ARRAY                              \
                    ? (uintptr_t)(copy)->side##Array                                           \
                    : (uintptr_t)(copy)->side##Device,                                         \
     .x = (copy)->side##XInBytes,                                                              \
     .y = (copy)->side##Y,                                                                     \
     .z = (copy)->side##Z,                                                                     \
     .pitch = (copy)->side##Pitch,                                                             \
     .height = (copy)->side##Height}

static CUresult describe(const CUDA_MEMCPY3D *copy, Transfer *transfer, Place *target,
                         Place *source)
{
    if (copy->srcLOD || copy->dstLOD)
        return CUDA_ERROR_INVALID_VALUE;
    *transfer =
        (Transfer){.width = copy->WidthInBytes, .height = copy->Height, .depth = copy->Depth};
    if (is_empty(transfer))
        return CUDA_SUCCESS;
    Side to = SIDE_OF(copy, dst), from = SIDE_OF(copy, src);
    DRIVER_TRY(resolve(&to, transfer, &transfer->to, target));
    return resolve(&from, transfer, &transfer->from, source);
}

CUresult copy_describe(const CUDA_MEMCPY3D *copy, Transfer *transfer)
{
    return describe(copy, transfer, &(Place){0}, &(Place){0});
}

static CUresult stream_for(Mode mode, CUstream *stream, bool *captured)
{
    *captured = false;
    return mode == ASYNC ? capture_stream(*stream, stream, captured)
                         : driver_stream(*stream, stream);
}

static CUresult copy_volume(const CUDA_MEMCPY3D *copy, Mode mode, CUstream stream)
{
    bool captured;
    if (!copy)
        return CUDA_ERROR_INVALID_VALUE;
    DRIVER_TRY(stream_for(mode, &stream, &captured));
    if (captured)
        return capture_add(
            stream,
            &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMCPY,
                                 .memcpy = {.copyCtx = stream->context, .copyParams = *copy}},
            NULL);
    Transfer transfer;
    Place target = PLACE_DEVICE, source = PLACE_DEVICE;
    DRIVER_TRY(describe(copy, &transfer, &target, &source));
    if (is_empty(&transfer))
        return CUDA_SUCCESS;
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
    return copy_volume(&(CUDA_MEMCPY3D){.srcMemoryType = from.type,
                                        .srcHost = (const void *)from.address,
                                        .srcDevice = from.address,
                                        .dstMemoryType = to.type,
                                        .dstHost = (void *)to.address,
                                        .dstDevice = to.address,
                                        .WidthInBytes = bytes,
                                        .Height = 1,
                                        .Depth = 1},
                       mode, stream);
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

/* The fields of a side that all of the API's structures have. */
#define SAME_SIDE(copy, side)                                                       \
    .side##MemoryType = (copy)->side##MemoryType, .side##Host = (copy)->side##Host, \
    .side##Device = (copy)->side##Device, .side##Array = (copy)->side##Array,       \
    .side##XInBytes = (copy)->side##XInBytes, .side##Y = (copy)->side##Y,           \
    .side##Pitch = (copy)->side##Pitch

static CUresult copy_plane(const CUDA_MEMCPY2D *copy, Mode mode, CUstream stream)
{
    if (!copy)
        return CUDA_ERROR_INVALID_VALUE;
    return copy_volume(&(CUDA_MEMCPY3D){SAME_SIDE(copy, src), SAME_SIDE(copy, dst),
                                        .WidthInBytes = copy->WidthInBytes, .Height = copy->Height,
                                        .Depth = 1},
                       mode, stream);
}

/* The contexts stand where the ordinary structure has its reserved fields. */
static CUresult copy_between(const CUDA_MEMCPY3D_PEER *copy, Mode mode, CUstream stream)
{
    CUDA_MEMCPY3D plain;
    _Static_assert(sizeof plain == sizeof *copy, "the layouts agree");
    if (!copy)
        return CUDA_ERROR_INVALID_VALUE;
    memcpy(&plain, copy, sizeof plain);
    plain.reserved0 = plain.reserved1 = NULL;
    return copy_volume(&plain, mode, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy)
{
    return copy_between(copy, BLOCKING, NULL);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream)
{
    return copy_between(copy, ASYNC, stream);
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

static CUresult describe_fill(const CUDA_MEMSET_NODE_PARAMS_v2 *fill, Transfer *transfer,
                              Place *place)
{
    static const uint32_t repeat[] = {[1] = 0x01010101, [2] = 0x00010001, [4] = 1};
    unsigned element = fill->elementSize;
    if (element > sizeof(uint32_t) || !repeat[element])
        return CUDA_ERROR_INVALID_VALUE;
    uint32_t value = fill->value & (UINT32_MAX >> (32 - (8 * element)));
    *transfer = (Transfer){.pattern = value * repeat[element], .height = fill->height, .depth = 1};
    if (!multiply_add(fill->width, element, &transfer->width))
        return CUDA_ERROR_INVALID_VALUE;
    if (is_empty(transfer))
        return CUDA_SUCCESS;
    if (fill->dst % element || (fill->height > 1 && fill->pitch % element))
        return CUDA_ERROR_INVALID_VALUE;
    Side side = {.type = CU_MEMORYTYPE_DEVICE, .address = fill->dst, .pitch = fill->pitch};
    return resolve(&side, transfer, &transfer->to, place);
}

CUresult copy_describe_fill(const CUDA_MEMSET_NODE_PARAMS_v2 *fill, Transfer *transfer)
{
    return describe_fill(fill, transfer, &(Place){0});
}

static CUresult fill(CUdeviceptr to, size_t pitch, uint32_t value, unsigned element, size_t width,
                     size_t height, Mode mode, CUstream stream)
{
    bool captured;
    DRIVER_TRY(stream_for(mode, &stream, &captured));
    CUDA_MEMSET_NODE_PARAMS_v2 wanted = {to, pitch, value, element, width, height, stream->context};
    if (captured)
        return capture_add(
            stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_MEMSET, .memset = wanted},
            NULL);
    Transfer transfer;
    Place place = PLACE_DEVICE;
    DRIVER_TRY(describe_fill(&wanted, &transfer, &place));
    if (is_empty(&transfer))
        return CUDA_SUCCESS;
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

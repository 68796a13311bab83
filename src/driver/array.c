/* Arrays and mipmaps, and the copies that only they have. */
#include "driver/array.h"

#include "driver/driver.h"

static const struct {
    CUarray_format name;
    IrTexelKind kind;
    unsigned bytes;
} formats[] = {
#define FORMAT(name, kind, bytes) {name, IR_TEXEL_##kind, bytes},
#include "support/texel_formats.def"
#undef FORMAT
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats, CHANNEL_COUNTS = 3 };

IrTextureMode array_format(CUarray_format format, unsigned channels)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i].name == format && (channels == 1 || channels == 2 || channels == 4))
            return (IrTextureMode){
                .channels = channels, .channel_bytes = formats[i].bytes, .kind = formats[i].kind};
    return (IrTextureMode){0};
}

IrTextureMode array_view_format(CUresourceViewFormat format)
{
    unsigned place = format - 1U;
    return place < FORMAT_COUNT * CHANNEL_COUNTS
               ? array_format(formats[place / CHANNEL_COUNTS].name, 1U << place % CHANNEL_COUNTS)
               : (IrTextureMode){0};
}

const Array *array_find(CUarray handle)
{
    return resource_find(RESOURCE_ARRAY, (uintptr_t)handle);
}

const Mipmap *array_find_mipmap(CUmipmappedArray handle)
{
    return resource_find(RESOURCE_MIPMAP, (uintptr_t)handle);
}

size_t array_limit(const Context *context, CUdevice_attribute attribute)
{
    int value = 0;
    cuDeviceGetAttribute(&value, attribute, context->device);
    return (size_t)value;
}

#define MOST(name) array_limit(context, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE##name)

static bool is_possible(const Context *context, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    size_t width = shape->Width, height = shape->Height, depth = shape->Depth;
    bool is_layered = shape->Flags & CUDA_ARRAY3D_LAYERED;
    if (!width || shape->Flags >= 2 * CUDA_ARRAY3D_COLOR_ATTACHMENT ||
        !array_format(shape->Format, shape->NumChannels).bits ||
        (shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER && (!height || depth)))
        return false;
    if (shape->Flags & CUDA_ARRAY3D_CUBEMAP)
        return width == height && width <= MOST(CUBEMAP_WIDTH) && depth % IR_CUBE_FACES == 0 &&
               depth / IR_CUBE_FACES - 1 < (is_layered ? MOST(CUBEMAP_LAYERED_LAYERS) : 1);
    if (is_layered)
        return width <= MOST(2D_LAYERED_WIDTH) && height <= MOST(2D_LAYERED_HEIGHT) &&
               depth - 1 < MOST(2D_LAYERED_LAYERS);
    if (!depth)
        return width <= MOST(2D_WIDTH) && height <= MOST(2D_HEIGHT);
    return height &&
           ((width <= MOST(3D_WIDTH) && height <= MOST(3D_HEIGHT) && depth <= MOST(3D_DEPTH)) ||
            (width <= MOST(3D_WIDTH_ALTERNATE) && height <= MOST(3D_HEIGHT_ALTERNATE) &&
             depth <= MOST(3D_DEPTH_ALTERNATE)));
}

static uint32_t at_least_one(size_t size)
{
    return size ? (uint32_t)size : 1;
}

static CUresult create(Context *context, CUDA_ARRAY3D_DESCRIPTOR shape, Array **out)
{
    Array *array = malloc(sizeof *array);
    if (!array)
        return CUDA_ERROR_OUT_OF_MEMORY;
    uint32_t width = (uint32_t)shape.Width, height = at_least_one(shape.Height),
             depth = at_least_one(shape.Depth);
    uint32_t row = width * array_texel_bytes(array_format(shape.Format, shape.NumChannels));
    *array = (Array){{RESOURCE_ARRAY, (uintptr_t)array, .context = context},
                     shape,
                     .layout = {0, {width, height, depth}, width, row, row}};
    if (resource_allocate(&array->resource, (size_t)row * height * depth)) {
        free(array);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    array->layout.base = array->resource.memory.start;
    DRIVER_TRY(resource_add(&array->resource));
    *out = array;
    return CUDA_SUCCESS;
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    Context *context;
    DRIVER_TRY(driver_context(&context));
    return array && shape && is_possible(context, shape) ? create(context, *shape, array)
                                                         : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    return cuArray3DCreate(array, &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
                                                             shape->Format, shape->NumChannels, 0});
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    DRIVER_TRY(driver_ready());
    if (!array_find(array))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    *shape = array->shape;
    return CUDA_SUCCESS;
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
    CUDA_ARRAY3D_DESCRIPTOR whole;
    DRIVER_TRY(cuArray3DGetDescriptor(&whole, array));
    if (!shape || whole.Depth)
        return CUDA_ERROR_INVALID_VALUE;
    *shape = (CUDA_ARRAY_DESCRIPTOR){whole.Width, whole.Height, whole.Format, whole.NumChannels};
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array)
{
    DRIVER_TRY(driver_ready());
    if (!array_find(array))
        return CUDA_ERROR_INVALID_HANDLE;
    if (array->is_level)
        return CUDA_ERROR_INVALID_VALUE;
    DRIVER_TRY(context_synchronize(array->resource.context));
    resource_destroy(&array->resource);
    return CUDA_SUCCESS;
}

/* ---- Mipmaps ---- */

static void destroy_mipmap(Mipmap *mipmap)
{
    for (unsigned i = 0; i < mipmap->count; i++)
        resource_destroy(&mipmap->levels[i]->resource);
    resource_destroy(&mipmap->resource);
}

static size_t halve(size_t size)
{
    return size > 1 ? size / 2 : size;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                                unsigned int levels)
{
    Context *context;
    DRIVER_TRY(driver_context(&context));
    if (!mipmap || !shape || !is_possible(context, shape))
        return CUDA_ERROR_INVALID_VALUE;
    Mipmap *made = malloc(sizeof *made);
    if (!made)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *made = (Mipmap){.resource = {RESOURCE_MIPMAP, (uintptr_t)made, .context = context}};
    DRIVER_TRY(resource_add(&made->resource));
    bool is_solid = !(shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP));
    for (CUDA_ARRAY3D_DESCRIPTOR next = *shape;;) {
        if (create(context, next, &made->levels[made->count])) {
            destroy_mipmap(made);
            return CUDA_ERROR_OUT_OF_MEMORY;
        }
        made->levels[made->count++]->is_level = true;
        if (made->count >= levels || (next.Width | next.Height | (is_solid ? next.Depth : 0)) == 1)
            break;
        next.Width = halve(next.Width);
        next.Height = halve(next.Height);
        next.Depth = is_solid ? halve(next.Depth) : next.Depth;
    }
    *mipmap = made;
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned int level)
{
    DRIVER_TRY(driver_ready());
    if (!array_find_mipmap(mipmap))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!array || level >= mipmap->count)
        return CUDA_ERROR_INVALID_VALUE;
    *array = mipmap->levels[level];
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap)
{
    DRIVER_TRY(driver_ready());
    if (!array_find_mipmap(mipmap))
        return CUDA_ERROR_INVALID_HANDLE;
    DRIVER_TRY(context_synchronize(mipmap->resource.context));
    destroy_mipmap(mipmap);
    return CUDA_SUCCESS;
}

/* ---- Copies within the first row ---- */

#define ROW(bytes, ...) &(CUDA_MEMCPY2D){.WidthInBytes = (bytes), .Height = 1, __VA_ARGS__}
#define ARRAY(side, array, offset) \
    .side##MemoryType = CU_MEMORYTYPE_ARRAY, .side##Array = (array), .side##XInBytes = (offset)
#define HOST(side, pointer) .side##MemoryType = CU_MEMORYTYPE_HOST, .side##Host = (pointer)
#define DEVICE(side, address) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (address)

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void *from, size_t bytes)
{
    return cuMemcpy2D(ROW(bytes, ARRAY(dst, to, offset), HOST(src, from)));
}

CUresult cuMemcpyAtoH(void *to, CUarray from, size_t offset, size_t bytes)
{
    return cuMemcpy2D(ROW(bytes, HOST(dst, to), ARRAY(src, from, offset)));
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes)
{
    return cuMemcpy2D(ROW(bytes, ARRAY(dst, to, offset), DEVICE(src, from)));
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes)
{
    return cuMemcpy2D(ROW(bytes, DEVICE(dst, to), ARRAY(src, from, offset)));
}

CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes)
{
    return cuMemcpy2D(ROW(bytes, ARRAY(dst, to, toOffset), ARRAY(src, from, fromOffset)));
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void *from, size_t bytes,
                           CUstream stream)
{
    return cuMemcpy2DAsync(ROW(bytes, ARRAY(dst, to, offset), HOST(src, from)), stream);
}

CUresult cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset, size_t bytes, CUstream stream)
{
    return cuMemcpy2DAsync(ROW(bytes, HOST(dst, to), ARRAY(src, from, offset)), stream);
}

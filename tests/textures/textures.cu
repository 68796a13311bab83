/* What the H100's recording does not cover, against the rules of CUDA's programming guide. */
#include "../runtime/check.h"

#include <cuda.h>
#include <vector>

static cudaResourceDesc resource_of(cudaArray_t array)
{
    cudaResourceDesc resource = {};
    resource.res.array.array = array;
    return resource;
}

template <class T> static void upload(cudaArray_t array, const std::vector<T> &texels)
{
    cudaMemcpy3DParms copy = {};
    OK(cudaArrayGetInfo(NULL, &copy.extent, NULL, array));
    copy.extent.height += !copy.extent.height;
    copy.extent.depth += !copy.extent.depth;
    size_t width = copy.extent.width;
    copy.srcPtr = {(void *)texels.data(), width * sizeof(T), width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
}

/* Each texel holds its own number. */
template <class T> static cudaArray_t numbered(cudaExtent extent, unsigned flags = 0)
{
    std::vector<T> texels(extent.width * max(extent.height, 1UL) * max(extent.depth, 1UL));
    for (size_t i = 0; i < texels.size(); i++)
        texels[i] = (T)i;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
    cudaArray_t array;
    OK(cudaMalloc3DArray(&array, &format, extent, flags));
    upload(array, texels);
    return array;
}

static cudaTextureObject_t make(cudaResourceDesc resource, cudaTextureDesc how = {},
                                const cudaResourceViewDesc *view = NULL)
{
    cudaTextureObject_t texture;
    OK(cudaCreateTextureObject(&texture, &resource, &how, view));
    return texture;
}

template <class Body> __global__ void apply(Body body, float *out)
{
    body(out, (int)threadIdx.x);
}

/* Runs `body` in as many threads as `threads`, and returns what it wrote. */
template <class Body> static const float *run(int threads, Body body)
{
    static float *out;
    if (!out)
        OK(cudaMallocManaged(&out, 4096));
    apply<<<1, threads>>>(body, out);
    OK(cudaDeviceSynchronize());
    return out;
}

static void expect(const float *found, std::initializer_list<float> wanted, float tolerance = 0)
{
    int place = 0;
    for (float value : wanted) {
        if (!(fabsf(found[place] - value) <= tolerance)) {
            fprintf(stderr, "value %d is %.9g, not %.9g\n", place, found[place], value);
            _Exit(1);
        }
        place++;
    }
}

/* Coordinates made of integers take a shorter way, which must end in the same place. */
static void integer_coordinates()
{
    cudaResourceDesc resource = resource_of(numbered<float>({37, 5, 0}));
    for (auto edge : {cudaAddressModeClamp, cudaAddressModeBorder})
        for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            cudaTextureDesc how = {{edge, edge}, filter};
            how.borderColor[0] = 1000;
            cudaTextureObject_t t = make(resource, how);
            float zero = 0;
            const float *out = run(64, [=] __device__(float *out, int i) {
                int x = i == 0 ? INT_MIN : i == 63 ? INT_MAX : i - 9;
                unsigned y = i == 20 ? UINT_MAX : i % 7;
                out[i] = tex2D<float>(t, x + 1.5f, y) + tex2D<float>(t, x - 2.25f, y + 0.75f);
                out[64 + i] = tex2D<float>(t, x + zero + 1.5f, y + zero) +
                              tex2D<float>(t, x + zero - 2.25f, y + zero + 0.75f);
            });
            CHECK(memcmp(out, out + 64, 64 * sizeof(float)) == 0);
            CHECK(out[22] > 0 && out[22] != out[23]);
        }
}

static void layers_and_faces()
{
    cudaTextureObject_t rows = make(resource_of(numbered<short>({4, 0, 3}, cudaArrayLayered)));
    cudaArray_t stack = numbered<int>({4, 2, 3}, cudaArrayLayered);
    cudaResourceViewDesc last_two = {cudaResViewFormatUnsignedChar4, 4, 2, 3, 0, 0, 1, 2};
    cudaTextureObject_t planes = make(resource_of(stack)),
                        seen = make(resource_of(stack), {}, &last_two);
    cudaTextureObject_t cubes =
        make(resource_of(numbered<float>({2, 2, 12}, cudaArrayLayered | cudaArrayCubemap)));
    const float *out = run(1, [=] __device__(float *out, int) {
        out[0] = tex1DLayered<short>(rows, 1.5f, 2);
        out[1] = tex2DLayered<int>(planes, 3, 1, 1);
        out[2] = tex2DLayered<int>(planes, 0, 0, 99);
        out[3] = tex2DLayered<uchar4>(seen, 2, 0, 0).x;
        out[4] = texCubemap<float>(cubes, 2, 1, -1);
        out[5] = texCubemap<float>(cubes, -2, 1, -1);
        out[6] = texCubemap<float>(cubes, 1, 2, -1);
        out[7] = texCubemap<float>(cubes, 1, -2, -1);
        out[8] = texCubemap<float>(cubes, 1, -1, 2);
        out[9] = texCubemapLayered<float>(cubes, 1, -1, -2, 1);
    });
    expect(out, {9, 15, 16, 10, 1, 4, 9, 15, 19, 46});
}

static void mipmaps()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {8, 4, 0}, 99));
    cudaArray_t level;
    for (unsigned i = 0; i < 4; i++) {
        OK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        upload(level, std::vector<float>(32, 10.0f * i));
    }
    EQUAL(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 4), cudaErrorInvalidValue);
    cudaTextureDesc how = {};
    how.normalizedCoords = 1;
    how.maxMipmapLevelClamp = 99;
    cudaTextureObject_t nearest = make(resource, how);
    how.mipmapFilterMode = cudaFilterModeLinear;
    how.mipmapLevelBias = 0.5f;
    cudaTextureObject_t blended = make(resource, how);
    const float *out = run(4, [=] __device__(float *out, int i) {
        out[i] = tex2DLod<float>(nearest, 0.9f, 0.9f, 1.4f * i - 1);
        out[4 + i] = tex2DLod<float>(blended, 0.9f, 0.9f, 1.25f * i);
        out[8 + i] = tex2DGrad<float>(blended, 0.5f, 0.5f, {0.01f, 0}, {0, 0.25f * i});
    });
    expect(out, {0, 0, 20, 30, 5, 17.5f, 30, 30, 0, 5, 15, 20.85f}, 0.03f);
    OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

template <class T>
static cudaTextureObject_t one_texel(T texel, cudaChannelFormatDesc format, cudaTextureDesc how)
{
    cudaArray_t array;
    OK(cudaMallocArray(&array, &format, 1));
    upload(array, std::vector<T>{texel});
    return make(resource_of(array), how);
}

static void formats()
{
    cudaTextureDesc fractions = {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat},
                    srgb = fractions;
    srgb.sRGB = 1;
    auto halves = one_texel(ushort2{0x3c00, 0xc100}, cudaCreateChannelDescHalf2(), {});
    auto shorts =
        one_texel(short4{1, -32768, 32767, -16384}, cudaCreateChannelDesc<short4>(), fractions);
    auto colour = one_texel(uchar4{0, 188, 255, 51}, cudaCreateChannelDesc<uchar4>(), srgb);
    auto bytes = make(resource_of(numbered<signed char>({100, 2, 0}, cudaArrayTextureGather)));
    const float *out = run(1, [=] __device__(float *out, int) {
        char4 four = tex2Dgather<char4>(bytes, 31, 1);
        *(float4 *)out = {(float)four.x, (float)four.y, (float)four.z, (float)four.w};
        tex1D((float4 *)out + 1, shorts, 0);
        tex1D((float4 *)out + 2, colour, 0);
        tex1D((float2 *)out + 6, halves, 0);
    });
    expect(out,
           {-126, -125, 31, 30, 1 / 32767.0f, -1, 1, -0.500015f, 0, 0.502886f, 1, 0.2f, 1, -2.5f},
           1e-6f);
}

/* Each lane has its own handle, and a later launch meets a mode that the first did not. */
static void handles_in_memory()
{
    cudaTextureObject_t *handles;
    OK(cudaMallocManaged(&handles, 3 * sizeof *handles));
    cudaResourceDesc floats = resource_of(numbered<float>({8, 0, 0}));
    auto body = [=] __device__(float *out, int i) { out[i] = tex1D<float>(handles[i % 3], i + 5); };
    handles[0] = handles[1] = make(floats);
    handles[2] = make(floats, {{cudaAddressModeBorder}});
    expect(run(6, body), {5, 6, 7, 7, 7, 0});
    handles[1] = make(floats, {{}, cudaFilterModeLinear});
    expect(run(6, body), {5, 5.5f, 7, 7, 7, 0});
}

static void surfaces()
{
    cudaResourceDesc resource =
        resource_of(numbered<int>({8, 2, 3}, cudaArrayLayered | cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t s;
    OK(cudaCreateSurfaceObject(&s, &resource));
    const float *out = run(1, [=] __device__(float *out, int) {
        surf2DLayeredwrite(int4{-1, -2, -3, -4}, s, 16, 1, 2);
        surf2DLayeredwrite(99, s, 32, 0, 0, cudaBoundaryModeZero);
        surf2DLayeredwrite((char)77, s, -5, 9, 0, cudaBoundaryModeClamp);
        out[0] = surf2DLayeredread<int2>(s, 24, 1, 2).y;
        out[1] = surf2DLayeredread<int>(s, 400, 0, 0, cudaBoundaryModeClamp);
        out[2] = surf2DLayeredread<int>(s, 4, 2, 0, cudaBoundaryModeZero);
        out[3] = surf2DLayeredread<short>(s, 0, 1, 0);
    });
    expect(out, {-4, 7, 0, 77});
}

static void copies()
{
    cudaArray_t wide = numbered<short>({5, 4, 0}), narrow = numbered<short>({3, 4, 0});
    short host[12] = {-1, -2, -3, -4, -5, -6, -7, -8};
    OK(cudaMemcpyToArray(wide, 6, 0, host, 16, cudaMemcpyHostToDevice));
    OK(cudaMemcpyArrayToArray(narrow, 2, 0, wide, 4, 0, 20));
    OK(cudaMemcpy2DArrayToArray(narrow, 0, 2, wide, 8, 2, 2, 2));
    OK(cudaMemcpyFromArrayAsync(host, narrow, 0, 0, sizeof host, cudaMemcpyDefault));
    OK(cudaDeviceSynchronize());
    const short wanted[] = {0, 2, -1, -2, -3, -4, 14, -6, -7, 19, 11, 11};
    CHECK(memcmp(host, wanted, sizeof host) == 0);
    OK(cuMemcpyAtoH(host, (CUarray)wide, 6, 2));
    EQUAL(host[0], -1);
    EQUAL(cudaMemcpyToArray(wide, 0, 3, host, 12, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EQUAL(cudaMemcpyToArray(wide, 0, 0, host, 2, cudaMemcpyDeviceToHost),
          cudaErrorInvalidMemcpyDirection);
    OK(cudaFreeArray(wide));
    EQUAL(cudaFreeArray(wide), cudaErrorInvalidResourceHandle);
}

static void descriptions()
{
    cudaResourceDesc given = {cudaResourceTypePitch2D}, found;
    given.res.pitch2D = {NULL, cudaCreateChannelDesc<uchar2>(), 7, 3, 32};
    OK(cudaMalloc(&given.res.pitch2D.devPtr, 96));
    cudaTextureDesc how = {{cudaAddressModeMirror, cudaAddressModeBorder},
                           cudaFilterModeLinear,
                           cudaReadModeNormalizedFloat,
                           0,
                           {1, 2, 3, 4},
                           1},
                    told;
    cudaTextureObject_t texture = make(given, how);
    OK(cudaGetTextureObjectResourceDesc(&found, texture));
    OK(cudaGetTextureObjectTextureDesc(&told, texture));
    CHECK(memcmp(&how, &told, sizeof how) == 0);
    EQUAL(found.res.pitch2D.desc.y + found.res.pitch2D.pitchInBytes, 8 + 32);
    expect(run(1,
               [=] __device__(float *out, int) {
                   int width;
                   asm("txq.width.b32 %0, [%1];" : "=r"(width) : "l"(texture));
                   out[0] = width;
                   out[1] = tex2D<float2>(texture, 0.5f, 9).y;
               }),
           {7, 2});
    OK(cudaDeviceReset());
    EQUAL(cudaDestroyTextureObject(texture), cudaErrorInvalidValue);
}

__global__ void misuse(cudaTextureObject_t texture, cudaSurfaceObject_t surface, int x)
{
    surf1Dwrite(texture ? tex1D<float>(texture, 0) : 0, surface, x);
}

static void fault(bool destroys)
{
    cudaResourceDesc resource = resource_of(numbered<float>({8, 0, 0}, cudaArraySurfaceLoadStore));
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    cudaTextureObject_t texture = make(resource);
    if (destroys)
        OK(cudaDestroyTextureObject(texture));
    misuse<<<1, 1>>>(0, surface, 28);
    OK(cudaDeviceSynchronize());
    misuse<<<1, 1>>>(texture, surface, destroys ? 0 : 32);
    EQUAL(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
}

int main(int count, char **arguments)
{
    if (count > 1) {
        fault(strcmp(arguments[1], "destroyed") == 0);
        return 0;
    }
    handles_in_memory();
    integer_coordinates();
    layers_and_faces();
    mipmaps();
    formats();
    surfaces();
    copies();
    descriptions();
}

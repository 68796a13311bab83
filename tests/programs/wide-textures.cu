// Texture objects: address modes, linear filtering, normalised reads, and linear and pitched
// memory. Sample points lie on quarter texels, which the hardware's 8-bit filter weights hold
// exactly.
#include <cstdio>
#include <vector>

const int W = 16, H = 8, SAMPLES = 24;

__global__ void sampleLine(cudaTextureObject_t tex, float scaleX, float scaleY, float *out)
{
    int i = threadIdx.x;
    out[i] = tex2D<float>(tex, (-5.25f + 1.5f * i) * scaleX, (-1.75f + 0.5f * i) * scaleY);
}

__global__ void fetchPixels(cudaTextureObject_t colours, cudaTextureObject_t pairs, float *out)
{
    int i = threadIdx.x;
    float4 c = tex1Dfetch<float4>(colours, i);
    int2 p = tex1Dfetch<int2>(pairs, i);
    out[i] = rintf(255 * (c.x + c.y - c.z)) + (c.w > 0.5f) * 1000 + (p.x ^ p.y) % 7 * 0.25f;
}

static cudaTextureObject_t makeTexture(const cudaResourceDesc &res, cudaTextureAddressMode mode,
                                       cudaTextureFilterMode filter, bool normalised,
                                       cudaTextureReadMode read = cudaReadModeElementType)
{
    cudaTextureDesc desc = {};
    desc.addressMode[0] = desc.addressMode[1] = mode;
    desc.filterMode = filter;
    desc.readMode = read;
    desc.normalizedCoords = normalised;
    cudaTextureObject_t tex = 0;
    cudaCreateTextureObject(&tex, &res, &desc, nullptr);
    return tex;
}

static void show(const char *what, const char *how, const float *out)
{
    cudaDeviceSynchronize();
    double moment = 0;
    for (int i = 0; i < SAMPLES; i++)
        moment += out[i] * (i + 1);
    printf("%-7s %-6s %9.4f %9.4f %9.4f %9.4f  moment %.4f\n", what, how, out[0], out[4], out[9],
           out[20], moment);
}

int main()
{
    std::vector<float> image(W * H);
    for (int i = 0; i < W * H; i++)
        image[i] = (i * 37 + 5) % 61;
    float *out, *pitched;
    cudaMallocManaged(&out, SAMPLES * sizeof(float));

    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, W, H);
    cudaMemcpy2DToArray(array, 0, 0, image.data(), W * 4, W * 4, H, cudaMemcpyHostToDevice);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypeArray;
    res.res.array.array = array;

    struct {
        const char *name;
        cudaTextureAddressMode mode;
        bool normalised;
    } modes[] = {{"clamp", cudaAddressModeClamp, false},
                 {"border", cudaAddressModeBorder, false},
                 {"wrap", cudaAddressModeWrap, true},
                 {"mirror", cudaAddressModeMirror, true}};
    for (auto m : modes)
        for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
            cudaTextureObject_t tex = makeTexture(res, m.mode, filter, m.normalised);
            sampleLine<<<1, SAMPLES>>>(tex, m.normalised ? 1.f / W : 1, m.normalised ? 1.f / H : 1,
                                       out);
            show(m.name, filter == cudaFilterModePoint ? "point" : "linear", out);
            cudaDestroyTextureObject(tex);
        }

    size_t pitch;
    cudaMallocPitch(&pitched, &pitch, 13 * 4, 7);
    cudaMemcpy2D(pitched, pitch, image.data(), W * 4, 13 * 4, 7, cudaMemcpyHostToDevice);
    res.resType = cudaResourceTypePitch2D;
    res.res.pitch2D = {pitched, format, 13, 7, pitch};
    sampleLine<<<1, SAMPLES>>>(makeTexture(res, cudaAddressModeClamp, cudaFilterModeLinear, false),
                               1, 1, out);
    show("pitched", "linear", out);

    unsigned char bytes[SAMPLES * 8], *linear;
    for (int i = 0; i < SAMPLES * 8; i++)
        bytes[i] = i * 89 + 7;
    cudaMalloc(&linear, sizeof bytes);
    cudaMemcpy(linear, bytes, sizeof bytes, cudaMemcpyHostToDevice);
    res.resType = cudaResourceTypeLinear;
    res.res.linear = {linear, cudaCreateChannelDesc<uchar4>(), sizeof bytes};
    auto colours = makeTexture(res, cudaAddressModeClamp, cudaFilterModePoint, false,
                               cudaReadModeNormalizedFloat);
    res.res.linear.desc = cudaCreateChannelDesc(32, 32, 0, 0, cudaChannelFormatKindSigned);
    fetchPixels<<<1, SAMPLES>>>(
        colours, makeTexture(res, cudaAddressModeClamp, cudaFilterModePoint, false), out);
    show("1-D", "fetch", out);
    printf("%s\n", cudaGetErrorName(cudaFreeArray(array)));
}

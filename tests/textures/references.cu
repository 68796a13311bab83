/* Texture and surface references, as courses wrote them before CUDA 12. */
#include "../runtime/check.h"

texture<float> line;
static texture<uchar4, 2, cudaReadModeNormalizedFloat> picture;
surface<void, 2> canvas;

__device__ float twice(texture<float> from, int i)
{
    return 2 * tex1Dfetch(from, i);
}

__global__ void shift(float *to, int offset)
{
    to[threadIdx.x] = twice(line, threadIdx.x + offset + 1);
}

__global__ void paint()
{
    surf2Dwrite(make_uchar4(255 * threadIdx.x, 0, 0, 0), canvas, 4 * threadIdx.x, 0);
}

__global__ void look(float *to)
{
    *to = tex2D(picture, 0.75f, 0.5f).x + 10 * tex2Dgather(picture, 1, 0.5f).y;
}

int main()
{
    float *a, *b;
    OK(cudaMallocManaged(&a, 8 * sizeof(float)));
    OK(cudaMallocManaged(&b, 8 * sizeof(float)));
    for (int i = 0; i < 8; i++)
        a[i] = i;
    /* Each launch must see the binding of its own time. */
    for (int step = 0; step < 4; step++) {
        OK(cudaBindTexture(NULL, line, step % 2 ? b : a, 8 * sizeof(float)));
        shift<<<1, 8>>>(step % 2 ? a : b, 0);
    }
    OK(cudaUnbindTexture(line));
    OK(cudaDeviceSynchronize());
    CHECK(a[0] == 64 && a[3] == 112 && a[4] == 0);

    size_t offset;
    EQUAL(cudaBindTexture(NULL, line, a + 2), cudaErrorInvalidValue);
    OK(cudaBindTexture(&offset, line, a + 2));
    shift<<<1, 1>>>(b, offset / sizeof(float));
    OK(cudaDeviceSynchronize());
    EQUAL(b[0], 224);

    cudaArray_t array;
    OK(cudaMallocArray(&array, &picture.channelDesc, 2, 1, cudaArraySurfaceLoadStore));
    OK(cudaBindSurfaceToArray(canvas, array));
    OK(cudaBindTextureToArray(picture, array));
    paint<<<1, 2>>>();
    look<<<1, 1>>>(b);
    picture.filterMode = cudaFilterModeLinear;
    look<<<1, 1>>>(b + 1);
    OK(cudaDeviceSynchronize());
    CHECK(b[0] == 10 && b[1] == 10.25f);
}

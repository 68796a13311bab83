/* One kernel for each row of functions.def. */
#include "evaluate.h"

#define FUNCTION(name, count, call, ...)                                                   \
    static __device__ double PASTE(of_, name, REAL)(REAL x, REAL y, REAL z, REAL w, int n, \
                                                    int order)                             \
    {                                                                                      \
        REAL first, second;                                                                \
        int integer;                                                                       \
        return call;                                                                       \
    }
#define PASTE(a, b, c) PASTE_EXPANDED(a, b, c)
#define PASTE_EXPANDED(a, b, c) a##b##_##c

#define REAL float
#define F(name) name##f
#include "functions.def"
#undef F
#undef REAL

#define REAL double
#define F(name) name
#include "functions.def"
#undef FUNCTION

#define FUNCTION(name, ...)                                                                      \
    static __global__ void kernel_##name(Point *points, int count)                               \
    {                                                                                            \
        int index = blockIdx.x * blockDim.x + threadIdx.x;                                       \
        if (index >= count)                                                                      \
            return;                                                                              \
        Point &point = points[index];                                                            \
        const double *a = point.arguments[FLOAT], *b = point.arguments[DOUBLE];                  \
        point.result[FLOAT] = of_##name##_float(a[0], a[1], a[2], a[3], point.n, point.order);   \
        point.result[DOUBLE] = of_##name##_double(b[0], b[1], b[2], b[3], point.n, point.order); \
    }
#include "functions.def"
#undef FUNCTION

static void (*const kernels[])(Point *, int) = {
#define FUNCTION(name, ...) kernel_##name,
#include "functions.def"
};

static void require(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "the device failed: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

void evaluate(int row, Point *points, int count)
{
    Point *copy;
    size_t size = count * sizeof *points;
    require(cudaMalloc(&copy, size));
    require(cudaMemcpy(copy, points, size, cudaMemcpyHostToDevice));
    kernels[row]<<<(count + 127) / 128, 128>>>(copy, count);
    require(cudaGetLastError());
    require(cudaMemcpy(points, copy, size, cudaMemcpyDeviceToHost));
    require(cudaFree(copy));
}

// Runs pairs of a slow and a mended kernel. The argument is the side of the problem, which has its
// square of elements. With a second, each kernel is timed instead of run once.
#include <stdio.h>
#include <stdlib.h>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

static int side, count;
static bool is_timed;
static float *in, *out; // with room for eight floats to an element

__global__ void fill(float *values)
{
    unsigned bits = INDEX * 2654435761U;
    values[INDEX] = (float)(((bits ^ bits >> 15) * 2246822519U) >> 8) / (1 << 24);
}

static void start(int argc, char **argv)
{
    side = argc > 1 ? atoi(argv[1]) : 256;
    count = side * side;
    is_timed = argc > 2;
    cudaMalloc(&in, 8 * sizeof(float) * count);
    cudaMalloc(&out, 8 * sizeof(float) * count);
    cudaMemset(out, 0, 8 * sizeof(float) * count);
    fill<<<8 * count / 256, 256>>>(in);
}

// Prints the best of five, after one to warm up.
template <typename Launch> static void run(const char *name, Launch launch)
{
    launch();
    if (!is_timed)
        return;
    cudaEvent_t before, after;
    cudaEventCreate(&before);
    cudaEventCreate(&after);
    float best = 1e30f, time;
    for (int i = 0; i < 5; i++) {
        cudaEventRecord(before);
        launch();
        cudaEventRecord(after);
        cudaEventSynchronize(after);
        cudaEventElapsedTime(&time, before, after);
        best = time < best ? time : best;
    }
    printf("%s %.1f us\n", name, 1000 * best);
}

#define RUN(kernel, grid, block, ...) run(#kernel, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })

// Jacobi relaxation of Laplace's equation on a square whose top edge is held at 1.
//
//     heddle run examples/jacobi.cu [-- SIZE]
#include <cuda_runtime.h>
#include <math.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(call) check(call, __LINE__)

enum { BLOCK_X = 32, BLOCK_Y = 8, MAX_SWEEPS = 1000 };
static const double tolerance = 1e-6;

static void check(cudaError_t status, int line)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "jacobi.cu:%d: %s\n", line, cudaGetErrorString(status));
        exit(1);
    }
}

__global__ void initialise(int n, double *grid)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        grid[y * n + x] = y == 0 ? 1.0 : 0.0;
}

// One sweep. The largest change is found in each warp, then in the block, then in the grid.
__global__ void sweep(int n, const double *__restrict__ in, double *__restrict__ out, double *error)
{
    __shared__ double largest[BLOCK_Y];
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    double change = 0;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        int i = y * n + x;
        double next = 0.25 * (in[i + 1] + in[i - 1] + in[i - n] + in[i + n]);
        out[i] = next;
        change = fabs(next - in[i]);
    }

    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        change = fmax(change, __shfl_down_sync(0xffffffff, change, offset));
    if (threadIdx.x == 0)
        largest[threadIdx.y] = change;
    __syncthreads();

    if (threadIdx.x == 0 && threadIdx.y == 0) {
        for (int row = 1; row < BLOCK_Y; row++)
            change = fmax(change, largest[row]);
        // Doubles that are not negative are ordered as their bits are.
        atomicMax((unsigned long long *)error, __double_as_longlong(change));
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static void describe_field(int n, const double *grid)
{
    size_t points = (size_t)n * n;
    double *field = (double *)malloc(points * sizeof *field), sum = 0;
    CHECK(field ? cudaMemcpy(field, grid, points * sizeof *field, cudaMemcpyDeviceToHost)
                : cudaErrorMemoryAllocation);
    for (size_t i = 0; i < points; i++)
        sum += field[i];
    printf("middle column, rows 1, 10 and 50: %.12f %.12f %.13f\n", field[n + n / 2],
           field[10 * n + n / 2], field[50 * n + n / 2]);
    printf("corners of row 1: %.12f %.12f; sum of all points: %.5f\n", field[n + 1],
           field[2 * n - 2], sum);
    free(field);
}

int main(int argc, char **argv)
{
    char *end = NULL;
    long n = argc > 1 ? strtol(argv[1], &end, 10) : 4096;
    if (argc > 2 || (end && *end) || n < 64 || n > 32768) {
        fprintf(stderr, "usage: jacobi [SIZE], with a size from 64 to 32768\n");
        return 2;
    }
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    printf("Jacobi relaxation: %ld x %ld points on %s\n", n, n, device.name);

    nvtxRangePush("init");
    dim3 block(BLOCK_X, BLOCK_Y), blocks((n + BLOCK_X - 1) / BLOCK_X, (n + BLOCK_Y - 1) / BLOCK_Y);
    double *in, *out, *device_error, error = 1;
    CHECK(cudaMalloc(&in, n * n * sizeof(double)));
    CHECK(cudaMalloc(&out, n * n * sizeof(double)));
    CHECK(cudaMalloc(&device_error, sizeof(double)));
    initialise<<<blocks, block>>>(n, in);
    initialise<<<blocks, block>>>(n, out);
    CHECK(cudaDeviceSynchronize());
    nvtxRangePop();

    nvtxRangePush("while");
    double start = seconds();
    int sweeps = 0;
    for (; error > tolerance && sweeps < MAX_SWEEPS; sweeps++) {
        nvtxRangePush("calc");
        CHECK(cudaMemset(device_error, 0, sizeof(double)));
        sweep<<<blocks, block>>>(n, in, out, device_error);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(&error, device_error, sizeof(double), cudaMemcpyDeviceToHost));
        nvtxRangePop();

        nvtxRangePush("swap");
        double *swept = out;
        out = in;
        in = swept;
        nvtxRangePop();
        if (sweeps % 100 == 0)
            printf("%5d, %0.6f\n", sweeps, error);
    }
    double elapsed = seconds() - start;
    nvtxRangePop();

    printf("total: %.3f s, %.0f sweeps/s, %.1f GB/s\n", elapsed, sweeps / elapsed,
           16e-9 * n * n * sweeps / elapsed);
    printf("error after %d sweeps: %.10e\n", sweeps, error);
    describe_field(n, in);
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    CHECK(cudaFree(device_error));
    return 0;
}

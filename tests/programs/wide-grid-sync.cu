// A persistent kernel: Jacobi sweeps until convergence, with a grid-wide barrier between them.
#include <cooperative_groups.h>
#include <cstdio>

namespace cg = cooperative_groups;
constexpr int N = 37;

__device__ int largestChange[3];

__global__ void solve(int *a, int *b, int tolerance, int *sweeps)
{
    cg::grid_group grid = cg::this_grid();
    for (int i = grid.thread_rank(); i < N * N; i += grid.size())
        a[i] = b[i] = i < N ? 1 << 20 : i % N == 0 ? 1 << 18 : 0;
    if (grid.thread_rank() == 0)
        largestChange[0] = 0;
    grid.sync();

    for (int sweep = 0;; sweep++) {
        int change = 0;
        for (int i = grid.thread_rank(); i < N * N; i += grid.size()) {
            int x = i % N, y = i / N;
            if (x == 0 || y == 0 || x == N - 1 || y == N - 1)
                continue;
            b[i] = (a[i - 1] + a[i + 1] + a[i - N] + a[i + N]) / 4;
            change = max(change, abs(b[i] - a[i]));
        }
        atomicMax(&largestChange[sweep % 3], change);
        if (grid.thread_rank() == 0)
            largestChange[(sweep + 1) % 3] = 0;
        cg::sync(grid);
        if (largestChange[sweep % 3] <= tolerance) {
            if (grid.thread_rank() == grid.size() - 1)
                sweeps[0] = sweep + 1, sweeps[1] = b[N * N / 2];
            return;
        }
        int *t = a;
        a = b;
        b = t;
    }
}

int main()
{
    int supported, sms, perSm, *a, *b, *result, threads = 96;
    cudaDeviceGetAttribute(&supported, cudaDevAttrCooperativeLaunch, 0);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, solve, threads, 0);
    printf("cooperative launch: %d\n", supported);
    cudaMalloc(&a, N * N * sizeof(int));
    cudaMalloc(&b, N * N * sizeof(int));
    cudaMallocManaged(&result, 2 * sizeof(int));

    int tolerance = 4000;
    void *args[] = {&a, &b, &tolerance, &result};
    for (int wanted : {1, 5, 24}) {
        cudaLaunchCooperativeKernel((void *)solve, min(wanted, sms * perSm), threads, args);
        cudaError_t status = cudaDeviceSynchronize();
        printf("tolerance %d: %d sweeps, centre %d, %s\n", tolerance, result[0], result[1],
               cudaGetErrorName(status));
        tolerance /= 3;
    }
    cudaError_t tooMany =
        cudaLaunchCooperativeKernel((void *)solve, sms * perSm + 1, threads, args);
    printf("one block more than fits: %s\n", cudaGetErrorName(tooMany));
}

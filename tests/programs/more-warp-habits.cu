// flags: -arch=sm_80
// Habits that rely on a warp running as one, in kernels where a CPU would rather split it up.
#include <cstdio>

__device__ __forceinline__ float work(const float *in, int rounds)
{
    float a[12], sum = 0;
    for (int j = 0; j < 12; j++)
        a[j] = in[j * 32 + threadIdx.x % 32];
    for (int i = 0; i < rounds; i++)
        for (int j = 0; j < 12; j++)
            a[j] *= a[(j + 1) % 12];
    for (int j = 0; j < 12; j++)
        sum += a[j];
    return sum;
}

__device__ float warp_sum(float x)
{
    for (int distance = 16; distance; distance /= 2)
        x += __shfl_down_sync(~0u, x, distance);
    return x;
}

// A value that was read once stays the same, whatever other lanes do to its source.
__global__ void improve(int *best, const float *in, int rounds, int *seen, float *out)
{
    int t = threadIdx.x, old;
    asm volatile("ld.relaxed.gpu.global.s32 %0, [%1];" : "=r"(old) : "l"(best) : "memory");
    seen[t] = old;
    float sum = work(in, rounds);
    if (t + 1 > old)
        atomicMax(best, t + 1);
    out[t] = warp_sum(sum);
    seen[64 + t] = old;
}

// The whole warp tests a flag before lane 0 clears it.
__global__ void frontier(int *active, const float *in, int rounds, float *out)
{
    int vertex = threadIdx.x / 32;
    if (!active[vertex])
        return;
    if (threadIdx.x % 32 == 0)
        active[vertex] = 0;
    float sum = warp_sum(work(in, rounds));
    if (threadIdx.x % 32 == 0)
        out[vertex] = sum;
}

// Likewise with no warp function, and x as the slowest index.
__global__ void claim(int *dirty, float *cells, int width)
{
    if (!dirty[threadIdx.y])
        return;
    if (threadIdx.x == 0)
        dirty[threadIdx.y] = 0;
    for (int row = threadIdx.x; row < width; row += 32)
        cells[row * width + threadIdx.y] = 1;
}

__device__ __noinline__ void put(float *to, int i, float x) { to[i] = x; }
__device__ __noinline__ float get(const float *from, int i) { return from[i]; }

// Lanes swap values with no barrier, through pointers that do not show where they lead.
__global__ void mirror(const float *in, float *out, int width)
{
    __shared__ float tile[32 * 8];
    int x = threadIdx.x, y = threadIdx.y;
    put(tile, x * 8 + y, in[x * width + y] + in[(x + 32) * width + y]);
    out[x * width + y] = get(tile, (31 - x) * 8 + y);
}

int main()
{
    int *words;
    float *in, *out;
    cudaMallocManaged(&words, 256 * sizeof(int));
    cudaMallocManaged(&in, 4096 * sizeof(float));
    cudaMallocManaged(&out, 4096 * sizeof(float));
    for (int i = 0; i < 4096; i++)
        in[i] = 1;

    words[0] = 0;
    improve<<<1, 64>>>(words, in, 3, words + 64, out);
    cudaDeviceSynchronize();
    int count = 0;
    for (int t = 0; t < 64; t++)
        count += words[64 + t] == words[128 + t];
    printf("improve: best %d, %d threads kept what they read\n", words[0], count);

    words[0] = words[1] = 1;
    frontier<<<1, 64>>>(words, in, 3, out);
    cudaDeviceSynchronize();
    printf("frontier: %g %g\n", out[0], out[1]);

    for (int i = 0; i < 8; i++)
        words[i] = 1;
    cudaMemset(out, 0, 4096 * sizeof(float));
    claim<<<1, dim3(32, 8)>>>(words, out, 64);
    cudaDeviceSynchronize();
    count = 0;
    for (int i = 0; i < 4096; i++)
        count += out[i] == 1, in[i] = i;
    printf("claim: %d cells\n", count);

    mirror<<<1, dim3(32, 8)>>>(in, out, 64);
    cudaDeviceSynchronize();
    count = 0;
    for (int x = 0; x < 32; x++)
        for (int y = 0; y < 8; y++)
            count += out[x * 64 + y] == in[(31 - x) * 64 + y] + in[(63 - x) * 64 + y];
    printf("mirror: %d right\n", count);
}

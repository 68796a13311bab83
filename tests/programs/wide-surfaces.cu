// The game of life between two surfaces, then a volume written as a surface and read as a texture.
#include <cstdio>
#include <utility>

constexpr int W = 45, H = 29, SIDE = 9;

__global__ void life(cudaSurfaceObject_t from, cudaSurfaceObject_t to)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H)
        return;
    int near = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) // x counts bytes; outside the surface reads as zero
            near += surf2Dread<uchar2>(from, (x + dx) * 2, y + dy, cudaBoundaryModeZero).x;
    uchar2 cell;
    surf2Dread(&cell, from, x * 2, y);
    bool alive = near == 3 || (cell.x && near == 4);
    surf2Dwrite(make_uchar2(alive, alive ? cell.y + 1 : 0), to, x * 2, y);
}

__global__ void fillVolume(cudaSurfaceObject_t volume)
{
    int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    surf3Dwrite(float(x * x + 3 * y * z - z), volume, x * sizeof(float), y, z);
}

__global__ void probe(cudaTextureObject_t volume)
{
    for (float t = 0; t < 10; t += 2.5f)
        printf("volume at %.1f: %.3f\n", t, tex3D<float>(volume, t, 0.5f + t, 9 - t));
}

static cudaResourceDesc describe(cudaArray_t array)
{
    cudaResourceDesc res;
    memset(&res, 0, sizeof res);
    res.resType = cudaResourceTypeArray;
    res.res.array.array = array;
    return res;
}

int main()
{
    static uchar2 board[H][W];
    unsigned seed = 7;
    for (auto &row : board)
        for (auto &cell : row)
            cell.x = (seed = seed * 1103515245 + 12345) >> 29 < 3;

    cudaArray_t arrays[2], cube;
    cudaSurfaceObject_t surfaces[2], cubeSurface;
    cudaChannelFormatDesc pair = cudaCreateChannelDesc<uchar2>(),
                          real = cudaCreateChannelDesc<float>();
    for (int i = 0; i < 2; i++) {
        cudaMallocArray(&arrays[i], &pair, W, H, cudaArraySurfaceLoadStore);
        cudaResourceDesc res = describe(arrays[i]);
        cudaCreateSurfaceObject(&surfaces[i], &res);
    }
    cudaMemcpy2DToArray(arrays[0], 0, 0, board, sizeof board[0], sizeof board[0], H,
                        cudaMemcpyHostToDevice);
    for (int step = 1; step <= 30; step++) {
        life<<<dim3(3, 4), dim3(16, 8)>>>(surfaces[(step + 1) % 2], surfaces[step % 2]);
        if (step % 10)
            continue;
        cudaMemcpy2DFromArray(board, sizeof board[0], arrays[0], 0, 0, sizeof board[0], H,
                              cudaMemcpyDeviceToHost);
        int alive = 0, moment = 0;
        for (int y = 0; y < H; y++)
            for (int x = 0; x < W; x++)
                alive += board[y][x].x, moment += board[y][x].y * (x + W * y);
        printf("step %d: %d alive, age moment %d\n", step, alive, moment);
    }

    cudaMalloc3DArray(&cube, &real, make_cudaExtent(SIDE, SIDE, SIDE), cudaArraySurfaceLoadStore);
    cudaResourceDesc res = describe(cube);
    cudaCreateSurfaceObject(&cubeSurface, &res);
    cudaTextureDesc filter = {{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
                              cudaFilterModeLinear};
    cudaTextureObject_t cubeTexture;
    cudaCreateTextureObject(&cubeTexture, &res, &filter, NULL);
    fillVolume<<<1, dim3(SIDE, SIDE, SIDE)>>>(cubeSurface);
    probe<<<1, 1>>>(cubeTexture);
    cudaDeviceSynchronize();

    cudaDestroyTextureObject(cubeTexture);
    for (auto s : {surfaces[0], surfaces[1], cubeSurface})
        cudaDestroySurfaceObject(s);
    for (auto a : {arrays[0], arrays[1], cube})
        cudaFreeArray(a);
    puts(cudaGetErrorName(cudaGetLastError()));
}

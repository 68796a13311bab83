// A periodic 3-D stencil whose ghost faces are filled by pitched copies, then a trip through an
// array.
#include <cstdio>
#include <utility>
#include <vector>

constexpr int NX = 21, NY = 10, NZ = 7; // the interior; one ghost cell lies on each side

__device__ int &at(cudaPitchedPtr p, int x, int y, int z)
{
    return reinterpret_cast<int *>(static_cast<char *>(p.ptr) + (z * p.ysize + y) * p.pitch)[x];
}

__global__ void relax(cudaPitchedPtr in, cudaPitchedPtr out)
{
    int x = 1 + threadIdx.x, y = 1 + threadIdx.y, z = 1 + blockIdx.x;
    at(out, x, y, z) =
        (at(in, x - 1, y, z) + 2 * at(in, x + 1, y, z) + 3 * at(in, x, y - 1, z) +
         4 * at(in, x, y + 1, z) + 5 * at(in, x, y, z - 1) + 6 * at(in, x, y, z + 1)) %
        1009;
}

static cudaPos cell(int x, int y, int z)
{
    return make_cudaPos(x * sizeof(int), y, z);
}

static void copyBox(cudaPitchedPtr to, cudaPos toPos, cudaPitchedPtr from, cudaPos fromPos, int w,
                    int h, int d, cudaStream_t stream)
{
    cudaMemcpy3DParms p = {};
    p.srcPtr = from, p.srcPos = fromPos, p.dstPtr = to, p.dstPos = toPos;
    p.extent = make_cudaExtent(w * sizeof(int), h, d);
    p.kind = cudaMemcpyDefault;
    cudaMemcpy3DAsync(&p, stream);
}

static void show(const char *what, const std::vector<int> &v, int n)
{
    unsigned hash = 0;
    for (int i = 0; i < n; i++)
        hash = hash * 31 + v[i];
    printf("%-6s %d %d ... %d, hash %08x\n", what, v[0], v[1], v[n - 1], hash);
}

int main()
{
    std::vector<int> host(NX * NY * NZ);
    for (size_t i = 0; i < host.size(); i++)
        host[i] = i * i % 1009;
    cudaPitchedPtr dense = make_cudaPitchedPtr(host.data(), NX * sizeof(int), NX, NY), a, b;
    cudaExtent padded = make_cudaExtent((NX + 2) * sizeof(int), NY + 2, NZ + 2);
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaMalloc3D(&a, padded);
    cudaMalloc3D(&b, padded);
    cudaMemset3DAsync(a, 0, padded, s);
    cudaMemset3DAsync(b, 0, padded, s);
    copyBox(a, cell(1, 1, 1), dense, cell(0, 0, 0), NX, NY, NZ, s);

    for (int step = 0; step < 5; step++) {
        for (int side = 0; side < 2; side++) {
            copyBox(a, cell(side * (NX + 1), 1, 1), a, cell(side ? 1 : NX, 1, 1), 1, NY, NZ, s);
            copyBox(a, cell(1, side * (NY + 1), 1), a, cell(1, side ? 1 : NY, 1), NX, 1, NZ, s);
            copyBox(a, cell(1, 1, side * (NZ + 1)), a, cell(1, 1, side ? 1 : NZ), NX, NY, 1, s);
        }
        relax<<<NZ, dim3(NX, NY), 0, s>>>(a, b);
        std::swap(a, b);
    }
    copyBox(dense, cell(0, 0, 0), a, cell(1, 1, 1), NX, NY, NZ, s);
    cudaStreamSynchronize(s);
    show("field", host, NX * NY * NZ);

    char *column = static_cast<char *>(a.ptr) + (3 * a.ysize + 1) * a.pitch + 5 * sizeof(int);
    cudaMemcpy2DAsync(host.data(), sizeof(int), column, a.pitch, sizeof(int), NY,
                      cudaMemcpyDeviceToHost, s);
    cudaStreamSynchronize(s);
    show("column", host, NY);

    // With an array on either side, the extent and the array's position count elements, not bytes.
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    cudaMalloc3DArray(&array, &format, make_cudaExtent(NX, NY, NZ));
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = a, in.srcPos = cell(1, 1, 1), in.dstArray = array;
    in.extent = make_cudaExtent(NX, NY, NZ), in.kind = cudaMemcpyDeviceToDevice;
    out.srcArray = array, out.srcPos = make_cudaPos(3, 2, 1);
    out.dstPtr = make_cudaPitchedPtr(host.data(), 5 * sizeof(int), 5, 4);
    out.extent = make_cudaExtent(5, 4, 3), out.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&in);
    cudaMemcpy3D(&out);
    show("array", host, 5 * 4 * 3);
    cudaFreeArray(array);
    cudaFree(a.ptr);
    cudaFree(b.ptr);
    puts(cudaGetErrorName(cudaGetLastError()));
}

// __shared__ objects with constructors. As with nvcc, none of them runs.
// clang-format off
struct Cell {
    int value;
    __device__ Cell() : value(-1) { printf("constructed\n"); }
    __device__ ~Cell() { printf("destroyed\n"); }
};
template <class A, class B> struct Pair { A first; B second = 5; };

struct ForHost { int value; ForHost() {} };

#define DECLARE(type) __shared__ type from_macro
#define SHARED __shared__

template <class T> __device__ T *storage()
{
    static __shared__ T inner[2];
    return inner;
}

__global__ void fill(int *out)
{
    __shared__ Cell one, grid[2][3], *pointer;
#pragma nv_diag_suppress static_var_with_dynamic_init
    alignas(128) __shared__ Pair<Cell, char>
        pair;
    __shared__ struct { Cell cell; } unnamed;
    __shared__ ForHost plain[2];
    DECLARE(Cell);
    SHARED Cell hidden;
    if (threadIdx.x == 1) {
        [] { one.value = 1; }();
        [=] { grid[1][2].value = 20; }();
        pointer = &pair.first;
        pointer->value = 300;
        unnamed.cell.value = plain[1].value = 2000;
        from_macro.value = 50000;
        hidden.value = 600000;
        storage<Cell>()[1].value = *storage<int>() = 3500000;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        out[0] = one.value + grid[1][2].value + pointer->value + unnamed.cell.value +
                 plain[1].value +
                 from_macro.value + hidden.value + storage<Cell>()[1].value + *storage<int>();
        out[1] = sizeof grid + (size_t)&pair % 128 + __isShared(&hidden);
    }
}

int main()
{
    int *out;
    cudaMallocManaged(&out, 2 * sizeof *out);
    fill<<<1, 2>>>(out);
    cudaDeviceSynchronize();
    printf("%d %d\n", out[0], out[1]);
}

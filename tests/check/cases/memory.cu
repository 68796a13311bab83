// Bad addresses, reached through device functions, templates, structures and grids of two axes.
#include <cstdint>
#include <cstdlib>

template <class T> struct Matrix {
    T *cells;
    int rows, columns;
    __device__ T &operator()(int row, int column) const
    {
        return cells[row * columns + column];
    }
};

template <class T> __global__ void swapped_axes(Matrix<T> matrix)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < matrix.columns && y < matrix.rows)
        matrix(x, y) = 1; // <- out-of-bounds
}

__device__ __noinline__ float left_of(const float *row, int i)
{
    return row[i - 1]; // <- out-of-bounds
}

__global__ void through_a_call(const float *in, float *out)
{
    out[threadIdx.x] = left_of(in, threadIdx.x);
}

__device__ int table[16];

__global__ void device_array()
{
    table[threadIdx.x] = 1; // <- out-of-bounds
}

__global__ void bin_by_data(const unsigned char *bytes, int *out)
{
    __shared__ int bins[128];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[bytes[threadIdx.x]], 1); // <- out-of-bounds
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x];
}

struct Stack {
    int top, items[4];
    __device__ void push(int item)
    {
        items[top++] = item; // <- out-of-bounds
    }
};

__global__ void full_stack(int count, int *out)
{
    Stack stack = {};
    for (int i = 0; i < count; i++)
        stack.push(i);
    *out = stack.items[count % 4];
}

__global__ void swapped_buffers(int steps, float *out)
{
    __shared__ float one[32], two[32];
    float *from = one, *to = two;
    from[threadIdx.x] = 1;
    for (int step = 0; step < steps; step++) {
        __syncthreads();
        to[threadIdx.x] = from[threadIdx.x + 1]; // <- out-of-bounds
        float *spare = from;
        from = to;
        to = spare;
    }
    out[threadIdx.x] = from[threadIdx.x];
}

__global__ void ragged_rows(float **rows)
{
    rows[threadIdx.y][threadIdx.x] = 0; // <- out-of-bounds
}

__global__ void wide_tail(const float *in, float *out)
{
    float4 four = reinterpret_cast<const float4 *>(in)[threadIdx.x]; // <- out-of-bounds
    out[threadIdx.x] = four.x + four.w;
}

struct Weights {
    float values[3];
};

__global__ void past_a_parameter(Weights weights, float *out)
{
    out[threadIdx.x] = weights.values[threadIdx.x]; // <- out-of-bounds
}

__global__ void constant_index(float *out)
{
    float sums[4] = {};
#pragma unroll
    for (int i = 0; i <= 4; i++)
        sums[i] += out[i]; // <- out-of-bounds
    out[0] = sums[0] + sums[3];
}

__global__ void heap_block(int *out)
{
    int *block = (int *)malloc(3 * sizeof(int));
    for (int i = 0; i < 4; i++)
        block[i] = i; // <- out-of-bounds
    free(block);
    *out = block[0]; // <- use-after-free
    new int[2];      // <- leak
}

__global__ void null_field(Matrix<float> matrix)
{
    matrix.cells[threadIdx.x] = 0; // <- out-of-bounds
}

__global__ void carved_shared(double *out)
{
    extern __shared__ char bytes[];
    double *sums = (double *)(bytes + 3 * sizeof(int));
    sums[threadIdx.x] = 1; // <- misaligned
    *out = 0;
}

__global__ void packed_header(char *packet)
{
    atomicAdd((int *)(packet + 2), 1); // <- misaligned
}

__global__ void odd_pair(float *values)
{
    *(float2 *)(values + 1) = make_float2(1, 2); // <- misaligned
}

__global__ void shallow_copy(const Matrix<float> *matrix, float *out)
{
    *out = matrix->cells[0]; // <- host-pointer
}

__global__ void by_reference(const int &count, int *out)
{
    *out = count; // <- host-pointer
}

__global__ void symbol_as_argument(int *values)
{
    values[0] = 1; // <- host-pointer
}

template <class T> static T *zeros(size_t count)
{
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

int main()
{
    float *in = zeros<float>(30), *out = zeros<float>(128), *narrow = zeros<float>(8);
    double *cells = zeros<double>(8 * 24);
    swapped_axes<<<dim3(2, 1), dim3(16, 16)>>>(Matrix<double>{cells, 8, 24});
    through_a_call<<<1, 30>>>(in, out);
    device_array<<<1, 17>>>();
    unsigned char *bytes = zeros<unsigned char>(128);
    cudaMemset(bytes + 100, 200, 1);
    bin_by_data<<<1, 128>>>(bytes, (int *)out);
    full_stack<<<1, 1>>>(5, (int *)out);
    swapped_buffers<<<1, 32>>>(3, out);
    float *pointers[] = {in, narrow}, **rows = zeros<float *>(2);
    cudaMemcpy(rows, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    ragged_rows<<<1, dim3(16, 2)>>>(rows);
    wide_tail<<<1, 8>>>(in, out);
    past_a_parameter<<<1, 4>>>(Weights{}, out);
    constant_index<<<1, 1>>>(out);
    heap_block<<<1, 1>>>((int *)out);
    null_field<<<1, 4>>>(Matrix<float>{});
    carved_shared<<<1, 1, 64>>>(cells);
    packed_header<<<1, 1>>>((char *)bytes);
    odd_pair<<<1, 1>>>(out);

    Matrix<float> on_host = {(float *)calloc(4, sizeof(float)), 2, 2};
    Matrix<float> *copy = zeros<Matrix<float>>(1);
    cudaMemcpy(copy, &on_host, sizeof on_host, cudaMemcpyHostToDevice);
    shallow_copy<<<1, 1>>>(copy, out);
    int count = 3;
    by_reference<<<1, 1>>>(count, (int *)out);
    symbol_as_argument<<<1, 1>>>(table);
    void *all[] = {in, out, narrow, cells, bytes, rows, copy};
    for (void *memory : all)
        cudaFree(memory);
}

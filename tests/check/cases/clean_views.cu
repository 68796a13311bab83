// A view, returned by value, that points into a kernel's parameter.
struct Strided {
    float *data;
    const long *sizes, *strides;
};

struct Row : Strided {
    __device__ Row(float *first, const long *size, const long *step) : Strided{first, size, step}
    {
    }
    __device__ float &operator[](long i)
    {
        return data[strides[0] * i];
    }
};

struct Matrix {
    float *data;
    long sizes[2], strides[2];
    __device__ Row operator[](long i)
    {
        return Row(data + strides[0] * i, sizes + 1, strides + 1);
    }
};

__global__ void fill(Matrix matrix)
{
    for (long j = 0; j < matrix.sizes[1]; j++)
        matrix[threadIdx.x][j] = 1;
}

int main()
{
    Matrix matrix = {nullptr, {8, 4}, {4, 1}};
    cudaMalloc(&matrix.data, 32 * sizeof(float));
    fill<<<1, 8>>>(matrix);
    cudaFree(matrix.data);
}

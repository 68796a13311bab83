// What nvcc accepts and clang, unaided, does not.
// clang-format off
#include "lenient.cuh"

__global__ void declared(int *out);
__host__ __device__ int twice(int x);
int twice(int x) { return 2 * x; }

__device__ int half(int x);
struct Counter { __device__ int next(int x) const; };
int Counter::next(int x) const { return x + 1; }
int half(int x) { return x / 2; }

int host_only() { return 0; }
__host__ __device__ const int *never_on_device(const int *p)
{
    if (p) { p += 0; }
    for (int i = 0; i < 1; i++) { p += host_only(); }
    return p;
}

void declared(int *out)
{
    extern __shared__ int sized[4];
    __device__ __shared__ int both;
    register int lane = threadIdx.x;
#pragma unroll
    sized[lane] = both = twice(Counter().next(half(40)));
    out[0] = sized[0] + ((int)out & 1);
}

__device__ int no_return(int *out) { out[1] = 7; }
__global__ void call(int *out) { no_return(out); }

template <class T> struct Box;
template <class T> int operator<<(Box<T> box, int count);
template <class T> struct Box { friend int operator<< <T>(Box<T>, int); };

main(int count, char **)
{
    int *out;
    int zeros[count + 2] = {0};
    dim3 grid{count, count};
    cudaMallocManaged(&out, 4 * sizeof *out);
    declared << <grid, 1 >> > (out);
    call<< < 1, // << < stays a comment, and so does this apostrophe: '
        1 > >>(out);
    shape<Box<int>><<<{count, 2}, {3, count, 4}>>>(out);
    LAUNCH(out);
    cudaDeviceSynchronize();
    printf("%d %d %d %d %d << < %s\n", out[0], out[1], out[2], out[3], *never_on_device(zeros + 2), R"(" k<< <{1}, 1>> >)");
}

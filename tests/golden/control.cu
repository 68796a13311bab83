// Branches, barriers and the order of work.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// The usual guard is a scalar test that leads to an unmasked copy.
// CASE guarded
// guarded: {{l[te].s}} i32
// guarded-DAG: write global <32 x i32> %{{[0-9]+}}, 7{{$}}
// guarded-DAG: write global <32 x i32> %{{[0-9]+}}, 7, %{{[0-9]+}}
__global__ void guarded(int *out, int n)
{
    int i = INDEX;
    if (i < n)
        out[i] = 7;
}

// So is a test of both axes, which the compiler turned into one of their maximum.
// CASE both_axes --block=32,8
// both_axes: batch 128
// both_axes-NOT: max.s
__global__ void both_axes(int *out, int n)
{
    int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (max(x, y) < n)
        out[y * n + x] = 7;
}

// A loop that all threads share needs no mask. Across its barriers only the sum is saved.
// CASE tiled --block=16,16
// tiled: width 32, lockstep, batch 1, gang state {{128|192}}
// tiled-NOT: to.lanes
// tiled-NOT: gather
__global__ void tiled(const float *a, float *c, int n)
{
    __shared__ float tile[16][16];
    float sum = 0;
#pragma unroll 1
    for (int start = 0; start < n; start += 16) {
        tile[threadIdx.y][threadIdx.x] = a[threadIdx.y * n + start + threadIdx.x];
        __syncthreads();
        sum += tile[threadIdx.y][3] * tile[5][threadIdx.x];
        __syncthreads();
    }
    c[threadIdx.y * 16 + threadIdx.x] = sum;
}

// Threads that leave before a barrier, and a shuffle in the first warp, keep a block in lockstep.
// CASE leaves_early
// leaves_early: lockstep
__global__ void leaves_early(int *data, int n)
{
    if (INDEX >= n)
        return;
    data[INDEX] = 1;
    __syncthreads();
    if (threadIdx.x < 32)
        data[INDEX] = __shfl_xor_sync(~0U, data[INDEX + 32], 1);
    __syncthreads();
}

// A grid-stride loop yields, so that many blocks walk through memory together.
// CASE grid_stride
// grid_stride: lockstep, batch 32
// grid_stride-NOT: gather
__global__ void grid_stride(float *data, int n)
{
    for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
        data[i] *= 2;
}

// A lock waits for other threads. A compare-and-swap that tries again does not.
// CASE spin_lock
// spin_lock: stepped: this loop may wait for another thread
__global__ void spin_lock(int *lock, int *count)
{
    while (atomicCAS(lock, 0, 1))
        ;
    ++*count;
    atomicExch(lock, 0);
}

// CASE retries
// retries: lockstep
__global__ void retries(int *product)
{
    int seen = *product, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(product, assumed, assumed * 3);
    } while (seen != assumed);
}

// Math is vector code in line.
// CASE exponential
// exponential-NOT: {{invoke|call}}
// exponential: fma <{{[0-9]+}} x i32>
// exponential-NOT: {{invoke|call}}
__global__ void exponential(float *data)
{
    data[INDEX] = expf(data[INDEX]);
}

// A store through a null pointer must stay a store, and fault.
// CASE null_store --after=llvm
// null_store: define {{.*}} null_pointer_is_valid
__global__ void null_store()
{
    *(volatile int *)0 = 1;
}

// A running maximum that starts at a number needs no test for NaN.
// CASE running_maximum --after=llvm
// running_maximum-NOT: maxnum
// running_maximum: fcmp ogt
// running_maximum-NOT: maxnum
__global__ void running_maximum(float *data, int count)
{
    float most = 0;
    for (int i = 0; i < count; i++)
        most = fmaxf(most, fabsf(data[i * 1024 + INDEX]));
    data[INDEX] = most;
}

// Where a warp is known to be together, its shuffles wait for nobody, though the kernel is stepped.
// CASE together
// together: stepped
// together-NOT: to.lanes
// together: permute
__global__ void together(volatile int *flag, int *data)
{
    while (!*flag)
        ;
    data[INDEX] = __shfl_xor_sync(~0u, data[INDEX], 1);
}

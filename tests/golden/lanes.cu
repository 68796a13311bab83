// How many lanes do the work.

// Each step of a reduction has half the lanes of the one before, also across a barrier.
// CASE shuffled_down
// shuffled_down-NOT: fadd <32
// shuffled_down: fadd <16 x i32>
// shuffled_down: fadd <8 x i32>
// shuffled_down-DAG: fadd <1 x i32>
// shuffled_down-DAG: write state <1 x i32>
__global__ void shuffled_down(const float *in, float *out)
{
    float sum = in[threadIdx.x];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(~0U, sum, offset);
    __syncthreads();
    if (threadIdx.x == 0)
        *out = sum;
}

// So has a butterfly, which gives all lanes the result. A double is shuffled whole.
// CASE butterfly
// butterfly-NOT: {{fadd <32|trunc <}}
// butterfly: fadd <16 x i64>
// butterfly: fadd <1 x i64>
// butterfly: write global <32 x i64>
__global__ void butterfly(double *data)
{
    double sum = data[threadIdx.x];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_xor_sync(~0U, sum, offset);
    data[threadIdx.x] = sum;
}

// A gang with many values to hold is one register wide, however wide that is.
// CASE crowded --register-bits=512
// crowded: width 16
__global__ void crowded(float *data, int n)
{
    float sums[40] = {};
    for (int i = 0; i < n; i++)
#pragma unroll
        for (int k = 0; k < 40; k++)
            sums[k] += data[threadIdx.x + i] * (k + 2);
#pragma unroll
    for (int k = 0; k < 40; k++)
        data[threadIdx.x + 256 * k] = sums[k];
}

// Without mask registers, a mask becomes lanes by a vector test and not bit by bit.
// CASE spread_mask --after=llvm
// spread_mask-NOT: bitcast i32 %{{.*}} to <32 x i1>
// spread_mask: icmp eq <32 x i32>
// spread_mask-NOT: bitcast i32 %{{.*}} to <32 x i1>
__global__ void spread_mask(float *data)
{
    if (data[threadIdx.x] > 0)
        data[threadIdx.x + 256] = 0;
}

// The largest of magnitudes need not tell -0 from +0.
// CASE largest_magnitude --after=llvm
// largest_magnitude: call {{.*}} @llvm.maxnum
// largest_magnitude-NOT: fcmp
__global__ void largest_magnitude(float *data)
{
    float size = fabsf(data[threadIdx.x]);
    data[threadIdx.x] = fmaxf(size, __shfl_xor_sync(~0U, size, 1));
}

// Work that holds many values runs in narrow gangs, up to the first warp function.
// CASE narrow_opening
// narrow_opening: width 32, lockstep
// narrow_opening-NOT: read global <32 x
// narrow_opening: read global <8 x i64>
// narrow_opening-NOT: read global <32 x
__global__ void narrow_opening(const double *in, double *out)
{
    double held[10], sum = 0;
    for (int i = 0; i < 10; i++)
        held[i] = in[1024 * i + threadIdx.x];
    for (int i = 0; i < 10; i++)
        sum += held[i] * held[(i + 3) % 10] / held[9 - i];
    out[threadIdx.x] = __shfl_xor_sync(~0U, sum, 16);
}

// Interval arithmetic is vector code, with no call for each lane.
// CASE rounded_up
// rounded_up-NOT: invoke
// rounded_up: fdiv <{{[0-9]+}} x i64>
// rounded_up-NOT: invoke
// rounded_up: write global
__global__ void rounded_up(double *data)
{
    double x = data[threadIdx.x];
    data[threadIdx.x] = __ddiv_ru(__dadd_rd(x, 0.1), __dmul_rz(x, x));
}

// Where no operation needs subnormals, the CPU flushes them, also beside a double of known size.
// CASE flushed --after=llvm
// flushed: preserve-sign
// flushed-NOT: select
// flushed: fmul <{{[0-9]+}} x float>
// flushed-NOT: fmul <{{[0-9]+}} x float>
__global__ void flushed(float *data, double *halves)
{
    float square;
    asm("mul.rn.ftz.f32 %0, %1, %1;" : "=f"(square) : "f"(data[threadIdx.x]));
    data[threadIdx.x] = square;
    halves[threadIdx.x] = threadIdx.x * 0.3;
}

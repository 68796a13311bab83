// Accesses by the shape of their address.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

// Neighbouring lanes, neighbouring words: no guard, mask or test of alignment.
// CASE consecutive
// consecutive: width 32, lockstep
// consecutive-NOT: {{gather|scatter|to.lanes|invoke|call}}
// consecutive: read global <32 x i32>
// consecutive: write global <32 x i32>
// consecutive-NOT: {{gather|scatter|to.lanes|invoke|call}}
__global__ void consecutive(const float *in, float *out)
{
    int i = INDEX;
    out[i] = in[i + 1];
}

// An index that might wrap keeps its vector load, and the rare case stays out of line.
// CASE may_wrap --huge-memory
// may_wrap-NOT: gather
// may_wrap-DAG: read global <32 x i32>
// may_wrap-DAG: call @load_lanes
// may_wrap-NOT: gather
__global__ void may_wrap(const float *in, float *out, int shift)
{
    int i = INDEX;
    out[i] = in[i + shift];
}

// A gang of two rows takes one load for each.
// CASE two_rows --block=16,16
// two_rows: width 32
// two_rows-NOT: gather
// two_rows-COUNT-2: read global <16 x i32>
// two_rows-NOT: gather
__global__ void two_rows(const float *in, float *out, int n)
{
    out[threadIdx.y * 16 + threadIdx.x] = in[threadIdx.y * n + threadIdx.x];
}

// Clamped, periodic and divided indices are consecutive in most gangs.
// CASE clamped
// clamped-NOT: no fixed pattern
// clamped-COUNT-3: read global <32 x i32>
__global__ void clamped(const float *in, float *out, int n, int shift)
{
    int i = INDEX;
    out[i] = in[min(max(i + shift, 0), n - 1)] + in[i == n - 1 ? 0 : i + 1] + in[i % n];
}

// One address for all lanes is a scalar load.
// CASE broadcast
// broadcast: read global i32
// broadcast: splat
__global__ void broadcast(const int *in, int *out)
{
    out[INDEX] = in[INDEX / 32];
}

// A true gather keeps its indices in 32 bits.
// CASE indirect
// indirect: gather: the address has no fixed pattern
// indirect-NOT: <32 x i64>
// indirect: gather global <32 x i32> {{.*}} #4
__global__ void indirect(const float *in, const int *where, float *out)
{
    out[INDEX] = in[where[INDEX]];
}

struct Four {
    float a, b, c, d;
};

// The fields of a struct move together, wherever it lies.
// CASE records --width=8
// records: read global <8 x i32>
// records-NOT: gather global
// records-COUNT-8: read global <4 x i32>
// records-NOT: gather global
// records-COUNT-8: write global <4 x i32>
__global__ void records(const Four *in, const int *where, Four *out)
{
    Four four = in[where[INDEX]];
    out[INDEX] = {four.b + four.a, four.a, four.d, four.c};
}

// Local arrays are interleaved, so a uniform index gives one vector access.
// CASE local_array --width=8
// local_array-NOT: {{gather|scatter}}
// local_array: write local <8 x i32>
// local_array: read local <8 x i32>
// local_array-NOT: {{gather|scatter}}
__global__ void local_array(float *out, int n, int which)
{
    float values[64];
    for (int k = 0; k < n; k++)
        values[k] = out[INDEX] * k;
    out[INDEX] = values[which];
}

// A masked store to shared memory is a blend.
// CASE shared_blend --width=8
// shared_blend: [[OLD:%[0-9]+]] = read shared <8 x i32>
// shared_blend-NEXT: select <8 x i32> {{.*}}, [[OLD]]
// shared_blend-NEXT: write shared <8 x i32> %{{[0-9]+}}, %{{[0-9]+$}}
__global__ void shared_blend(int *data)
{
    __shared__ int kept[256];
    if (threadIdx.x % 3 == 0)
        kept[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[0] = kept[data[1]];
}

// Atomics in shared memory need no engine, and a gang's on one address become one.
// CASE counting
// counting-NOT: invoke
// counting: write shared i32
// counting-NOT: invoke
// counting: fold i32
// counting: invoke
// counting-NOT: invoke
__global__ void counting(const unsigned char *bytes, int *total)
{
    __shared__ int counts[256];
    atomicAdd(total, atomicAdd(&counts[bytes[INDEX]], 1));
}

// In a long run of guarded loads, each is used before the next is made.
// CASE many_taps
// many_taps: arithmetic pinned
__global__ void many_taps(const float *in, float *out, int n)
{
    int i = INDEX;
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 20; k++)
        sum += in[min(i + k, n)] * k;
    out[i] = sum;
}

// An array that is only written may bypass the caches; one that is also read may not.
// CASE streamed
// streamed: write global uncached <32 x i32>
// streamed-NOT: uncached
__global__ void streamed(float *fresh, float *updated)
{
    int i = INDEX;
    fresh[i] = updated[i]++;
}

// A copy of a structure moves whole.
// CASE copied_whole
// copied_whole-NOT: scalar stores
// copied_whole: write global uncached <128 x i32>
__global__ void copied_whole(uint4 *__restrict__ to, const uint4 *__restrict__ from)
{
    to[INDEX] = from[INDEX];
}

struct Pixel {
    unsigned char red, green, blue, alpha;
};

// Four bytes move as one word.
// CASE pixels
// pixels-NOT: scalar stores
// pixels: read global <32 x i32>
// pixels: write global <32 x i32>
__global__ void pixels(Pixel *image)
{
    Pixel old = image[INDEX];
    image[INDEX] = {old.alpha, old.red, old.green, old.blue};
}

// The thirtieth plane of an array has the pattern of the first.
// CASE planes
// planes-NOT: no fixed pattern
// planes: write global
__global__ void planes(float *out, int shift, size_t stride)
{
    out += (int)(INDEX + shift);
#pragma unroll
    for (int plane = 0; plane < 30; plane++, out += stride)
        *out = (float)plane;
}

// Where x picks the row, the lanes lie along y.
// CASE x_is_slowest --block=8,32
// x_is_slowest-NOT: {{far apart|leave gaps|no fixed pattern}}
// x_is_slowest: read global <32 x i32>
__global__ void x_is_slowest(float *image, int pitch)
{
    image[INDEX * pitch + blockIdx.y * blockDim.y + threadIdx.y]++;
}

// In small allocations, an index that wraps is out of bounds, so it needs no guard.
// CASE cannot_wrap
// cannot_wrap-NOT: {{gather|call}}
// cannot_wrap: read global <32 x i32>
// cannot_wrap-NOT: {{gather|call}}
__global__ void cannot_wrap(const float *in, float *out, int shift)
{
    int i = INDEX;
    out[i] = in[i + shift];
}

// A kernel that moves many arrays asks for their next lines.
// CASE many_arrays
// many_arrays-COUNT-16: read global ahead
__global__ void many_arrays(float *data, int size)
{
#pragma unroll
    for (int array = 0; array < 16; array++)
        data[array * size + INDEX] *= 2;
}

// The partners of a butterfly, whichever operand holds the mask.
// CASE butterfly
// butterfly-NOT: no fixed pattern
// butterfly: write global
__global__ void butterfly(float *data, unsigned size)
{
    unsigned low;
    asm("and.b32 %0, %1, %2;" : "=r"(low) : "r"(size - 1), "r"(threadIdx.x));
    data[2 * threadIdx.x - low] += 1;
}

// A compiler joins row and column with `or` where the width is a power of two.
// CASE clamped_square --block=16,16
// clamped_square-NOT: no fixed pattern
// clamped_square: write global
__global__ void clamped_square(const float *in, float *out)
{
    int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * 1024 + x] = in[min(y, 1023) * 1024 + min(max(x - 1, 0), 1023)];
}

// CASE bitonic
// bitonic-NOT: no fixed pattern
// bitonic: write global
__global__ void bitonic(const float *in, float *out, int distance)
{
    int i = INDEX;
    out[i] = fminf(in[i], in[i ^ distance]);
}

// LLVM would store the two halves of this word one by one.
// CASE flag_and_value --after=llvm --block=1
// flag_and_value: store volatile i64
__global__ void flag_and_value(volatile unsigned long long *word, float value, unsigned flag)
{
    *word = (unsigned long long)__float_as_uint(value) << 32 | flag;
}

// CASE increments --unit-strides
// increments-NOT: no fixed pattern
// increments: write global
__global__ void increments(const char *in, long stride, float *out, int increment)
{
    out[INDEX * increment] = *(const float *)(in + INDEX * stride);
}

// The grid's size comes as an argument. Neighbouring blocks still advance together.
// CASE stripes
// stripes: batch 32
// stripes: read global ahead
__global__ void stripes(const int *in, int *out, unsigned blocks, unsigned n)
{
    int sum = 0;
    for (unsigned tile = blockIdx.x * 1024; tile < n; tile += blocks * 1024) {
        const int *first = in + tile + threadIdx.x;
        sum += first[0] + first[256] + first[512] + first[768];
    }
    out[INDEX] = sum;
}

// CASE pairs_of_pairs
// pairs_of_pairs: read global <4 x i32>
__global__ void pairs_of_pairs(const ulonglong2 *in, unsigned *out)
{
    unsigned long long a, b;
    asm("ld.global.nc.v2.u64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "l"(in + INDEX));
    out[INDEX] = (unsigned)a + (unsigned)(a >> 32) * (unsigned)b + (unsigned)(b >> 32);
}

// CASE large_locals
// large_locals: width 4
__global__ void large_locals(const unsigned short *places, int steps, double *out)
{
    double space[256], sums[8] = {};
#pragma unroll 1
    for (int i = 0; i < 256; i++)
        space[i] = threadIdx.x + i;
    for (int step = 0; step < steps; step++)
        for (int k = 0; k < 8; k++)
            sums[k] += space[places[step] + k];
    for (int k = 0; k < 8; k++)
        out[k * 256 + threadIdx.x] = sums[k];
}

// Read twice, the value that the swap expects might not be the one that it adds to.
// CASE read_once --after=llvm
// read_once: load volatile <32 x i32>
__global__ void read_once(unsigned *words, unsigned *found)
{
    unsigned old = words[threadIdx.x];
    found[INDEX] = atomicCAS(&words[threadIdx.x], old, old + 1);
}

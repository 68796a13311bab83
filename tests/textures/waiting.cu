// Threads that wait for each other: in a warp, between blocks, between kernels and between devices.
#include "../runtime/check.h"

#include <cooperative_groups.h>
#include <vector>

namespace cg = cooperative_groups;

template <class T> struct Buffer {
    T *data;
    explicit Buffer(size_t count)
    {
        OK(cudaMallocManaged(&data, count * sizeof(T)));
        OK(cudaMemset(data, 0, count * sizeof(T)));
    }
    ~Buffer()
    {
        OK(cudaFree(data));
    }
    T &operator[](size_t i)
    {
        OK(cudaDeviceSynchronize());
        return data[i];
    }
};

// ---- Locks ----

struct Mutex {
    int taken;
    __device__ __noinline__ void lock()
    {
        while (atomicCAS(&taken, 0, 1))
            __nanosleep(20);
        __threadfence();
    }
    __device__ __noinline__ void unlock()
    {
        __threadfence();
        atomicExch(&taken, 0);
    }
};

struct Account {
    Mutex mutex;
    int balance;
};

// Two locks at once, taken in order, through calls.
__global__ void transfer(Account *accounts, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, from = i % count, to = (i * i + 1) % count;
    if (from == to)
        return;
    accounts[min(from, to)].mutex.lock();
    accounts[max(from, to)].mutex.lock();
    accounts[from].balance -= i;
    accounts[to].balance += i;
    accounts[from].mutex.unlock();
    accounts[to].mutex.unlock();
}

// Tickets are served in shared memory, against the order of the lanes.
__global__ void tickets(unsigned *hashes)
{
    __shared__ unsigned serving, hash;
    unsigned threads = blockDim.x * blockDim.y, me = threadIdx.y * blockDim.x + threadIdx.x;
    if (me == 0)
        serving = hash = 0;
    __syncthreads();
    while (atomicAdd(&serving, 0) != threads - 1 - me)
        ;
    __threadfence_block();
    hash = hash * 31 + me;
    __threadfence_block();
    atomicAdd(&serving, 1);
    __syncthreads();
    if (me == 0)
        hashes[blockIdx.x] = hash;
}

// Odd lanes consume what even lanes of the same warp produce, through a slot of one.
__global__ void pairs(volatile int *slots, int *sums, int rounds)
{
    volatile int *slot = slots + threadIdx.x / 2;
    int sum = 0;
    for (int round = 1; round <= rounds; round++) {
        if (threadIdx.x % 2) {
            while (!*slot)
                ;
            sum += *slot;
            *slot = 0;
        } else {
            while (*slot)
                ;
            *slot = round + (int)threadIdx.x;
        }
    }
    __syncwarp();
    sums[threadIdx.x] = __shfl_sync(~0U, sum, threadIdx.x | 1);
}

static void test_locks()
{
    enum { ACCOUNTS = 7, THREADS = 6 * 50 };
    Buffer<Account> accounts(ACCOUNTS);
    transfer<<<6, 50>>>(accounts.data, ACCOUNTS);
    int balances[ACCOUNTS] = {0};
    for (int i = 0; i < THREADS; i++) {
        balances[i % ACCOUNTS] -= i;
        balances[(i * i + 1) % ACCOUNTS] += i;
    }
    for (int i = 0; i < ACCOUNTS; i++)
        CHECK(accounts[i].balance == balances[i]);

    Buffer<unsigned> hashes(3);
    tickets<<<3, dim3(10, 7)>>>(hashes.data);
    unsigned hash = 0;
    for (unsigned me = 70; me--;)
        hash = hash * 31 + me;
    CHECK(hashes[0] == hash && hashes[2] == hash);

    Buffer<int> slots(32), sums(64);
    pairs<<<1, 64>>>(slots.data, sums.data, 10);
    CHECK(sums[0] == 55 && sums[62] == 55 + 620 && sums[63] == 55 + 620);
}

// ---- Between blocks ----

// Each tile waits for those above it and to its left. Paths through a grid, modulo 2^32.
__global__ void wavefront(unsigned *paths, int *done)
{
    int x = blockIdx.x, y = blockIdx.y, width = gridDim.x, at = y * width + x;
    if (threadIdx.x == 0)
        while (x && !atomicOr(&done[at - 1], 0))
            ;
    else if (threadIdx.x == 33)
        while (y && !atomicOr(&done[at - width], 0))
            ;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 5) {
        paths[at] = x && y ? paths[at - 1] + paths[at - width] : 1;
        __threadfence();
        atomicExch(&done[at], 1);
    }
}

// A queue of work that grows as it is served, by threads that stay until it is empty.
__global__ void serve(int *queue, int *counters, int last)
{
    int *taken = counters, *added = counters + 1, *sum = counters + 2;
    for (int slot; (slot = atomicAdd(taken, 1)) < last;) {
        int node = slot ? 0 : 1;
        while (!node)
            node = atomicAdd(&queue[slot], 0);
        atomicAdd(sum, node);
        for (int child = 2 * node; child <= min(2 * node + 1, last); child++)
            atomicExch(&queue[1 + atomicAdd(added, 1)], child);
    }
}

__device__ __noinline__ void shift(cg::grid_group grid, const int *from, int *to)
{
    to[grid.thread_rank()] = from[(grid.thread_rank() + 37) % grid.size()];
    grid.sync();
}

__global__ void rotate(int *one, int *other, int rounds)
{
    cg::grid_group grid = cg::this_grid();
    one[grid.thread_rank()] = (int)grid.thread_rank();
    grid.sync();
    for (int round = 0; round < rounds; round++)
        shift(grid, round % 2 ? other : one, round % 2 ? one : other);
}

static void test_blocks()
{
    Buffer<unsigned> paths(12 * 9);
    Buffer<int> done(12 * 9);
    wavefront<<<dim3(12, 9), 40>>>(paths.data, done.data);
    CHECK(paths[12 * 9 - 1] == 75582);

    Buffer<int> queue(1000), counters(3);
    serve<<<5, 48>>>(queue.data, counters.data, 1000);
    CHECK(counters[2] == 500500);

    enum { SIZE = 3 * 4 * 2 * 5 * 3 * 3 };
    Buffer<int> one(SIZE), other(SIZE);
    int rounds = 6;
    void *arguments[] = {&one.data, &other.data, &rounds};
    OK(cudaLaunchCooperativeKernel(rotate, dim3(3, 4, 2), dim3(5, 3, 3), arguments));
    CHECK(one[0] == 222 && one[SIZE - 1] == 221);
}

// ---- Between devices ----

__global__ void volley(int *ball, int side, int strokes)
{
    for (int stroke = side; stroke < strokes; stroke += 2) {
        while (atomicAdd_system(ball, 0) != stroke)
            ;
        atomicAdd_system(ball, 1);
    }
}

__device__ int own_number;

__global__ void add_own(int *values)
{
    values[threadIdx.x] = values[threadIdx.x] * 10 + own_number;
}

// Round a ring of devices, ordered by events alone. Each has its own copy of a variable.
static void test_ring(int devices)
{
    enum { COUNT = 64, BYTES = COUNT * sizeof(int) };
    std::vector<int *> values(devices);
    std::vector<cudaStream_t> streams(devices);
    std::vector<cudaEvent_t> sent(devices);
    for (int i = 0, number = 1; i < devices; i++, number++) {
        OK(cudaSetDevice(i));
        OK(cudaMalloc(&values[i], BYTES));
        OK(cudaMemset(values[i], 0, BYTES));
        OK(cudaMemcpyToSymbol(own_number, &number, sizeof number));
        OK(cudaStreamCreate(&streams[i]));
        OK(cudaEventCreate(&sent[i]));
        OK(cudaDeviceSynchronize());
    }
    for (int hop = 0; hop < 2 * devices; hop++) {
        int i = hop % devices, next = (i + 1) % devices;
        OK(cudaSetDevice(i));
        add_own<<<1, COUNT, 0, streams[i]>>>(values[i]);
        if (hop % 2)
            OK(cudaMemcpyPeerAsync(values[next], next, values[i], i, BYTES, streams[i]));
        else
            OK(cudaMemcpyAsync(values[next], values[i], BYTES, cudaMemcpyDefault, streams[i]));
        OK(cudaEventRecord(sent[i], streams[i]));
        OK(cudaStreamWaitEvent(streams[next], sent[i]));
    }
    int last = 0;
    OK(cudaStreamSynchronize(streams[0]));
    OK(cudaMemcpy(&last, values[0] + COUNT - 1, sizeof last, cudaMemcpyDeviceToHost));
    CHECK(last == 123123);
    for (int *memory : values)
        OK(cudaFree(memory));
}

static void test_devices()
{
    int devices = 0, can = 0, strokes = 0, *ball;
    OK(cudaGetDeviceCount(&devices));
    CHECK(devices == 3);
    test_ring(devices);

    OK(cudaSetDevice(0));
    OK(cudaMalloc(&ball, sizeof(int)));
    OK(cudaMemset(ball, 0, sizeof(int)));
    OK(cudaDeviceSynchronize());
    volley<<<1, 1>>>(ball, 0, 40);
    OK(cudaSetDevice(2));
    OK(cudaDeviceCanAccessPeer(&can, 2, 0));
    OK(cudaDeviceEnablePeerAccess(0, 0));
    volley<<<1, 1>>>(ball, 1, 40);
    OK(cudaDeviceSynchronize());
    OK(cudaSetDevice(0));
    OK(cudaMemcpy(&strokes, ball, sizeof strokes, cudaMemcpyDeviceToHost));
    CHECK(can && strokes == 40);
    OK(cudaFree(ball));
}

int main()
{
    test_locks();
    test_blocks();
    test_devices();
}

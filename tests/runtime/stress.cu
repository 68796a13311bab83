// Eight host threads make launches, copies and allocations over many streams. The argument is the
// number of them in all (default: a million). Results must be right and memory must stay flat.
#include <dlfcn.h>
#include <thread>
#include <unistd.h>
#include <vector>

#include "check.h"

enum { THREADS = 8, STREAMS = 4, WORDS = 64, CALLS_PER_ROUND = 5, PHASES = 4 };

// The allocators' free lists and the streams' queues settle within this.
static const long GROWTH_ALLOWED = 2L << 20;

static __global__ void mix(unsigned *words, unsigned salt)
{
    words[threadIdx.x] = words[threadIdx.x] * 3 + salt;
}

// Rounds alternate between two streams, which an event orders, and between the two allocators.
static void enqueue(unsigned *words, unsigned round, cudaStream_t first, cudaStream_t second,
                    cudaEvent_t event, unsigned **to_free)
{
    const size_t bytes = WORDS * sizeof *words, spare = round % 7 * 1000;
    const bool ordered = round % 16 != 0;
    unsigned *device = nullptr;
    OK(ordered ? cudaMallocAsync(&device, bytes + spare, first)
               : cudaMalloc(&device, bytes + spare));
    for (unsigned i = 0; i < WORDS; i++)
        words[i] = round + i;
    OK(cudaMemcpyAsync(device, words, bytes, cudaMemcpyHostToDevice, first));
    mix<<<1, WORDS, 0, first>>>(device, round);
    OK(cudaEventRecord(event, first));
    OK(cudaStreamWaitEvent(second, event));
    mix<<<1, WORDS, 0, second>>>(device, 1);
    OK(cudaMemcpyAsync(words, device, bytes, cudaMemcpyDeviceToHost, second));
    OK(ordered ? cudaFreeAsync(device, second) : cudaSuccess);
    *to_free = ordered ? nullptr : device;
}

static void work(unsigned seed, long rounds)
{
    cudaStream_t streams[STREAMS];
    cudaEvent_t event = nullptr;
    unsigned (*words)[WORDS] = nullptr, *to_free[STREAMS];
    OK(cudaMallocHost(&words, STREAMS * sizeof *words));
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    for (int i = 0; i < STREAMS; i++)
        OK(cudaStreamCreateWithFlags(&streams[i],
                                     i % 2 ? cudaStreamNonBlocking : cudaStreamDefault));
    for (unsigned round = seed; round - seed < rounds; round += STREAMS) {
        for (int i = 0; i < STREAMS; i++)
            enqueue(words[i], round + i, streams[(i + 1) % STREAMS], streams[i], event,
                    &to_free[i]);
        for (int i = 0; i < STREAMS; i++) {
            OK(cudaStreamSynchronize(streams[i]));
            for (unsigned k = 0; k < WORDS; k++)
                EQUAL(words[i][k], ((round + i + k) * 3 + round + i) * 3 + 1);
            OK(cudaFree(to_free[i]));
        }
    }
    for (cudaStream_t stream : streams)
        OK(cudaStreamDestroy(stream));
    OK(cudaEventDestroy(event));
    OK(cudaFreeHost(words));
    OK(cudaGetLastError());
}

static long resident_bytes()
{
    char line[256];
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strchr(line, ' '), nullptr, 10) * sysconf(_SC_PAGESIZE);
}

int main(int argc, char **argv)
{
    const long calls = argc > 1 ? strtol(argv[1], nullptr, 10) : 1000000;
    long settled = 0, resident = 0;
    for (unsigned phase = 0; phase < PHASES; phase++) {
        std::vector<std::thread> threads;
        threads.reserve(THREADS);
        for (unsigned i = 0; i < THREADS; i++)
            threads.emplace_back(work, (phase * THREADS + i) << 24,
                                 calls / (PHASES * THREADS * CALLS_PER_ROUND));
        for (std::thread &thread : threads)
            thread.join();
        resident = resident_bytes();
        settled = phase ? settled : resident;
    }
    printf("%ld calls; %ld KiB resident after a quarter, %ld KiB at the end\n", calls,
           settled >> 10, resident >> 10);
    // ThreadSanitizer's own records grow.
    CHECK(dlsym(RTLD_DEFAULT, "__tsan_init") || resident - settled < GROWTH_ALLOWED);
}

// Built with per-thread default streams: one thread's blocked default stream holds up no other's.
#include <atomic>
#include <thread>

#include "check.h"

static __global__ void store(int *to, int value)
{
    *to = value;
}

static std::atomic<bool> gate_open;

static void gate(void *)
{
    while (!gate_open)
        std::this_thread::yield();
}

static void store_and_read(int *word, int value)
{
    int read = 0;
    OK(cudaMemset(word, 0, sizeof *word));
    store<<<1, 1>>>(word, value);
    OK(cudaMemcpy(&read, word, sizeof read, cudaMemcpyDeviceToHost));
    EQUAL(read, value);
}

int main()
{
    int *word = nullptr;
    OK(cudaMalloc(&word, sizeof *word));
    store_and_read(word, 1);
    OK(cudaLaunchHostFunc(nullptr, gate, nullptr));
    std::thread(store_and_read, word, 2).join();
    EQUAL(cudaStreamQuery(cudaStreamPerThread), cudaErrorNotReady);
    gate_open = true;
    store_and_read(word, 3);
}

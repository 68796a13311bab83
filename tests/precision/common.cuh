// Inputs reach a kernel as arguments, so that the compiler cannot fold them.
#include <cstdio>

template <class T> T *on_device(size_t count)
{
    T *memory;
    cudaMalloc(&memory, count * sizeof(T));
    cudaMemset(memory, 0, count * sizeof(T));
    return memory;
}

template <class T> void print(const char *name, const T *memory)
{
    T value = 0;
    cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    printf("%s %.17g\n", name, (double)value);
}

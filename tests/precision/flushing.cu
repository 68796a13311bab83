// flags: --use_fast_math
// Flushing and approximate instructions become many operations, which count as one.
#include "common.cuh"

__global__ void fast(volatile float *out, volatile int *whole, float tiny)
{
    float x = (threadIdx.x + 1) / 37.0f;
    *out = expf(x) + logf(x + 2) + sinf(x) + sqrtf(x) + powf(x, 1.5f) + 1 / x + erff(x); // <- full
    *out = (tiny * 1e-15f) * (x * 1e-15f) + x;                                           // <- full
    *out = (tiny * 1e-15f) * (x * 1e-15f);                                               // <- 7..7
    *out = roundf(threadIdx.x * 0.5f);                                                   // <- 7..7
    float zero = (1 + tiny) - 1;               // <- cancellation
    *out = zero;                               // <- 0..0 few-digits
    *whole = zero > 0;                         // <- unstable-branch
    *out = fabsf(zero) > 1e-3f ? x / zero : x; // <- full
    *out = fminf(fabsf(zero), 1) + 1;          // <- full
    *whole = isinf(3 * x / zero);              // <- unstable-division ?unstable-branch
}

int main(int count, char **)
{
    float *out = on_device<float>(1);
    fast<<<1, 32>>>(count > 1 ? nullptr : out, on_device<int>(1), 1e-10f);
    print("fast", out);
}

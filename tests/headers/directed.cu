// Directed rounding gives the host's bits, also where results underflow, overflow or cancel.
#include <cfenv>

enum { PAIRS = 1 << 14, OPERATIONS = 5, MODES = 3, RESULTS = OPERATIONS * MODES };

#define ALL(p, mode)                                                           \
    __##p##add_##mode(a, b), __##p##sub_##mode(a, b), __##p##mul_##mode(a, b), \
        __##p##div_##mode(a, b), __##p##sqrt_##mode(a)
#define KERNEL(T, p)                                               \
    __global__ void compute(const T *in, T *out)                   \
    {                                                              \
        size_t pair = blockIdx.x * blockDim.x + threadIdx.x;       \
        T a = in[2 * pair], b = in[2 * pair + 1];                  \
        T results[RESULTS] = {ALL(p, ru), ALL(p, rd), ALL(p, rz)}; \
        for (int i = 0; i < RESULTS; i++)                          \
            out[pair * RESULTS + i] = results[i];                  \
    }
KERNEL(float, f)
KERNEL(double, d)

template <class T> static T on_host(T first, T second, int which)
{
    static const int modes[MODES] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetround(modes[which / OPERATIONS]);
    volatile T a = first, b = second;
    volatile T results[OPERATIONS] = {a + b, a - b, a * b, a / b, std::sqrt((T)a)};
    fesetround(FE_TONEAREST);
    return results[which % OPERATIONS];
}

template <class T> static T awkward()
{
    using Limits = std::numeric_limits<T>;
    const T scales[] = {
        0, Limits::denorm_min(),     Limits::min(), std::sqrt(Limits::min()), Limits::epsilon(), 1,
        3, std::sqrt(Limits::max()), Limits::max(), Limits::infinity()};
    T scale = scales[lrand48() % (sizeof scales / sizeof *scales)];
    return (lrand48() % 2 ? scale : -scale) * (lrand48() % 3 ? (T)(2 * drand48() / 1.1) : 1);
}

template <class T> static int mistakes()
{
    T *in, *out;
    cudaMallocManaged(&in, sizeof(T) * 2 * PAIRS);
    cudaMallocManaged(&out, sizeof(T) * RESULTS * PAIRS);
    for (int i = 0; i < 2 * PAIRS; i++)
        in[i] = awkward<T>();
    compute<<<PAIRS / 64, 64>>>(in, out);
    int count = cudaDeviceSynchronize() != cudaSuccess;
    for (size_t i = 0; i < (size_t)RESULTS * PAIRS; i++) {
        T a = in[i / RESULTS * 2], b = in[i / RESULTS * 2 + 1], found = out[i];
        T wanted = on_host(a, b, (int)(i % RESULTS));
        bool agree = std::isnan(wanted)
                         ? std::isnan(found)
                         : found == wanted && std::signbit(found) == std::signbit(wanted);
        if (!agree && count++ < 10)
            printf("result %zu of %a and %a is %a, not %a\n", i % RESULTS, a, b, found, wanted);
    }
    return count;
}

int main()
{
    return mistakes<float>() + mistakes<double>() != 0;
}

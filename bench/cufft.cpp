/* Times cufftExecC2C against pocketfft, built for this CPU and with its own threads. */
#include <cuda_runtime.h>
#include <cufft.h>
#include <gemmi/third_party/pocketfft_hdronly.h>

#include <chrono>
#include <cstdio>

using Complex = std::complex<float>;

/* In microseconds a transform. */
template <class Transform> static double duration(size_t points, Transform transform)
{
    size_t repeats = 1 + (1 << 22) / (points + 256);
    auto start = std::chrono::steady_clock::now();
    for (size_t i = 0; i < repeats; i++)
        transform();
    cudaDeviceSynchronize();
    std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / repeats;
}

static bool compare(const char *name, int batch, std::vector<int> lengths)
{
    pocketfft::shape_t shape = {(size_t)batch}, axes;
    pocketfft::stride_t strides(lengths.size() + 1, sizeof(Complex));
    for (size_t i = lengths.size(); i > 0; i--) {
        shape.insert(shape.begin() + 1, lengths[i - 1]);
        axes.push_back(i);
        strides[i - 1] = strides[i] * lengths[i - 1];
    }
    size_t points = batch * strides[0] / sizeof(Complex);
    Complex *input, *ours, *theirs;
    for (Complex **array : {&input, &ours, &theirs})
        cudaMallocManaged((void **)array, points * sizeof(Complex));
    for (size_t i = 0; i < points; i++)
        input[i] = Complex(i * i % 7 - 2.0f, i % 5 - 2.0f);
    cufftHandle plan;
    cufftPlanMany(&plan, lengths.size(), lengths.data(), NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, batch);

    auto by_cufft = [&] {
        cufftExecC2C(plan, (cufftComplex *)input, (cufftComplex *)ours, CUFFT_FORWARD);
    };
    auto by_pocketfft = [&] {
        pocketfft::c2c(shape, strides, strides, axes, true, input, theirs, 1.0f, 0);
    };
    double our_time = INFINITY, their_time = INFINITY, difference = 0, size = 0;
    for (int round = 0; round < 5; round++) {
        our_time = fmin(our_time, duration(points, by_cufft));
        their_time = fmin(their_time, duration(points, by_pocketfft));
    }
    for (size_t i = 0; i < points; i++) {
        difference += norm(ours[i] - theirs[i]);
        size += norm(theirs[i]);
    }
    bool agree = difference < 1e-11 * size;
    printf("%-22s %12.1f %10.1f %6.2f%s\n", name, our_time, their_time, their_time / our_time,
           agree ? "" : "  WRONG");
    cufftDestroy(plan);
    for (Complex *array : {input, ours, theirs})
        cudaFree(array);
    return agree;
}

int main()
{
    printf("%-22s cufftExecC2C  pocketfft  speed   (microseconds, best of 5)\n", "");
    bool agree = compare("1,024", 1, {1024});
    agree &= compare("4,096", 1, {4096});
    agree &= compare("1,048,576", 1, {1 << 20});
    agree &= compare("100,003, a prime", 1, {100003});
    agree &= compare("1,000, in 1,000 lines", 1000, {1000});
    agree &= compare("16, in 65,536 lines", 65536, {16});
    agree &= compare("64 x 64", 1, {64, 64});
    agree &= compare("1,024 x 1,024", 1, {1024, 1024});
    agree &= compare("128 x 128 x 128", 1, {128, 128, 128});
    return !agree;
}

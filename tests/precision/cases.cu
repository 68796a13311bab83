// flags: -fmad=false
// Thirteen cases whose digits are known. Each is a kernel, and its name starts with its number.
#include "common.cuh"

__global__ void case1_polynomial(double *out, double x, double y)
{
    double a = 9 * x * x * x * x - y * y * y * y; // <- cancellation
    double b = a + 2 * y * y;                     // <- cancellation
    *out = b;                                     // <- 0..0 few-digits
}

__global__ void case2_polynomial(double *out, double x, double y)
{
    *out = 9 * x * x * x * x - y * y * y * y + 2 * y * y; // <- 14..15
}

__global__ void case3_rump(double *out, double a, double b)
{
    double a2 = a * a, b2 = b * b, b4 = b2 * b2, b6 = b4 * b2, b8 = b4 * b4;
    double first = 333.75 * b6 + a2 * (11 * a2 * b2 - b6 - 121 * b4 - 2);
    double sum = first + 5.5 * b8; // <- cancellation
    *out = sum + a / (2 * b);      // <- 0..0 few-digits
}

__global__ void case4_muller(double *out, double before, double u, int last)
{
    for (int n = 1; n < last; n++) {
        double product = u * before;                   // <- ?unstable-multiplication
        double next = 111 - 1130 / u + 3000 / product; // <- unstable-division
        before = u;
        u = next;
    }
    *out = u; // <- 12..15
}

__global__ void case5_root(double *out, double b)
{
    *out = (sqrt(b * b - 4) - b) / 2; // <- 0..0 few-digits cancellation
}

__global__ void case6_root(double *out, double b)
{
    *out = -2 / (b + sqrt(b * b - 4)); // <- 14..15
}

__global__ void case7_discriminant(float *out, int *has_no_root, float a, float b, float c)
{
    b = b / a;
    c = c / a;
    float d = b * b - 4 * c; // <- cancellation
    if (d < 0)               // <- unstable-branch
        *has_no_root = 1;
    *out = d; // <- 0..0 few-digits
}

__global__ void case8_variance(double *out, const double *x, int n)
{
    double sum = 0, squares = 0;
    for (int i = 0; i < n; i++) {
        sum += x[i];
        squares += x[i] * x[i];
    }
    *out = (squares - sum * sum / n) / (n - 1); // <- 0..0 few-digits cancellation
}

__global__ void case9_variance(double *out, const double *x, int n)
{
    double sum = 0, squares = 0;
    for (int i = 0; i < n; i++)
        sum += x[i];
    for (int i = 0; i < n; i++)
        squares += (x[i] - sum / n) * (x[i] - sum / n);
    *out = squares / (n - 1); // <- 15..15
}

__device__ double taylor(double x, int terms)
{
    double sum = 1, term = 1;
    for (int k = 1; k < terms; k++) {
        term = term * x / k;
        sum += term;
    }
    return sum;
}

__global__ void case10_taylor(double *out, double x, int terms)
{
    *out = taylor(x, terms); // <- 0..0 few-digits
}

__global__ void case11_taylor(double *out, double x, int terms)
{
    *out = taylor(x, terms); // <- 13..15
}

__global__ void case12_sum(float *out, float x, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += x;
    *out = sum; // <- 3.5..4.5
}

__global__ void case13_kahan(float *out, float x, int n)
{
    float sum = 0, lost = 0;
    for (int i = 0; i < n; i++) {
        float term = x - lost, next = sum + term;
        lost = (next - sum) - term; // <- note
        sum = next;
    }
    *out = sum; // <- 6..7
}

#define RUN(kernel, out, ...) (kernel<<<1, 1>>>(out, __VA_ARGS__), print(#kernel, out))

int main()
{
    const double data[] = {1e9 + 4, 1e9 + 7, 1e9 + 13, 1e9 + 16};
    double *wide = on_device<double>(1), *x = on_device<double>(4);
    float *narrow = on_device<float>(1);
    cudaMemcpy(x, data, sizeof data, cudaMemcpyHostToDevice);
    RUN(case1_polynomial, wide, 10864, 18817);
    RUN(case2_polynomial, wide, 1.0 / 3, 2.0 / 3);
    RUN(case3_rump, wide, 77617, 33096);
    RUN(case4_muller, wide, 2, -4, 30);
    RUN(case5_root, wide, 1e8);
    RUN(case6_root, wide, 1e8);
    RUN(case7_discriminant, narrow, on_device<int>(1), 0.3f, -2.1f, 3.675f);
    RUN(case8_variance, wide, x, 4);
    RUN(case9_variance, wide, x, 4);
    RUN(case10_taylor, wide, -20, 100);
    RUN(case11_taylor, wide, 20, 100);
    RUN(case12_sum, narrow, 0.1f, 10000);
    RUN(case13_kahan, narrow, 0.1f, 10000);
}

/* Times cublasSgemm against the system's OpenBLAS, with its own threads, on the same matrices. */
#include <cblas.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 5, SETTLE_MICROSECONDS = 150000 };

typedef struct {
    int m, n, k;
    float *a, *b, *c;
} Product;

static cublasHandle_t handle;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec * 1e-9);
}

static void by_cublas(const Product *p)
{
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, p->m, p->n, p->k, &(float){1}, p->a, p->m, p->b,
                p->k, &(float){0}, p->c, p->m);
}

static void by_openblas(const Product *p)
{
    cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, p->m, p->n, p->k, 1, p->a, p->m, p->b,
                p->k, 0, p->c, p->m);
}

/* In GFLOP/s. The pause lets the other side's threads stop spinning. */
static double rate(void (*multiply)(const Product *), const Product *product)
{
    double operations = 2.0 * product->m * product->n * product->k;
    int repeats = 1 + (int)(4e9 / operations);
    usleep(SETTLE_MICROSECONDS);
    double start = now();
    for (int i = 0; i < repeats; i++)
        multiply(product);
    cudaDeviceSynchronize();
    return operations * repeats / (now() - start) * 1e-9;
}

static float *matrix(size_t count)
{
    float *data = NULL;
    cudaMallocManaged((void **)&data, count * sizeof *data, cudaMemAttachGlobal);
    for (size_t i = 0; i < count; i++)
        data[i] = (float)(i * i % 7) - 2;
    return data;
}

static int compare(int m, int n, int k)
{
    size_t size = (size_t)m * n;
    Product ours = {m, n, k, matrix((size_t)m * k), matrix((size_t)k * n), matrix(size)};
    Product theirs = ours;
    theirs.c = matrix(size);
    double our_rate = 0, their_rate = 0;
    for (int round = 0; round < ROUNDS; round++) {
        our_rate = fmax(our_rate, rate(by_cublas, &ours));
        their_rate = fmax(their_rate, rate(by_openblas, &theirs));
    }
    int differs = 0;
    for (size_t i = 0; i < size; i++)
        differs |= ours.c[i] != theirs.c[i];
    printf("%5d %5d %5d %12.1f %9.1f %6.2f%s\n", m, n, k, our_rate, their_rate,
           our_rate / their_rate, differs ? "  WRONG" : "");
    return differs | cudaFree(ours.a) | cudaFree(ours.b) | cudaFree(ours.c) | cudaFree(theirs.c);
}

int main(void)
{
    static const int sizes[][3] = {{64, 64, 64},       {128, 128, 128},    {256, 256, 256},
                                   {1024, 1024, 1024}, {2048, 2048, 2048}, {3072, 512, 768}};
    int failed = cublasCreate(&handle);
    printf("    m     n     k  cublasSgemm  OpenBLAS  ratio   (GFLOP/s, best of %d; %s)\n", ROUNDS,
           openblas_get_corename());
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes && !failed; i++)
        failed = compare(sizes[i][0], sizes[i][1], sizes[i][2]);
    return failed;
}

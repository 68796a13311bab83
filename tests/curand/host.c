/*
 * The host API. It prints what a fixed series of calls gives, for comparison with host.expected,
 * which NVIDIA's library printed on an H100. An argument asks for generators on the host.
 */
#include <curand.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST = 300006 };

static curandStatus_t (*create)(curandGenerator_t *, curandRngType_t) = curandCreateGenerator;
static void *buffer;

static curandStatus_t generate(curandGenerator_t generator, char kind, size_t count)
{
    switch (kind) {
    case 'b': return curandGenerate(generator, buffer, count);
    case 'B': return curandGenerateLongLong(generator, buffer, count);
    case 'u': return curandGenerateUniform(generator, buffer, count);
    case 'U': return curandGenerateUniformDouble(generator, buffer, count);
    case 'n': return curandGenerateNormal(generator, buffer, count, 1, 2);
    case 'N': return curandGenerateNormalDouble(generator, buffer, count, 1, 2);
    case 'l': return curandGenerateLogNormal(generator, buffer, count, 0.5F, 0.25F);
    default: return curandGenerateLogNormalDouble(generator, buffer, count, 0.5, 0.25);
    }
}

/* Bits and uniform values must be exact; the others depend a little on the math library. */
static void show(curandGenerator_t generator, char kind, size_t count)
{
    curandStatus_t status = generate(generator, kind, count);
    cudaDeviceSynchronize();
    int is_wide = kind < 'a';
    unsigned hash = 0;
    double sum = 0;
    if (status) {
        printf(" %c:status %d", kind, status);
    } else if (strchr("bBuU", kind)) {
        for (size_t i = 0; i < count << is_wide; i++)
            hash = hash * 31 + ((unsigned *)buffer)[i];
        printf(" %c:%08x", kind, hash);
    } else {
        for (size_t i = 0; i < count; i++)
            sum += (is_wide ? ((double *)buffer)[i] : ((float *)buffer)[i]) * ((int)(i % 3) - 1);
        printf(" %c:%.*f", kind, is_wide ? 7 : 2, sum / sqrt((double)count));
    }
}

static void series(curandRngType_t type, curandOrdering_t ordering, unsigned long long offset)
{
    static const size_t counts[] = {6, 9000, 5, MOST, 42, 8196, 12, 3, 600, 18};
    curandGenerator_t generator;
    create(&generator, type);
    printf("%d %d %llu:", type, ordering, offset);
    printf(" %d", curandSetPseudoRandomGeneratorSeed(generator, 0x1234567890abcdef));
    printf(" %d", curandSetQuasiRandomGeneratorDimensions(generator, 3));
    printf(" %d", curandSetGeneratorOrdering(generator, ordering));
    printf(" %d", curandSetGeneratorOffset(generator, offset));
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        show(generator, "BUbUnNlnbL"[i], counts[i]);
    curandSetGeneratorOffset(generator, 0);
    show(generator, type < CURAND_RNG_QUASI_DEFAULT ? 'u' : 'U', 999);
    printf("\n");
    curandDestroyGenerator(generator);
}

static void directions(void)
{
    curandDirectionVectors32_t *narrow;
    curandDirectionVectors64_t *wide;
    unsigned long long hash = 0;
    curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    for (int i = 0; i < 21 * 64; i++)
        hash = hash * 31 + wide[i / 64][i % 64] + narrow[i / 64][i % 32];
    printf("directions %llx\n", hash);
}

int main(int count, char **arguments)
{
    (void)arguments;
    static double on_host[MOST];
    buffer = on_host;
    if (count > 1)
        create = curandCreateGeneratorHost;
    else
        cudaMallocManaged(&buffer, sizeof on_host, cudaMemAttachGlobal);
    for (int i = 0; i < 2; i++) {
        unsigned long long offset = i ? 0x76543210987 : 0;
        series(CURAND_RNG_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_DEFAULT, offset);
        series(CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_DEFAULT, offset);
        series(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, offset);
        series(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY, offset);
        series(CURAND_RNG_QUASI_SOBOL32, CURAND_ORDERING_QUASI_DEFAULT, offset % 1000000);
        series(CURAND_RNG_QUASI_SOBOL64, CURAND_ORDERING_QUASI_DEFAULT, offset);
    }
    directions();
    return 0;
}

/* What has no stream of NVIDIA's to match is held to its definition. */
#include <curand_kernel.h>

#include <algorithm>
#include <cstdio>
#include <random>

enum { COUNT = 1 << 14 };
static __managed__ unsigned words[COUNT];
static int failures;

#define EXPECT(holds) (void)((holds) || (failures++, printf("FAIL at line %d\n", __LINE__)))

static curandGenerator_t create(curandRngType_t type)
{
    curandGenerator_t generator = NULL;
    EXPECT(!curandCreateGenerator(&generator, type));
    return generator;
}

/* Kolmogorov's test, at a level of about 0.001. */
static bool words_are_poisson(double lambda)
{
    cudaDeviceSynchronize();
    std::sort(words, words + COUNT);
    double below = 0, worst = 0;
    for (unsigned k = 0; k <= words[COUNT - 1] && k < 1000000; k++) {
        below += exp(k * log(lambda) - lambda - lgamma(k + 1));
        double seen = std::upper_bound(words, words + COUNT, k) - words;
        worst = fmax(worst, fabs(seen / COUNT - below));
    }
    return worst < 1.95 / sqrt((double)COUNT);
}

static __global__ void draw_poisson(double lambda, curandDiscreteDistribution_t distribution)
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    curandState state;
    curand_init(7, id, 0, &state);
    words[id] = id % 2 ? curand_poisson(&state, lambda) : curand_discrete(&state, distribution);
}

static void poisson()
{
    curandGenerator_t generator = create(CURAND_RNG_PSEUDO_DEFAULT);
    for (double lambda : {0.01, 1.0, 7.5, 300.0, 4001.0, 400000.0}) {
        curandGeneratePoisson(generator, words, COUNT, lambda);
        EXPECT(words_are_poisson(lambda));
        curandDiscreteDistribution_t distribution;
        EXPECT(!curandCreatePoissonDistribution(lambda, &distribution));
        draw_poisson<<<COUNT / 256, 256>>>(lambda, distribution);
        EXPECT(words_are_poisson(lambda) && !words_are_poisson(lambda + sqrt(lambda)));
        EXPECT(!curandDestroyDistribution(distribution));
    }
    EXPECT(curandGeneratePoisson(generator, words, COUNT, 0) == CURAND_STATUS_OUT_OF_RANGE);
    curandDestroyGenerator(generator);
}

/* In each dimension, 2^k points fall one into each of 2^k equal parts. */
static void sobol(curandRngType_t type)
{
    enum { DIMENSIONS = 64, POINTS = COUNT / DIMENSIONS };
    curandGenerator_t generator = create(type);
    curandSetQuasiRandomGeneratorDimensions(generator, DIMENSIONS);
    curandSetGeneratorOffset(generator, 5 * POINTS);
    curandGenerate(generator, words, COUNT);
    cudaDeviceSynchronize();
    for (int dimension = 0; dimension < DIMENSIONS; dimension++)
        std::sort(words + dimension * POINTS, words + (dimension + 1) * POINTS);
    unsigned misplaced = 0;
    for (unsigned i = 0; i < COUNT; i++)
        misplaced += (unsigned long long)words[i] * POINTS >> 32 != i % POINTS;
    EXPECT(!misplaced);
    curandDestroyGenerator(generator);
}

/* Each launch of a graph draws anew, even once the generator is gone. */
static void twister_in_a_graph()
{
    curandGenerator_t generator = create(CURAND_RNG_PSEUDO_MT19937);
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    curandSetStream(generator, cudaStreamPerThread);
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    EXPECT(!curandGenerate(generator, words, 1000));
    cudaStreamEndCapture(cudaStreamPerThread, &graph);
    curandDestroyGenerator(generator);
    cudaGraphInstantiate(&ready, graph, 0);
    std::mt19937 standard(1234);
    for (int launch = 0; launch < 2; launch++) {
        cudaGraphLaunch(ready, 0);
        cudaDeviceSynchronize();
        EXPECT(std::all_of(words, words + 1000, [&](unsigned x) { return x == standard(); }));
    }
}

int main()
{
    poisson();
    sobol(CURAND_RNG_QUASI_SOBOL32);
    sobol(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
    twister_in_a_graph();
    /* The known answer in Random123, for a counter and a key of zeros. */
    EXPECT(curand_Philox4x32_10(uint4(), uint2()).x == 0x6627e8d5);
    curandGenerator_t none;
    EXPECT(curandCreateGenerator(&none, CURAND_RNG_PSEUDO_MTGP32) == CURAND_STATUS_TYPE_ERROR);
    return failures != 0;
}

/*
 * The device API. It prints draws of every kind, for comparison with device.expected, which
 * NVIDIA's header printed on an H100.
 */
#include <curand_kernel.h>
#include <stdio.h>

enum { THREADS = 33 };

/* Bits and uniform values must be exact; the others depend a little on the math library. */
struct Tally {
    unsigned long long hash;
    double floats, doubles;
    __device__ void exact(double value)
    {
        unsigned long long bits;
        memcpy(&bits, &value, sizeof bits);
        hash = hash * 31 + bits;
    }
};

template <class State> __device__ void draw_singly(State *state, Tally *tally)
{
    tally->hash += curand(state);
    skipahead(0xfedcba9u, state);
    for (int i = 0; i < 3; i++) {
        tally->hash += curand(state);
        tally->floats += curand_uniform(state);
        tally->exact(curand_uniform_double(state));
        tally->floats += curand_normal(state);
        tally->doubles += curand_normal_double(state);
    }
    tally->floats += curand_log_normal(state, 0.5f, 0.25f);
    tally->doubles += curand_log_normal_double(state, 0.5, 0.25);
}

template <class State> __device__ void draw_pairs(State *state, unsigned id, Tally *tally)
{
    curand_init(id % 2 * 0x1234567890abcdef, 0x123456789ull * id * id * id, id * 1001, state);
    draw_singly(state, tally);
    skipahead_sequence(0xfedcba9876543210 >> id, state);
    skipahead(0xfedcba9876543210 >> id, state);
    tally->exact(curand_uniform(state));
    tally->floats += curand_normal2(state).y;
    tally->floats += curand_log_normal2(state, 0.5f, 0.25f).x;
    tally->doubles += curand_normal2_double(state).y;
    tally->doubles += curand_log_normal2_double(state, 0.5, 0.25).x;
}

template <class State, class Word> __device__ void draw_quasi(unsigned id, Tally *tally)
{
    Word directions[8 * sizeof(Word)];
    for (unsigned i = 0; i < 8 * sizeof(Word); i++)
        directions[i] = (Word)(0x9e3779b97f4a7c15 * (i + 1));
    State state;
    curand_init(directions, (Word)0xc2b2ae3d27d4eb4f, id * 77, &state);
    draw_singly(&state, tally);
}

__device__ void draw(unsigned id, Tally tallies[5])
{
    curandState xorwow;
    draw_pairs(&xorwow, id, &tallies[0]);

    curandStateMRG32k3a mrg;
    draw_pairs(&mrg, id, &tallies[1]);
    skipahead_subsequence(id, &mrg);
    tallies[1].exact(curand(&mrg));

    curandStatePhilox4_32_10_t philox;
    draw_pairs(&philox, id, &tallies[2]);
    uint4 bits = curand4(&philox);
    tallies[2].exact(bits.x + 3 * bits.y + 5 * bits.z + 7 * bits.w);
    tallies[2].exact(curand_uniform4(&philox).z);
    tallies[2].exact(curand_uniform2_double(&philox).y);
    tallies[2].exact(curand_uniform4_double(&philox).z);
    tallies[2].floats += curand_normal4(&philox).w;
    tallies[2].floats += curand_log_normal4(&philox, 0.5f, 0.25f).z;
    tallies[2].doubles += curand_normal4_double(&philox).w;

    draw_quasi<curandStateScrambledSobol32, unsigned>(id, &tallies[3]);
    draw_quasi<curandStateScrambledSobol64, unsigned long long>(id, &tallies[4]);
}

static __managed__ Tally tallies[THREADS][5];
static __global__ void draw_all()
{
    draw(threadIdx.x, tallies[threadIdx.x]);
}

int main()
{
    draw_all<<<1, THREADS>>>();
    cudaDeviceSynchronize();
    for (int kind = 0; kind < 5; kind++) {
        Tally all = {};
        for (auto &tally : tallies)
            all = {all.hash * 31 + tally[kind].hash, all.floats + tally[kind].floats,
                   all.doubles + tally[kind].doubles};
        printf("%016llx %.2f %.9f\n", all.hash, all.floats, all.doubles);
    }
    printf("sizes %zu %zu %zu %zu %zu\n", sizeof(curandState), sizeof(curandStateMRG32k3a),
           sizeof(curandStatePhilox4_32_10_t), sizeof(curandStateSobol32),
           sizeof(curandStateSobol64));
}

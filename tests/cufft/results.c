/* Seeded plans of every type, rank and layout, against the sum that defines the transform. */
#include <complex.h>
#include <cuda_runtime.h>
#include <cufftXt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 21, UNTOUCHED = 0x7b, SAMPLES = 24 };

typedef struct {
    bool is_real, is_double;
    int embedding[3], stride, distance;
    char *data;
} Side;

typedef struct {
    cufftType type;
    int rank, n[3], batch, direction;
    bool is_in_place, is_packed;
    Side in, out;
} Case;

static char *buffers[2];
static int failures;

#define EXPECT(holds) (void)((holds) || (failures++, printf("FAIL at line %d\n", __LINE__)))

static int below(int limit)
{
    static unsigned seed = 1;
    return rand_r(&seed) % limit;
}

static int elements(const Case *c)
{
    return c->n[0] * c->n[1] * c->n[2];
}

/* All cases have three axes here; those of a lower rank lack the first ones. */
static char *place(const Case *c, const Side *side, int batch, int index)
{
    int z = index % c->n[2], y = index / c->n[2] % c->n[1], x = index / c->n[2] / c->n[1];
    if (!side->is_real && c->in.is_real != c->out.is_real && z > c->n[2] / 2)
        return NULL;
    int at = batch * side->distance +
             ((x * side->embedding[1] + y) * side->embedding[2] + z) * side->stride;
    return side->data + (size_t)at * (side->is_double ? 8 : 4) * (side->is_real ? 1 : 2);
}

static void store(const Side *side, char *at, double complex value)
{
    float complex narrow = (float complex)value;
    memcpy(at, side->is_double ? (void *)&value : (void *)&narrow,
           (size_t)(side->is_double ? 8 : 4) * (side->is_real ? 1 : 2));
}

static double complex load(const Side *side, const char *at)
{
    if (side->is_real)
        return side->is_double ? *(double *)at : *(float *)at;
    return side->is_double ? *(double complex *)at : *(float complex *)at;
}

static void lay_out(const Case *c, Side *side, int style)
{
    int half = c->n[2] / 2 + 1, row = c->n[2];
    if (c->in.is_real != c->out.is_real)
        row = !side->is_real ? half : c->is_in_place ? 2 * half : row;
    side->embedding[0] = c->n[0];
    side->embedding[1] = c->n[1] + (style && c->rank == 3 ? below(2) : 0);
    side->embedding[2] = row + (style ? 2 * below(2) : 0);
    side->stride = style == 2 ? c->batch : style ? 1 + below(2) : 1;
    side->distance =
        style == 2 ? 1 : c->n[0] * side->embedding[1] * side->embedding[2] * side->stride;
}

static Case invent(int number)
{
    static const cufftType types[] = {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R,
                                      CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};
    static const int long_lengths[] = {4096, 5000, 4099, 17 * 251};
    int kind = number % 3;
    bool is_double = number % 6 >= 3;
    Case c = {types[number % 6],
              1 + below(3),
              {1, 1, 1},
              1 + below(below(3) ? 3 : 20),
              kind == 1 || (kind == 0 && below(2)) ? CUFFT_FORWARD : CUFFT_INVERSE,
              below(2),
              below(2),
              {.is_real = kind == 1, .is_double = is_double},
              {.is_real = kind == 2, .is_double = is_double}};
    for (int i = 3 - c.rank; i < 3; i++)
        c.n[i] = 1 + below(c.rank == 3 ? 11 : 40);
    if (c.rank == 1 && c.batch < 4 && below(2))
        c.n[2] = long_lengths[below(4)];
    lay_out(&c, &c.in, c.is_packed ? 0 : below(3));
    lay_out(&c, &c.out, c.is_packed ? 0 : below(3));
    c.in.data = buffers[0];
    c.out.data = buffers[!c.is_in_place];
    return c;
}

static int mirror(const Case *c, int index)
{
    int opposite = 0;
    for (int i = 2, size = 1; i >= 0; size *= c->n[i--])
        opposite += (c->n[i] - index / size % c->n[i]) % c->n[i] * size;
    return opposite;
}

static void fill(const Case *c, int batch, double complex *signal)
{
    for (int i = 0; i < elements(c); i++) {
        int opposite = mirror(c, i);
        bool is_real = c->in.is_real || (c->out.is_real && opposite == i);
        signal[i] = below(201) - 100 + (is_real ? 0 : below(201) - 100) * I;
        if (c->out.is_real && opposite < i)
            signal[i] = conj(signal[opposite]);
        if (place(c, &c->in, batch, i))
            store(&c->in, place(c, &c->in, batch, i), signal[i]);
    }
}

static double complex define(const Case *c, const double complex *signal, int k)
{
    double complex sum = 0;
    for (int j = 0; j < elements(c); j++) {
        double turns = 0;
        for (int i = 2, size = 1; i >= 0; size *= c->n[i--])
            turns += (double)(j / size % c->n[i] * (k / size % c->n[i]) % c->n[i]) / c->n[i];
        sum += signal[j] * cexp(2 * M_PI * I * c->direction * turns);
    }
    return sum;
}

/* Out of place, the input and the gaps in the output must be as they were. */
static bool rest_is_untouched(const Case *c, const double complex *signals)
{
    bool holds = true;
    for (int i = 0; i < c->batch * elements(c); i++) {
        char *in = place(c, &c->in, i / elements(c), i % elements(c));
        char *out = place(c, &c->out, i / elements(c), i % elements(c));
        holds &= !in || load(&c->in, in) == signals[i];
        if (out)
            memset(out, UNTOUCHED, (size_t)(c->out.is_double ? 8 : 4) * (c->out.is_real ? 1 : 2));
    }
    return holds && *c->out.data == UNTOUCHED && !memcmp(c->out.data, c->out.data + 1, BYTES - 1);
}

static bool is_right(Case *c)
{
    static double complex signals[BYTES / 16];
    int skipped = 3 - c->rank, size = elements(c);
    cufftHandle plan;
    memset(c->out.data, UNTOUCHED, BYTES);
    for (int batch = 0; batch < c->batch; batch++)
        fill(c, batch, signals + (ptrdiff_t)batch * size);
    bool holds = !cufftPlanMany(&plan, c->rank, c->n + skipped,
                                c->is_packed ? NULL : c->in.embedding + skipped, c->in.stride,
                                c->in.distance, c->is_packed ? NULL : c->out.embedding + skipped,
                                c->out.stride, c->out.distance, c->type, c->batch) &&
                 !cufftXtExec(plan, c->in.data, c->out.data, c->direction);
    holds &= !cufftDestroy(plan) && !cudaDeviceSynchronize();
    for (int i = 0; i < SAMPLES; i++) {
        int batch = below(c->batch), k = below(size);
        const char *at = place(c, &c->out, batch, k);
        holds &= !at || cabs(load(&c->out, at) - define(c, signals + (ptrdiff_t)batch * size, k)) <
                            sqrt(size) * (c->in.is_double ? 1e-11 : 2e-4);
    }
    return holds && (c->is_in_place || rest_is_untouched(c, signals));
}

static void errors(void)
{
    cufftHandle plan;
    cufftComplex *data = (cufftComplex *)buffers[0];
    int n[4] = {1 << 30, 1 << 30, 1, 1};
    EXPECT(cufftPlan1d(&plan, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
    EXPECT(cufftPlan1d(&plan, 8, (cufftType)7, 1) == CUFFT_INVALID_TYPE);
    EXPECT(cufftPlanMany(&plan, 4, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
    EXPECT(cufftPlanMany(&plan, 1, n, n, 1, 4, NULL, 1, 4, CUFFT_C2C, 1) == CUFFT_INVALID_VALUE);
    EXPECT(cufftPlanMany(&plan, 1, n, n, 1, 0, n, 1, 4, CUFFT_C2C, 2) == CUFFT_INVALID_VALUE);
    EXPECT(cufftPlanMany(&plan, 2, n, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, 1) == CUFFT_INVALID_SIZE);
    EXPECT(!cufftCreate(&plan));
    EXPECT(cufftExecC2C(plan, data, data, CUFFT_FORWARD) == CUFFT_INVALID_PLAN);
    EXPECT(cufftXtSetGPUs(plan, 2, (int[]){0, 1}) == CUFFT_NOT_SUPPORTED);
    EXPECT(!cufftMakePlan2d(plan, 4, 4, CUFFT_C2C, &(size_t){0}));
    EXPECT(cufftMakePlan2d(plan, 4, 4, CUFFT_C2C, &(size_t){0}) == CUFFT_INVALID_PLAN);
    EXPECT(cufftExecC2C(plan, data, NULL, CUFFT_FORWARD) == CUFFT_EXEC_FAILED);
    EXPECT(cufftExecC2C(plan, data, data, 0) == CUFFT_INVALID_VALUE);
    EXPECT(cufftExecC2R(plan, data, &data->x) == CUFFT_INVALID_VALUE);
    EXPECT(!cufftExecC2C(plan, data, (cufftComplex *)(buffers[0] + BYTES) - 15, CUFFT_FORWARD));
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
    EXPECT(!cufftDestroy(plan) && cufftDestroy(plan) == CUFFT_INVALID_PLAN);
}

/* The graph outlives the plan. There and back, an impulse grows by the number of points. */
static void graph(void)
{
    enum { LENGTH = 8192 };
    cufftComplex *data = memset(buffers[0], 0, LENGTH * sizeof *data);
    cufftHandle plan;
    cudaGraph_t captured;
    cudaGraphExec_t ready;
    data[3].x = 1;
    cufftPlan1d(&plan, LENGTH, CUFFT_C2C, 1);
    cufftSetStream(plan, cudaStreamPerThread);
    cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
    cufftExecC2C(plan, data, data, CUFFT_FORWARD);
    cufftExecC2C(plan, data, data, CUFFT_INVERSE);
    cudaStreamEndCapture(cudaStreamPerThread, &captured);
    cufftDestroy(plan);
    cudaGraphInstantiate(&ready, captured, 0);
    cudaGraphLaunch(ready, 0);
    cudaGraphLaunch(ready, 0);
    EXPECT(!cudaDeviceSynchronize() && fabs((double)data[3].x / LENGTH / LENGTH - 1) < 1e-5);
}

int main(void)
{
    for (int i = 0; i < 2; i++)
        cudaMallocManaged((void **)&buffers[i], BYTES, cudaMemAttachGlobal);
    for (int number = 0; number < 600; number++) {
        Case c = invent(number);
        if (is_right(&c))
            continue;
        failures++;
        printf("FAIL case %d: type %#x, %d x %d x %d, batch %d, in place %d, packed %d\n", number,
               c.type, c.n[0], c.n[1], c.n[2], c.batch, c.is_in_place, c.is_packed);
    }
    graph();
    errors();
    return failures != 0;
}

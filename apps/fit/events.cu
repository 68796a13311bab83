/*
 * The sums over events. Each thread adds up its own events, and the threads' sums are folded in a
 * fixed pattern. No thread talks to another, and all take the same branches, so the kernel that
 * fills a warp also fills the lanes of a CPU.
 */
#include "common/common.h"
#include "fit/events.h"

#include <cuda_runtime.h>

enum {
    BLOCK = 64,
    FEW_COMPONENTS = 6, /* most models fit in arrays this small */
    FEW_SLOTS = 24,
    FOLD = 32,
    HOST_FOLDS = 256,
    GPU_THREADS = 1 << 17,
    CPU_TRIPS = 128,
    MOST_TRIPS = 1000 /* a product of so many numbers below 2 is finite */
};

/* A sum of logarithms as the logarithm of a product, which saves one log for each event. */
struct Product {
    double mantissa;
    int exponent;
};

static __device__ void multiply(Product *product, double factor)
{
    long long bits = __double_as_longlong(factor);
    double mantissa = __longlong_as_double((bits & 0x000FFFFFFFFFFFFFLL) | 0x3FF0000000000000LL);
    product->mantissa *= factor > 1e-300 && factor < 1e300 ? mantissa : (double)NAN;
    product->exponent += (int)(bits >> 52) - 1023;
}

/* Row 0 of the results gets the logarithms, and the others get the slots. */
template <int COMPONENTS, int SLOTS>
static __global__ void sum_events(const Density density, const double *__restrict__ values,
                                  int count, int trips, double *__restrict__ results)
{
    double sums[SLOTS], terms[SLOTS], scales[COMPONENTS], tops = 0;
    Product product = {1, 0};
    for (int slot = 0; slot < density.slots; slot++)
        sums[slot] = 0;

    for (int trip = 0; trip < trips; trip++) {
        int index = (blockIdx.x * trips + trip) * BLOCK + threadIdx.x;
        double x = values[index], top = SHAPE_NOTHING, total = 0;
        for (int k = 0; k < density.count; k++) {
            const Component *component = &density.components[k];
            double exponent =
                shape_evaluate(density_shape(&density, k), x, &terms[component->first]) -
                component->log_integral;
            scales[k] = exponent;
            top = exponent > top ? exponent : top;
        }
        for (int k = 0; k < density.count; k++) {
            int first = density.components[k].first;
            scales[k] = exp(scales[k] - top);
            total += density.values[first].value * terms[first] * scales[k];
        }

        bool is_padding = index >= count;
        double inverse = 1 / total;
        multiply(&product, is_padding ? 1 : total);
        tops += is_padding ? 0 : top;
        for (int k = 0; k < density.count; k++) {
            int first = density.components[k].first, last = first + density.components[k].count;
            double scale = is_padding ? 0 : scales[k] * inverse;
#pragma unroll 1
            for (int slot = first; slot <= last; slot++)
                sums[slot] += scale * terms[slot];
        }
    }

    size_t threads = gridDim.x * BLOCK;
    results += blockIdx.x * BLOCK + threadIdx.x;
    results[0] = tops + log(product.mantissa) + M_LN2 * product.exponent;
    for (int slot = 0; slot < density.slots; slot++)
        results[(1 + slot) * threads] = sums[slot];
}

/* Adds the columns of each row, from the grid's width on, to those before. */
static __global__ void fold_rows(const double *__restrict__ rows, int width,
                                 double *__restrict__ folded)
{
    int column = blockIdx.x * BLOCK + threadIdx.x, narrow = gridDim.x * BLOCK;
    double sum = 0;
    for (int i = column; i < width; i += narrow)
        sum += rows[(size_t)blockIdx.y * width + i];
    folded[(size_t)blockIdx.y * narrow + column] = sum;
}

static int groups(size_t count, int size)
{
    return (int)((count + size - 1) / size);
}

static void reserve(double **memory, size_t *room, size_t count)
{
    if (count <= *room)
        return;
    device_free(*memory);
    *room = count + count / 16;
    *memory = (double *)device_allocate(*room, sizeof(double));
}

void events_load(Events *events, const double *values, size_t count)
{
    int trips = device_is_cpu() ? CPU_TRIPS : min(groups(count + 1, GPU_THREADS), (int)MOST_TRIPS);
    int blocks = max(groups(count, trips * BLOCK), 1);
    events->count = count;
    events->threads = blocks * BLOCK;
    events->trips = max(groups(count, events->threads), 1);
    size_t padded = (size_t)events->threads * events->trips;
    reserve(&events->values, &events->room, padded);
    device_upload(events->values, values, count * sizeof(double));

    /* Padding repeats an event, so that its terms are finite where the others' are. */
    double *padding = (double *)app_allocate(padded - count + 1, sizeof(double));
    for (size_t i = 0; count && i < padded - count; i++)
        padding[i] = values[0];
    device_upload(events->values + count, padding, (padded - count) * sizeof(double));
    free(padding);
}

void events_free(Events *events)
{
    device_free(events->values);
    device_free(events->sums);
}

double events_sum(Events *events, const Density *density, double *slot_sums)
{
    static double columns[(1 + MOST_SLOTS) * HOST_FOLDS];
    int rows = 1 + density->slots, width = events->threads;
    reserve(&events->sums, &events->sums_room, (size_t)rows * (width + width / 2));
    double *from = events->sums;
    bool is_small = density->count <= FEW_COMPONENTS && density->slots <= FEW_SLOTS;
    auto kernel =
        is_small ? sum_events<FEW_COMPONENTS, FEW_SLOTS> : sum_events<MOST_COMPONENTS, MOST_SLOTS>;
    kernel<<<width / BLOCK, BLOCK>>>(*density, events->values, (int)events->count, events->trips,
                                     from);
    while (width > HOST_FOLDS) {
        int blocks = groups(width, FOLD * BLOCK);
        double *to = from + (size_t)rows * width;
        fold_rows<<<dim3(blocks, rows), BLOCK>>>(from, width, to);
        from = to;
        width = blocks * BLOCK;
    }
    DEVICE_CHECK(cudaGetLastError());
    device_download(columns, from, sizeof(double) * rows * width);

    double logarithms = 0;
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int i = 0; i < width; i++)
            sum += columns[row * width + i];
        *(row ? &slot_sums[row - 1] : &logarithms) = sum;
    }
    return logarithms;
}

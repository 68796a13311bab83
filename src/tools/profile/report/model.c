/*
 * How long a GPU would take. Each of its units needs some time for its part of the counts; a
 * launch takes that of the busiest, and a share of the others', since they never overlap fully.
 * The figures are round ones for recent cards: good for ranking changes, not for predicting times.
 */
#include "tools/profile/report/profile.h"

#include <math.h>

/* In cycles, and for one multiprocessor. */
enum {
    SLOTS_IN_CYCLE = 4,
    L2_BYTES_IN_CYCLE = 24,
    SPECIAL_CYCLES = 2,
    MATRIX_CYCLES = 2,
    TEXTURE_CYCLES = 8,
    CONSTANT_CYCLES = 2,
    ATOMIC_CYCLES = 3,
    SLOT_LATENCY = 4,
    BARRIER_LATENCY = 30,
    LOAD_LATENCY = 500,
};
#define UNHIDDEN_SHARE 0.25
#define BLOCK_START_CYCLES 1.2 /* for the whole GPU */

#define LINK_BYTES_IN_SECOND 25e9
#define COPY_SECONDS 5e-6
#define FAULT_SECONDS 10e-6

const char *const model_limiter_names[LIMITER_COUNT] = {
    [LIMITER_MEMORY] = "device memory",       [LIMITER_L2] = "the L2 cache",
    [LIMITER_CACHE] = "L1 and shared memory", [LIMITER_ATOMICS] = "atomics",
    [LIMITER_ARITHMETIC] = "arithmetic",      [LIMITER_LATENCY] = "latency",
};

static double float_lanes(const Model *model)
{
    return model->capability > 80 ? 128 : 64;
}

double model_bandwidth(const Model *model)
{
    return 2e6 * model->memory_megahertz * model->bus_bits / 8;
}

double model_operation_rate(const Model *model, bool doubles)
{
    return 2e6 * model->megahertz * model->multiprocessors * float_lanes(model) /
           (doubles ? model->double_ratio : 1);
}

double model_copy_seconds(double copies, double bytes)
{
    return copies * COPY_SECONDS + bytes / LINK_BYTES_IN_SECOND;
}

double model_fault_seconds(double pages)
{
    return pages * FAULT_SECONDS;
}

/* The launch did run, so an estimate of registers that would forbid it is too high. */
Workload model_workload(const Model *model, const KernelRecord *record)
{
    int threads = (int)(record->block[0] * record->block[1] * record->block[2]);
    int most = occupancy_most_registers(model_limits(model), threads, 1);
    Workload workload = {
        .blocks = (double)record->blocks / (double)record->launches,
        .needs = {threads, (int)fmin(record->registers, most), record->shared_size}};
    for (uint32_t i = 0; i < record->site_count; i++)
        metrics_add(&workload.metrics, &record->sites[i].metrics, 1 / (double)record->launches);
    return workload;
}

static double arithmetic_cycles(const Model *model, const double *of)
{
    double float_cycles = PROFILE_LANES / float_lanes(model);
    double double_cycles = float_cycles * model->double_ratio;
    double wide = of[METRIC_DOUBLE_SLOTS] * double_cycles +
                  of[METRIC_WIDENING_SLOTS] * fmax(double_cycles, SPECIAL_CYCLES);
    return fmax(fmax(of[METRIC_SLOTS] / SLOTS_IN_CYCLE, of[METRIC_FLOAT_SLOTS] * float_cycles),
                fmax(wide, fmax(of[METRIC_SPECIAL_SLOTS] * SPECIAL_CYCLES,
                                of[METRIC_MATRIX_INSTRUCTIONS] * MATRIX_CYCLES)));
}

Estimate model_estimate(const Model *model, const Workload *workload)
{
    const double *of = workload->metrics.of;
    Estimate estimate = {.occupancy = occupancy_of(model_limits(model), workload->needs)};
    double blocks = workload->fills_gpu ? INFINITY : fmax(workload->blocks, 1);
    double used = fmin(blocks, model->multiprocessors), hertz = 1e6 * model->megahertz;
    double warps = fmin(blocks, fmax(estimate.occupancy.blocks, 1) * model->multiprocessors) *
                   ceil(workload->needs.threads / (double)PROFILE_LANES);
    double waiting = of[METRIC_SLOTS] * SLOT_LATENCY + of[METRIC_WAITS] * LOAD_LATENCY +
                     of[METRIC_BARRIERS] * BARRIER_LATENCY;
    const double cycles[LIMITER_COUNT] = {
        [LIMITER_MEMORY] = of[METRIC_MEMORY_BYTES] / model_bandwidth(model) * hertz,
        [LIMITER_L2] = of[METRIC_L2_BYTES] / L2_BYTES_IN_CYCLE / used,
        [LIMITER_CACHE] = (of[METRIC_CACHE_CYCLES] + of[METRIC_TEXTURE_REQUESTS] * TEXTURE_CYCLES +
                           of[METRIC_CONSTANT_REPLAYS] * CONSTANT_CYCLES) /
                          used,
        [LIMITER_ATOMICS] = of[METRIC_SERIAL_TURNS] * ATOMIC_CYCLES,
        [LIMITER_ARITHMETIC] = arithmetic_cycles(model, of) / used,
        [LIMITER_LATENCY] = fmax(waiting / warps, workload->blocks * BLOCK_START_CYCLES),
    };
    double sum = 0;
    for (Limiter limiter = 0; limiter < LIMITER_COUNT; limiter++) {
        sum += fmax(cycles[limiter], 0);
        if (cycles[limiter] > cycles[estimate.limiter])
            estimate.limiter = limiter;
        estimate.is_memory_bound |=
            limiter <= LIMITER_ATOMICS && cycles[limiter] > cycles[LIMITER_ARITHMETIC];
    }
    double longest = cycles[estimate.limiter];
    estimate.seconds = (longest + UNHIDDEN_SHARE * (sum - longest)) / hertz;
    return estimate;
}

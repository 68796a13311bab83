/* Batches of weighted events: the device's buffers, and the order of the kernels. */
#include "events/generator.h"

#include <stdlib.h>

static const double picobarns_per_inverse_gev_squared = 3.893793721e8;

static size_t row_count(Batch batch)
{
    return ROW_MOMENTA + 4 * batch.particles;
}

/* Whole warps, and an odd number of them, so that rows do not compete for one set of a cache. */
static size_t stride_for(int count)
{
    return (size_t)((count + 31) / 32 | 1) * 32;
}

Generator generator_create(const Physics *physics, int capacity)
{
    const Process *process = physics->process;
    if (!capacity)
        capacity = kernels_full_batch() * (process->gluons < 4 ? 4 : 1);
    Generator generator = {.physics = *physics,
                           .capacity = capacity,
                           .offsets = app_allocate(capacity, sizeof(int)),
                           .weights = app_allocate(capacity, sizeof(double)),
                           .elements = app_allocate(capacity, sizeof(double)),
                           .batch.particles = process->particles,
                           .spare.particles = process->particles,
                           .device_elements = device_allocate(capacity, sizeof(double)),
                           .device_orders = device_allocate(capacity, sizeof(int)),
                           .device_integers = device_allocate(capacity, sizeof(int))};
    size_t values = row_count(generator.batch) * stride_for(capacity);
    generator.batch.rows = device_allocate(values, sizeof(double));
    generator.spare.rows = device_allocate(values, sizeof(double));
    if (process->gluons) {
        generator.schedule = app_allocate(1, sizeof(Schedule));
        generator.device_schedule = device_allocate(1, sizeof(Schedule));
        schedule_build(generator.schedule, process->gluons);
        device_upload(generator.device_schedule, generator.schedule, sizeof(Schedule));
    }
    return generator;
}

void generator_free(Generator *generator)
{
    free(generator->schedule);
    free(generator->offsets);
    free(generator->weights);
    free(generator->elements);
    device_free(generator->batch.rows);
    device_free(generator->spare.rows);
    device_free(generator->device_schedule);
    device_free(generator->device_elements);
    device_free(generator->device_orders);
    device_free(generator->device_integers);
}

static void resize(Batch *batch, int count)
{
    batch->count = count;
    batch->stride = stride_for(count);
}

static void gather_into_spare(Generator *generator, const int *indices, int count)
{
    resize(&generator->spare, count);
    device_upload(generator->device_integers, indices, count * sizeof(int));
    kernels_gather(generator->batch, generator->device_integers, generator->spare);
}

void generator_launch(void *generator)
{
    const Generator *own = generator;
    kernels_matrix_elements(&own->physics, own->device_schedule, own->batch, own->device_elements,
                            own->device_orders);
}

/* So that no thread idles while its neighbours compute a matrix element. */
static void drop_failed(Generator *generator)
{
    int passed = 0;
    for (int i = 0; i < generator->batch.count; i++) {
        double weight = generator->weights[i];
        generator->offsets[passed] = i;
        generator->weights[passed] = weight;
        passed += weight > 0;
    }
    if (passed && passed < generator->batch.count) {
        gather_into_spare(generator, generator->offsets, passed);
        Batch whole = generator->batch;
        generator->batch = generator->spare;
        generator->spare = whole;
    }
    generator->batch.count = passed;
}

void generator_draw(Generator *generator, const Collider *collider, uint64_t first, int count)
{
    const Physics *physics = &generator->physics;
    resize(&generator->batch, count);
    kernels_phase_space(physics, collider, first, generator->batch);
    generator_get_row(generator, ROW_WEIGHT, generator->weights);
    drop_failed(generator);
    const int passed = generator->batch.count;
    if (!passed)
        return;
    generator_launch(generator);
    device_download(generator->elements, generator->device_elements, passed * sizeof(double));
    double flux =
        4 * model_beam(&physics->model, physics->process, collider->energy) * collider->energy;
    double factor = picobarns_per_inverse_gev_squared / flux;
    for (int i = 0; i < passed; i++)
        generator->weights[i] *= factor * generator->elements[i];
}

void generator_evaluate(Generator *generator, const double *points, size_t stride, size_t count,
                        double *elements)
{
    Batch *batch = &generator->batch;
    const size_t capacity = generator->capacity;
    for (size_t first = 0; first < count; first += capacity) {
        resize(batch, (int)(count - first < capacity ? count - first : capacity));
        double *rows = app_allocate(row_count(*batch) * batch->stride, sizeof(double));
        for (int i = 0; i < batch->count; i++)
            for (int value = 0; value < 4 * batch->particles; value++)
                rows[(ROW_MOMENTA + value) * batch->stride + i] =
                    points[(first + i) * stride + value];
        device_upload(batch->rows, rows, row_count(*batch) * batch->stride * sizeof(double));
        free(rows);
        generator_launch(generator);
        device_download(elements + first, generator->device_elements,
                        batch->count * sizeof(double));
        progress_update((double)first / count);
    }
}

void generator_get_row(const Generator *generator, int row, double *values)
{
    const Batch *batch = &generator->batch;
    device_download(values, batch->rows + row * batch->stride, batch->count * sizeof(double));
}

void generator_get_bins(const Generator *generator, const Axis *axis, int *bins)
{
    kernels_bin(axis, generator->batch, generator->device_integers);
    device_download(bins, generator->device_integers, generator->batch.count * sizeof(int));
}

Event *generator_get_events(Generator *generator, const int *indices, int count)
{
    gather_into_spare(generator, indices, count);
    const Batch *chosen = &generator->spare;
    Event *events = app_allocate(count, sizeof *events);
    double *row = app_allocate(count, sizeof *row);
    for (int value = 0; value < 4 * chosen->particles; value++) {
        device_download(row, chosen->rows + (ROW_MOMENTA + value) * chosen->stride,
                        count * sizeof *row);
        for (int i = 0; i < count; i++)
            events[i].momenta[value / 4][value % 4] = row[i];
    }
    free(row);
    if (generator->schedule) {
        int *orders = app_allocate(generator->batch.count, sizeof *orders);
        device_download(orders, generator->device_orders, generator->batch.count * sizeof *orders);
        for (int i = 0; i < count; i++)
            events[i].order = generator->schedule->colours.order[orders[indices[i]]];
        free(orders);
    }
    return events;
}

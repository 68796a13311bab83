/* A problem's arrays, on the host and on the device. */
#include "tridiag/tridiag.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const TridiagProblem usual_shapes[USUAL_SHAPES] = {{.systems = 65536, .size = 64},
                                                   {.systems = 4096, .size = 1024},
                                                   {.systems = 1, .size = 1 << 24}};

static bool is_float(const Arrays *host)
{
    return host->problem.precision == TRIDIAG_FLOAT;
}

static size_t element_size(const Arrays *host)
{
    return is_float(host) ? sizeof(float) : sizeof(double);
}

static TridiagArrays allocate(const Arrays *host, void *(*allocator)(size_t, size_t))
{
    size_t bytes = host->bytes;
    return (TridiagArrays){allocator(bytes, 1), allocator(bytes, 1), allocator(bytes, 1),
                           allocator(bytes, 1), allocator(bytes, 1)};
}

static void release(const TridiagArrays *arrays, void (*releaser)(void *))
{
    const void *all[] = {arrays->a, arrays->b, arrays->c, arrays->d, arrays->x};
    for (size_t i = 0; i < APP_COUNT(all); i++)
        releaser((void *)all[i]);
}

Arrays arrays_create(TridiagProblem problem)
{
    Arrays host = {.problem = problem};
    host.bytes = tridiag_length(&problem) * element_size(&host);
    if (!host.bytes)
        app_fail("%zu systems of %zu rows are too many; the most is %d unknowns", problem.systems,
                 problem.size, TRIDIAG_MOST_UNKNOWNS);
    host.arrays = allocate(&host, app_allocate);
    return host;
}

void arrays_free(Arrays *host)
{
    release(&host->arrays, free);
}

static void put(const Arrays *host, const void *array, size_t index, double value)
{
    if (is_float(host))
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

static double get(const Arrays *host, const void *array, size_t index)
{
    return is_float(host) ? ((const float *)array)[index] : ((const double *)array)[index];
}

void arrays_set(Arrays *host, size_t system, size_t row, Equation equation)
{
    size_t index = tridiag_index(&host->problem, system, row);
    put(host, host->arrays.a, index, equation.a);
    put(host, host->arrays.b, index, equation.b);
    put(host, host->arrays.c, index, equation.c);
    put(host, host->arrays.d, index, equation.d);
}

Equation arrays_equation(const Arrays *host, size_t system, size_t row)
{
    size_t index = tridiag_index(&host->problem, system, row);
    const TridiagArrays *arrays = &host->arrays;
    return (Equation){row > 0 ? get(host, arrays->a, index) : 0, get(host, arrays->b, index),
                      row + 1 < host->problem.size ? get(host, arrays->c, index) : 0,
                      get(host, arrays->d, index)};
}

double arrays_unknown(const Arrays *host, size_t system, size_t row)
{
    if (row >= host->problem.size)
        return 0;
    return get(host, host->arrays.x, tridiag_index(&host->problem, system, row));
}

double arrays_epsilon(const Arrays *host)
{
    return is_float(host) ? FLT_EPSILON : DBL_EPSILON;
}

void arrays_randomise(Arrays *host, uint64_t seed)
{
    unsigned short state[3] = {0x330E, (unsigned short)seed, (unsigned short)(seed >> 16)};
    for (size_t system = 0; system < host->problem.systems; system++) {
        for (size_t row = 0; row < host->problem.size; row++) {
            double a = 2 * erand48(state) - 1, c = 2 * erand48(state) - 1;
            arrays_set(host, system, row,
                       (Equation){a, fabs(a) + fabs(c) + 1, c, 2 * erand48(state) - 1});
        }
    }
}

/* What is wrong with one system is left to its outcome. */
static void require(TridiagStatus status)
{
    if (status >= TRIDIAG_INVALID)
        app_fail("%s", tridiag_status_text(status));
}

Job job_create(const Arrays *host)
{
    Job job = {.arrays = allocate(host, device_allocate)};
    require(tridiag_plan_create(&host->problem, &job.plan));
    device_upload((void *)job.arrays.a, host->arrays.a, host->bytes);
    device_upload((void *)job.arrays.b, host->arrays.b, host->bytes);
    device_upload((void *)job.arrays.c, host->arrays.c, host->bytes);
    device_upload((void *)job.arrays.d, host->arrays.d, host->bytes);
    device_upload(job.arrays.x, host->arrays.x, host->bytes);
    return job;
}

void job_launch(void *context)
{
    Job *job = context;
    require(tridiag_launch(job->plan, &job->arrays, NULL));
}

void job_collect(Job *job, Arrays *host, TridiagOutcome *outcomes)
{
    require(tridiag_check(job->plan, &job->arrays, NULL, outcomes));
    device_download(host->arrays.x, job->arrays.x, host->bytes);
}

void job_free(Job *job)
{
    release(&job->arrays, device_free);
    tridiag_plan_destroy(job->plan);
}

const char *method_name(TridiagMethod method)
{
    static char *names[TRIDIAG_PCR + 1];
    if (!names[method])
        names[method] = options_choice_name(METHOD_NAMES, method);
    return names[method];
}

/* From a generator's draws to the values that a call asks for. */
#include "libs/curand/generator.h"

#include <heddle/random/values.h>
#include <string.h>

static bool is_normal(const Request *request)
{
    return request->distribution == NORMAL || request->distribution == LOG_NORMAL;
}

Item convert_item(const Request *request)
{
    Algorithm algorithm = request->sequence.algorithm;
    if (algorithm == SOBOL32 || algorithm == SOBOL64)
        return (Item){algorithm == SOBOL64 ? 2 : 1, 1};
    unsigned values = is_normal(request) ? 2 : 1;
    return (Item){request->size == 8 && algorithm != MRG32K3A ? 2 * values : values, values};
}

static uint64_t wide_draw(const uint32_t *draws, size_t i)
{
    return draws[2 * i] | (uint64_t)draws[2 * i + 1] << 32;
}

static void make_words(Algorithm algorithm, const uint32_t *draws, size_t count, uint32_t *words)
{
    if (algorithm == MRG32K3A || algorithm == SOBOL64)
        for (size_t i = 0; i < count; i++)
            words[i] = algorithm == SOBOL64 ? draws[2 * i + 1] : __mrg_bits(draws[i]);
    else
        memcpy(words, draws, count * sizeof *words);
}

static void make_floats(const Request *request, const uint32_t *draws, size_t count, float *values)
{
    Algorithm algorithm = request->sequence.algorithm;
    size_t step = algorithm == SOBOL64 ? 2 : 1;
    if (algorithm >= SOBOL32) {
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = draws[step * i + step - 1];
            values[i] = is_normal(request) ? __random_normal_of_32(bits) : __random_float(bits);
        }
        return;
    }
    if (algorithm == MRG32K3A)
        for (size_t i = 0; i < count; i++)
            values[i] = (float)__mrg_double(draws[i]);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = __random_float(draws[i]);
    for (size_t i = 0; is_normal(request) && i < count; i += 2) {
        float2 pair = __random_normals(values[i], values[i + 1]);
        values[i] = pair.x;
        values[i + 1] = pair.y;
    }
}

static double sobol_double(const Request *request, const uint32_t *draws, size_t i)
{
    if (request->sequence.algorithm == SOBOL32)
        return is_normal(request) ? __random_normal_double_of_32(draws[i])
                                  : __random_coarse_double(draws[i]);
    return is_normal(request) ? __random_normal_double_of_64(wide_draw(draws, i))
                              : __random_double_of_53(wide_draw(draws, i) >> 11);
}

static void make_doubles(const Request *request, const uint32_t *draws, size_t count,
                         double *values)
{
    Algorithm algorithm = request->sequence.algorithm;
    if (algorithm >= SOBOL32) {
        for (size_t i = 0; i < count; i++)
            values[i] = sobol_double(request, draws, i);
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = algorithm == MRG32K3A ? __mrg_double(draws[i])
                                          : __random_double(draws[2 * i], draws[2 * i + 1]);
    for (size_t i = 0; is_normal(request) && i < count; i += 2) {
        double2 pair = __random_normal_doubles(values[i], values[i + 1]);
        values[i] = pair.x;
        values[i + 1] = pair.y;
    }
}

/* From the standard normal distribution to the one that was asked for. */
static void stretch(const Request *request, size_t count, void *output)
{
    bool is_log = request->distribution == LOG_NORMAL;
    float *floats = output, mean = (float)request->mean, deviation = (float)request->deviation;
    double *doubles = output;
    for (size_t i = 0; i < count; i++) {
        if (request->size == 4) {
            float value = mean + deviation * floats[i];
            floats[i] = is_log ? expf(value) : value;
        } else {
            double value = request->mean + request->deviation * doubles[i];
            doubles[i] = is_log ? exp(value) : value;
        }
    }
}

static void make_poisson(double lambda, size_t count, uint32_t *words)
{
    double peak = __poisson_peak(lambda);
    for (size_t i = 0; i < count; i++)
        words[i] = __random_poisson(words[i], lambda, peak);
}

void convert(const Request *request, const uint32_t *draws, size_t items, void *output)
{
    size_t count = items * convert_item(request).values;
    if (request->distribution == BITS && request->size == 8)
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)output)[i] = wide_draw(draws, i);
    else if (request->distribution == BITS || request->distribution == POISSON)
        make_words(request->sequence.algorithm, draws, count, output);
    else if (request->size == 4)
        make_floats(request, draws, count, output);
    else
        make_doubles(request, draws, count, output);
    if (request->distribution == POISSON)
        make_poisson(request->mean, count, output);
    if (is_normal(request))
        stretch(request, count, output);
}

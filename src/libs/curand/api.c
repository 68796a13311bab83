/* cuRAND's host API: generators, their settings, and each call's task. */
#include "libs/common/library.h"
#include "libs/curand/generator.h"

#include <stdlib.h>

struct curandGenerator_st {
    Sequence sequence;
    bool is_for_host;
    CUstream stream;
    uint64_t position;
    void *states;
    CUuserObject keeper; /* of the states, which tasks may still use when the sequence restarts */
};

#define REFUSE(status, ...)                                                                 \
    ((curandStatus_t)library_refuse(call, CURAND_STATUS_##status, "CURAND_STATUS_" #status, \
                                    __VA_ARGS__))

static const Method *const methods[] = {
    [XORWOW] = &dealt_method,    [MRG32K3A] = &dealt_method, [PHILOX] = &philox_method,
    [MT19937] = &twister_method, [SOBOL32] = &sobol_method,  [SOBOL64] = &sobol_method,
};

static bool is_quasirandom(curandGenerator_t generator)
{
    return methods[generator->sequence.algorithm] == &sobol_method;
}

static curandStatus_t no_generator(const char *call)
{
    return REFUSE(NOT_INITIALIZED, "the generator is null");
}

curandStatus_t curandGetVersion(int *version)
{
    if (version)
        *version = CURAND_VERSION;
    return version ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
    if (!value || (unsigned)type > PATCH_LEVEL)
        return CURAND_STATUS_OUT_OF_RANGE;
    *value = parts[type];
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t create(const char *call, curandGenerator_t *result, curandRngType_t type,
                             bool is_for_host)
{
    Sequence sequence = {.dimensions = 1, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT};
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW: sequence.algorithm = XORWOW; break;
    case CURAND_RNG_PSEUDO_MRG32K3A: sequence.algorithm = MRG32K3A; break;
    case CURAND_RNG_PSEUDO_MT19937: sequence.algorithm = MT19937; break;
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: sequence.algorithm = PHILOX; break;
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32: sequence.algorithm = SOBOL32; break;
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: sequence.algorithm = SOBOL64; break;
    case CURAND_RNG_PSEUDO_MTGP32:
        return REFUSE(TYPE_ERROR, "MTGP32 is not supported; use CURAND_RNG_PSEUDO_MT19937");
    default: return REFUSE(TYPE_ERROR, "%d is no type of generator", (int)type);
    }
    sequence.is_scrambled =
        type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32 || type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64;
    if (!result)
        return no_generator(call);
    *result = malloc(sizeof **result);
    if (!*result)
        return CURAND_STATUS_ALLOCATION_FAILED;
    **result = (struct curandGenerator_st){.sequence = sequence, .is_for_host = is_for_host};
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(__func__, generator, type, true);
}

static curandStatus_t restart(curandGenerator_t generator)
{
    if (generator->states)
        cuUserObjectRelease(generator->keeper, 1);
    generator->states = NULL;
    generator->keeper = NULL;
    generator->position = generator->sequence.offset;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    restart(generator);
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (!generator)
        return no_generator(__func__);
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed)
{
    const char *call = __func__;
    if (!generator)
        return no_generator(call);
    if (is_quasirandom(generator))
        return REFUSE(TYPE_ERROR, "a quasirandom generator has no seed");
    generator->sequence.seed = seed;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    const char *call = __func__;
    if (!generator)
        return no_generator(call);
    if (generator->sequence.algorithm == MT19937)
        return REFUSE(TYPE_ERROR, "MT19937 has no offset");
    generator->sequence.offset = offset;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t order)
{
    const char *call = __func__;
    if (!generator)
        return no_generator(call);
    bool is_pseudorandom =
        order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC &&
        (order != CURAND_ORDERING_PSEUDO_SEEDED || generator->sequence.algorithm == XORWOW);
    if (is_quasirandom(generator) ? order != CURAND_ORDERING_QUASI_DEFAULT : !is_pseudorandom)
        return REFUSE(OUT_OF_RANGE, "this generator has no ordering %d", (int)order);
    generator->sequence.ordering = order;
    return restart(generator);
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned int dimensions)
{
    const char *call = __func__;
    if (!generator)
        return no_generator(call);
    if (!is_quasirandom(generator))
        return REFUSE(TYPE_ERROR, "a pseudorandom generator has no dimensions");
    if (dimensions < 1 || dimensions > SOBOL_DIMENSIONS)
        return REFUSE(OUT_OF_RANGE, "%u dimensions are not from 1 to %d", dimensions,
                      SOBOL_DIMENSIONS);
    generator->sequence.dimensions = dimensions;
    return restart(generator);
}

/* The states start when they are first used, so there is nothing to prepare. */
curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    return generator ? CURAND_STATUS_SUCCESS : no_generator(__func__);
}

static bool make_states(curandGenerator_t generator, const Method *method)
{
    if (generator->states || !method->states_size)
        return true;
    void *states = calloc(1, method->states_size(&generator->sequence));
    if (!states || library_start() || library_share(&generator->keeper, states, free)) {
        free(states);
        return false;
    }
    generator->states = states;
    return true;
}

static bool run(const void *arguments, size_t first, size_t count)
{
    const Request *request = arguments;
    for (size_t unit = first; unit < first + count; unit++)
        methods[request->sequence.algorithm]->fill(request, unit);
    return true;
}

/* A generator for the host waits for no other work, so it takes a stream of its own. */
static CUresult run_for_host(const HeddleTask *task)
{
    CUstream stream;
    CUresult result = library_start();
    if (result || (result = cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING)))
        return result;
    result = library_submit_and_wait(stream, task);
    cuStreamDestroy(stream);
    return result;
}

static curandStatus_t check(const char *call, const Request *request)
{
    Algorithm algorithm = request->sequence.algorithm;
    if (request->distribution == BITS && (request->size == 8) != (algorithm == SOBOL64))
        return REFUSE(TYPE_ERROR, "this generator makes %s bits at a time",
                      algorithm == SOBOL64 ? "64" : "32");
    if (request->distribution == POISSON && !(request->mean > 0 && request->mean <= 400000))
        return REFUSE(OUT_OF_RANGE, "lambda is %g, but must be above 0 and at most 400000",
                      request->mean);
    unsigned multiple =
        request->sequence.dimensions * (algorithm == PHILOX ? 1 : convert_item(request).values);
    if (request->count % multiple)
        return REFUSE(LENGTH_NOT_MULTIPLE, "the count %zu is not a multiple of %u", request->count,
                      multiple);
    if (request->count > PTRDIFF_MAX / request->size)
        return REFUSE(OUT_OF_RANGE, "no memory holds %zu values", request->count);
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(const char *call, curandGenerator_t generator, Request request)
{
    if (!generator)
        return no_generator(call);
    request.sequence = generator->sequence;
    curandStatus_t status = check(call, &request);
    if (status || !request.count)
        return status;
    const Method *method = methods[request.sequence.algorithm];
    if (!make_states(generator, method))
        return CURAND_STATUS_ALLOCATION_FAILED;
    request.states = generator->states;
    request.position = generator->position;

    HeddleRange output = {.name = "output",
                          .use = HEDDLE_WRITES | (generator->is_for_host ? HEDDLE_ON_HOST : 0),
                          .start = request.output,
                          .width = request.count * request.size};
    size_t units = method->units ? method->units(&request) : 1;
    HeddleTask task = {.name = call,
                       .run = run,
                       .units = units,
                       .unit_cost = 20 * request.count / units,
                       .arguments = &request,
                       .arguments_size = sizeof request,
                       .ranges = &output,
                       .range_count = 1,
                       .keeps = generator->keeper};
    if (generator->is_for_host ? run_for_host(&task) : library_submit(generator->stream, &task))
        return CURAND_STATUS_LAUNCH_FAILURE;
    generator->position += method->advance ? method->advance(&request) : 0;
    return CURAND_STATUS_SUCCESS;
}

#define GENERATE(kind, centre, width)          \
    generate(__func__, generator,              \
             (Request){.distribution = (kind), \
                       .size = sizeof *output, \
                       .mean = (centre),       \
                       .deviation = (width),   \
                       .output = output,       \
                       .count = count})

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int *output, size_t count)
{
    return GENERATE(BITS, 0, 0);
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *output,
                                      size_t count)
{
    return GENERATE(BITS, 0, 0);
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float *output, size_t count)
{
    return GENERATE(UNIFORM, 0, 0);
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double *output,
                                           size_t count)
{
    return GENERATE(UNIFORM, 0, 0);
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float *output, size_t count,
                                    float mean, float deviation)
{
    return GENERATE(NORMAL, mean, deviation);
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double *output, size_t count,
                                          double mean, double deviation)
{
    return GENERATE(NORMAL, mean, deviation);
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float *output, size_t count,
                                       float mean, float deviation)
{
    return GENERATE(LOG_NORMAL, mean, deviation);
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double *output,
                                             size_t count, double mean, double deviation)
{
    return GENERATE(LOG_NORMAL, mean, deviation);
}

curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int *output,
                                     size_t count, double lambda)
{
    return GENERATE(POISSON, lambda, 0);
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t *vectors[],
                                           curandDirectionVectorSet_t set)
{
    bool is_scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6;
    if (!vectors || (!is_scrambled && set != CURAND_DIRECTION_VECTORS_32_JOEKUO6))
        return CURAND_STATUS_OUT_OF_RANGE;
    *vectors = directions_tables(is_scrambled)->narrow;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t *vectors[],
                                           curandDirectionVectorSet_t set)
{
    bool is_scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6;
    if (!vectors || (!is_scrambled && set != CURAND_DIRECTION_VECTORS_64_JOEKUO6))
        return CURAND_STATUS_OUT_OF_RANGE;
    *vectors = directions_tables(is_scrambled)->wide;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetScrambleConstants32(unsigned int **constants)
{
    if (constants)
        *constants = directions_tables(true)->narrow_constants;
    return constants ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

curandStatus_t curandGetScrambleConstants64(unsigned long long **constants)
{
    if (constants)
        *constants = directions_tables(true)->wide_constants;
    return constants ? CURAND_STATUS_SUCCESS : CURAND_STATUS_OUT_OF_RANGE;
}

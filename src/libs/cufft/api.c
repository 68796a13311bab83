/* cuFFT's API: handles, and the checks of what describes a plan. No plan needs a work area. */
#include "libs/cufft/transform.h"

#include <cufftXt.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#define REFUSE(status, ...) \
    ((cufftResult)library_refuse(call, CUFFT_##status, "CUFFT_" #status, __VA_ARGS__))

typedef struct {
    Transform *transform; /* null until the plan is made */
    CUstream stream;
} Plan;

/* A handle is an index from 1. */
static struct {
    pthread_mutex_t lock;
    Plan **plans;
    int capacity;
} handles = {.lock = PTHREAD_MUTEX_INITIALIZER};

static Plan *find(cufftHandle handle, bool removes)
{
    pthread_mutex_lock(&handles.lock);
    Plan *plan = handle > 0 && handle <= handles.capacity ? handles.plans[handle - 1] : NULL;
    if (plan && removes)
        handles.plans[handle - 1] = NULL;
    pthread_mutex_unlock(&handles.lock);
    return plan;
}

static cufftResult no_plan(const char *call, cufftHandle handle)
{
    return REFUSE(INVALID_PLAN, "%d is no plan", handle);
}

static cufftHandle add(Plan *plan)
{
    pthread_mutex_lock(&handles.lock);
    int index = 0;
    while (index < handles.capacity && handles.plans[index])
        index++;
    Plan **grown = index < handles.capacity
                       ? handles.plans
                       : reallocarray(handles.plans, (size_t)index + 1, sizeof(Plan *));
    if (grown) {
        handles.capacity += index == handles.capacity;
        handles.plans = grown;
        grown[index] = plan;
    }
    pthread_mutex_unlock(&handles.lock);
    return grown ? index + 1 : 0;
}

cufftResult cufftCreate(cufftHandle *plan)
{
    const char *call = __func__;
    if (!plan)
        return REFUSE(INVALID_VALUE, "the place for the plan is null");
    Plan *empty = calloc(1, sizeof *empty);
    *plan = empty ? add(empty) : 0;
    if (!*plan)
        free(empty);
    return *plan ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

/* Programs destroy handles that they never made, so this fails quietly. */
cufftResult cufftDestroy(cufftHandle plan)
{
    Plan *found = find(plan, true);
    if (!found)
        return CUFFT_INVALID_PLAN;
    if (found->transform)
        cuUserObjectRelease(found->transform->keeper, 1);
    free(found);
    return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version)
{
    if (version)
        *version = CUFFT_VERSION;
    return version ? CUFFT_SUCCESS : CUFFT_INVALID_VALUE;
}

cufftResult cufftGetProperty(libraryPropertyType type, int *value)
{
    if (!value || (unsigned)type > PATCH_LEVEL)
        return value ? CUFFT_INVALID_TYPE : CUFFT_INVALID_VALUE;
    *value = (int[]){CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH}[type];
    return CUFFT_SUCCESS;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream)
{
    Plan *found = find(plan, false);
    if (!found)
        return no_plan(__func__, plan);
    found->stream = stream;
    return CUFFT_SUCCESS;
}

static cufftResult need_no_work_area(const char *call, cufftHandle plan, size_t *work)
{
    if (work)
        *work = 0;
    return find(plan, false) ? CUFFT_SUCCESS : no_plan(call, plan);
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates)
{
    (void)allocates;
    return need_no_work_area(__func__, plan, NULL);
}

cufftResult cufftSetWorkArea(cufftHandle plan, void *area)
{
    (void)area;
    return need_no_work_area(__func__, plan, NULL);
}

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy, size_t *work)
{
    (void)policy;
    return need_no_work_area(__func__, plan, work);
}

cufftResult cufftGetSize(cufftHandle plan, size_t *work)
{
    return need_no_work_area(__func__, plan, work);
}

/* ---- Descriptions ---- */

enum { MOST_RANK = AXES - 1 };

/* No product of lengths or strides may pass this, so sizes in bytes cannot overflow. */
static const double MOST_ELEMENTS = 0x1p48;

typedef struct {
    bool is_given;
    long long embedding[MOST_RANK], stride, distance;
} Layout;

typedef struct {
    int rank;
    long long lengths[MOST_RANK], batch;
    cufftType type;
    Layout input, output;
} Description;

/* The arrays are of int, or with `size` 8 of long long. */
static Layout read_layout(int rank, const void *array, size_t size, long long stride,
                          long long distance)
{
    Layout layout = {.is_given = array, .stride = stride, .distance = distance};
    for (int i = 0; array && i < rank && i < MOST_RANK; i++)
        layout.embedding[i] =
            size == sizeof(int) ? ((const int *)array)[i] : ((const long long *)array)[i];
    return layout;
}

static Description describe_many(int rank, Layout lengths, Layout input, Layout output,
                                 cufftType type, long long batch)
{
    const long long *n = lengths.embedding;
    return (Description){rank, {n[0], n[1], n[2]}, batch, type, input, output};
}

#define DESCRIBE_1D ((Description){.rank = 1, .lengths = {nx}, .batch = batch, .type = type})
#define DESCRIBE_2D ((Description){.rank = 2, .lengths = {nx, ny}, .batch = 1, .type = type})
#define DESCRIBE_3D ((Description){.rank = 3, .lengths = {nx, ny, nz}, .batch = 1, .type = type})
#define DESCRIBE_MANY                                                    \
    describe_many(rank, read_layout(rank, n, sizeof *n, 0, 0),           \
                  read_layout(rank, inembed, sizeof *n, istride, idist), \
                  read_layout(rank, onembed, sizeof *n, ostride, odist), type, batch)

static bool find_strides(const Description *given, const Layout *layout, size_t strides[AXES])
{
    double stride = (double)layout->stride;
    for (int i = given->rank - 1; i >= 0; i--) {
        if (stride < 1 || stride * (double)given->lengths[i] > MOST_ELEMENTS)
            return false;
        strides[AXES - given->rank + i] = (size_t)stride;
        stride *= (double)layout->embedding[i];
    }
    strides[0] = given->batch > 1 ? (size_t)layout->distance : 0;
    return (given->batch == 1 || layout->distance > 0) &&
           (double)strides[0] * (double)given->batch <= MOST_ELEMENTS;
}

static cufftResult interpret(const char *call, const Description *given, Transform *transform)
{
    *transform = (Transform){.shape = {(size_t)given->batch, 1, 1, 1},
                             .is_double = given->type >= CUFFT_Z2Z,
                             .is_packed = !given->input.is_given};
    switch (given->type) {
    case CUFFT_C2C:
    case CUFFT_Z2Z: transform->kind = COMPLEX_TO_COMPLEX; break;
    case CUFFT_R2C:
    case CUFFT_D2Z: transform->kind = REAL_TO_COMPLEX; break;
    case CUFFT_C2R:
    case CUFFT_Z2D: transform->kind = COMPLEX_TO_REAL; break;
    default: return REFUSE(INVALID_TYPE, "%#x is no type of transform", (unsigned)given->type);
    }
    if (given->rank < 1 || given->rank > MOST_RANK)
        return REFUSE(INVALID_VALUE, "the rank is %d, but must be 1, 2 or 3", given->rank);
    if (given->batch < 1)
        return REFUSE(INVALID_SIZE, "the batch is %lld, but must be positive", given->batch);
    double elements = (double)given->batch;
    for (int i = 0; i < given->rank; i++) {
        if (given->lengths[i] < 1)
            return REFUSE(INVALID_SIZE, "a length is %lld, but must be positive",
                          given->lengths[i]);
        transform->shape[AXES - given->rank + i] = (size_t)given->lengths[i];
        elements *= (double)given->lengths[i];
    }
    if (elements > MOST_ELEMENTS)
        return REFUSE(INVALID_SIZE, "no memory holds %g elements", elements);
    if (given->input.is_given != given->output.is_given)
        return REFUSE(INVALID_VALUE, "give both inembed and onembed, or neither");
    if (!transform->is_packed && (!find_strides(given, &given->input, transform->input_strides) ||
                                  !find_strides(given, &given->output, transform->output_strides)))
        return REFUSE(INVALID_VALUE, "a stride, distance or embedding is not positive, or is huge");
    return CUFFT_SUCCESS;
}

static cufftResult estimate(const char *call, Description given, size_t *work)
{
    if (!work)
        return REFUSE(INVALID_VALUE, "the place for the size is null");
    *work = 0;
    return interpret(call, &given, &(Transform){0});
}

static cufftResult measure(const char *call, cufftHandle handle, Description given, size_t *work)
{
    return find(handle, false) ? estimate(call, given, work) : no_plan(call, handle);
}

static cufftResult make(const char *call, cufftHandle handle, Description given, size_t *work)
{
    Transform wanted;
    cufftResult result = need_no_work_area(call, handle, work);
    if (result || (result = interpret(call, &given, &wanted)))
        return result;
    Plan *plan = find(handle, false);
    if (plan->transform)
        return REFUSE(INVALID_PLAN, "plan %d is made already; create another", handle);
    if (library_start())
        return CUFFT_SETUP_FAILED;
    Transform *transform = malloc(sizeof *transform);
    if (!transform || library_share(&wanted.keeper, transform, transform_destroy)) {
        free(transform);
        return CUFFT_ALLOC_FAILED;
    }
    *transform = wanted;
    plan->transform = transform;
    return CUFFT_SUCCESS;
}

static cufftResult create(const char *call, cufftHandle *handle, Description given)
{
    cufftResult result = cufftCreate(handle);
    if (!result && (result = make(call, *handle, given, NULL))) {
        cufftDestroy(*handle);
        *handle = 0;
    }
    return result;
}

#define DEFINE_WITH_HANDLE(name, description, ...)                               \
    cufftResult cufftMakePlan##name(cufftHandle plan, __VA_ARGS__, size_t *work) \
    {                                                                            \
        return make(__func__, plan, description, work);                          \
    }                                                                            \
    cufftResult cufftGetSize##name(cufftHandle plan, __VA_ARGS__, size_t *work)  \
    {                                                                            \
        return measure(__func__, plan, description, work);                       \
    }
#define DEFINE_ALL(name, description, ...)                      \
    DEFINE_WITH_HANDLE(name, description, __VA_ARGS__)          \
    cufftResult cufftPlan##name(cufftHandle *plan, __VA_ARGS__) \
    {                                                           \
        return create(__func__, plan, description);             \
    }                                                           \
    cufftResult cufftEstimate##name(__VA_ARGS__, size_t *work)  \
    {                                                           \
        return estimate(__func__, description, work);           \
    }

DEFINE_ALL(1d, DESCRIBE_1D, __CUFFT_1D)
DEFINE_ALL(2d, DESCRIBE_2D, __CUFFT_2D)
DEFINE_ALL(3d, DESCRIBE_3D, __CUFFT_3D)
DEFINE_ALL(Many, DESCRIBE_MANY, __CUFFT_MANY(int))
DEFINE_WITH_HANDLE(Many64, DESCRIBE_MANY, __CUFFT_MANY(long long))

static cufftResult find_type(const char *call, cudaDataType input, cudaDataType output,
                             cudaDataType execution, cufftType *type)
{
    static const struct {
        cudaDataType input, output, execution;
        cufftType type;
    } types[] = {
        {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_C2C},
        {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_Z2Z},
        {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUFFT_R2C},
        {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUFFT_D2Z},
        {CUDA_C_32F, CUDA_R_32F, CUDA_C_32F, CUFFT_C2R},
        {CUDA_C_64F, CUDA_R_64F, CUDA_C_64F, CUFFT_Z2D},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *type = types[i].type;
        if (types[i].input == input && types[i].output == output && types[i].execution == execution)
            return CUFFT_SUCCESS;
    }
    if (execution == CUDA_C_16F || execution == CUDA_C_16BF)
        return REFUSE(NOT_SUPPORTED, "transforms of 16-bit floats are not supported");
    return REFUSE(INVALID_TYPE, "no transform has these types of input, output and execution");
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, __CUFFT_TYPED)
{
    cufftType type;
    cufftResult result = find_type(__func__, inputtype, outputtype, executiontype, &type);
    return result ? result : make(__func__, plan, DESCRIBE_MANY, work);
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, __CUFFT_TYPED)
{
    cufftType type;
    cufftResult result = find_type(__func__, inputtype, outputtype, executiontype, &type);
    return result ? result : measure(__func__, plan, DESCRIBE_MANY, work);
}

/* ---- Execution ---- */

/* `wanted` holds the kind and precision that the call is for, or is null if it is for any. */
static cufftResult execute(const char *call, const Transform *wanted, cufftHandle handle,
                           void *input, void *output, int direction)
{
    Plan *plan = find(handle, false);
    Transform *transform = plan ? plan->transform : NULL;
    if (!transform)
        return no_plan(call, handle);
    if (wanted && (wanted->kind != transform->kind || wanted->is_double != transform->is_double))
        return REFUSE(INVALID_VALUE, "the plan is for another type of transform");
    if (!input || !output)
        return REFUSE(EXEC_FAILED, "%s is null", input ? "odata" : "idata");
    size_t alignment = 2 * real_size(transform->is_double);
    if (((uintptr_t)input | (uintptr_t)output) % alignment)
        return REFUSE(INVALID_VALUE, "idata and odata must be aligned to %zu bytes", alignment);
    if (transform->kind != COMPLEX_TO_COMPLEX)
        direction = transform->kind == REAL_TO_COMPLEX ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
        return REFUSE(INVALID_VALUE, "the direction is %d, but must be -1 or 1", direction);
    CUresult result = transform_submit(&(Call){call, transform, plan->stream}, input, output,
                                       direction == CUFFT_FORWARD);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return CUFFT_ALLOC_FAILED;
    return result ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

#define EXECUTE(its_kind, direction)                                                           \
    execute(__func__,                                                                          \
            &(Transform){.kind = (its_kind), .is_double = sizeof *idata + sizeof *odata > 16}, \
            plan, idata, odata, direction)

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction)
{
    return EXECUTE(COMPLEX_TO_COMPLEX, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata)
{
    return EXECUTE(REAL_TO_COMPLEX, 0);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata)
{
    return EXECUTE(COMPLEX_TO_REAL, 0);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction)
{
    return EXECUTE(COMPLEX_TO_COMPLEX, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata)
{
    return EXECUTE(REAL_TO_COMPLEX, 0);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata)
{
    return EXECUTE(COMPLEX_TO_REAL, 0);
}

cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction)
{
    return execute(__func__, NULL, plan, input, output, direction);
}

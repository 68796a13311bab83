/* Checks a call's arguments, and submits it as a task. */
#include "libs/cublas/compute.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(call, status, ...)                                         \
    (cublasStatus_t) library_refuse((call)->name, CUBLAS_STATUS_##status, \
                                    "CUBLAS_STATUS_" #status, __VA_ARGS__)

const Operand *call_operand(const Call *call, char letter)
{
    switch (letter) {
    case 'A':
    case 'P': return &call->A;
    case 'B': return &call->B;
    case 'C': return &call->C;
    case 'x': return &call->x;
    case 'y': return &call->y;
    case 'a': return &call->alpha;
    case 'b': return &call->beta;
    case 'p': return &call->param;
    default: return NULL;
    }
}

const int64_t *call_size(const Call *call, char letter)
{
    switch (letter) {
    case 'm': return &call->m;
    case 'n': return &call->n;
    case 'k': return &call->k;
    case 'l': return &call->kl;
    case 'U': return &call->ku;
    default: return NULL;
    }
}

int call_option(const char *letters, char letter)
{
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - letters) : -1;
}

cublasStatus_t call_refuse(const char *name, cublasStatus_t status, const char *why)
{
    return (cublasStatus_t)library_refuse(name, (int)status, cublasGetStatusName(status), "%s",
                                          why);
}

/* ---- Checks ---- */

static cublasStatus_t check_options(const Call *call)
{
    const struct {
        const char *name;
        int value, most;
    } options[] = {
        {strchr(call->routine->arguments, 'T') ? "transa" : "trans", call->trans, CUBLAS_OP_C},
        {"transb", call->transb, CUBLAS_OP_C},
        {"uplo", call->uplo, CUBLAS_FILL_MODE_UPPER},
        {"diag", call->diag, CUBLAS_DIAG_UNIT},
        {"side", call->side, CUBLAS_SIDE_RIGHT},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (options[i].value < 0 || options[i].value > options[i].most)
            return REFUSE(call, INVALID_VALUE, "%s is none of its options", options[i].name);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_sizes(const Call *call)
{
    const struct {
        const char *name;
        int64_t value;
    } sizes[] = {{"m", call->m},   {"n", call->n},   {call->hostInfo ? "nrhs" : "k", call->k},
                 {"kl", call->kl}, {"ku", call->ku}, {"batchCount", call->batchCount}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (sizes[i].value < 0)
            return REFUSE(call, INVALID_VALUE, "%s is %" PRId64, sizes[i].name, sizes[i].value);
        if (sizes[i].value > INT_MAX)
            return REFUSE(call, NOT_SUPPORTED, "%s beyond 2^31 is not supported", sizes[i].name);
    }
    return CUBLAS_STATUS_SUCCESS;
}

/* Scalars that are only read. A routine describes any others itself. */
static cublasStatus_t check_factors(Call *call)
{
    for (const char *letter = call->routine->arguments; *letter; letter++) {
        if (!strchr("abp", *letter))
            continue;
        Operand *factor = (Operand *)call_operand(call, *letter);
        if (!factor->data)
            return REFUSE(call, INVALID_VALUE, "%s is null", factor->name);
        if (call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST &&
            heddle_is_device_only(factor->data))
            return REFUSE(call, INVALID_VALUE,
                          "%s is on the device, but the pointer mode is CUBLAS_POINTER_MODE_HOST",
                          factor->name);
        factor->use = HEDDLE_READS | (*letter == 'p' ? HEDDLE_PARTLY : 0);
        factor->ld = factor->rows = 1;
        factor->columns = *letter == 'p' ? 5 : 1;
        factor->is_scalar = factor->is_vector = true;
    }
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_operand(const Call *call, const Operand *operand)
{
    /* NVIDIA's gemv takes an incx of 0, though its manual does not. */
    bool is_strict = !(call->routine->flags & ROUTINE_LEVEL_1) && call->routine != &routine_dgmm &&
                     (call->routine != &routine_gemv || operand != &call->x);
    if (operand->ld > INT_MAX || operand->ld < -INT_MAX)
        return REFUSE(call, NOT_SUPPORTED, "a stride beyond 2^31 in %s is not supported",
                      operand->name);
    if (operand->is_vector && !operand->ld && is_strict)
        return REFUSE(call, INVALID_VALUE, "inc%s is 0", operand->name);
    if (!operand->is_vector && (operand->ld < operand->rows || operand->ld < 1))
        return REFUSE(call, INVALID_VALUE,
                      "ld%c is %" PRId64 ", but %s has %" PRId64 " rows (it is stored by columns)",
                      tolower(*operand->name), operand->ld, operand->name, operand->rows);
    if (!operand->is_scalar || !(operand->use & HEDDLE_WRITES))
        return CUBLAS_STATUS_SUCCESS;
    return operand->data ? CUBLAS_STATUS_SUCCESS
                         : REFUSE(call, INVALID_VALUE, "%s is null", operand->name);
}

static cublasStatus_t check(Call *call)
{
    if (!call->handle)
        return REFUSE(call, NOT_INITIALIZED, "the handle is null");
    if (!call->is_batched)
        call->batchCount = 1;
    cublasStatus_t status = check_options(call);
    if (!status && !(call->routine->flags & ROUTINE_LEVEL_1))
        status = check_sizes(call);
    if (!status && !type_settle(call))
        status = REFUSE(call, NOT_SUPPORTED, "this combination of types is not supported");
    if (!status && call->routine == &routine_gels && (call->trans || call->m < call->n))
        status = REFUSE(call, NOT_SUPPORTED, "it takes no transposition, and needs m >= n");
    if (!status)
        status = check_factors(call);
    const char *wrong = status ? NULL : call->routine->describe(call);
    if (wrong)
        status = REFUSE(call, INVALID_VALUE, "%s", wrong);
    for (int i = 0; i < OPERAND_COUNT && !status; i++)
        if (call->operands[i].name)
            status = check_operand(call, &call->operands[i]);
    return status;
}

/* ---- Submitting ---- */

static HeddleRange range_of(const Call *call, const Operand *operand)
{
    size_t size = type_size(operand->type), pitch = (size_t)llabs(operand->ld) * size;
    bool is_shared = !(operand->use & HEDDLE_INDIRECT) && !operand->stride;
    bool is_on_host = operand->is_scalar && call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    return (HeddleRange){.name = operand->name,
                         .use = operand->use |
                                (is_on_host || call->handle->is_xt ? HEDDLE_ON_HOST : 0),
                         .start = operand->data,
                         .width = operand->columns ? (size_t)operand->rows * size : 0,
                         .rows = pitch ? (size_t)operand->columns : 1,
                         .pitch = pitch,
                         .slices = is_shared ? 1 : (size_t)call->batchCount,
                         .slice_pitch = operand->stride * (ptrdiff_t)size};
}

/* Scalars from the host are taken now. run.c knows them by their having no data. */
static void take_scalars(Call *call)
{
    for (const char *letter = call->routine->arguments; *letter; letter++) {
        Operand *factor = strchr("abp", *letter) ? (Operand *)call_operand(call, *letter) : NULL;
        if (!factor)
            continue;
        memcpy(call->scalars[factor - &call->operands[FIRST_SCALAR]], factor->data,
               (size_t)factor->columns * type_size(factor->type));
        factor->data = NULL;
    }
}

/* A reduction in several parts writes its result in a second task. */
static CUresult submit_reduction(Call *call, HeddleTask task)
{
    call->partials = malloc((size_t)call->parts[AXIS_N] * sizeof(Partial));
    if (!call->partials || library_share(&task.keeps, call->partials, free)) {
        free(call->partials);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    task.range_count--;
    CUresult result = library_submit(call->handle->stream, &task);
    task.run = reduce_finish;
    task.units = 1;
    task.unit_cost = (size_t)call->parts[AXIS_N];
    task.ranges += task.range_count;
    task.range_count = 1;
    if (!result)
        result = library_submit(call->handle->stream, &task);
    cuUserObjectRelease(task.keeps, 1);
    return result;
}

static cublasStatus_t submit(Call *call)
{
    if (call->handle->pointer_mode == CUBLAS_POINTER_MODE_HOST)
        take_scalars(call);
    HeddleRange ranges[OPERAND_COUNT];
    size_t count = 0;
    bool waits = false;
    for (const Operand *at = call->operands; at < call->operands + OPERAND_COUNT; at++) {
        if (!(at->use & (HEDDLE_READS | HEDDLE_WRITES)) || (at->is_scalar && !at->data))
            continue;
        ranges[count] = range_of(call, at);
        waits |= ranges[count++].use & HEDDLE_ON_HOST;
    }
    run_plan(call);
    size_t parts = (size_t)(call->parts[AXIS_M] * call->parts[AXIS_N]);
    double cost = call->cost / (double)parts;
    HeddleTask task = {.name = call->name,
                       .run = run_parts,
                       .units = parts * (size_t)call->batchCount,
                       .unit_cost = cost < INT_MAX ? (size_t)cost + 200 : INT_MAX,
                       .arguments = call,
                       .arguments_size = sizeof *call,
                       .ranges = ranges,
                       .range_count = count};
    CUresult result = call->routine->flags & ROUTINE_REDUCES && parts > 1
                          ? submit_reduction(call, task)
                          : library_submit(call->handle->stream, &task);
    if (!result && waits)
        result = cuStreamSynchronize(call->handle->stream);
    return !result                              ? CUBLAS_STATUS_SUCCESS
           : result == CUDA_ERROR_OUT_OF_MEMORY ? CUBLAS_STATUS_ALLOC_FAILED
                                                : CUBLAS_STATUS_EXECUTION_FAILED;
}

cublasStatus_t call_submit(Call *call)
{
    cublasStatus_t status = check(call);
    if (call->hostInfo)
        *call->hostInfo = status ? -1 : 0;
    bool is_empty =
        !call->batchCount || !(call->cost > 0 || call->routine->flags & ROUTINE_REDUCES);
    return status || is_empty ? status : submit(call);
}

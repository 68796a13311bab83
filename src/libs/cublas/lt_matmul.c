/* cublasLtMatmul: a product in batches, into a matrix of its own, with a bias and an activation. */
#include "libs/cublas/compute.h"

#include <cublasLt.h>
#include <math.h>

#define PRODUCT(attribute) (operation->data[CUBLASLT_MATMUL_DESC_##attribute])
#define LAYOUT(attribute) (layout->data[CUBLASLT_MATRIX_LAYOUT_##attribute])

enum { KEEPS_INPUT = CUBLASLT_EPILOGUE_GELU_AUX & ~CUBLASLT_EPILOGUE_GELU };

/* One that is stored by rows is its transpose, stored by columns. */
static Operand matrix_of(const char *name, const void *data, cublasLtMatrixLayout_t layout)
{
    bool by_rows = LAYOUT(ORDER) == CUBLASLT_ORDER_ROW;
    return (Operand){.name = name,
                     .data = (char *)data,
                     .type = (cudaDataType)LAYOUT(TYPE),
                     .ld = (int64_t)LAYOUT(LD),
                     .stride = (int64_t)LAYOUT(STRIDED_BATCH_OFFSET),
                     .rows = (int64_t)(by_rows ? LAYOUT(COLS) : LAYOUT(ROWS)),
                     .columns = (int64_t)(by_rows ? LAYOUT(ROWS) : LAYOUT(COLS))};
}

static uint64_t order_of(cublasLtMatrixLayout_t layout)
{
    return LAYOUT(ORDER);
}

static const char *find_unsupported(cublasLtMatmulDesc_t operation,
                                    const cublasLtMatrixLayout_t layouts[4])
{
    enum { PLAIN = CUBLASLT_EPILOGUE_DEFAULT | CUBLASLT_EPILOGUE_RELU_BIAS };
    uint64_t epilogue = PRODUCT(EPILOGUE);
    for (int i = 0; i < 4; i++) {
        cublasLtMatrixLayout_t layout = layouts[i];
        if (LAYOUT(ORDER) > CUBLASLT_ORDER_ROW || LAYOUT(PLANE_OFFSET))
            return "tiled and planar layouts are not supported";
        if (i < 2 && LAYOUT(ORDER) != order_of(layouts[3]) &&
            (i ? PRODUCT(TRANSB) : PRODUCT(TRANSA)) == CUBLAS_OP_C)
            return "conjugation is not supported between orders";
    }
    if (epilogue & ~PLAIN && epilogue != CUBLASLT_EPILOGUE_DGELU &&
        (epilogue & ~(KEEPS_INPUT | CUBLASLT_EPILOGUE_BIAS)) != CUBLASLT_EPILOGUE_GELU)
        return "this epilogue is not supported";
    if (epilogue != CUBLASLT_EPILOGUE_DEFAULT &&
        (order_of(layouts[3]) || PRODUCT(SCALE_TYPE) == CUDA_C_32F ||
         PRODUCT(SCALE_TYPE) == CUDA_C_64F))
        return "an epilogue is not supported with complex numbers, or with D stored by rows";
    if (PRODUCT(POINTER_MODE) > CUBLASLT_POINTER_MODE_DEVICE || PRODUCT(A_SCALE_POINTER) ||
        PRODUCT(B_SCALE_POINTER) || PRODUCT(C_SCALE_POINTER) || PRODUCT(D_SCALE_POINTER) ||
        PRODUCT(AMAX_D_POINTER) || PRODUCT(EPILOGUE_AUX_SCALE_POINTER) ||
        PRODUCT(EPILOGUE_AUX_AMAX_POINTER))
        return "scales other than alpha and beta are not supported";
    if (PRODUCT(TRANSC) || PRODUCT(FILL_MODE) != CUBLAS_FILL_MODE_FULL ||
        order_of(layouts[2]) != order_of(layouts[3]) ||
        layouts[2]->data[CUBLASLT_MATRIX_LAYOUT_TYPE] !=
            layouts[3]->data[CUBLASLT_MATRIX_LAYOUT_TYPE])
        return "a C that differs from D in order or type, or a triangle of it, is not supported";
    return NULL;
}

static Operand extra(const char *name, uint64_t address, uint64_t type, uint64_t stride,
                     const Call *call)
{
    return (Operand){.name = name,
                     .data = (char *)address,
                     .type = type == UINT32_MAX ? call->D.type : (cudaDataType)type,
                     .stride = (int64_t)stride};
}

static void describe_product(Call *call, cublasLtMatmulDesc_t operation,
                             const cublasLtMatrixLayout_t layouts[4], const void *const data[4])
{
    /* With D stored by rows, its transpose is the product of the transposes, the other way round.
     */
    uint64_t order = order_of(layouts[3]);
    *(order ? &call->B : &call->A) = matrix_of("A", data[0], layouts[0]);
    *(order ? &call->A : &call->B) = matrix_of("B", data[1], layouts[1]);
    int operations[] = {(int)PRODUCT(TRANSA), (int)PRODUCT(TRANSB)};
    for (int i = 0; i < 2; i++)
        operations[i] = order_of(layouts[i]) == order ? operations[i] : !operations[i];
    call->transa = operations[order];
    call->transb = operations[!order];
    call->C = matrix_of("C", data[2], layouts[2]);
    call->D = matrix_of("D", data[3], layouts[3]);
    call->m = call->D.rows;
    call->n = call->D.columns;
    call->k = call->transa ? call->A.rows : call->A.columns;
    call->is_batched = true;
    call->batchCount = (int32_t)layouts[3]->data[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT];
    call->computeType = (cublasComputeType_t)PRODUCT(COMPUTE_TYPE);
    call->alpha = (Operand){"alpha", .type = (cudaDataType)PRODUCT(SCALE_TYPE), .is_typed = true};
    call->beta.name = "beta";
    call->epilogue = (unsigned)PRODUCT(EPILOGUE);
    if (call->epilogue & CUBLASLT_EPILOGUE_BIAS)
        call->bias = extra("bias", PRODUCT(BIAS_POINTER), PRODUCT(BIAS_DATA_TYPE),
                           PRODUCT(BIAS_BATCH_STRIDE), call);
    if (call->epilogue & KEEPS_INPUT)
        call->auxiliary =
            extra("aux", PRODUCT(EPILOGUE_AUX_POINTER), PRODUCT(EPILOGUE_AUX_DATA_TYPE),
                  PRODUCT(EPILOGUE_AUX_BATCH_STRIDE), call);
    call->auxiliary.ld = (int64_t)PRODUCT(EPILOGUE_AUX_LD);
}

static cublasStatus_t prepare(Call *call, cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const cublasLtMatrixLayout_t layouts[4], const void *const data[4])
{
    if (!handle)
        return call_refuse(call->name, CUBLAS_STATUS_NOT_INITIALIZED, "the handle is null");
    if (!operation || !layouts[0] || !layouts[1] || !layouts[2] || !layouts[3])
        return call_refuse(call->name, CUBLAS_STATUS_INVALID_VALUE, "a description is null");
    const char *unsupported = find_unsupported(operation, layouts);
    if (unsupported)
        return call_refuse(call->name, CUBLAS_STATUS_NOT_SUPPORTED, unsupported);
    call->routine = &routine_matmul;
    describe_product(call, operation, layouts, data);
    if ((call->transa ? call->A.columns : call->A.rows) != call->m ||
        (call->transb ? call->B.rows : call->B.columns) != call->n ||
        (call->transb ? call->B.columns : call->B.rows) != call->k || call->C.rows != call->m ||
        call->C.columns != call->n)
        return call_refuse(call->name, CUBLAS_STATUS_INVALID_VALUE, "the matrices' sizes disagree");
    if (!type_settle(call) || !type_size(call->bias.type) || !type_size(call->auxiliary.type))
        return call_refuse(call->name, CUBLAS_STATUS_NOT_SUPPORTED,
                           "this combination of types is not supported");
    return CUBLAS_STATUS_SUCCESS;
}

/* There is one algorithm, and it needs no workspace. */
cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                               cublasLtMatrixLayout_t Adesc, cublasLtMatrixLayout_t Bdesc,
                               cublasLtMatrixLayout_t Cdesc, cublasLtMatrixLayout_t Ddesc,
                               cublasLtMatmulPreference_t preference, int requested,
                               cublasLtMatmulHeuristicResult_t results[], int *returned)
{
    if (!preference || requested <= 0 || !results || !returned)
        return call_refuse(__func__, CUBLAS_STATUS_INVALID_VALUE,
                           "it needs a preference, and room for a result");
    cublasStatus_t status =
        prepare(&(Call){.name = __func__}, handle, operation,
                (cublasLtMatrixLayout_t[]){Adesc, Bdesc, Cdesc, Ddesc}, (const void *[4]){0});
    results[0] = (cublasLtMatmulHeuristicResult_t){.state = status, .wavesCount = 1};
    *returned = !status;
    return status;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void *alpha, const void *A, cublasLtMatrixLayout_t Adesc,
                              const void *B, cublasLtMatrixLayout_t Bdesc, const void *beta,
                              const void *C, cublasLtMatrixLayout_t Cdesc, void *D,
                              cublasLtMatrixLayout_t Ddesc, const cublasLtMatmulAlgo_t *algo,
                              void *workspace, size_t workspaceSize, cudaStream_t stream)
{
    (void)algo, (void)workspace, (void)workspaceSize;
    Call call = {.name = __func__};
    cublasStatus_t status =
        prepare(&call, handle, operation, (cublasLtMatrixLayout_t[]){Adesc, Bdesc, Cdesc, Ddesc},
                (const void *[]){A, B, C, D});
    if (status)
        return status;
    call.handle = &(struct cublasContext){
        .stream = stream, .pointer_mode = (cublasPointerMode_t)PRODUCT(POINTER_MODE)};
    call.alpha.data = (char *)alpha;
    call.beta.data = (char *)beta;
    return call_submit(&call);
}

/* ---- Computing ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
/* The approximation of GELU by tanh that cublasLt documents, through the logistic function. */
#define EPILOGUE(name, T, exponential)                                                         \
    static void name(const Call *part, T *d, const T *bias, T *auxiliary)                      \
    {                                                                                          \
        const T scale = (T)(2 * 0.7978845608028654), cubic = (T)0.044715;                      \
        bool is_derivative = part->epilogue == CUBLASLT_EPILOGUE_DGELU;                        \
        for (int64_t i = 0; bias && i < part->m; i++)                                          \
            d[i] += bias[i];                                                                   \
        for (int64_t i = 0; part->epilogue & CUBLASLT_EPILOGUE_RELU && i < part->m; i++)       \
            d[i] = d[i] < 0 ? 0 : d[i];                                                        \
        for (int64_t i = 0;                                                                    \
             (is_derivative || part->epilogue & CUBLASLT_EPILOGUE_GELU) && i < part->m; i++) { \
            T x = is_derivative ? auxiliary[i] : d[i];                                         \
            T gate = 1 / (1 + exponential(-scale * x * (1 + (cubic * x * x))));                \
            if (auxiliary && !is_derivative)                                                   \
                auxiliary[i] = x;                                                              \
            d[i] *= is_derivative                                                              \
                        ? gate * (1 + (x * (1 - gate) * scale * (1 + (3 * cubic * x * x))))    \
                        : gate;                                                                \
        }                                                                                      \
    }
EPILOGUE(finish_floats, float, expf)
EPILOGUE(finish_doubles, double, exp)
/* NOLINTEND(bugprone-macro-parentheses) */

bool compute_matmul(const Call *part)
{
    Call product = *part;
    product.routine = &routine_gemm;
    product.C = part->D;
    if (part->C.data && part->C.data != part->D.data)
        operand_copy(&part->D, &part->C);
    openblas_call(&product);
    for (int64_t j = 0; part->epilogue != CUBLASLT_EPILOGUE_DEFAULT && j < part->n; j++) {
        void *d = operand_at(&part->D, 0, j), *bias = part->bias.data;
        void *auxiliary = part->auxiliary.data ? operand_at(&part->auxiliary, 0, j) : NULL;
        if (part->type == CUDA_R_32F)
            finish_floats(part, d, bias, auxiliary);
        else
            finish_doubles(part, d, bias, auxiliary);
    }
    return true;
}

/* cublasLt's handle and descriptions. A description keeps a word for each attribute. */
#include "libs/cublas/call.h"

#include <cublasLt.h>
#include <stdlib.h>
#include <string.h>

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    return cublasCreate_v2((cublasHandle_t *)handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    return cublasDestroy_v2((cublasHandle_t)handle);
}

size_t cublasLtGetVersion(void)
{
    return CUBLAS_VERSION;
}

size_t cublasLtGetCudartVersion(void)
{
    return cublasGetCudartVersion();
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value)
{
    return cublasGetProperty(type, value);
}

const char *cublasLtGetStatusName(cublasStatus_t status)
{
    return cublasGetStatusName(status);
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return cublasGetStatusString(status);
}

/* Each attribute's size in bytes, by its number; 0 where there is none. */
static const char layout_sizes[] = "44888488", product_sizes[] = "444444448088888408888848814",
                  preference_sizes[] = "4804044444008";

/* Programs have as few as 8 words for a preference, so its attributes are packed instead. */
static cublasStatus_t access_attribute(const char *name, uint64_t *words, const char *sizes,
                                       unsigned attribute, const void *in, void *out, size_t size,
                                       size_t *written)
{
    if (!words || attribute >= strlen(sizes) || sizes[attribute] == '0')
        return call_refuse(name, CUBLAS_STATUS_INVALID_VALUE, "there is no such attribute");
    size_t wanted = (size_t)(sizes[attribute] - '0');
    if (written)
        *written = wanted;
    if (written && !size)
        return CUBLAS_STATUS_SUCCESS;
    if ((!in && !out) || size != wanted)
        return call_refuse(name, CUBLAS_STATUS_INVALID_VALUE, "the value has the wrong size");
    char *place = (char *)&words[attribute];
    if (sizes == preference_sizes) {
        place = (char *)words;
        for (unsigned i = 0; i < attribute; i++)
            place += sizes[i] - '0';
    }
    memcpy(in ? place : out, in ? in : place, size);
    return CUBLAS_STATUS_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists */
#define OBJECT(kind, Attribute, sizes, arguments, ...)                                             \
    cublasStatus_t kind##Create(kind##_t *object, ##__VA_ARGS__)                                   \
    {                                                                                              \
        if (!object)                                                                               \
            return CUBLAS_STATUS_INVALID_VALUE;                                                    \
        *object = malloc(sizeof **object);                                                         \
        return *object ? kind##Init arguments : CUBLAS_STATUS_ALLOC_FAILED;                        \
    }                                                                                              \
    cublasStatus_t kind##Destroy(kind##_t object)                                                  \
    {                                                                                              \
        free(object);                                                                              \
        return CUBLAS_STATUS_SUCCESS;                                                              \
    }                                                                                              \
    cublasStatus_t kind##SetAttribute(kind##_t object, Attribute attribute, const void *value,     \
                                      size_t size)                                                 \
    {                                                                                              \
        return access_attribute(__func__, (uint64_t *)object, sizes, attribute, value, NULL, size, \
                                NULL);                                                             \
    }                                                                                              \
    cublasStatus_t kind##GetAttribute(kind##_t object, Attribute attribute, void *value,           \
                                      size_t size, size_t *written)                                \
    {                                                                                              \
        return access_attribute(__func__, (uint64_t *)object, sizes, attribute, NULL, value, size, \
                                written);                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

OBJECT(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t, layout_sizes,
       (*object, type, rows, cols, ld), cudaDataType type, uint64_t rows, uint64_t cols, int64_t ld)
OBJECT(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t, product_sizes,
       (*object, computeType, scaleType), cublasComputeType_t computeType, cudaDataType scaleType)
OBJECT(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t, preference_sizes, (*object))

static cublasStatus_t fill(void *object, size_t size, const uint64_t *words, size_t used)
{
    if (!object || size < used)
        return CUBLAS_STATUS_ALLOC_FAILED;
    memcpy(object, words, used);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t object, size_t size,
                                                 cudaDataType type, uint64_t rows, uint64_t cols,
                                                 int64_t ld)
{
    const uint64_t words[sizeof layout_sizes - 1] = {type, CUBLASLT_ORDER_COL, rows,
                                                     cols, (uint64_t)ld,       1};
    return fill(object, size, words, sizeof words);
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t object, size_t size,
                                               cublasComputeType_t computeType,
                                               cudaDataType scaleType)
{
    const uint64_t words[sizeof product_sizes - 1] = {
        computeType,
        scaleType,
        [CUBLASLT_MATMUL_DESC_FILL_MODE] = CUBLAS_FILL_MODE_FULL,
        [CUBLASLT_MATMUL_DESC_EPILOGUE] = CUBLASLT_EPILOGUE_DEFAULT,
        [CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE] = UINT32_MAX,
        [CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = UINT32_MAX};
    return fill(object, size, words, sizeof words);
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t object, size_t size)
{
    static const uint64_t words[8];
    return fill(object, size, words, sizeof words);
}

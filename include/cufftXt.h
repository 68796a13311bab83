/* cuFFT's extensions. On the CPU, callbacks and plans for several devices are not supported. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cudalibxt.h"
#include "cufft.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Plans by data type */

#define __CUFFT_TYPED                                                                   \
    int rank, long long *n, long long *inembed, long long istride, long long idist,     \
        cudaDataType inputtype, long long *onembed, long long ostride, long long odist, \
        cudaDataType outputtype, long long batch, size_t *work, cudaDataType executiontype

cufftResult cufftXtMakePlanMany(cufftHandle plan, __CUFFT_TYPED);
cufftResult cufftXtGetSizeMany(cufftHandle plan, __CUFFT_TYPED);
cufftResult cufftXtExec(cufftHandle plan, void *input, void *output, int direction);

typedef enum cufftXtWorkAreaPolicy_t {
    CUFFT_WORKAREA_MINIMAL,
    CUFFT_WORKAREA_USER,
    CUFFT_WORKAREA_PERFORMANCE
} cufftXtWorkAreaPolicy;

cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy, size_t *work);

/* Several devices */

typedef enum cufftXtSubFormat_t {
    CUFFT_XT_FORMAT_INPUT,
    CUFFT_XT_FORMAT_OUTPUT,
    CUFFT_XT_FORMAT_INPLACE,
    CUFFT_XT_FORMAT_INPLACE_SHUFFLED,
    CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED,
    CUFFT_XT_FORMAT_DISTRIBUTED_INPUT,
    CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT,
    CUFFT_FORMAT_UNDEFINED
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
    CUFFT_COPY_HOST_TO_DEVICE,
    CUFFT_COPY_DEVICE_TO_HOST,
    CUFFT_COPY_DEVICE_TO_DEVICE,
    CUFFT_COPY_UNDEFINED
} cufftXtCopyType;

cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int *devices);
cufftResult cufftXtSetWorkArea(cufftHandle plan, void **areas);
cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc **array, cufftXtSubFormat format);
cufftResult cufftXtFree(cudaLibXtDesc *array);
cufftResult cufftXtMemcpy(cufftHandle plan, void *to, void *from, cufftXtCopyType type);

#define __CUFFT_ARRAYS cufftHandle plan, cudaLibXtDesc *input, cudaLibXtDesc *output
cufftResult cufftXtExecDescriptor(__CUFFT_ARRAYS, int direction);
cufftResult cufftXtExecDescriptorC2C(__CUFFT_ARRAYS, int direction);
cufftResult cufftXtExecDescriptorZ2Z(__CUFFT_ARRAYS, int direction);
cufftResult cufftXtExecDescriptorR2C(__CUFFT_ARRAYS);
cufftResult cufftXtExecDescriptorC2R(__CUFFT_ARRAYS);
cufftResult cufftXtExecDescriptorD2Z(__CUFFT_ARRAYS);
cufftResult cufftXtExecDescriptorZ2D(__CUFFT_ARRAYS);
#undef __CUFFT_ARRAYS

/* Callbacks */

typedef enum cufftXtCallbackType_t {
    CUFFT_CB_LD_COMPLEX,
    CUFFT_CB_LD_COMPLEX_DOUBLE,
    CUFFT_CB_LD_REAL,
    CUFFT_CB_LD_REAL_DOUBLE,
    CUFFT_CB_ST_COMPLEX,
    CUFFT_CB_ST_COMPLEX_DOUBLE,
    CUFFT_CB_ST_REAL,
    CUFFT_CB_ST_REAL_DOUBLE,
    CUFFT_CB_UNDEFINED
} cufftXtCallbackType;

#define __CUFFT_CALLBACKS(letter, Element)                                              \
    typedef Element (*cufftCallbackLoad##letter)(void *data, size_t index, void *given, \
                                                 void *shared);                         \
    typedef void (*cufftCallbackStore##letter)(void *data, size_t index, Element value, \
                                               void *given, void *shared);
__CUFFT_CALLBACKS(C, cufftComplex)
__CUFFT_CALLBACKS(Z, cufftDoubleComplex)
__CUFFT_CALLBACKS(R, cufftReal)
__CUFFT_CALLBACKS(D, cufftDoubleReal)
#undef __CUFFT_CALLBACKS

cufftResult cufftXtSetCallback(cufftHandle plan, void **callbacks, cufftXtCallbackType type,
                               void **given);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

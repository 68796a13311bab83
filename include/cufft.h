/* cuFFT: discrete Fourier transforms in one to three dimensions. None is normalised. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 12
#define CUFFT_VER_BUILD 0
#define CUFFT_VERSION (CUFFT_VER_MAJOR * 1000 + CUFFT_VER_MINOR * 100 + CUFFT_VER_PATCH)

#ifndef CUFFTAPI
#define CUFFTAPI
#endif

/* The sign of the exponent. */
#define CUFFT_FORWARD -1 /* programs repeat this definition, so it has no brackets */
#define CUFFT_INVERSE 1

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum cufftResult_t {
    CUFFT_SUCCESS,
    CUFFT_INVALID_PLAN,
    CUFFT_ALLOC_FAILED,
    CUFFT_INVALID_TYPE,
    CUFFT_INVALID_VALUE,
    CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED,
    CUFFT_SETUP_FAILED,
    CUFFT_INVALID_SIZE,
    CUFFT_UNALIGNED_DATA,
    CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE,
    CUFFT_PARSE_ERROR,
    CUFFT_NO_WORKSPACE,
    CUFFT_NOT_IMPLEMENTED,
    CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY,
    CUFFT_NVRTC_FAILURE,
    CUFFT_NVJITLINK_FAILURE,
    CUFFT_NVSHMEM_FAILURE
} cufftResult;

/* R and C are real and complex floats; D and Z are real and complex doubles. */
typedef enum cufftType_t {
    CUFFT_C2C = 0x29,
    CUFFT_R2C = 0x2a,
    CUFFT_C2R = 0x2c,
    CUFFT_Z2Z = 0x69,
    CUFFT_D2Z = 0x6a,
    CUFFT_Z2D = 0x6c
} cufftType;

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef int cufftHandle;

cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType type, int *value);

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates);
cufftResult cufftSetWorkArea(cufftHandle plan, void *area);
cufftResult cufftGetSize(cufftHandle plan, size_t *work);

/*
 * A transform is described in one of these ways. The last length is that of the innermost axis.
 * Without the embeddings, the data are packed, and the strides and distances are ignored.
 */
#define __CUFFT_1D int nx, cufftType type, int batch
#define __CUFFT_2D int nx, int ny, cufftType type
#define __CUFFT_3D int nx, int ny, int nz, cufftType type
#define __CUFFT_MANY(Int)                                                                         \
    int rank, Int *n, Int *inembed, Int istride, Int idist, Int *onembed, Int ostride, Int odist, \
        cufftType type, Int batch

cufftResult cufftPlan1d(cufftHandle *plan, __CUFFT_1D);
cufftResult cufftPlan2d(cufftHandle *plan, __CUFFT_2D);
cufftResult cufftPlan3d(cufftHandle *plan, __CUFFT_3D);
cufftResult cufftPlanMany(cufftHandle *plan, __CUFFT_MANY(int));

/* These complete a plan from cufftCreate. */
cufftResult cufftMakePlan1d(cufftHandle plan, __CUFFT_1D, size_t *work);
cufftResult cufftMakePlan2d(cufftHandle plan, __CUFFT_2D, size_t *work);
cufftResult cufftMakePlan3d(cufftHandle plan, __CUFFT_3D, size_t *work);
cufftResult cufftMakePlanMany(cufftHandle plan, __CUFFT_MANY(int), size_t *work);
cufftResult cufftMakePlanMany64(cufftHandle plan, __CUFFT_MANY(long long), size_t *work);

cufftResult cufftEstimate1d(__CUFFT_1D, size_t *work);
cufftResult cufftEstimate2d(__CUFFT_2D, size_t *work);
cufftResult cufftEstimate3d(__CUFFT_3D, size_t *work);
cufftResult cufftEstimateMany(__CUFFT_MANY(int), size_t *work);

cufftResult cufftGetSize1d(cufftHandle plan, __CUFFT_1D, size_t *work);
cufftResult cufftGetSize2d(cufftHandle plan, __CUFFT_2D, size_t *work);
cufftResult cufftGetSize3d(cufftHandle plan, __CUFFT_3D, size_t *work);
cufftResult cufftGetSizeMany(cufftHandle plan, __CUFFT_MANY(int), size_t *work);
cufftResult cufftGetSizeMany64(cufftHandle plan, __CUFFT_MANY(long long), size_t *work);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *idata, cufftComplex *odata, int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *idata, cufftComplex *odata);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *idata, cufftReal *odata);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleComplex *odata,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *idata, cufftDoubleComplex *odata);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *idata, cufftDoubleReal *odata);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif

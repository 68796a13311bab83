/* cuSPARSE's solvers. */
#include "peers.h"

#include <cusparse.h>
#include <math.h>

enum Routine { STRIDED, INTERLEAVED, PIVOTING, NOT_PIVOTING };
enum { THOMAS_ALGORITHM = 0 };

static void check(cusparseStatus_t status)
{
    if (status)
        app_fail("cuSPARSE failed: %s", cusparseGetErrorString(status));
}

/* Runs the routine; or, with no buffer, gives the size that it needs. */
static size_t call(Routine routine, cusparseHandle_t handle, const TridiagProblem &problem,
                   const TridiagArrays &arrays, void *buffer)
{
    double *a = (double *)arrays.a, *b = (double *)arrays.b, *c = (double *)arrays.c;
    double *x = (double *)arrays.x;
    int n = (int)problem.size, systems = (int)problem.systems;
    size_t bytes = 0;
    auto either = [&](auto solve, auto measure, auto... arguments) {
        check(buffer ? solve(handle, arguments..., buffer) : measure(handle, arguments..., &bytes));
    };
    if (routine == STRIDED)
        either(cusparseDgtsv2StridedBatch, cusparseDgtsv2StridedBatch_bufferSizeExt, n, a, b, c, x,
               systems, n);
    else if (routine == INTERLEAVED)
        either(cusparseDgtsvInterleavedBatch, cusparseDgtsvInterleavedBatch_bufferSizeExt,
               (int)THOMAS_ALGORITHM, n, a, b, c, x, systems);
    else if (routine == PIVOTING)
        either(cusparseDgtsv2, cusparseDgtsv2_bufferSizeExt, n, 1, a, b, c, x, n);
    else
        either(cusparseDgtsv2_nopivot, cusparseDgtsv2_nopivot_bufferSizeExt, n, 1, a, b, c, x, n);
    return bytes;
}

/* The routines overwrite x and may overwrite c, so both are put back before each call. */
template <Routine ROUTINE> static double time_routine(Arrays *host)
{
    cusparseHandle_t handle;
    check(cusparseCreate(&handle));
    cudaEvent_t start, end;
    DEVICE_CHECK(cudaEventCreate(&start));
    DEVICE_CHECK(cudaEventCreate(&end));
    Job job = job_create(host);
    TridiagArrays arrays = job.arrays;
    void *c = device_allocate(host->bytes, 1);
    arrays.c = c;
    void *buffer = device_allocate(call(ROUTINE, handle, host->problem, arrays, NULL) + 1, 1);
    float best = INFINITY, milliseconds;
    for (int round = 0; round < 20; round++) {
        DEVICE_CHECK(cudaMemcpyAsync(c, job.arrays.c, host->bytes, cudaMemcpyDeviceToDevice));
        DEVICE_CHECK(cudaMemcpyAsync(arrays.x, arrays.d, host->bytes, cudaMemcpyDeviceToDevice));
        DEVICE_CHECK(cudaEventRecord(start));
        call(ROUTINE, handle, host->problem, arrays, buffer);
        DEVICE_CHECK(cudaEventRecord(end));
        device_wait();
        DEVICE_CHECK(cudaEventElapsedTime(&milliseconds, start, end));
        best = fminf(best, milliseconds);
    }
    device_download(host->arrays.x, arrays.x, host->bytes);
    device_free(buffer);
    device_free(c);
    job_free(&job);
    DEVICE_CHECK(cudaEventDestroy(start));
    DEVICE_CHECK(cudaEventDestroy(end));
    check(cusparseDestroy(handle));
    return 1e-3 * best;
}

const Peer peers[] = {
    {"gtsvInterleavedBatch", TRIDIAG_INTERLEAVED, true, false, time_routine<INTERLEAVED>},
    {"gtsv2StridedBatch", TRIDIAG_CONSECUTIVE, true, false, time_routine<STRIDED>},
    {"gtsv2", TRIDIAG_CONSECUTIVE, false, true, time_routine<PIVOTING>},
    {"gtsv2_nopivot", TRIDIAG_CONSECUTIVE, false, true, time_routine<NOT_PIVOTING>},
    {}};

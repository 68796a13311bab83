/* Errors in arguments, order in streams and graphs, and the interfaces beside the usual one. */
#include "legacy.h"
#include "matrices.h"

#include <cublasXt.h>
#include <math.h>
#include <unistd.h>

static void errors(void)
{
    const cublasOperation_t n = CUBLAS_OP_N, t = CUBLAS_OP_T;
    const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
    void *a = vector(64, 1).data, *c = vector(64, 1).data;
    float one[2] = {1, 0}, host[8] = {0}, result = 7;
    int index = 7;
    GIVES(cublasSgemm(NULL, n, n, 2, 2, 2, one, a, 2, a, 2, one, c, 2), NOT_INITIALIZED);
    GIVES(cublasSgemm(handle, n, n, -1, 2, 2, one, a, 2, a, 2, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemm(handle, 9, n, 2, 2, 2, one, a, 2, a, 2, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, n, 3, 2, 2, one, a, 2, a, 2, one, c, 3), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, t, 2, 3, 2, one, a, 2, a, 2, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, n, 3, 2, 2, one, a, 3, a, 2, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, n, 2, 2, 2, NULL, a, 2, a, 2, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, n, 0, 2, 2, one, NULL, 1, NULL, 2, one, NULL, 1), SUCCESS);
    GIVES(cublasSgemm(handle, n, n, 0, 2, 2, one, NULL, 0, NULL, 2, one, NULL, 0), INVALID_VALUE);
    GIVES(cublasSgemm(handle, n, n, 2, 2, 0, one, NULL, 2, NULL, 0, one, c, 2), INVALID_VALUE);
    GIVES(cublasSgemmStridedBatched(handle, n, n, 2, 2, 2, one, a, 2, 4, a, 2, 4, one, c, 2, 4, -1),
          INVALID_VALUE);
    GIVES(cublasSgemv(handle, n, 2, 2, one, a, 2, a, 0, one, c, 1), SUCCESS);
    GIVES(cublasSgemv(handle, n, 2, 2, one, a, 2, a, 1, one, c, 0), INVALID_VALUE);
    GIVES(cublasSsymv(handle, 7, 2, one, a, 2, a, 1, one, c, 1), INVALID_VALUE);
    GIVES(cublasCherk(handle, lower, t, 2, 2, one, a, 2, one, c, 2), SUCCESS);
    GIVES(cublasSgeam(handle, t, n, 2, 2, one, c, 2, one, a, 2, c, 2), INVALID_VALUE);
    GIVES(cublasGemmEx(handle, n, n, 2, 2, 2, one, a, CUDA_R_32F, 2, a, CUDA_R_64F, 2, one, c,
                       CUDA_R_32F, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
          NOT_SUPPORTED);
    GIVES(cublasGemmEx(handle, n, n, 2, 2, 2, one, a, CUDA_R_32F, 2, a, CUDA_R_32F, 2, one, c,
                       CUDA_R_32F, 2, (cublasComputeType_t)CUDA_R_32F, CUBLAS_GEMM_DEFAULT),
          SUCCESS);
    GIVES(cublasSaxpy(handle, -1, one, NULL, 1, NULL, 1), SUCCESS);
    GIVES(cublasSnrm2(handle, 4, a, -1, &result), SUCCESS);
    GIVES(cublasIsamax(handle, 4, a, 0, &index), SUCCESS);
    GIVES(result == 0 && index == 0 ? 0 : 1, SUCCESS);
    GIVES(cublasSetPointerMode(handle, 2), INVALID_VALUE);
    GIVES(cublasSetVector(4, 4, host, 0, c, 1), INVALID_VALUE);
    GIVES(cublasSetVector(4, 4, host, 1, host + 4, 1), MAPPING_ERROR);
    GIVES(cublasGetMatrix(-1, 2, 4, c, 2, host, 2), INVALID_VALUE);
}

/* A beta of 0 clears a NaN, but scaling by 0 does not. */
static void not_a_number(void)
{
    float *a = vector(4, 1).data, *c = vector(4, 1).data, zero = 0, one = 1;
    c[0] = c[1] = c[2] = c[3] = NAN;
    EQUAL(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, 1, a, 1, &zero, c, 1), 0);
    EQUAL(cublasSgemv(handle, CUBLAS_OP_N, 1, 1, &one, a, 1, a, 0, &zero, c + 1, 1), 0);
    EQUAL(
        cublasSgeam(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, &one, a, 1, &zero, c + 3, 1, c + 2, 1),
        0);
    EQUAL(cublasSscal(handle, 1, &zero, c + 3, 1), 0);
    OK(cudaDeviceSynchronize());
    CHECK(c[0] == a[0] * a[0] && c[1] == c[0] && c[2] == a[0]);
    GIVES(!isnan(c[3]), SUCCESS);
}

static void set_later(void *value)
{
    usleep(20000);
    *(float *)value = 5;
}

static void order_and_graphs(void)
{
    enum { LONG = 200000 };
    cudaStream_t stream;
    cudaGraph_t graph, second;
    cudaGraphExec_t exec;
    float *x = vector(LONG, 1).data, *sum = vector(1, 1).data, alpha = 2, first = 0;
    OK(cudaMemset(x, 0, LONG * sizeof *x));
    OK(cudaDeviceSynchronize());
    EQUAL(cublasGetStream(handle, &stream), 0);
    OK(cudaLaunchHostFunc(stream, set_later, x));
    EQUAL(cublasSscal(handle, 1, &alpha, x, 1), 0);
    alpha = 3;
    EQUAL(cublasSasum(handle, 1, x, 1, &first), 0);
    CHECK(first == 10);

    for (int i = 0; i < 2; i++) {
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        EQUAL(cublasSscal(handle, LONG, &alpha, x, 1), 0);
        EQUAL(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE), 0);
        EQUAL(cublasSdot(handle, LONG, x, 1, x, 1, sum), 0);
        EQUAL(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST), 0);
        OK(cudaStreamEndCapture(stream, i ? &second : &graph));
        alpha = 0.5F;
    }
    OK(cudaGraphInstantiate(&exec, graph, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphExecUpdate(exec, second, &(cudaGraphExecUpdateResultInfo){0}));
    OK(cudaGraphDestroy(second));
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaStreamSynchronize(stream));
    CHECK(x[0] == 45 && *sum == 45 * 45);
}

static void copies(void)
{
    float *device = vector(16, 1).data, in[] = {1, 2, 3, 4, 5, 6}, out[6] = {0};
    EQUAL(cublasSetMatrix(2, 2, sizeof *in, in, 3, device, 4), 0);
    EQUAL(cublasGetVectorAsync(2, sizeof *in, device + 1, 4, out, 2, NULL), 0);
    OK(cudaDeviceSynchronize());
    CHECK(out[0] == 2 && out[1] == 0 && out[2] == 5);
}

static void on_the_host(void)
{
    cublasXtHandle_t xt;
    double a[] = {1, 2, 3, 4}, c[] = {1, 1, 1, 1}, one = 1;
    EQUAL(cublasXtCreate(&xt), 0);
    EQUAL(cublasXtDeviceSelect(xt, 1, (int[]){0}), 0);
    EQUAL(cublasXtDgemm(xt, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a, 2, &one, c, 2), 0);
    CHECK(c[0] == 8 && c[1] == 11 && c[2] == 16 && c[3] == 23);
    EQUAL(cublasXtDestroy(xt), 0);
}

void test_interfaces(void)
{
    begin();
    EQUAL(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST), 0);
    errors();
    OK(cudaDeviceSynchronize());
    not_a_number();
    order_and_graphs();
    copies();
    on_the_host();
    test_legacy();
}

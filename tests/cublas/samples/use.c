/* Makes the call that its argument names, and prints the status and what the device then says. */
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words)
{
    cublasHandle_t handle = NULL;
    float host[4] = {0}, *device = NULL, two = 2;
    const char *call = count > 1 ? words[1] : "";
    cublasStatus_t status = cublasCreate(&handle);
    if (!strcmp(call, "create"))
        return printf("%d\n", status) < 0;
    cudaMalloc((void **)&device, sizeof host);
    if (!strcmp(call, "missing"))
        status = cublasLoggerConfigure(0, 0, 0, NULL) & cublasLoggerConfigure(1, 0, 0, NULL);
    else
        status = cublasSscal(handle, strcmp(call, "long") ? 4 : 5, &two,
                             strcmp(call, "host") ? device : host, 1);
    printf("%d %s\n", status, cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}

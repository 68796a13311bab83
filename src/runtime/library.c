/* Device code that the program loads itself, and the driver's calls by name. */
#include "runtime/registry.h"
#include "runtime/version.h"

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image,
                                enum cudaJitOption *jitOptions, void **jitValues,
                                unsigned int jitOptionCount, enum cudaLibraryOption *options,
                                void **values, unsigned int optionCount)
{
    return IN_CONTEXT(driver.cuLibraryLoadData(library, image, (CUjit_option *)jitOptions,
                                               jitValues, jitOptionCount,
                                               (CUlibraryOption *)options, values, optionCount));
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    enum cudaJitOption *jitOptions, void **jitValues,
                                    unsigned int jitOptionCount, enum cudaLibraryOption *options,
                                    void **values, unsigned int optionCount)
{
    return IN_CONTEXT(driver.cuLibraryLoadFromFile(
        library, path, (CUjit_option *)jitOptions, jitValues, jitOptionCount,
        (CUlibraryOption *)options, values, optionCount));
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library)
{
    registry_forget_kernels(library);
    return IN_CONTEXT(driver.cuLibraryUnload(library));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name)
{
    if (IN_CONTEXT(driver.cuLibraryGetKernel(kernel, library, name)))
        return error_last;
    return error_record(registry_add_kernel(*kernel, library));
}

cudaError_t cudaLibraryGetKernelCount(unsigned int *count, cudaLibrary_t library)
{
    return IN_CONTEXT(driver.cuLibraryGetKernelCount(count, library));
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned int count,
                                        cudaLibrary_t library)
{
    unsigned total;
    if (cudaLibraryGetKernelCount(&total, library))
        return error_last;
    Status status = driver.cuLibraryEnumerateKernels(kernels, count, library);
    for (unsigned i = 0; i < count && i < total && !status; i++)
        status = registry_add_kernel(kernels[i], library);
    return error_record(status);
}

cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *bytes, cudaLibrary_t library,
                                 const char *name)
{
    return IN_CONTEXT(driver.cuLibraryGetGlobal((CUdeviceptr *)pointer, bytes, library, name));
}

cudaError_t cudaLibraryGetManaged(void **pointer, size_t *bytes, cudaLibrary_t library,
                                  const char *name)
{
    return IN_CONTEXT(driver.cuLibraryGetManaged((CUdeviceptr *)pointer, bytes, library, name));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status)
{
    return cudaGetDriverEntryPointByVersion(name, function, (unsigned)version_of_runtime, flags,
                                            status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                             unsigned int version, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *status)
{
    return WITH_DRIVER(driver.cuGetProcAddress(name, function, (int)version, flags,
                                               (CUdriverProcAddressQueryResult *)status));
}

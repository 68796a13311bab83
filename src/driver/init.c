/* Starting the driver, and finding its entry points by name. */
#include "driver/driver.h"

#include "device/settings.h"

#include <dlfcn.h>
#include <string.h>

/* Lets the runtime tell this library from NVIDIA's when both go by the same name. */
DRIVER_EXPORT extern const int heddle_driver;
const int heddle_driver = 1;

static atomic_int state = CUDA_ERROR_NOT_INITIALIZED;
static CUresult outcome;

static void start(void)
{
    Diagnostic why = {0};
    if (!settings_read(&why)) {
        diagnostic_print(&why);
        outcome = CUDA_ERROR_INVALID_VALUE;
    } else if (!pool_create()) {
        outcome = CUDA_ERROR_OUT_OF_MEMORY;
    } else {
        state = CUDA_SUCCESS;
    }
}

CUresult cuInit(unsigned int flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (flags)
        return CUDA_ERROR_INVALID_VALUE;
    pthread_once(&once, start);
    return outcome ? outcome : driver_ready();
}

CUresult driver_ready(void)
{
    static atomic_bool said;
    if (!host_lost_threads())
        return (CUresult)state;
    if (!atomic_exchange(&said, true))
        diagnostic_say("CUDA cannot be used in a process forked after its parent used it");
    return CUDA_ERROR_NOT_INITIALIZED;
}

CUresult driver_device(CUdevice device)
{
    DRIVER_TRY(driver_ready());
    return (unsigned)device < settings.devices ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult driver_unsupported(const char *what)
{
    diagnostic_say("%s is not supported on the CPU device", what);
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuDriverGetVersion(int *version)
{
    if (!version)
        return CUDA_ERROR_INVALID_VALUE;
    *version = CUDA_VERSION;
    return CUDA_SUCCESS;
}

CUresult cuGetExportTable(const void **table, const CUuuid *id)
{
    static atomic_bool said;
    if (!table || !id)
        return CUDA_ERROR_INVALID_VALUE;
    *table = NULL;
    if (!atomic_exchange(&said, true))
        diagnostic_say("this program asks for the private tables of NVIDIA's driver, as NVIDIA's "
                       "runtime does; rebuild it with `heddle cc`, or with `nvcc -cudart shared`");
    return CUDA_ERROR_NOT_SUPPORTED;
}

/* With no profiler attached, these do nothing on a GPU either. */
CUresult cuProfilerStart(void)
{
    Context *context;
    return driver_current(&context);
}

CUresult cuProfilerStop(void)
{
    return cuProfilerStart();
}

/* Whether a later release gave the name another signature, which this driver does not have. */
static bool has_changed(const char *symbol, int version)
{
    static const struct {
        const char *symbol;
        int version;
    } changes[] = {{"cuCtxCreate", 11040},        {"cuMemAdvise", 12020},
                   {"cuMemPrefetchAsync", 12020}, {"cuStreamGetCtx", 12050},
                   {"cuCtxGetDevice", 13000},     {"cuCtxSynchronize", 13000}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (version >= changes[i].version && strcmp(changes[i].symbol, symbol) == 0)
            return true;
    return false;
}

static void *find_entry(const char *symbol, int version, bool per_thread)
{
    static const char *const suffixes[] = {"_v2_ptds", "_v2_ptsz", "_ptds", "_ptsz", "_v2", ""};
    enum { FIRST_PLAIN = 4, LAST = 5 };
    Dl_info self;
    if (strncmp(symbol, "cu", 2) != 0 || symbol[2] < 'A' || symbol[2] > 'Z' ||
        has_changed(symbol, version) || !dladdr(&heddle_driver, &self))
        return NULL;
    void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD), *entry = NULL;
    if (!library)
        return NULL;
    int first = per_thread ? 0 : FIRST_PLAIN;
    if (version < 12000 && strcmp(symbol, "cuGetProcAddress") == 0)
        first = LAST;
    for (int i = first; i <= LAST && !entry; i++) {
        char name[128];
        snprintf(name, sizeof name, "%s%s", symbol, suffixes[i]);
        entry = dlsym(library, name);
    }
    dlclose(library);
    return entry;
}

CUresult cuGetProcAddress(const char *symbol, void **function, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status)
{
    if (!symbol || !function || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    *function =
        find_entry(symbol, cudaVersion, flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    if (status)
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

/* CUDA 11's form, where a missing name is an error. */
#undef cuGetProcAddress
// NOLINTNEXTLINE(misc-use-internal-linkage)
DRIVER_EXPORT CUresult cuGetProcAddress(const char *symbol, void **function, int cudaVersion,
                                        cuuint64_t flags)
{
    DRIVER_TRY(cuGetProcAddress_v2(symbol, function, cudaVersion, flags, NULL));
    return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

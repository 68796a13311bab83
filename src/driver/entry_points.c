/* Finds an entry point by its plain name and the release whose signature the caller expects. */
#include "driver/driver.h"

#include <dlfcn.h>
#include <string.h>

/*
 * The calls whose signatures changed within the releases that can ask, each form from its first
 * release on, oldest first. A null suffix is a form that this driver lacks. Any other call has one
 * form: that of its _v2 symbol if there is one.
 */
static const struct {
    const char *name;
    int since;
    const char *suffix;
} forms[] = {
    {"cuCtxCreate", 0, "_v2"},
    {"cuCtxCreate", 11040, "_v3"},
    {"cuCtxCreate", 12050, "_v4"},
    {"cuCtxGetDevice", 0, ""},
    {"cuCtxGetDevice", 13000, "_v2"},
    {"cuCtxSynchronize", 0, ""},
    {"cuCtxSynchronize", 13000, "_v2"},
    {"cuGetProcAddress", 0, ""},
    {"cuGetProcAddress", 12000, "_v2"},
    {"cuGraphAddDependencies", 0, ""},
    {"cuGraphAddDependencies", 12030, "_v2"},
    {"cuGraphAddKernelNode", 0, NULL},
    {"cuGraphAddKernelNode", 12000, "_v2"},
    {"cuGraphAddNode", 0, ""},
    {"cuGraphAddNode", 12030, "_v2"},
    {"cuGraphExecKernelNodeSetParams", 0, NULL},
    {"cuGraphExecKernelNodeSetParams", 12000, "_v2"},
    {"cuGraphExecUpdate", 0, NULL},
    {"cuGraphExecUpdate", 12000, "_v2"},
    {"cuGraphGetEdges", 0, ""},
    {"cuGraphGetEdges", 12030, "_v2"},
    {"cuGraphKernelNodeGetParams", 0, NULL},
    {"cuGraphKernelNodeGetParams", 12000, "_v2"},
    {"cuGraphKernelNodeSetParams", 0, NULL},
    {"cuGraphKernelNodeSetParams", 12000, "_v2"},
    {"cuGraphNodeGetDependencies", 0, ""},
    {"cuGraphNodeGetDependencies", 12030, "_v2"},
    {"cuGraphNodeGetDependentNodes", 0, ""},
    {"cuGraphNodeGetDependentNodes", 12030, "_v2"},
    {"cuGraphRemoveDependencies", 0, ""},
    {"cuGraphRemoveDependencies", 12030, "_v2"},
    {"cuMemAdvise", 0, ""},
    {"cuMemAdvise", 12020, "_v2"},
    {"cuMemPrefetchAsync", 0, ""},
    {"cuMemPrefetchAsync", 12020, "_v2"},
    {"cuStreamBeginCapture", 0, NULL},
    {"cuStreamBeginCapture", 10010, "_v2"},
    {"cuStreamGetCaptureInfo", 0, NULL},
    {"cuStreamGetCaptureInfo", 11030, "_v2"},
    {"cuStreamGetCaptureInfo", 12030, "_v3"},
    {"cuTexRefSetAddress2D", 4010, "_v3"},
    {"cuStreamGetCtx", 0, ""},
    {"cuStreamGetCtx", 12050, "_v2"},
    {"cuStreamUpdateCaptureDependencies", 0, ""},
    {"cuStreamUpdateCaptureDependencies", 12030, "_v2"},
};

static void *find_form(void *library, const char *name, const char *suffix, bool per_thread)
{
    static const char *const streams[] = {"_ptds", "_ptsz", ""};
    enum { PLAIN = 2 };
    void *entry = NULL;
    for (int i = per_thread ? 0 : PLAIN; i <= PLAIN && !entry; i++) {
        char symbol[128];
        snprintf(symbol, sizeof symbol, "%s%s%s", name, suffix, streams[i]);
        entry = dlsym(library, symbol);
    }
    return entry;
}

static void *find_in(void *library, const char *name, int version, bool per_thread)
{
    for (size_t i = sizeof forms / sizeof *forms; i--;)
        if (version >= forms[i].since && strcmp(forms[i].name, name) == 0)
            return forms[i].suffix ? find_form(library, name, forms[i].suffix, per_thread) : NULL;
    void *entry = find_form(library, name, "_v2", per_thread);
    return entry ? entry : find_form(library, name, "", per_thread);
}

static void *find_entry(const char *name, int version, bool per_thread)
{
    Dl_info self;
    if (strncmp(name, "cu", 2) != 0 || name[2] < 'A' || name[2] > 'Z' || !dladdr(forms, &self))
        return NULL;
    void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return NULL;
    void *entry = find_in(library, name, version, per_thread);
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

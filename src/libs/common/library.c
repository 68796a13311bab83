/* The libraries' way to the driver. */
#include "libs/common/library.h"

#include "support/diagnostic.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

/* A call that fails in a loop should not fill the terminal. */
enum { MOST_REFUSALS_SAID = 20 };

CUresult library_start(void)
{
    CUcontext context = NULL;
    CUdevice device;
    if (!cuCtxGetDevice(&device))
        return CUDA_SUCCESS;
    CUresult result = cuInit(0);
    if (!result)
        result = cuDevicePrimaryCtxRetain(&context, 0);
    return result ? result : cuCtxSetCurrent(context);
}

CUresult library_submit(CUstream stream, const HeddleTask *task)
{
    CUresult result = library_start();
    return result ? result : heddle_task_submit(stream, task);
}

CUresult library_submit_and_wait(CUstream stream, const HeddleTask *task)
{
    CUresult result = library_submit(stream, task);
    return result ? result : cuStreamSynchronize(stream);
}

CUresult library_share(CUuserObject *shared, void *data, void (*destroy)(void *data))
{
    return cuUserObjectCreate(shared, data, destroy, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
}

int library_refuse(const char *call, int status, const char *status_name, const char *format, ...)
{
    static atomic_ulong said;
    char why[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof why, format, arguments);
    va_end(arguments);
    if (said++ < MOST_REFUSALS_SAID)
        diagnostic_say("%s: %s", call, why);
    heddle_call_failed(-status, status_name, why); /* so that it is no code of CUDA's */
    return status;
}

/* The life of a context. */
#include "device/context.h"

#include "device/event.h"
#include "device/launch.h"
#include "device/memory.h"
#include "device/module.h"
#include "device/print.h"
#include "device/resource.h"
#include "device/stream.h"
#include "device/tool.h"
#include "device/watchdog.h"

static const size_t default_limits[CU_LIMIT_MAX] = {
    [CU_LIMIT_STACK_SIZE] = 1024,
    [CU_LIMIT_PRINTF_FIFO_SIZE] = 8650752,
    [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20,
    [CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH] = 2,
    [CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT] = 2048,
    [CU_LIMIT_MAX_L2_FETCH_GRANULARITY] = 64,
};

bool context_open(Context *context, int device, unsigned flags)
{
    static _Atomic uint64_t last_id;
    context->id = ++last_id;
    context->device = device;
    context->flags = flags;
    context->fault = CUDA_SUCCESS;
    context->sticky = CUDA_SUCCESS;
    context->cache_config = CU_FUNC_CACHE_PREFER_NONE;
    context->peers = 0;
    for (int i = 0; i < CU_LIMIT_MAX; i++)
        context->limits[i] = default_limits[i];
    context->legacy = stream_create(context, CU_STREAM_DEFAULT, 0);
    if (!context->legacy)
        return false;
    heap_open(&context->heap);
    heap_open(&context->buffers);
    context->error_texts = NULL;
    context->alive = true;
    return true;
}

void context_close(Context *context)
{
    context_synchronize(context);
    context->alive = false;
    event_destroy_all(context);
    stream_destroy_all(context);
    module_unload_all(context);
    resource_destroy_all(context);
    heap_close(&context->heap);
    heap_close(&context->buffers);
    memory_free_all(context);
}

void context_fail(Context *context, CUresult code, const char *kernel, const char *cause)
{
    int none = CUDA_SUCCESS;
    if (!atomic_compare_exchange_strong(&context->fault, &none, code))
        return;
    diagnostic_say("kernel %s failed: %s", kernel, cause);
    TOOL_TELL(kernel_failed, context, kernel, cause);
    watchdog_stop_cancelled();
}

CUresult context_report(Context *context)
{
    launch_note_pause();
    print_flush();
    if (context->fault)
        context->sticky = context->fault;
    return (CUresult)context->sticky;
}

CUresult context_synchronize(Context *context)
{
    stream_wait_all(context);
    return context_report(context);
}

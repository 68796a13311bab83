/* The attached tool, and the two entry points through which a program's own code reaches it. */
#include "device/tool.h"

const Tool *tool;

void tool_allocate_in_stream(Stream *stream, const Allocation *allocation)
{
    Work *work = tool ? malloc(sizeof *work) : NULL;
    if (!work)
        return;
    *work = (Work){.note = tool->allocating_in_stream(allocation)};
    stream_submit(stream, work, NULL);
}

// NOLINTBEGIN(misc-use-internal-linkage): they are found by dlsym

/* Called by the runtime and the forwarder. */
__attribute__((visibility("default"))) void heddle_call_failed(int code, const char *name,
                                                               const char *text)
{
    TOOL_TELL(call_failed, code, name, text);
}

/* Called by include/heddle/host_watch.h. */
__attribute__((visibility("default"))) void heddle_host_access(uintptr_t address, size_t size,
                                                               unsigned flags, const void *caller)
{
    TOOL_TELL(host_access, address, size, flags, caller);
}

// NOLINTEND(misc-use-internal-linkage)

/*
 * What the device tells the profiler. Unlike a tool, that leaves all cores at work, and interprets
 * only the blocks that it counts.
 */
#ifndef HEDDLE_DEVICE_PROFILER_H
#define HEDDLE_DEVICE_PROFILER_H

#include "device/kernel.h"
#include "device/transfer.h"

typedef struct {
    /* The kernel is prepared for the interpreter. This sets its observer. */
    void (*launching)(Kernel *kernel);
    /* In place of kernel_run_code(). */
    IrRunStatus (*run)(const Kernel *kernel, Seat *seat, EngineRunner *runner, uint64_t first,
                       uint64_t count);

    void (*allocated)(const Allocation *allocation);
    void (*freed)(const Allocation *allocation);
    void (*advised)(const Allocation *allocation);
    void (*prefetching)(Stream *stream, uintptr_t start, size_t size, int device);
    void (*filling)(Stream *stream, const Transfer *transfer); /* a copy or a fill */
    void (*host_access)(uintptr_t address, size_t size, unsigned flags, const void *caller);
} Profiler;

extern const Profiler *profiler; /* NULL without one; set by cuInit */

#define PROFILER_TELL(event, ...) (profiler ? profiler->event(__VA_ARGS__) : (void)0)

#endif

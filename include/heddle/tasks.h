/*
 * Tasks: host code that the CPU device runs as it does a kernel, in stream order and on its
 * workers. Heddle's libraries are built on them. Only Heddle's driver has these calls.
 */
#ifndef HEDDLE_TASKS_H
#define HEDDLE_TASKS_H

#include <cuda.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    HEDDLE_READS = 1,
    HEDDLE_WRITES = 2,
    HEDDLE_PARTLY = 4,   /* not every byte is read, so some may have no value */
    HEDDLE_INDIRECT = 8, /* `start` is an array on the device, of a pointer to each slice */
    HEDDLE_ON_HOST = 16, /* it need not be the device's memory */
};

/* Memory that a task uses: slices of rows of bytes. A count of 0 rows or slices means 1. */
typedef struct {
    const char *name; /* the parameter's, for messages; a literal */
    unsigned use;
    const void *start;
    size_t width; /* 0: the range is empty */
    size_t rows, pitch;
    size_t slices;
    ptrdiff_t slice_pitch;
} HeddleRange;

typedef struct {
    const char *name; /* of the API call; a literal */

    /* Threads run disjoint runs of units at once. False means that there was no memory. */
    bool (*run)(const void *arguments, size_t first, size_t count);
    size_t units;     /* 0 means 1 */
    size_t unit_cost; /* in arithmetic operations, roughly. Cheap work is not shared out. */

    /* Both are copied at the call. A range that is not all the device's fails as a kernel would. */
    const void *arguments;
    size_t arguments_size;
    const HeddleRange *ranges;
    size_t range_count;

    /* Optional. Kept while the task may run; its destructor must make no CUDA call. */
    CUuserObject keeps;
} HeddleTask;

/* Puts the task in a stream, or in the graph that the stream is captured into. */
__attribute__((visibility("default"))) CUresult heddle_task_submit(CUstream stream,
                                                                   const HeddleTask *task);

/* How many threads may run a task's units. */
__attribute__((visibility("default"))) unsigned heddle_task_threads(void);

/* Whether the address is in memory that the host could not reach on a GPU. */
__attribute__((visibility("default"))) bool heddle_is_device_only(const void *pointer);

/* Tells a tool that the API call in progress fails. */
__attribute__((visibility("default"))) void heddle_call_failed(int code, const char *name,
                                                               const char *text);

#endif

/* A context: what a program has on one device, and the fault that spoiled it. */
#ifndef HEDDLE_DEVICE_CONTEXT_H
#define HEDDLE_DEVICE_CONTEXT_H

#include "device/heap.h"

#include <cuda.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct CUctx_st Context;
typedef struct CUstream_st Stream;
typedef struct CUmod_st Module;

/* Its memory is never freed, only used for another context, so a stale handle is safe to read. */
struct CUctx_st {
    atomic_bool alive;
    atomic_int fault;  /* CUresult of the first kernel that failed; no work runs after it */
    atomic_int sticky; /* the same, from when the host has waited and so found out */
    uint64_t id;       /* new for each life */
    int device;
    atomic_uint flags;
    Stream *legacy;
    _Atomic size_t limits[CU_LIMIT_MAX];
    Heap heap;
    Heap buffers;                /* for the runtime that kernels call */
    _Atomic(void *) error_texts; /* in those, once a kernel has asked for one */

    /* Kept for the program to read back; they change nothing on a CPU. */
    atomic_int cache_config;
    atomic_uint peers; /* a bit for each device */

    bool is_primary;
    SLIST_ENTRY(CUctx_st) link;
};

/* Brings a context that is zeroed or closed to life. False when there is no memory. */
bool context_open(Context *context, int device, unsigned flags);

/* Waits for its work, then frees all that it holds. */
void context_close(Context *context);

/* Records a kernel's fault and stops the context's other kernels. The first fault is printed. */
void context_fail(Context *context, CUresult code, const char *kernel, const char *cause);

/* What the host learns by waiting: prints the kernels' output, and returns their fault. */
CUresult context_report(Context *context);

/* Waits for all that has been submitted, then reports. */
CUresult context_synchronize(Context *context);

#endif

/* Every range of memory that the device knows, of any context, and who may free it. */
#ifndef HEDDLE_DEVICE_MEMORY_H
#define HEDDLE_DEVICE_MEMORY_H

#include "device/context.h"

typedef struct CUmemPoolHandle_st MemoryPool;

typedef enum {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED, /* the program's own, made known */
} MemoryKind;

/* What the program has said about managed memory. A CPU has no use for it but to tell it back. */
typedef struct {
    bool read_mostly;
    int preferred, prefetched; /* a device, CU_DEVICE_CPU or CU_DEVICE_INVALID */
    unsigned accessed_by;      /* bit 0 for the CPU, then one for each device */
} MemoryAdvice;

typedef struct {
    uintptr_t start;
    size_t size;
    MemoryKind kind;
    bool is_internal; /* a module's variable or the heap: it starts as zeros, and is not the
                         program's to free */
    bool is_runtimes; /* internal too: what kernels share with the runtime that they call */
    bool is_array;    /* internal, but made and freed by the program */
    bool is_exported; /* to other processes */
    bool is_imported; /* from one: freeing it unmaps its pages */
    unsigned flags;   /* as the program gave them */
    Context *context; /* NULL for a managed variable of a library */
    int device;
    MemoryPool *pool;
    uint64_t id;
    MemoryAdvice advice;
} Allocation;

/* Takes all but `start`, `id` and `advice` from `*allocation`, and fills those in. */
CUresult memory_allocate(Allocation *allocation, size_t alignment);

/* The same with `start` given. */
CUresult memory_register(Allocation *allocation);

/* Copies out the allocation that holds `address`. */
bool memory_find(uintptr_t address, Allocation *allocation);

/* Whether a kernel may use the address. A free that still waits in a stream does not forbid it. */
bool memory_holds(uintptr_t address);
bool memory_find_usable(uintptr_t address, Allocation *allocation);

/* False if it is gone already. No work may be using it. */
bool memory_free(const Allocation *allocation);
void memory_free_all(const Context *context);

/*
 * For freeing in stream order. A condemned allocation cannot be found; it is freed by
 * memory_free() or, if this comes first, revived with a new size that it has room for.
 */
bool memory_condemn(const Allocation *allocation);
bool memory_revive(Allocation *allocation, size_t size);

/* Keeps its `advice` and `is_exported`. */
void memory_annotate(const Allocation *allocation);

/* Inaccessible addresses of the device's, for the caller to map and unmap; 0 if there are none. */
uintptr_t memory_reserve(size_t size, size_t alignment);

/* Counts bytes that no allocation holds against a device's limit. False if they do not fit. */
bool memory_charge(int device, size_t size);
void memory_refund(int device, size_t size);

/* Whether any range has had IR_HUGE_MEMORY bytes. */
bool memory_has_huge(void);

uint64_t memory_in_use(int device);

#endif

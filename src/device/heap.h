/* The heap behind malloc and free in kernels. */
#ifndef HEDDLE_DEVICE_HEAP_H
#define HEDDLE_DEVICE_HEAP_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    uintptr_t start;       /* 0 until a kernel first allocates */
    size_t granules;       /* all positions and lengths are in these */
    uint64_t *used, *last; /* a bit for each: is it taken, and does an allocation end with it */
    size_t rover;          /* where the next search starts */
    size_t too_long;       /* no free run is as long as this */
} Heap;

struct CUctx_st;

void heap_open(Heap *heap);
void heap_close(Heap *heap); /* its bytes go with the context's other memory */
bool heap_has_started(Heap *heap);

/* `heap` is one of the context's two. */
void *heap_allocate(Heap *heap, struct CUctx_st *context, size_t size);

/* Both are false if `memory` is not what heap_allocate() gave, or has been freed already. */
bool heap_holds(Heap *heap, const void *memory);
bool heap_free(Heap *heap, void *memory);

#endif

/* Arrays, textures and their kin, by handle, so that a stale or wild one is refused. */
#ifndef HEDDLE_DEVICE_RESOURCE_H
#define HEDDLE_DEVICE_RESOURCE_H

#include "device/memory.h"

typedef enum {
    RESOURCE_ARRAY,
    RESOURCE_MIPMAP,
    RESOURCE_TEXTURE,
    RESOURCE_SURFACE,
    RESOURCE_REFERENCE,
} ResourceKind;

/* The start of a block from malloc. */
typedef struct Resource {
    ResourceKind kind;
    uint64_t handle;
    Context *context;
    Allocation memory;                     /* its own, if `start` is set */
    void (*forget)(struct Resource *self); /* may be NULL */
    LIST_ENTRY(Resource) link;
} Resource;

/* Gives it zeroed memory on its context's device. */
CUresult resource_allocate(Resource *resource, size_t size);

/* Makes it known by its handle; or destroys it, for lack of memory. */
CUresult resource_add(Resource *resource);

void *resource_find(ResourceKind kind, uint64_t handle);

/* No work may be using them. The first also takes one that was never added. */
void resource_destroy(Resource *resource);
void resource_destroy_all(const Context *context);

#endif

/* A search tree of all resources, and a list for closing a context. */
#include "device/resource.h"

#include <search.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static LIST_HEAD(, Resource) resources;

static int compare(const void *first, const void *second)
{
    const Resource *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind
                              : (a->handle > b->handle) - (a->handle < b->handle);
}

CUresult resource_allocate(Resource *resource, size_t size)
{
    resource->memory = (Allocation){.size = size,
                                    .is_internal = true,
                                    .is_array = resource->kind == RESOURCE_ARRAY,
                                    .context = resource->context,
                                    .device = resource->context->device};
    CUresult result = memory_allocate(&resource->memory, _Alignof(max_align_t));
    if (result)
        resource->memory.start = 0;
    return result;
}

CUresult resource_add(Resource *resource)
{
    pthread_mutex_lock(&lock);
    bool added = tsearch(resource, &tree, compare) != NULL;
    if (added)
        LIST_INSERT_HEAD(&resources, resource, link);
    pthread_mutex_unlock(&lock);
    if (!added)
        resource_destroy(resource);
    return added ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

void *resource_find(ResourceKind kind, uint64_t handle)
{
    pthread_mutex_lock(&lock);
    void *const *node =
        (void *const *)tfind(&(Resource){.kind = kind, .handle = handle}, &tree, compare);
    void *resource = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    return resource;
}

/* A context that closes frees all its memory at once. */
static void destroy(Resource *resource, bool with_context)
{
    if (resource->link.le_prev) {
        tdelete(resource, &tree, compare);
        LIST_REMOVE(resource, link);
    }
    if (resource->forget)
        resource->forget(resource);
    if (resource->memory.start && !with_context)
        memory_free(&resource->memory);
    free(resource);
}

void resource_destroy(Resource *resource)
{
    pthread_mutex_lock(&lock);
    destroy(resource, false);
    pthread_mutex_unlock(&lock);
}

void resource_destroy_all(const Context *context)
{
    pthread_mutex_lock(&lock);
    for (Resource *resource = LIST_FIRST(&resources), *next; resource; resource = next) {
        next = LIST_NEXT(resource, link);
        if (resource->context == context)
            destroy(resource, true);
    }
    pthread_mutex_unlock(&lock);
}

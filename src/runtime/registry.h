/* The program's device code: images, with their kernels and variables, which the compiler's
 * constructors register and each context loads on first use. */
#ifndef HEDDLE_RUNTIME_REGISTRY_H
#define HEDDLE_RUNTIME_REGISTRY_H

#include "runtime/context.h"
#include "runtime/texture.h"
#include "support/diagnostic.h"

/* These record a failure as the last error. The two without a context enter the thread's. */
CUfunction registry_load_kernel(Context *context, const void *stub);
bool registry_variable(const void *symbol, CUdeviceptr *address, size_t *size);

/* Where a texture or surface reference is, in the context that the thread has entered. */
Status registry_reference(const void *reference, CUmodule *module, const char **name);

static inline CUfunction registry_kernel(const void *stub)
{
    Context *context = context_enter();
    if (!context)
        return NULL;
    if (texture_references_are_bound)
        texture_refresh_references(context);
    CUfunction function = pointer_map_get(&context->kernels, stub);
    return function ? function : registry_load_kernel(context, stub);
}

/* What the program called the function, or NULL. */
const void *registry_stub(CUfunction function);

/* The handle of a kernel in a library that the program loaded serves wherever a stub does. */
Status registry_add_kernel(CUkernel kernel, CUlibrary library);
void registry_forget_kernels(CUlibrary library);

/* Points the host at the managed variables again, whose memory a reset took. */
void registry_restore_managed(void);

bool registry_is_empty(void);

/* Tries every image in the driver's current context, and keeps none. */
bool registry_loads(Diagnostic *why);

#endif

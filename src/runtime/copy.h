/* Copies in the driver's terms, for the nodes of graphs. */
#ifndef HEDDLE_RUNTIME_COPY_H
#define HEDDLE_RUNTIME_COPY_H

#include "runtime/context.h"

/* From the runtime's structure to the driver's, and back. An empty copy is all zeros. */
Status copy_describe(const struct cudaMemcpy3DParms *wanted, CUDA_MEMCPY3D *copy);
Status copy_tell(const CUDA_MEMCPY3D *copy, struct cudaMemcpy3DParms *told);

/*
 * The address of a part of a variable, or NULL with the last error set. `natural` is the direction
 * if the other side is the host.
 */
void *copy_find_part(const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                     enum cudaMemcpyKind natural);

#endif

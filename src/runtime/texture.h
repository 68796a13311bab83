/* What texture objects and texture references share. */
#ifndef HEDDLE_RUNTIME_TEXTURE_H
#define HEDDLE_RUNTIME_TEXTURE_H

#include "runtime/array.h"

Status texture_resource_to_driver(const struct cudaResourceDesc *resource, CUDA_RESOURCE_DESC *out,
                                  struct cudaChannelFormatDesc *format);

/* Also checks that such texels can be read so. A buffer is never filtered. */
Status texture_sampling_to_driver(const struct cudaTextureDesc *sampling,
                                  struct cudaChannelFormatDesc format, bool is_buffer,
                                  CUDA_TEXTURE_DESC *out);

/* A program may change a bound reference's fields, and the next launch must see that. */
extern atomic_bool texture_references_are_bound;
void texture_refresh_references(const Context *context);

/* For a variable of a library that is being unloaded. */
void texture_forget_reference(const void *reference);

#endif

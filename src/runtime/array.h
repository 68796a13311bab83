/* What copies and textures need to know of arrays and formats. */
#ifndef HEDDLE_RUNTIME_ARRAY_H
#define HEDDLE_RUNTIME_ARRAY_H

#include "runtime/context.h"

Status array_format_to_driver(const struct cudaChannelFormatDesc *format, CUarray_format *name,
                              unsigned *channels);
struct cudaChannelFormatDesc array_format_from_driver(CUarray_format name, unsigned channels);
struct cudaChannelFormatDesc array_format_of_view(enum cudaResourceViewFormat view);

Status array_format_of(cudaArray_const_t array, struct cudaChannelFormatDesc *format);
Status array_format_of_mipmap(cudaMipmappedArray_const_t mipmap,
                              struct cudaChannelFormatDesc *format);

/* For `copy`, filled as if neither side were an array: with one, each x and the width count texels.
 */
Status array_adjust_copy(const struct cudaMemcpy3DParms *wanted, CUDA_MEMCPY3D *copy);

#endif

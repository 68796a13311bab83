/* Arrays, textures and surfaces. Part of cuda_runtime_api.h. */
#ifndef HEDDLE_RUNTIME_TEXTURES_H
#define HEDDLE_RUNTIME_TEXTURES_H

/* Arrays. */
cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                            size_t width, size_t height __HEDDLE_OR(0),
                            unsigned int flags __HEDDLE_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
                              struct cudaExtent extent, unsigned int flags __HEDDLE_OR(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *format, struct cudaExtent *extent,
                             unsigned int *flags, cudaArray_t array);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *format,
                                     struct cudaExtent extent, unsigned int levels,
                                     unsigned int flags __HEDDLE_OR(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned int level);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

/* Rectangles of arrays. Each x and width is in bytes. */
cudaError_t __HEDDLE_PTDS(cudaMemcpy2DToArray, cudaArray_t to, size_t x, size_t y, const void *from,
                          size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind);
cudaError_t __HEDDLE_PTDS(cudaMemcpy2DFromArray, void *to, size_t pitch, cudaArray_const_t from,
                          size_t x, size_t y, size_t width, size_t height,
                          enum cudaMemcpyKind kind);
cudaError_t __HEDDLE_PTDS(cudaMemcpy2DArrayToArray, cudaArray_t to, size_t toX, size_t toY,
                          cudaArray_const_t from, size_t fromX, size_t fromY, size_t width,
                          size_t height,
                          enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToDevice));
cudaError_t __HEDDLE_PTSZ(cudaMemcpy2DToArrayAsync, cudaArray_t to, size_t x, size_t y,
                          const void *from, size_t pitch, size_t width, size_t height,
                          enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
cudaError_t __HEDDLE_PTSZ(cudaMemcpy2DFromArrayAsync, void *to, size_t pitch,
                          cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                          enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));

/* Runs of bytes in arrays, which go on from row to row. */
cudaError_t __HEDDLE_PTDS(cudaMemcpyToArray, cudaArray_t to, size_t x, size_t y, const void *from,
                          size_t bytes, enum cudaMemcpyKind kind);
cudaError_t __HEDDLE_PTDS(cudaMemcpyFromArray, void *to, cudaArray_const_t from, size_t x, size_t y,
                          size_t bytes, enum cudaMemcpyKind kind);
cudaError_t __HEDDLE_PTDS(cudaMemcpyArrayToArray, cudaArray_t to, size_t toX, size_t toY,
                          cudaArray_const_t from, size_t fromX, size_t fromY, size_t bytes,
                          enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToDevice));
cudaError_t __HEDDLE_PTSZ(cudaMemcpyToArrayAsync, cudaArray_t to, size_t x, size_t y,
                          const void *from, size_t bytes, enum cudaMemcpyKind kind,
                          cudaStream_t stream __HEDDLE_OR(0));
cudaError_t __HEDDLE_PTSZ(cudaMemcpyFromArrayAsync, void *to, cudaArray_const_t from, size_t x,
                          size_t y, size_t bytes, enum cudaMemcpyKind kind,
                          cudaStream_t stream __HEDDLE_OR(0));

/* Texture and surface objects. */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling,
                                    const struct cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const struct cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                 const struct cudaChannelFormatDesc *format,
                                                 int device);

/* Texture and surface references, which CUDA 12 removed. See also texture_references.h. */
cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *reference,
                            const void *memory, const struct cudaChannelFormatDesc *format,
                            size_t bytes __HEDDLE_OR(0xffffffff));
cudaError_t cudaBindTexture2D(size_t *offset, const struct textureReference *reference,
                              const void *memory, const struct cudaChannelFormatDesc *format,
                              size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format);
cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference *reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const struct cudaChannelFormatDesc *format);
cudaError_t cudaUnbindTexture(const struct textureReference *reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const struct textureReference *reference);
cudaError_t cudaGetTextureReference(const struct textureReference **reference, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *reference,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *format);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference **reference, const void *symbol);

#endif

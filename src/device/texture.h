/* The descriptors that kernels read, and the versions of a kernel for the textures it is given. */
#ifndef HEDDLE_DEVICE_TEXTURE_H
#define HEDDLE_DEVICE_TEXTURE_H

#include "device/module.h"
#include "device/resource.h"
#include "ir/texture.h"

/* A texture or a surface. Its handle is the address of its descriptor. */
typedef struct {
    Resource resource;
    IrTextureMode mode;
    CUDA_RESOURCE_DESC source; /* these three as the program gave them */
    CUDA_TEXTURE_DESC sampling;
    CUDA_RESOURCE_VIEW_DESC view;
} Texture;

CUresult texture_create(Context *context, ResourceKind kind, const IrTexture *descriptor,
                        Texture **out);

/* Sets function->textures if the kernel fetches any. False when there is no memory. */
bool texture_study(Function *function);
void texture_forget_versions(Function *function);

/* What to run in place of a function that fetches. NULL when there is no memory. */
Function *texture_version(Function *function, const void *parameters);

#endif

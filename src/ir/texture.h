/*
 * Textures and surfaces as kernels see them. A handle is the address of an IrTexture.
 *
 * A fetch means little until the texture's mode is known, so a reader leaves it as a call of a
 * placeholder. ir_bind_textures() then makes a kernel for given modes, in which each fetch is a few
 * core operations with no branch. docs/textures.md has the rules of sampling.
 */
#ifndef HEDDLE_IR_TEXTURE_H
#define HEDDLE_IR_TEXTURE_H

#include "ir/builder.h"
#include "ir/kernel.h"

#include <stddef.h>

enum { IR_TEXTURE_LEVELS = 18, IR_CUBE_FACES = 6 };

typedef enum { IR_TEXEL_UNSIGNED, IR_TEXEL_SIGNED, IR_TEXEL_FLOAT } IrTexelKind;
typedef enum { IR_EDGE_WRAP, IR_EDGE_CLAMP, IR_EDGE_MIRROR, IR_EDGE_BORDER } IrEdge;

/* All that shapes the code of a fetch. No texture's is 0. */
typedef union {
    struct {
        unsigned channels : 3, channel_bytes : 3;
        unsigned kind : 2;  /* IrTexelKind */
        unsigned edges : 6; /* an IrEdge for each axis, x lowest */
        unsigned reads_fractions : 1, is_srgb : 1;
        unsigned is_normalised : 1, filters : 1;
        unsigned is_mipmapped : 1, filters_levels : 1;
        unsigned is_buffer : 1; /* linear memory, read by index */
        unsigned is_huge : 1;   /* its texels cannot be numbered with an int */
    };
    uint32_t bits;
} IrTextureMode;

typedef struct {
    uint64_t base;
    uint32_t extent[3]; /* each at least 1; the last also counts layers and faces */
    uint32_t pitch;     /* in texels */
    uint32_t row_bytes, pitch_bytes;
} IrTextureLevel;

typedef struct {
    IrTextureMode mode;
    uint32_t level_count, layer_count, is_normalised;
    float bias, least_level, most_level; /* the last two lie within its levels */
    uint32_t border[4];
    const float *linear_light; /* for sRGB: by byte, from 0 to 255 */
    IrTextureLevel levels[IR_TEXTURE_LEVELS];
} IrTexture;

/* Reads a field of the IrTexture at `handle`. */
#define IR_TEXTURE_FIELD(builder, handle, field) \
    ir_texture_field(builder, handle, offsetof(IrTexture, field), sizeof(((IrTexture *)0)->field))
IrValue *ir_texture_field(IrBuilder *builder, IrValue *handle, size_t offset, size_t size);

typedef enum { IR_LEVEL_BASE, IR_LEVEL_GIVEN, IR_LEVEL_BY_GRADIENTS } IrLevelChoice;

/* What an instruction says of a fetch. */
typedef union {
    struct {
        unsigned rank : 2; /* how many coordinates */
        unsigned is_layered : 1, is_cube : 1;
        unsigned is_indexed : 1; /* the coordinates are integers */
        unsigned level : 2;      /* IrLevelChoice */
        unsigned gathers : 1, channel : 2;
    };
    uint32_t bits;
} IrFetchForm;

/* The operands of the placeholder, all i32 but the first. It gives four i32 channels. */
enum {
    IR_FETCH_HANDLE,
    IR_FETCH_FORM, /* a constant */
    IR_FETCH_COORDINATES,
    IR_FETCH_LAYER = IR_FETCH_COORDINATES + 3,
    IR_FETCH_LEVEL,
    IR_FETCH_GRADIENTS, /* three along the screen's x, then three along its y */
    IR_FETCH_OPERANDS = IR_FETCH_GRADIENTS + 6,
};

/* The module's placeholder, made on first use. It traps. */
IrFunction *ir_fetch_placeholder(IrModule *module);

/* sample.c. Makes the code of one fetch, in the builder's block. */
void ir_sample(IrBuilder *builder, IrTextureMode mode, IrValue *const *operands,
               IrValue *channels[4]);

/* Where a launch can find a handle before the kernel runs. */
typedef struct {
    bool is_reference; /* then `place` is a variable of the module; else a parameter's offset */
    uint32_t place;
} IrHandleSource;

typedef struct {
    LIST(IrHandleSource) sources;
    bool has_other_handles; /* computed, or read from memory */
} IrTextureUse;

typedef struct {
    const IrTextureMode *of_sources; /* 0 where a source holds no texture */
    const IrTextureMode *others;     /* all that any other handle may have */
    uint32_t other_count;
} IrTextureModes;

bool ir_fetches_textures(const IrKernel *kernel);
IrTextureUse ir_find_texture_use(Arena *arena, const IrKernel *kernel);

/*
 * A module like the kernel's, and which shares much with it, where the kernel samples textures of
 * these modes. A fetch from any other is a fault, but an unbound reference gives zeros.
 */
IrModule *ir_bind_textures(Arena *arena, const IrKernel *kernel, const IrTextureUse *use,
                           IrTextureModes modes);

#endif

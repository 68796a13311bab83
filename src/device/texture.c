/*
 * A kernel is compiled for the modes of its textures. A launch looks up those that are arguments or
 * references. For any other handle the code chooses among the modes of all textures that exist.
 */
#include "device/texture.h"

#include <math.h>
#include <string.h>

enum { BYTE_VALUES = 256 };

/* ---- The modes that exist, in order ---- */

typedef struct {
    IrTextureMode mode;
    size_t count;
} Tally;

static pthread_mutex_t tally_lock = PTHREAD_MUTEX_INITIALIZER;
static Tally *tallies; /* one that falls to zero stays */
static uint32_t tally_count;

static bool tally(IrTextureMode mode, int change)
{
    pthread_mutex_lock(&tally_lock);
    uint32_t i = 0;
    while (i < tally_count && tallies[i].mode.bits < mode.bits)
        i++;
    bool is_listed = i < tally_count && tallies[i].mode.bits == mode.bits;
    Tally *more = is_listed ? NULL : reallocarray(tallies, tally_count + 1, sizeof *tallies);
    if (more) {
        tallies = more;
        memmove(&tallies[i + 1], &tallies[i], (tally_count++ - i) * sizeof *tallies);
        tallies[i] = (Tally){mode, 0};
    }
    if (is_listed || more)
        tallies[i].count += (size_t)change;
    pthread_mutex_unlock(&tally_lock);
    return is_listed || more;
}

static bool cover_all_that_exist(IrTextureModes modes)
{
    bool covered = true;
    pthread_mutex_lock(&tally_lock);
    for (uint32_t i = 0, k = 0; i < tally_count && covered; i++) {
        while (k < modes.other_count && modes.others[k].bits < tallies[i].mode.bits)
            k++;
        covered = !tallies[i].count ||
                  (k < modes.other_count && modes.others[k].bits == tallies[i].mode.bits);
    }
    pthread_mutex_unlock(&tally_lock);
    return covered;
}

static void list_all_that_exist(Arena *arena, IrTextureModes *modes)
{
    LIST(IrTextureMode) list = {0};
    /* The arena may jump, so it is not used under the lock. A new entry only repeats an old one. */
    for (uint32_t i = 0, last = 0;; i++) {
        pthread_mutex_lock(&tally_lock);
        Tally next = i < tally_count ? tallies[i] : (Tally){0};
        pthread_mutex_unlock(&tally_lock);
        if (!next.mode.bits)
            break;
        if (next.count && next.mode.bits > last)
            LIST_PUSH(arena, list, next.mode);
        last = next.mode.bits > last ? next.mode.bits : last;
    }
    modes->others = list.items;
    modes->other_count = list.count;
}

/* ---- Descriptors ---- */

static void forget(Resource *resource)
{
    tally(((Texture *)resource)->mode, -1);
}

static void add_linear_light(IrTexture *descriptor)
{
    float *table = (float *)(descriptor + 1);
    for (int i = 0; i < BYTE_VALUES; i++) {
        double x = i / (BYTE_VALUES - 1.0);
        table[i] =
            (float)((BYTE_VALUES - 1) * (x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4)));
    }
    descriptor->linear_light = table;
}

CUresult texture_create(Context *context, ResourceKind kind, const IrTexture *descriptor,
                        Texture **out)
{
    Texture *texture = malloc(sizeof *texture);
    if (!texture)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *texture = (Texture){.resource = {.kind = kind, .context = context}, .mode = descriptor->mode};
    Resource *resource = &texture->resource;
    size_t table_size = texture->mode.is_srgb ? BYTE_VALUES * sizeof(float) : 0;
    if (resource_allocate(resource, sizeof *descriptor + table_size) ||
        (kind == RESOURCE_TEXTURE && !tally(texture->mode, 1))) {
        resource_destroy(resource);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    resource->forget = kind == RESOURCE_TEXTURE ? forget : NULL;
    resource->handle = resource->memory.start;
    IrTexture *copy = memcpy((void *)resource->memory.start, descriptor, sizeof *descriptor);
    if (table_size)
        add_linear_light(copy);
    *out = texture;
    return resource_add(resource);
}

/* ---- Versions of a kernel ---- */

typedef struct Version {
    struct Version *next;
    IrTextureModes modes;
    Function *function;
} Version;

struct TextureVersions {
    pthread_mutex_t lock;
    Arena *arena;
    IrTextureUse use;
    IrTextureMode *wanted; /* room for one launch's */
    Version *first;
};

bool texture_study(Function *function)
{
    if (!ir_fetches_textures(function->info))
        return true;
    Arena *arena = arena_create();
    if (!arena)
        return false;
    jmp_buf failure;
    if (setjmp(failure)) {
        arena_destroy(arena);
        return false;
    }
    arena_on_failure(arena, &failure);
    TextureVersions *versions = ARENA_NEW(arena, TextureVersions, 1);
    *versions = (TextureVersions){PTHREAD_MUTEX_INITIALIZER, arena,
                                  .use = ir_find_texture_use(arena, function->info)};
    versions->wanted = ARENA_NEW(arena, IrTextureMode, versions->use.sources.count);
    function->textures = versions;
    return true;
}

void texture_forget_versions(Function *function)
{
    if (!function->textures)
        return;
    for (const Version *version = function->textures->first; version; version = version->next)
        module_destroy_function(version->function);
    arena_destroy(function->textures->arena);
}

static IrTextureMode mode_at(const Function *function, IrHandleSource source,
                             const char *parameters)
{
    uint64_t handle;
    memcpy(&handle,
           source.is_reference ? (const char *)function->module->symbols[source.place]
                               : parameters + source.place,
           sizeof handle);
    const Texture *texture = resource_find(RESOURCE_TEXTURE, handle);
    return texture ? texture->mode : (IrTextureMode){0};
}

static Function *add_version(const Function *function, size_t key_size)
{
    TextureVersions *versions = function->textures;
    Arena *arena = versions->arena;
    jmp_buf failure;
    if (setjmp(failure))
        return NULL;
    arena_on_failure(arena, &failure);
    Version *version = ARENA_NEW(arena, Version, 1);
    version->modes.of_sources = arena_copy(arena, versions->wanted, key_size);
    if (versions->use.has_other_handles)
        list_all_that_exist(arena, &version->modes);
    const IrModule *ir = ir_bind_textures(arena, function->info, &versions->use, version->modes);
    version->function = module_create_function(function->module, ir,
                                               ir->functions.items[function->info->entry->index]);
    if (version->function) {
        version->next = versions->first;
        versions->first = version;
    }
    return version->function;
}

Function *texture_version(Function *function, const void *parameters)
{
    TextureVersions *versions = function->textures;
    const IrTextureUse *use = &versions->use;
    size_t key_size = use->sources.count * sizeof(IrTextureMode);
    pthread_mutex_lock(&versions->lock);
    for (uint32_t i = 0; i < use->sources.count; i++)
        versions->wanted[i] = mode_at(function, use->sources.items[i], parameters);
    const Version *version = versions->first;
    while (version && (memcmp(version->modes.of_sources, versions->wanted, key_size) != 0 ||
                       (use->has_other_handles && !cover_all_that_exist(version->modes))))
        version = version->next;
    Function *found = version ? version->function : add_version(function, key_size);
    pthread_mutex_unlock(&versions->lock);
    return found;
}

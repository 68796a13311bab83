/* A module loaded into a context: its IR, the memory of its variables, and its kernels. */
#ifndef HEDDLE_DEVICE_MODULE_H
#define HEDDLE_DEVICE_MODULE_H

#include "device/memory.h"
#include "device/pointers.h"
#include "engine/engine.h"
#include "ptx/ptx.h"

/* What occupancy assumes of each thread: nothing here allots a GPU's registers. */
enum { FUNCTION_REGISTERS = 32 };

typedef struct TextureVersions TextureVersions;

typedef struct CUfunc_st {
    Module *module;
    char *name; /* as the user wrote it */
    EngineKernel *kernel;
    _Atomic(EngineKernel *) interpreted; /* for checked launches; made for the first */
    const IrKernel *info;
    Pointers pointers;
    unsigned twin_axes;        /* see twins.h */
    TextureVersions *textures; /* if it fetches any, one of these runs in its place */
    atomic_int most_dynamic_shared;
    atomic_int carveout;
    atomic_bool was_launched, was_refused, call_has_failed;
} Function;

/* Managed variables that several modules of the same text have in common. Starts as zeros. */
typedef struct {
    Allocation *variables;
    uint32_t count;
} ManagedSet;

struct CUmod_st {
    Context *context;
    Arena *arena;
    const IrModule *ir;
    Allocation *variables; /* by index; zeros for those in shared memory or in a ManagedSet */
    uint64_t *symbols;
    Function **functions; /* by index; made when first asked for */
    const ManagedSet *managed;
    LIST_ENTRY(CUmod_st) link;
};

/* `managed` may be NULL. If not, one thread at a time may load with it. */
CUresult module_load(Context *context, const PtxSource *sources, size_t count, ManagedSet *managed,
                     Module **out, Diagnostic *why);

bool module_is_loaded(const Module *module);

/* A module that was loaded with `managed` into `context`, or into any if that is NULL. */
Module *module_sharing(const ManagedSet *managed, const Context *context);

/* No work may be using them. */
void module_unload(Module *module);
void module_unload_all(const Context *context);
void module_free_managed(ManagedSet *managed);

CUresult module_function(Module *module, const char *name, Function **out);
CUresult module_function_by_pointer(Module *module, uint64_t pointer, Function **out);
bool module_variable(const Module *module, const char *name, uint64_t *address, size_t *size);

/* A function that the module does not list. `ir` has the module's variables. */
Function *module_create_function(Module *module, const IrModule *ir, const IrFunction *entry);
void module_destroy_function(Function *function);

/* NULL when there is no memory. */
EngineKernel *module_interpreted(Function *function);

/* The most threads that a block of it may have. */
unsigned module_most_threads(const Function *function);

#endif

/*
 * The vectoriser: turns a kernel for one thread into code for whole blocks, run as gangs of lanes.
 * docs/architecture.md explains the method. This is what it is given, and how its output is run.
 */
#ifndef HEDDLE_SIMD_SIMD_H
#define HEDDLE_SIMD_SIMD_H

#include "ir/helpers.h"

/* What the code may take for granted. Each launch gets the first of these that fits it. */
typedef enum {
    SIMD_TRUSTING, /* what follows, and that no allocation reaches IR_HUGE_MEMORY */
    SIMD_ROOMY,    /* pointer arguments are aligned, and the grid is within SIMD_SMALL_GRID */
    SIMD_CAUTIOUS, /* nothing */
} SimdTrust;

/* Threads along x: few enough that an index plus a small offset stays a positive int. */
enum { SIMD_SMALL_GRID = 1 << 29 };

/* An argument, and the value at which it makes neighbouring threads' accesses consecutive. */
typedef struct {
    uint32_t offset, bytes, unit;
} SimdStride;

enum { SIMD_MAX_STRIDES = 16 };

typedef struct {
    uint32_t count;
    SimdStride items[SIMD_MAX_STRIDES];
} SimdStrides;

SimdStrides simd_find_strides(Arena *arena, const IrKernel *kernel);
/* A bit for each that has its unit value in these arguments. */
uint32_t simd_unit_strides(const SimdStrides *strides, const void *parameters);

typedef struct {
    uint32_t block[3];      /* an extent of 0 is read at run time */
    uint32_t trust;         /* SimdTrust */
    uint32_t unit_strides;  /* as simd_unit_strides() gives them */
    uint32_t register_bits; /* of the CPU's vectors */
    uint32_t width;         /* lanes in a gang if the kernel allows a choice; 0: the best */
} SimdOptions;

/* A kernel argument that is used as an address. */
typedef struct {
    uint32_t offset, align;
} SimdPointer;

enum { SIMD_MAX_POINTERS = 64, SIMD_LINE = 64 };

typedef struct {
    uint32_t width;
    bool stepped;  /* the caller schedules the gangs; else the code runs whole blocks in lockstep */
    bool may_wait; /* some loop polls */
    bool local_per_gang; /* else gangs run to their end one by one, and share one local area */
    bool flushes;       /* the code must run in the CPU's flushing mode, and its requests without */
    bool recurses;      /* a thread needs the launch's stack besides local_size */
    uint32_t lane_axis; /* the code takes this axis of block and grid for x, and x for it */
    uint32_t batch;     /* how many neighbouring blocks are worth running together */
    uint32_t block_bytes; /* of state, followed by gang_bytes for each of the block's gangs */
    uint32_t gang_bytes;
    uint32_t local_size, parameter_size;
    uint32_t shared_align;
    uint32_t cost;           /* instructions for one gang; UINT32_MAX with loops or calls */
    uint32_t streamed_bytes; /* that a thread stores, loops aside, where it may bypass the caches */
    uint32_t pointer_count;
    SimdPointer pointers[SIMD_MAX_POINTERS];
} SimdPlan;

static inline void simd_swap_axes(uint32_t extents[3], unsigned axis)
{
    uint32_t across = extents[0];
    extents[0] = extents[axis];
    extents[axis] = across;
}

/* In the output, what the `imm` of an FMIN or FMAX tells about its operands. */
enum { SIMD_NO_NEGATIVE = 1, SIMD_FIRST_IS_NUMBER = 2, SIMD_SECOND_IS_NUMBER = 4 };

typedef struct {
    IrModule *module; /* its first function is the entry */
    SimdPlan plan;
    uint32_t register_bits;
    /* Moved down past the guards of many loads, arithmetic would keep all their results live. */
    bool pins_arithmetic;
    const char *remarks; /* lines for people: what stayed slow, and why */
} SimdProgram;

/* Returns false, with the reason, for a kernel that needs the interpreter. */
bool simd_vectorise(Arena *arena, const IrKernel *kernel, const SimdOptions *options,
                    SimdProgram *out, Diagnostic *why);

/* Through this, vector code hands lanes to C and gets their results. */
typedef struct {
    uint64_t operands[IR_HELPER_OPERANDS][IR_WARP_SIZE];
    uint64_t results[IR_WARP_SIZE];
} SimdMailbox;

typedef enum {
    SIMD_FAULT,  /* a: the IrFault */
    SIMD_REACH,  /* Operand: an address that is about to be used, and may be the host's */
    SIMD_HELPER, /* a: the IrHelper; b: the block's x; c: the thread number of lane 0 */
    SIMD_ATOMIC, /* a: the IrAtomic; b: bits; c: the IrOrder. Operands: address, values */
    SIMD_WARP,   /* a: the IrOp; b: its imm. Operands: the operation's */
    SIMD_PARK,   /* likewise, or a is IR_JUMP in a loop that polls; c: the point to resume at */
    SIMD_SYNC,   /* parks at barrier 0, for the whole block and with no vote; c: likewise */
} SimdRequest;

typedef void SimdService(SimdMailbox *mailbox, uint64_t request, uint64_t lanes, uint64_t a,
                         uint64_t b, uint64_t c);

/* The start of the state space; only `scratch` changes during a call. The blocks' states follow. */
typedef struct {
    _Alignas(64) uint32_t grid[3];
    uint32_t block[3];
    uint32_t block_index[3]; /* x is an argument */
    uint32_t dynamic_shared_size;
    uint32_t shared_size;   /* beyond which a store faults */
    uint32_t shared_stride; /* between the blocks of a batch */
    uint32_t local_size;    /* of one thread */
    uint32_t gangs;         /* in a block */
    uint32_t batch;
    uint32_t alive; /* when stepped: the gang's lanes that have not exited */
    uint64_t grid_id, grid_workspace;
    uint64_t plain_bits; /* a store streams only if its address has none of these */
    const uint64_t *symbols;
    SimdMailbox *mailbox;
    SimdService *service;
    _Alignas(64) uint64_t scratch[3][IR_WARP_SIZE];
} SimdContext;

/* Vector code may read, and write back, this far beyond either end of shared and local memory. */
enum { SIMD_MARGIN = 2048 };

/*
 * In lockstep it runs `count` blocks along x. When stepped, `count` is the number of a gang, whose
 * `lanes` it runs from `point` (0: the start) until each has exited or parked. It returns those of
 * them that it left for another step.
 */
typedef uint32_t SimdEntry(SimdContext *state, void *shared, void *local, const void *parameters,
                           uint32_t block_x, uint32_t count, uint32_t point, uint32_t lanes);

#endif

/* The cards whose limits the CPU device can report, and how many blocks fit on one. */
#ifndef HEDDLE_DEVICE_MODEL_H
#define HEDDLE_DEVICE_MODEL_H

#include <stddef.h>
#include <stdint.h>

/* The same on every model. */
enum {
    MODEL_BLOCK_THREADS = 1024,
    MODEL_BLOCK_DEPTH = 64,
    MODEL_GRID_WIDTH = INT32_MAX,
    MODEL_GRID_HEIGHT = 65535,      /* and depth */
    MODEL_BLOCK_SHARED = 48 * 1024, /* unless a kernel opts in to more */
    MODEL_REGISTERS = 65536,
    MODEL_CONSTANT_MEMORY = 65536,
    MODEL_PARAMETER_SIZE = 32764,
    MODEL_GREATEST_PRIORITY = -5,
};

typedef struct {
    const char *name;
    int capability; /* 80 for 8.0 */
    int multiprocessors;
    int threads, blocks, shared_kibibytes; /* of a multiprocessor */
    int reserved_shared;                   /* bytes that each block takes besides its own */
    int gibibytes, cache_kibibytes;
    int megahertz, memory_megahertz, bus_bits;
    int double_ratio;
} Model;

extern const Model models[]; /* the first is the default */
extern const size_t model_count;

const Model *model_find(const char *name);

/* The nearest priority that a stream can have. */
int model_priority(int wanted);

/* The most shared memory that a block can opt in to. */
int model_most_shared(const Model *model);

/* Blocks that one multiprocessor holds at once; 0 if such a block does not fit. */
int model_resident_blocks(const Model *model, int threads, int registers, size_t shared);

#endif

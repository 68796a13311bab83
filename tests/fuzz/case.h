/* One test: a kernel and how to launch it. As a file, it is PTX whose first line says the rest. */
#ifndef HEDDLE_FUZZ_CASE_H
#define HEDDLE_FUZZ_CASE_H

#include "support/diagnostic.h"

#include <stdint.h>
#include <stdio.h>

#define FUZZ_KERNEL "fuzz"

enum {
    FUZZ_SCALARS = 5,        /* the 32-bit parameters, after the pointers out, alias and in */
    FUZZ_IN_SIZE = 1 << 16,  /* read-only, random */
    FUZZ_ZEROED = 1 << 15,   /* of out; the rest starts random */
    FUZZ_ALIAS_OFFSET = 256, /* alias is out plus this */
    FUZZ_STACK_SIZE = 8192,
    FUZZ_TEXT_SIZE = 1 << 20,
};

typedef struct {
    uint64_t seed; /* of the memory's contents too */
    uint32_t grid[3], block[3];
    uint32_t scalars[FUZZ_SCALARS];
    uint32_t dynamic_shared_size, out_size;
    uint32_t chunk, gang_width;
    char target[16];
} FuzzLaunch;

typedef struct {
    FuzzLaunch launch;
    char text[FUZZ_TEXT_SIZE];
} FuzzCase;

uint64_t fuzz_random(uint64_t *state);
void fuzz_fill_memory(const FuzzLaunch *launch, uint8_t *in, uint8_t *out);

void fuzz_case_print(FILE *out, const FuzzCase *test);
bool fuzz_case_read(FuzzCase *test, const char *path, Diagnostic *why);

#endif

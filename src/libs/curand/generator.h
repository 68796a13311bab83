/* What the API asks of the generators: one call's work, as units that threads share. */
#ifndef HEDDLE_LIBS_CURAND_GENERATOR_H
#define HEDDLE_LIBS_CURAND_GENERATOR_H

#include <curand.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { XORWOW, MRG32K3A, PHILOX, MT19937, SOBOL32, SOBOL64 } Algorithm;

/* All that fixes a sequence. */
typedef struct {
    Algorithm algorithm;
    bool is_scrambled;
    curandOrdering_t ordering;
    uint64_t seed, offset;
    unsigned dimensions;
} Sequence;

typedef enum { BITS, UNIFORM, NORMAL, LOG_NORMAL, POISSON } Distribution;

typedef struct {
    Sequence sequence;
    void *states;      /* zeroed at first, and kept from call to call */
    uint64_t position; /* the offset, and how far earlier calls went */

    Distribution distribution;
    size_t size; /* of a value: 4 or 8 bytes */
    double mean, deviation;
    void *output;
    size_t count;
} Request;

/* How a kind of generator shares out its work. */
typedef struct {
    size_t (*states_size)(const Sequence *sequence); /* NULL if it keeps none */
    size_t (*units)(const Request *request);         /* NULL: one */
    void (*fill)(const Request *request, size_t unit);
    uint64_t (*advance)(const Request *request); /* how far the position moves; NULL if unused */
} Method;

extern const Method dealt_method, philox_method, twister_method, sobol_method;

/* An item is what is made at once: a value, or a pair of normal ones. */
typedef struct {
    unsigned draws, values;
} Item;

enum { MOST_ITEMS = 256, MOST_DRAWS = 4 * MOST_ITEMS };

Item convert_item(const Request *request);

/* Makes at most MOST_ITEMS items from 32-bit draws. SOBOL64's are two each, the low one first. */
void convert(const Request *request, const uint32_t *draws, size_t items, void *output);

enum { SOBOL_DIMENSIONS = 20000 };

typedef struct {
    curandDirectionVectors32_t narrow[SOBOL_DIMENSIONS];
    curandDirectionVectors64_t wide[SOBOL_DIMENSIONS];
    unsigned int narrow_constants[SOBOL_DIMENSIONS];
    unsigned long long wide_constants[SOBOL_DIMENSIONS];
} DirectionTables;

/* They are computed at the first call. */
DirectionTables *directions_tables(bool is_scrambled);

/* One dimension's directions, and the constant that is added to its points. */
uint64_t directions_of(unsigned dimension, bool is_scrambled, unsigned long long directions[64]);

#endif

/*
 * Vector clocks over the threads of a grid, of which there may be millions. A clock is a trie that
 * never changes and shares its nodes, so copying one is free and a join costs what the two differ
 * by. A thread's key is its block's number, then ten bits of its own.
 */
#ifndef HEDDLE_TOOLS_CHECK_CLOCKS_H
#define HEDDLE_TOOLS_CHECK_CLOCKS_H

#include "support/arena.h"

enum { CLOCK_BITS = 5, CLOCK_FAN = 1 << CLOCK_BITS, CLOCK_WARP = 0, CLOCK_BLOCK = 1 };

typedef uint32_t Clock; /* 0 knows nothing */

typedef struct ClockNode ClockNode;
typedef struct ClockFact ClockFact;

/* Starts as zeros, but for `root_level`. */
typedef struct {
    unsigned root_level;
    LIST(ClockNode) nodes;
    Clock spare;
    uint64_t last_serial;
    ClockFact *facts;
} Clocks;

void clocks_destroy(Clocks *clocks);

/* A variable that holds a clock starts as 0, and changes only through these. */
void clock_join(Clocks *clocks, Clock *clock, Clock other);
void clock_clear(Clocks *clocks, Clock *clock);

/* Joins times for the block of `key`, for its warp, and for that warp's lanes (may be NULL). */
void clock_raise(Clocks *clocks, Clock *clock, uint64_t key, uint32_t block, uint32_t warp,
                 const uint32_t lanes[CLOCK_FAN]);

/* What that thread did before this time is known. */
uint32_t clock_read(const Clocks *clocks, Clock clock, uint64_t key);

#endif

/*
 * What the writers of statements share.
 *
 * A kernel is well defined because every statement keeps these promises, whichever others exist:
 *
 *   %b*  the same in all threads of a block      %i* %x*  32- and 64-bit lane patterns
 *   %w*  the same in all lanes of a warp         %k*      lane patterns up to SMALL_MOST
 *   %v*  anything; results are mixed into them   %q*      anything, 64 bits
 *
 * A thread writes only cells that are its own, except inside an exchange. Results are stored
 * at the end. %t and %g number a thread in its block and grid, and %block numbers the block.
 */
#ifndef HEDDLE_FUZZ_GENERATOR_H
#define HEDDLE_FUZZ_GENERATOR_H

#include "draft.h"

/* Of a value: where it is uniform. Of a place in the code: which live threads reach it together. */
typedef enum {
    LEVEL_BLOCK,
    LEVEL_WARP,
    LEVEL_TEAM, /* the lanes of a partial mask; never of a value */
    LEVEL_THREAD,
} Level;

/* Each kernel uses only some families, so that the paths for kernels without them are tested too.
 */
enum { NESTS = 1, EXITS = 2, CALLS = 4, LOCALS = 8, ATOMICS = 16 };
enum { BARRIERS = 32, WARPS = 64, POLLS = 128 };

enum { POOL = 3, SMALL_MOST = 2047, MOST_DEPTH = 5, REGIONS = 4, MOST_FUNCTIONS = 3 };
enum { LOCAL_SIZE = 64, CELL_SIZE = 16, STRIDE_TRIPS = 4, MOST_BLOCKS = 256, MOST_FLAGS = 4 };

/* The zeroed start of `out`. */
enum { COUNTERS_AT = 0, TICKETS_AT = 8192, LOCKS_AT = 9216, FLAGS_AT = 10240 };

typedef struct {
    const char *name;
    uint32_t most;
} Bounded;

/* A one-to-one map from `count` threads to the numbers below fuzz_extent(count). */
typedef struct {
    unsigned kind, constant;
} Layout;

typedef struct {
    uint32_t offset, cell_size;
    Layout layout;
} Region;

/* Memory that a block's threads write between two barriers, and may read at any other time. */
typedef struct {
    bool is_shared;
    uint32_t cell_size;
    Layout layout;
    const char *atomic; /* if set, they apply this anywhere in place of storing */
} Exchange;

typedef struct {
    Level level;
    const char *mask; /* for warp operations, up to LEVEL_TEAM */
    uint32_t depth, trips;
    const Exchange *exchange;
    unsigned target_count, counter_count;
    struct {
        const char *label;
        Level level;
        Construct construct;
    } targets[2 * MOST_DEPTH + 2];
    struct {
        Bounded value;
        Level level;
    } counters[MOST_DEPTH + 1];
} Scope;

typedef struct {
    const char *name;
    Level level; /* the most divergent from which it may be called */
    bool called;
} Function;

typedef struct {
    FuzzDraft draft;
    uint64_t state;
    unsigned families;
    uint8_t weights[CONSTRUCT_COUNT];
    uint32_t threads, total; /* of a block, and of the grid */
    Region regions[REGIONS];
    uint32_t stream_at, board_at, results_at;
    Function functions[MOST_FUNCTIONS];
    unsigned function_count, flag_count, label_count;

    /* Of the function at hand. */
    uint32_t function, register_count;
    bool in_kernel;
    int budget; /* statements left */
    Scope scope;
} Generator;

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(g, type, ...) \
    ((type[]){__VA_ARGS__})[fuzz_below(g, sizeof((type[]){__VA_ARGS__}) / sizeof(type))]
#define NUMBER_OF(g, ...) ONE_OF(g, uint32_t, __VA_ARGS__)
#define WORD_OF(g, ...) ONE_OF(g, const char *, __VA_ARGS__)

/* writer.c */
uint32_t fuzz_below(Generator *g, size_t limit);
bool fuzz_chance(Generator *g, unsigned percent);
void fuzz_note(Generator *g, Construct construct);
const char *fuzz_text(Generator *g, const char *format, ...) PRINTF_LIKE(2);
void fuzz_line(Generator *g, const char *format, ...) PRINTF_LIKE(2);
void fuzz_end_span(Generator *g, uint32_t first, const char *defines);
const char *fuzz_register(Generator *g, unsigned bits);
/* Writes an instruction, given without its destination, into a new register. */
const char *fuzz_define(Generator *g, unsigned bits, const char *format, ...) PRINTF_LIKE(3);
const char *fuzz_label(Generator *g);
void fuzz_place_label(Generator *g, const char *label);
/* A branch that shrinking may take out. */
void fuzz_optional_branch(Generator *g, const char *condition, const char *label);
void fuzz_statements(Generator *g, unsigned most);
/* Statements one step deeper, at `level` if that is more divergent. */
void fuzz_nested(Generator *g, Level level, unsigned most);

/* values.c */
const char *fuzz_pool(Generator *g, char letter);
Level fuzz_any_level(Generator *g);
const char *fuzz_integer(Generator *g, Level level, unsigned bits, unsigned depth);
const char *fuzz_pattern(Generator *g, unsigned bits, unsigned depth);
const char *fuzz_condition(Generator *g, Level level);
const char *fuzz_below_wrap(Generator *g, bool at_sign);
void fuzz_observe(Generator *g, const char *value, unsigned bits);
/* Observes a 32-bit value that is uniform at the scope's level. */
void fuzz_observe_uniform(Generator *g, const char *value);

/* indices.c */
const char *fuzz_index(Generator *g, uint32_t limit);
Layout fuzz_layout(Generator *g);
uint32_t fuzz_extent(uint32_t count);
const char *fuzz_own_index(Generator *g, Layout layout, bool in_block);
const char *fuzz_element(Generator *g, const char *base, const char *index, uint32_t size);

/* memory.c */
typedef struct {
    const char *space; /* as a suffix; empty for generic */
    const char *address;
    uint32_t size; /* and alignment */
} Place;

const char *fuzz_out(Generator *g, uint32_t offset);
Place fuzz_place(Generator *g, const char *space, const char *base, const char *index,
                 uint32_t size);
Place fuzz_shared_place(Generator *g, const char *array, const char *index, uint32_t size);
const char *fuzz_generic_cell(Generator *g);
void fuzz_load(Generator *g, Place place, const char *guard);
void fuzz_store(Generator *g, Place place);

/* Each returns false, having written nothing, where it does not apply. */
#define STATEMENT(name, text, weight, families, level) bool fuzz_write_##name(Generator *g);
#define DETAIL(name, text)
#include "constructs.def"
#undef STATEMENT
#undef DETAIL

/* control.c */
void fuzz_call(Generator *g, const char *callee, const char *depth);

#endif

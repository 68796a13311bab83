/*
 * Decoded code: one array of steps for a kernel and all that it calls.
 *
 * A value lives in a row, which has a word for each lane of a warp. Each function has rows of its
 * own, whatever the depth of the call, so lanes at one step can always run it together; a call
 * that may recurse saves the caller's live rows on the thread's stack.
 */
#ifndef HEDDLE_INTERP_PROGRAM_H
#define HEDDLE_INTERP_PROGRAM_H

#include "interp/interp.h"

typedef uint64_t InterpRow[IR_WARP_SIZE];

/* Twice the number of a row, plus 1 if it is among the program's constants. */
typedef uint32_t InterpOperand;

typedef LIST(uint32_t) InterpRowList;

typedef struct InterpStep InterpStep;

typedef void InterpLanewise(const InterpStep *step, uint32_t lanes, uint64_t *restrict result,
                            const uint64_t *a, const uint64_t *b, const uint64_t *c);

typedef struct {
    uint32_t to;
    InterpOperand from;
} InterpMove;

typedef struct {
    uint32_t target;
    bool overlaps; /* a move overwrites what a later one reads */
    LIST(InterpMove) moves;
} InterpEdge;

typedef struct {
    uint32_t index, row;
} InterpPart;

typedef struct {
    InterpOperand *operands;
    LIST(InterpPart) parts; /* where the results of a load or call go */
    InterpRowList saved;
    uint32_t frame_size; /* of the function that makes a call */
} InterpLists;

/* All back edges of a loop meet in this step after its last block, so its lanes go round together.
 */
enum { INTERP_REPEAT = IR_OP_COUNT };

struct InterpStep {
    uint16_t op; /* an IrOp, or INTERP_REPEAT */
    uint8_t bits, from;
    bool polls; /* in a loop, it may see what another thread writes */
    uint32_t result;
    InterpOperand operands[3];
    InterpLanewise *lanewise;
    union {
        const InterpEdge *edges;
        const InterpLists *lists;
        uint32_t header;
    };
    const IrValue *value;
};

typedef struct {
    const IrFunction *function; /* NULL if the kernel does not reach it */
    uint32_t start;
    uint32_t first_row; /* its arguments come first */
} InterpFunction;

struct InterpProgram {
    const IrKernel *kernel;
    InterpStep *steps;         /* the kernel starts at 0 */
    InterpFunction *functions; /* by their index in the module */
    InterpRow *constants;
    uint32_t step_count, row_count;
    uint32_t transfer_count; /* the most values that one edge, call or return moves */
    uint32_t stack_words;    /* enough for any chain of calls that does not recurse */
    uint32_t frame_align;
    bool loops, calls, polls;
};

InterpLanewise *interp_lanewise(IrOp op, unsigned bits, unsigned from);

/* Where a function's values live. */
typedef struct {
    uint32_t *rows;       /* by value id */
    bool *used;           /* by value id */
    IrValue **next_part;  /* by value id: a chain from a load or call through its parts */
    InterpRowList *saved; /* by value id: the rows that live across a call, if asked for */
    uint32_t *loop_end;   /* by block: the last block of the loop that it heads, or 0 */
    uint32_t row_count;
} InterpLayout;

InterpLayout interp_lay_out(Arena *scratch, const IrFunction *function, uint32_t first_row,
                            bool saves);

#endif

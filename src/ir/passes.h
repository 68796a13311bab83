/* Analyses and changes of whole functions. */
#ifndef HEDDLE_IR_PASSES_H
#define HEDDLE_IR_PASSES_H

#include "ir/ir.h"

/*
 * Drops unreachable blocks, and finds the predecessors and dominators of the others, which keep
 * their order. A branch with one target twice becomes a jump. Returns them in reverse postorder.
 */
IrBlockList ir_analyse_flow(IrFunction *function);
bool ir_dominates(const IrBlock *a, const IrBlock *b);

/* Puts an empty block on an edge. The analyses become stale. */
IrBlock *ir_split_edge(IrFunction *function, IrBlock *from, IrBlock *to);
/* Moves all that follows `value` to a new block, and leaves the old one without an end. */
IrBlock *ir_split_after(IrFunction *function, IrValue *value);
/* Tells the phis of `block` that what came from `old` now comes from `source`. */
void ir_rename_source(IrBlock *block, const IrBlock *old, IrBlock *source);

/* A loop holds the blocks from its header's index up to, not including, `end`. */
struct IrLoop {
    IrBlock *header;
    IrLoop *parent;
    uint32_t end, depth;
};

/*
 * Runs ir_analyse_flow(), finds the loops, and orders the blocks so that each loop is contiguous
 * and only back edges lead backwards. Every loop must have one entry.
 */
void ir_analyse_loops(IrFunction *function);

static inline bool ir_loop_contains(const IrLoop *loop, const IrBlock *block)
{
    return !loop || (block->index >= loop->header->index && block->index < loop->end);
}

static inline bool ir_is_header(const IrBlock *block)
{
    return block->loop && block->loop->header == block;
}

/* Gives each loop one entry, by a new header that picks among the old ones. Comes before SSA. */
void ir_make_reducible(IrFunction *function);

/* Gives each header two predecessors that jump: the one before the loop, then its last block. */
void ir_normalise_loops(IrFunction *function);

/* Makes every value that is used outside its loop leave it through a phi in an exit block. */
void ir_close_loops(IrFunction *function);

/* Replaces GET and SET with phis. */
void ir_build_ssa(IrFunction *function);

/* Removes values that no effect needs. */
void ir_remove_dead_values(IrFunction *function);

/* Simplifies arithmetic and branches, merges equal values and drops dead ones. */
void ir_optimise(IrFunction *function);

/* Turns generic accesses that can only be shared, local or param ones into those. */
void ir_infer_spaces(IrFunction *function);

/* Copies the body of `from` into `to`. Returns the copy of its entry; the others follow it. */
IrBlock *ir_copy_body(IrFunction *to, const IrFunction *from);

/* Replaces a direct call with the callee's body, whose frame goes at `frame_offset`. */
void ir_inline(IrFunction *caller, IrValue *call, uint32_t frame_offset);

/* Moves stretches of about `size` values into new functions of the module, where it can. */
void ir_outline(IrModule *module, IrFunction *function, uint32_t size);

/*
 * What a reader calls on each function that it has finished: gives its loops one entry each, gives
 * it SSA form, drops dead values, and orders its blocks as ir_analyse_loops() does. Running the
 * earliest waiting block first then makes lanes reconverge. An uncached load that a loop repeats
 * at one address becomes a relaxed one.
 */
void ir_finish_function(IrFunction *function);

#endif

/* Analyses and changes of whole functions. */
#ifndef HEDDLE_IR_PASSES_H
#define HEDDLE_IR_PASSES_H

#include "ir/ir.h"

/*
 * Drops unreachable blocks, puts the others in reverse postorder, and finds their predecessors
 * and dominators. A branch with one target twice becomes a jump.
 */
void ir_analyse_flow(IrFunction *function);
bool ir_dominates(const IrBlock *a, const IrBlock *b);

/* Replaces GET and SET with phis. */
void ir_build_ssa(IrFunction *function);

/* Removes values that no effect needs. */
void ir_remove_dead_values(IrFunction *function);

/*
 * What a reader calls on each function that it has finished: gives it SSA form, drops dead
 * values, and orders its blocks so that each loop is contiguous and otherwise every block follows
 * its predecessors. Running the earliest waiting block first then makes lanes reconverge.
 */
void ir_finish_function(IrFunction *function);

#endif

/* What the OP_WARP operations mean, for both engines. */
#ifndef HEDDLE_IR_WARP_H
#define HEDDLE_IR_WARP_H

#include "ir/ir.h"

#define EACH_LANE(lane, mask)                                               \
    for (uint32_t left_##lane = (mask), (lane) = 0;                         \
         left_##lane && ((lane) = (uint32_t)__builtin_ctz(left_##lane), 1); \
         left_##lane &= left_##lane - 1)

/* The operands of a warp's lanes, each at the operation where it stands. */
typedef struct {
    uint32_t members[IR_WARP_SIZE];
    uint32_t source[IR_WARP_SIZE]; /* of a shuffle */
    uint64_t value[IR_WARP_SIZE];
    uint64_t result[IR_WARP_SIZE];
} IrExchange;

/*
 * Of the lanes `waiting` at operations of one kind, those that may go on together: each has all
 * its members that are `alive` with it, giving the same member mask.
 */
uint32_t ir_warp_ready(const IrExchange *exchange, uint32_t waiting, uint32_t alive);

/*
 * Sets the result of each lane that is `present`. Votes, matches and reductions count the members
 * that are present. A shuffle from a lane that is not present gives 0 (CUDA leaves it undefined).
 */
void ir_warp_evaluate(IrExchange *exchange, IrOp op, uint64_t imm, uint32_t present);

#endif

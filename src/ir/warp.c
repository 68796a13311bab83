/* When the lanes of a warp meet, and what each then receives. */
#include "ir/warp.h"

#include "ir/eval.h"

static uint32_t lanes_with_members(const IrExchange *exchange, uint32_t lanes, uint32_t members)
{
    uint32_t found = 0;
    EACH_LANE (lane, lanes)
        found |= (uint32_t)(exchange->members[lane] == members) << lane;
    return found;
}

uint32_t ir_warp_ready(const IrExchange *exchange, uint32_t waiting, uint32_t alive)
{
    uint32_t ready = 0;
    while (waiting) {
        uint32_t members = exchange->members[__builtin_ctz(waiting)];
        uint32_t team = lanes_with_members(exchange, waiting, members);
        if (!(members & alive & ~team))
            ready |= team;
        waiting &= ~team;
    }
    return ready;
}

static uint64_t ballot(const IrExchange *exchange, uint32_t voters)
{
    uint32_t votes = 0;
    EACH_LANE (lane, voters)
        votes |= (uint32_t)(exchange->value[lane] & 1) << lane;
    return votes;
}

static uint64_t match(const IrExchange *exchange, uint32_t voters, uint64_t value)
{
    uint32_t same = 0;
    EACH_LANE (lane, voters)
        same |= (uint32_t)(exchange->value[lane] == value) << lane;
    return same;
}

static uint64_t reduce(const IrExchange *exchange, uint32_t voters, IrOp op)
{
    if (!voters)
        return 0;
    uint64_t total = exchange->value[__builtin_ctz(voters)];
    EACH_LANE (lane, voters & (voters - 1))
        total = ir_eval(op, 32, 32, total, exchange->value[lane], 0);
    return total;
}

void ir_warp_evaluate(IrExchange *exchange, IrOp op, uint64_t imm, uint32_t present)
{
    if (op == IR_SHUFFLE) {
        EACH_LANE (lane, present) {
            uint32_t source = exchange->source[lane] % IR_WARP_SIZE;
            exchange->result[lane] = present >> source & 1 ? exchange->value[source] : 0;
        }
        return;
    }
    for (uint32_t left = present; left;) {
        uint32_t members = exchange->members[__builtin_ctz(left)], voters = members & present;
        uint32_t team = lanes_with_members(exchange, left, members);
        uint64_t common = 0;
        if (op == IR_BALLOT)
            common = ballot(exchange, voters);
        else if (op == IR_REDUCE)
            common = reduce(exchange, voters, (IrOp)imm);
        EACH_LANE (lane, team)
            exchange->result[lane] =
                op == IR_MATCH ? match(exchange, voters, exchange->value[lane]) : common;
        left &= ~team;
    }
}

/*
 * The estimate is the most 32-bit words that live at once, plus a few for the assembler's own use.
 * A value lives from its definition to its last use, in the order of the blocks, and through the
 * whole of any loop that uses it. docs/occupancy.md says how close that comes.
 */
#include "ir/registers.h"

#include "ir/passes.h"

enum { SPARE_REGISTERS = 6 };

/* A GPU has predicates apart, and reads parameters and constants straight from memory. */
static int words_of(const IrValue *value)
{
    const IrValue *load = value->op == IR_PART ? value->operands[0] : value;
    bool is_parameter = load->op == IR_LOAD && load->access.space == IR_SPACE_PARAM;
    bool has_parts = value->op == IR_LOAD && value->access.count > 1;
    if (is_parameter || has_parts || value->op == IR_SYMBOL || value->op == IR_FRAME)
        return 0;
    return value->type.bits == 64 ? 2 : value->type.bits > 1;
}

typedef struct {
    const IrFunction *function;
    uint32_t *starts, *ends; /* by value id */
} Lives;

static void use(const Lives *lives, const IrValue *value, const IrValue *user)
{
    if (!value->block)
        return;
    for (const IrLoop *loop = user->block->loop; loop && !ir_loop_contains(loop, value->block);
         loop = loop->parent)
        user = lives->function->blocks.items[loop->end - 1]->last;
    if (lives->starts[user->id] > lives->ends[value->id])
        lives->ends[value->id] = lives->starts[user->id];
}

static uint32_t most_live(Arena *scratch, const IrFunction *function)
{
    Lives lives = {function, ARENA_NEW(scratch, uint32_t, function->value_count),
                   ARENA_NEW(scratch, uint32_t, function->value_count)};
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            lives.starts[value->id] = lives.ends[value->id] = count++;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            for (uint32_t i = 0; i < value->count; i++)
                use(&lives, value->operands[i],
                    value->op == IR_PHI ? value->sources[i]->last : value);

    int *changes = ARENA_NEW(scratch, int, count + 1), live = 0, most = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block) {
            changes[lives.starts[value->id]] += words_of(value);
            changes[lives.ends[value->id]] -= words_of(value);
        }
    for (uint32_t i = 0; i < count; i++) {
        live += changes[i];
        most = live > most ? live : most;
    }
    return (uint32_t)most;
}

uint32_t ir_estimate_registers(Arena *scratch, const IrKernel *kernel)
{
    uint32_t callees = 0;
    for (uint32_t i = 1; i < kernel->functions.count; i++) {
        uint32_t live = most_live(scratch, kernel->functions.items[i]);
        callees = live > callees ? live : callees;
    }
    return most_live(scratch, kernel->entry) + callees + SPARE_REGISTERS;
}

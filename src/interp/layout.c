/*
 * Gives each value of a function a row, by linear scan, so that a warp's rows stay in the cache.
 *
 * Dominators come first in the order of blocks, so a value lives from its definition to its last
 * use, or to the end of any loop that starts between the two. That holds for irreducible flow too,
 * where a loop is just the span of a back edge.
 */
#include "interp/program.h"

typedef struct {
    Arena *arena;
    const IrFunction *function;
    InterpLayout layout;
    uint32_t first_row;
    uint32_t *next_header; /* by block: the first at or after it that heads a loop */
    uint32_t *block_end;   /* by block: the position of its terminator */
    uint32_t *last_use;    /* by value id: a position */
    uint32_t *busy_until;  /* by row, from first_row */
    uint32_t *expiring;    /* by position: a row plus 1, and more through next_expiring */
    uint32_t *next_expiring;
    InterpRowList spare;
} Scan;

/* The last block of any loop whose header is in (after, last]; 0 if there is none. */
static uint32_t end_of_loops(const Scan *scan, uint32_t after, uint32_t last)
{
    uint32_t end = 0;
    for (uint32_t header = scan->next_header[after + 1]; header <= last;
         header = scan->next_header[end + 1])
        end = scan->layout.loop_end[header];
    return end;
}

static void find_loops(Scan *scan)
{
    uint32_t count = scan->function->blocks.count, *loop_end = scan->layout.loop_end;
    IR_EACH_BLOCK (block, scan->function)
        for (unsigned i = 0; i < ir_successor_count(block); i++)
            if (block->last->targets[i]->index <= block->index)
                loop_end[block->last->targets[i]->index] = block->index;
    scan->next_header[count] = count;
    for (uint32_t index = count; index--;) {
        scan->next_header[index] = loop_end[index] ? index : scan->next_header[index + 1];
        uint32_t inner = end_of_loops(scan, index, loop_end[index]);
        if (inner > loop_end[index])
            loop_end[index] = inner;
    }
}

static void raise_to(uint32_t *bound, uint32_t position)
{
    if (position > *bound)
        *bound = position;
}

static void note_use(Scan *scan, const IrValue *value, const IrBlock *block, uint32_t position)
{
    if (value->op == IR_CONST)
        return;
    bool is_argument = value->op == IR_ARGUMENT;
    uint32_t *bound = is_argument ? &scan->busy_until[value->imm] : &scan->last_use[value->id];
    uint32_t end = end_of_loops(scan, is_argument ? 0 : value->block->index, block->index);
    scan->layout.used[value->id] = true;
    raise_to(bound, position);
    if (end)
        raise_to(bound, scan->block_end[end]);
}

static void find_last_uses(Scan *scan)
{
    uint32_t position = 0;
    IR_EACH_BLOCK (block, scan->function) {
        IR_EACH_VALUE (value, block)
            position += value->op != IR_PHI;
        scan->block_end[block->index] = position - 1;
    }
    position = 0;
    IR_EACH_BLOCK (block, scan->function)
        IR_EACH_VALUE (value, block) {
            for (uint32_t i = 0; i < value->count; i++) {
                const IrBlock *user = value->op == IR_PHI ? value->sources[i] : block;
                note_use(scan, value->operands[i], user,
                         value->op == IR_PHI ? scan->block_end[user->index] : position);
            }
            if (value->op == IR_PART) {
                IrValue **chain = &scan->layout.next_part[value->operands[0]->id];
                scan->layout.next_part[value->id] = *chain;
                *chain = value;
            }
            position += value->op != IR_PHI;
        }
}

static void give_row(Scan *scan, const IrValue *value, uint32_t position)
{
    uint32_t row =
        scan->spare.count ? scan->spare.items[--scan->spare.count] : scan->layout.row_count++;
    uint32_t end = scan->last_use[value->id];
    raise_to(&end, position);
    scan->layout.rows[value->id] = scan->first_row + row;
    scan->busy_until[row] = end;
    scan->next_expiring[row] = scan->expiring[end];
    scan->expiring[end] = row + 1;
}

static void place_value(Scan *scan, const IrValue *value, uint32_t position)
{
    InterpLayout *layout = &scan->layout;
    if (value->op == IR_CALL && layout->saved)
        for (uint32_t row = 0; row < layout->row_count; row++)
            if (scan->busy_until[row] > position)
                LIST_PUSH(scan->arena, layout->saved[value->id], scan->first_row + row);
    if (value->op == IR_ARGUMENT) {
        layout->rows[value->id] = scan->first_row + (uint32_t)value->imm;
    } else if (value->op != IR_PART) {
        if (value->type.bits)
            give_row(scan, value, position);
        for (IrValue *part = layout->next_part[value->id]; part; part = layout->next_part[part->id])
            give_row(scan, part, position);
    }
}

/* Rows are freed only after a step's results have theirs: no result shares one with an operand. */
static void assign_rows(Scan *scan)
{
    uint32_t position = 0;
    IR_EACH_BLOCK (block, scan->function)
        IR_EACH_VALUE (value, block) {
            place_value(scan, value, position);
            if (value->op == IR_PHI)
                continue;
            for (uint32_t row = scan->expiring[position++]; row; row = scan->next_expiring[row - 1])
                LIST_PUSH(scan->arena, scan->spare, row - 1);
        }
}

InterpLayout interp_lay_out(Arena *scratch, const IrFunction *function, uint32_t first_row,
                            bool saves)
{
    size_t values = function->value_count, blocks = function->blocks.count;
    size_t rows = values + function->arguments.count;
    Scan scan = {
        .arena = scratch,
        .function = function,
        .layout = {.rows = ARENA_NEW(scratch, uint32_t, values),
                   .used = ARENA_NEW(scratch, bool, values),
                   .next_part = ARENA_NEW(scratch, IrValue *, values),
                   .saved = saves ? ARENA_NEW(scratch, InterpRowList, values) : NULL,
                   .loop_end = ARENA_NEW(scratch, uint32_t, blocks),
                   .row_count = function->arguments.count},
        .first_row = first_row,
        .next_header = ARENA_NEW(scratch, uint32_t, blocks + 1),
        .block_end = ARENA_NEW(scratch, uint32_t, blocks),
        .last_use = ARENA_NEW(scratch, uint32_t, values),
        .busy_until = ARENA_NEW(scratch, uint32_t, rows),
        .expiring = ARENA_NEW(scratch, uint32_t, values),
        .next_expiring = ARENA_NEW(scratch, uint32_t, rows),
    };
    find_loops(&scan);
    find_last_uses(&scan);
    assign_rows(&scan);
    return scan.layout;
}

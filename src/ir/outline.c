/*
 * Cuts a long function into calls of shorter ones. Several of LLVM's passes take time that grows
 * with the square of a function's length, and a call now and then costs nothing to speak of.
 *
 * A piece is a range of blocks that is entered only at its first and left only from its last. What
 * it reads from before becomes its arguments, and what is read after it, its results.
 */
#include "ir/builder.h"
#include "ir/passes.h"

enum { LONGEST = 8 }; /* a piece, in units of the size asked for */

typedef struct {
    IrFunction *function;
    IrValue *call;
    IrBlock *first, *last;
    IrValueList inputs, outputs;
} Piece;

typedef struct {
    IrFunction *function;
    Piece **owners;  /* by block */
    IrValue **parts; /* by value id: what stands for it outside its piece */
} Outliner;

static void split_at(IrFunction *function, IrValue *value)
{
    IrBlock *block = value->block, *rest = ir_split_after(function, value);
    ir_jump(&(IrBuilder){function, block, NULL, value->location}, rest);
}

/* Puts an edge of its own after every block's phis, and at intervals in long blocks. */
static void make_seams(IrFunction *function, uint32_t size)
{
    IR_EACH_BLOCK (block, function) {
        uint32_t length = 0;
        for (IrValue *value = block->first; value->next; value = value->next)
            if ((value->op == IR_PHI || ++length >= size / 4) && value->next->op != IR_PHI &&
                value->next->op != IR_PART) {
                split_at(function, value);
                break;
            }
    }
    ir_analyse_loops(function);
}

/* The last block of the shortest piece of at least `size` values that starts at `first`; or NULL.
 */
static IrBlock *find_end(const IrFunction *function, const IrBlock *first, uint32_t size)
{
    uint32_t reach = 0, length = 0;
    if (first->predecessors.count != 1 || first->first->op == IR_PHI)
        return NULL;
    for (uint32_t i = first->index; i < function->blocks.count && length < LONGEST * size; i++) {
        IrBlock *block = function->blocks.items[i];
        IR_EACH_VALUE (value, block) {
            if (value->op == IR_ARGUMENT)
                return NULL;
            length++;
        }
        if (!ir_dominates(first, block) || !ir_successor_count(block))
            return NULL;
        if (length >= size && reach <= i && block->loop == first->loop &&
            block->last->op == IR_JUMP)
            return block;
        for (unsigned s = 0; s < ir_successor_count(block); s++) {
            uint32_t target = block->last->targets[s]->index;
            if (target <= first->index)
                return NULL;
            reach = target > reach ? target : reach;
        }
    }
    return NULL;
}

/* Puts a block with the call in the piece's place. Its blocks are then unreachable. */
static void replace_with_call(IrModule *module, IrFunction *function, Piece *piece)
{
    IrBuilder builder = {function, ir_block_create(function), NULL, piece->first->first->location};
    IrValue *entering = piece->first->predecessors.items[0]->last;
    IrBlock *after = piece->last->last->targets[0];
    piece->function = ir_function_create(module, function->name);
    piece->call = ir_emit(&builder, IR_CALL, IR_VOID, 0, NULL);
    piece->call->callee = piece->function;
    ir_jump(&builder, after);
    entering->targets[entering->targets[0] != piece->first] = builder.block;
    ir_rename_source(after, piece->last, builder.block);
    ir_remove(piece->last->last);
}

/* The value as `user` can see it: NULL for the function itself, or a piece. */
static IrValue *reach_value(const Outliner *outliner, Piece *user, IrValue *value)
{
    IrFunction *function = outliner->function;
    Piece *owner = value->block ? outliner->owners[value->block->index] : user;
    if (owner == user)
        return value;
    if (owner) {
        IrValue **part = &outliner->parts[value->id];
        if (!*part) {
            IrBuilder builder = {function, owner->call->block, owner->call->block->last,
                                 value->location};
            *part = ir_part(&builder, owner->call, value->type, owner->outputs.count);
            LIST_PUSH(function->arena, owner->outputs, value);
            LIST_PUSH(function->arena, owner->function->results, value->type);
        }
        value = *part;
    }
    if (!user)
        return value;
    uint32_t index = 0;
    while (index < user->inputs.count && user->inputs.items[index] != value)
        index++;
    if (index == user->inputs.count) {
        LIST_PUSH(function->arena, user->inputs, value);
        LIST_PUSH(function->arena, user->function->arguments, value->type);
    }
    IrBuilder builder = {function, user->first, user->first->first, value->location};
    return ir_leaf(&builder, IR_ARGUMENT, value->type, index);
}

static void move_out(IrFunction *function, Piece *piece)
{
    piece->call->operands = piece->inputs.items;
    piece->call->count = piece->inputs.count;
    ir_emit(&(IrBuilder){.function = function, .block = piece->last}, IR_RETURN, IR_VOID,
            piece->outputs.count, piece->outputs.items);
    IrBlockList blocks = {function->blocks.items + piece->first->index,
                          piece->last->index + 1 - piece->first->index, 0};
    IrFunction range = {.blocks = blocks, .value_count = function->value_count};
    uint32_t offset = piece->first->index;
    for (uint32_t i = 0; i < blocks.count; i++)
        blocks.items[i]->index -= offset;
    ir_copy_body(piece->function, &range);
    for (uint32_t i = 0; i < blocks.count; i++)
        blocks.items[i]->index += offset;
}

void ir_outline(IrModule *module, IrFunction *function, uint32_t size)
{
    make_seams(function, size);
    uint32_t count = function->blocks.count;
    Outliner outliner = {function, ARENA_NEW(function->arena, Piece *, 2 * (size_t)count),
                         ARENA_NEW(function->arena, IrValue *, function->value_count)};
    LIST(Piece *) pieces = {0};
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *first = function->blocks.items[i], *last = find_end(function, first, size);
        if (!last)
            continue;
        Piece *piece = ARENA_NEW(function->arena, Piece, 1);
        *piece = (Piece){.first = first, .last = last};
        LIST_PUSH(function->arena, pieces, piece);
        for (; i < last->index; i++)
            outliner.owners[i] = piece;
        outliner.owners[i] = piece;
    }
    for (uint32_t i = pieces.count; i--;)
        replace_with_call(module, function, pieces.items[i]);
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            for (uint32_t i = 0; i < value->count; i++)
                value->operands[i] =
                    reach_value(&outliner, outliner.owners[block->index], value->operands[i]);
    for (uint32_t i = 0; i < pieces.count; i++)
        move_out(function, pieces.items[i]);
    ir_analyse_loops(function);
}

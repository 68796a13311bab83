/* Turns the functions of a kernel into steps, in the order of their blocks. */
#include "interp/program.h"

enum { RECENT_CONSTANTS = 1024 };

typedef struct {
    Arena *arena;
    InterpProgram *program;
    LIST(InterpStep) steps;
    LIST(uint64_t) constants;
    uint32_t recent[RECENT_CONSTANTS]; /* by hash: a constant's index plus 1 */

    /* Of the function at hand. */
    const IrFunction *function;
    InterpLayout layout;
    uint32_t *starts, *repeats; /* by block: its first step, and its loop's INTERP_REPEAT */
    const InterpEdge **writer;  /* by row, from the function's first: the last edge to write it */
    LIST(uint32_t) open_headers;
    uint32_t most_saved;
} Decoder;

static InterpOperand constant_operand(Decoder *decoder, uint64_t bits)
{
    uint32_t *recent = &decoder->recent[(bits * 0x9e3779b97f4a7c15U >> 40) % RECENT_CONSTANTS];
    if (!*recent || decoder->constants.items[*recent - 1] != bits) {
        LIST_PUSH(decoder->arena, decoder->constants, bits);
        *recent = decoder->constants.count;
    }
    return (*recent - 1) * 2 + 1;
}

static InterpOperand operand_of(Decoder *decoder, const IrValue *value)
{
    return value->op == IR_CONST ? constant_operand(decoder, value->imm)
                                 : decoder->layout.rows[value->id] * 2;
}

static void need_transfers(InterpProgram *program, uint32_t count)
{
    if (count > program->transfer_count)
        program->transfer_count = count;
}

static void decode_moves(Decoder *decoder, InterpEdge *edge, const IrBlock *from, const IrBlock *to)
{
    uint32_t first_row = decoder->program->functions[decoder->function->index].first_row;
    IR_EACH_PHI (phi, to) {
        InterpMove move = {decoder->layout.rows[phi->id],
                           operand_of(decoder, ir_phi_input(phi, from))};
        if (move.from == move.to * 2)
            continue;
        if (move.from % 2 == 0 && decoder->writer[move.from / 2 - first_row] == edge)
            edge->overlaps = true;
        decoder->writer[move.to - first_row] = edge;
        LIST_PUSH(decoder->arena, edge->moves, move);
    }
    need_transfers(decoder->program, edge->moves.count);
}

/* Their targets are set by link_edges(), once every block has its steps. */
static const InterpEdge *decode_edges(Decoder *decoder, const IrBlock *block)
{
    InterpEdge *edges = ARENA_NEW(decoder->arena, InterpEdge, ir_successor_count(block));
    for (unsigned i = 0; i < ir_successor_count(block); i++)
        decode_moves(decoder, &edges[i], block, block->last->targets[i]);
    return edges;
}

static const InterpLists *decode_lists(Decoder *decoder, const IrValue *value)
{
    const InterpLayout *layout = &decoder->layout;
    InterpLists *lists = ARENA_NEW(decoder->arena, InterpLists, 1);
    lists->operands = ARENA_NEW(decoder->arena, InterpOperand, value->count);
    for (uint32_t i = 0; i < value->count; i++)
        lists->operands[i] = operand_of(decoder, value->operands[i]);
    for (IrValue *part = layout->next_part[value->id]; part; part = layout->next_part[part->id])
        LIST_PUSH(decoder->arena, lists->parts,
                  (InterpPart){(uint32_t)part->imm, layout->rows[part->id]});
    if (layout->saved)
        lists->saved = layout->saved[value->id];
    if (lists->saved.count > decoder->most_saved)
        decoder->most_saved = lists->saved.count;
    lists->frame_size = decoder->function->frame_size;
    need_transfers(decoder->program, value->count);
    return lists;
}

/* A loop that carries no value and changes nothing ends only if another thread writes. */
static bool only_waits(const Decoder *decoder)
{
    if (!decoder->open_headers.count)
        return false;
    enum { MOST_BLOCKS = 8 };
    uint32_t header = decoder->open_headers.items[decoder->open_headers.count - 1];
    uint32_t last = decoder->layout.loop_end[header];
    if (last - header >= MOST_BLOCKS)
        return false;
    for (uint32_t index = header; index <= last; index++)
        IR_EACH_VALUE (value, decoder->function->blocks.items[index])
            if ((value->op == IR_PHI && index == header) ||
                (ir_op_is(value->op, OP_EFFECT) && !ir_op_is(value->op, OP_ENDS)))
                return false;
    return true;
}

/* A fence counts because programs spin on plain loads with a fence between them. */
static bool polls(const Decoder *decoder, const IrValue *value)
{
    if (decoder->function->is_kernel && !decoder->open_headers.count)
        return false;
    if (value->op == IR_LOAD)
        return value->access.order != IR_ORDER_PLAIN || only_waits(decoder);
    return value->op == IR_FENCE || (value->op == IR_ATOMIC && decoder->layout.used[value->id]);
}

static void decode_value(Decoder *decoder, const IrValue *value)
{
    InterpStep step = {.op = (uint16_t)value->op,
                       .bits = (uint8_t)value->type.bits,
                       .polls = polls(decoder, value),
                       .result = decoder->layout.rows[value->id],
                       .value = value};
    for (uint32_t i = 0; value->count && i < 3; i++)
        step.operands[i] = operand_of(decoder, value->operands[i < value->count ? i : 0]);
    if (value->count)
        step.from = (uint8_t)value->operands[value->count - 1]->type.bits;
    if (ir_op_is(value->op, OP_LANEWISE))
        step.lanewise = interp_lanewise(value->op, step.bits, step.from);
    else if (value->op == IR_JUMP || value->op == IR_BRANCH)
        step.edges = decode_edges(decoder, value->block);
    else if (ir_op_info[value->op].operands < 0 || decoder->layout.next_part[value->id])
        step.lists = decode_lists(decoder, value);
    decoder->program->polls |= step.polls;
    decoder->program->calls |= value->op == IR_CALL;
    LIST_PUSH(decoder->arena, decoder->steps, step);
}

static void close_loops(Decoder *decoder, const IrBlock *block)
{
    while (decoder->open_headers.count) {
        uint32_t header = decoder->open_headers.items[decoder->open_headers.count - 1];
        if (decoder->layout.loop_end[header] != block->index)
            return;
        decoder->open_headers.count--;
        decoder->repeats[header] = decoder->steps.count;
        decoder->program->loops = true;
        LIST_PUSH(decoder->arena, decoder->steps,
                  (InterpStep){.op = INTERP_REPEAT,
                               .header = decoder->starts[header],
                               .value = block->last});
    }
}

static bool decode_block(Decoder *decoder, const IrBlock *block, Diagnostic *why)
{
    decoder->starts[block->index] = decoder->steps.count;
    if (decoder->layout.loop_end[block->index])
        LIST_PUSH(decoder->arena, decoder->open_headers, block->index);
    IR_EACH_VALUE (value, block) {
        if (value->op > IR_TRAP || value->op == IR_GET || value->op == IR_SET || value->type.lanes)
            return diagnostic_set(why, "%s: the interpreter cannot run this form of '%s'",
                                  decoder->function->name, ir_op_info[value->op].text);
        if (value->op != IR_PHI && value->op != IR_PART && value->op != IR_ARGUMENT)
            decode_value(decoder, value);
    }
    close_loops(decoder, block);
    return true;
}

static void link_edges(Decoder *decoder, uint32_t start)
{
    for (uint32_t index = start; index < decoder->steps.count; index++) {
        const InterpStep *step = &decoder->steps.items[index];
        if (step->op != IR_JUMP && step->op != IR_BRANCH)
            continue;
        const IrBlock *block = step->value->block;
        for (unsigned i = 0; i < ir_successor_count(block); i++) {
            uint32_t target = step->value->targets[i]->index;
            ((InterpEdge *)step->edges)[i].target =
                target > block->index ? decoder->starts[target] : decoder->repeats[target];
        }
    }
}

static bool decode_function(Decoder *decoder, const IrFunction *function, Diagnostic *why)
{
    InterpProgram *program = decoder->program;
    uint32_t start = decoder->steps.count;
    program->functions[function->index] = (InterpFunction){function, start, program->row_count};
    decoder->function = function;
    decoder->layout = interp_lay_out(decoder->arena, function, program->row_count,
                                     program->kernel->recurses && !function->is_kernel);
    decoder->starts = ARENA_NEW(decoder->arena, uint32_t, function->blocks.count);
    decoder->repeats = ARENA_NEW(decoder->arena, uint32_t, function->blocks.count);
    decoder->writer = ARENA_NEW(decoder->arena, const InterpEdge *, decoder->layout.row_count);
    decoder->most_saved = 0;
    IR_EACH_BLOCK (block, function)
        if (!decode_block(decoder, block, why))
            return false;
    link_edges(decoder, start);
    program->row_count += decoder->layout.row_count;
    program->stack_words += 1 + decoder->most_saved;
    if (function->frame_align > program->frame_align)
        program->frame_align = function->frame_align;
    return true;
}

const InterpProgram *interp_decode(Arena *arena, const IrKernel *kernel, Diagnostic *why)
{
    if (kernel->unsupported) {
        diagnostic_set(why, "%s", kernel->unsupported);
        return NULL;
    }
    InterpProgram *program = ARENA_NEW(arena, InterpProgram, 1);
    program->kernel = kernel;
    program->functions = ARENA_NEW(arena, InterpFunction, kernel->module->functions.count);
    program->frame_align = 16;
    Decoder decoder = {.arena = arena, .program = program};
    for (uint32_t i = 0; i < kernel->functions.count; i++)
        if (!decode_function(&decoder, kernel->functions.items[i], why))
            return NULL;
    program->steps = decoder.steps.items;
    program->step_count = decoder.steps.count;
    program->constants = ARENA_NEW(arena, InterpRow, decoder.constants.count);
    for (uint32_t i = 0; i < decoder.constants.count; i++)
        for (unsigned lane = 0; lane < IR_WARP_SIZE; lane++)
            program->constants[i][lane] = decoder.constants.items[i];
    return program;
}

bool interp_may_wait(const InterpProgram *program)
{
    return program->polls && program->loops;
}

uint32_t interp_thread_cost(const InterpProgram *program)
{
    return program->loops || program->calls ? UINT32_MAX : program->step_count;
}

/* Kernels run on one core, so nothing here takes a lock. */
#include "tools/debug/blocks.h"

#include "device/guard.h"
#include "device/kernel.h"
#include "ir/helpers.h"
#include "tools/debug/board.h"
#include "tools/debug/units.h"

#include <stdlib.h>

volatile Board heddle_debug_board;
static Block *resident;

_Noreturn static void fail_for_memory(void)
{
    guard_fail(CUDA_ERROR_OUT_OF_MEMORY, "out of memory", NULL);
}

Block *blocks_start(InterpMachine *machine)
{
    Block *block = calloc(1, sizeof *block + (machine->thread_count * sizeof(Thread)));
    if (!block)
        fail_for_memory();
    *block = (Block){.next = resident,
                     .machine = machine,
                     .context = machine->launch->owner,
                     .grid_id = machine->launch->grid_id,
                     .number = machine->next_block - 1};
    resident = block;
    for (Block *other = resident; other; other = other->next)
        if (other->grid_id == block->grid_id)
            other->started = block->number + 1;
    block->thread_count = machine->thread_count;
    return block;
}

void blocks_end(Block *block)
{
    Block **link = &resident;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    for (uint32_t i = 0; i < block->thread_count; i++)
        free(block->threads[i].frames);
    free(block);
    if (!resident)
        heddle_debug_board.kernel = 0;
}

Block *blocks_first(void)
{
    return resident;
}

Block *blocks_find(uint64_t grid_id, uint64_t number)
{
    Block *block = resident;
    while (block && (block->grid_id != grid_id || block->number != number))
        block = block->next;
    return block;
}

bool blocks_thread_lives(const Block *block, uint32_t thread)
{
    return block->machine->warps[thread / IR_WARP_SIZE].alive >> thread % IR_WARP_SIZE & 1;
}

static void push(Thread *thread, Frame frame)
{
    if (thread->depth == thread->capacity) {
        uint32_t capacity = (2 * thread->capacity) + 4;
        Frame *frames = realloc(thread->frames, capacity * sizeof *frames);
        if (!frames)
            fail_for_memory();
        thread->frames = frames;
        thread->capacity = capacity;
    }
    thread->frames[thread->depth++] = frame;
}

bool blocks_follow(Block *block, const InterpGroup *group, Event *event)
{
    const IrValue *mark = group->step->value;
    if (mark->imm != IR_HELPER_MARK || mark->operands[1]->imm < IR_MARK_ENTER)
        return false;
    uint32_t id = (uint32_t)mark->operands[2]->imm;
    if (id != block->unit_id) {
        block->unit_id = id;
        block->unit = units_find(id);
    }
    if (!block->unit)
        return false;
    uint64_t entry = mark->operands[3]->imm;
    event->kind = (IrMark)mark->operands[1]->imm;
    EACH_LANE (lane, group->lanes) {
        Thread *thread = &block->threads[group->warp->first_thread + lane];
        if (event->kind == IR_MARK_ENTER)
            push(thread, (Frame){.function = &block->unit->functions[entry],
                                 .variables = interp_listed_input(group, 0)[lane]});
        Frame *frame = &thread->frames[thread->depth - 1];
        event->site = frame->site =
            frame->function->sites + (event->kind == IR_MARK_ENTER ? 0 : entry * MIRROR_SITE_SIZE);
        thread->depth -= event->kind == IR_MARK_LEAVE;
    }
    return true;
}

void blocks_describe_launch(const Block *block)
{
    const IrLaunch *launch = block->machine->launch;
    const Kernel *kernel = (const Kernel *)((const char *)launch - offsetof(Kernel, launch));
    heddle_debug_board.kernel = (uintptr_t)kernel->function->name;
    heddle_debug_board.grid_id = launch->grid_id;
    for (int axis = 0; axis < 3; axis++) {
        heddle_debug_board.grid_size[axis] = launch->grid[axis];
        heddle_debug_board.block_size[axis] = launch->block[axis];
    }
    heddle_debug_board.block = block->number;
    heddle_debug_board.thread = heddle_debug_board.places = 0;
}

void blocks_describe(const Block *block, uint32_t thread)
{
    static uint64_t places[INTERP_MAX_WARPS * IR_WARP_SIZE];
    for (uint32_t i = 0; i < block->thread_count; i++) {
        const Thread *other = &block->threads[i];
        places[i] = !blocks_thread_lives(block, i) ? BOARD_EXITED
                    : other->depth                 ? (uintptr_t)other->frames[other->depth - 1].site
                                                   : BOARD_NOT_STARTED;
    }
    blocks_describe_launch(block);
    heddle_debug_board.thread = thread;
    heddle_debug_board.places = (uintptr_t)places;
    units_bind(block->machine, thread);
}

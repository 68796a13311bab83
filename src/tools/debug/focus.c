/*
 * The kernel runs in one of three ways.
 *
 *   free       A warp that reaches a breakpoint is held. When the block's others have caught up,
 *              the puppet visits it for each thread, and gdb decides whether to stop.
 *   following  gdb is stepping. Each warp of the block goes one site at a time, the puppet copies
 *              the focus, and no other thread meets a breakpoint.
 *   seeking    The user has chosen another thread. If it has not started, its block runs to the
 *              line of the last focus. Other blocks wait, if they can, so that one can go back.
 */
#include "tools/debug/focus.h"

#include "tools/debug/board.h"

enum {
    CATCH_UP_ROUNDS = 4, /* the others may be waiting for the warp that is held */
    MOST_WAITING_BLOCKS = 32,
    PATIENT_TRIPS = 1024, /* of loops that read what others write; more may be a wait */
};

static struct {
    enum { FREE, FOLLOWING, SEEKING } way;
    Block *block; /* may be NULL */
    uint32_t thread;

    bool has_moved; /* since the puppet did */
    Event event;
    uint64_t result;

    uint64_t grid_id; /* these are for seeking */
    const char *goal;
    bool is_stalled; /* some block has polled, so none may be kept waiting */
} focus;

static volatile Board *const board = &heddle_debug_board;

static bool includes(const InterpGroup *group, uint64_t thread)
{
    uint64_t lane = thread - group->warp->first_thread;
    return lane < IR_WARP_SIZE && group->lanes >> lane & 1;
}

static bool is_sought(const Block *block)
{
    return block->grid_id == focus.grid_id && block->number == board->wanted_block;
}

static bool has_index(const volatile BoardBreakpoint *breakpoint, const InterpGroup *group,
                      uint32_t lane)
{
    for (int i = 0; i < 6; i++) {
        uint64_t index =
            i < 3 ? group->warp->thread_index[i][lane] : group->machine->block_index[i - 3];
        if (breakpoint->indices[i] != UINT64_MAX && breakpoint->indices[i] != index)
            return false;
    }
    return true;
}

static uint32_t lanes_to_visit(const InterpGroup *group, const char *site)
{
    uint32_t lanes = 0;
    bool is_listed = false;
    for (uint64_t i = 0; i < board->breakpoint_count; i++) {
        const volatile BoardBreakpoint *breakpoint = &board->breakpoints[i];
        if (breakpoint->address != (uintptr_t)site)
            continue;
        is_listed = true;
        EACH_LANE (lane, breakpoint->once_for_warp ? group->lanes & -group->lanes : group->lanes)
            lanes |= (uint32_t)has_index(breakpoint, group, lane) << lane;
    }
    return is_listed ? lanes : group->lanes;
}

static void note_while_seeking(const Block *block, const InterpGroup *group, Event event)
{
    if (!is_sought(block) || event.kind == IR_MARK_LEAVE)
        return;
    bool is_at_goal = !focus.goal || event.site == focus.goal;
    if (includes(group, board->wanted_thread)) {
        bool is_at_end =
            event.kind == IR_MARK_LAST_LINE && block->threads[board->wanted_thread].depth == 1;
        focus.has_moved = is_at_goal || is_at_end;
    }
    group->warp->is_held = is_at_goal || (focus.has_moved && includes(group, board->wanted_thread));
}

void focus_note(Block *block, const InterpGroup *group, Event event)
{
    InterpWarp *warp = group->warp;
    if (focus.way == SEEKING) {
        note_while_seeking(block, group, event);
    } else if (focus.way == FOLLOWING && block == focus.block) {
        warp->is_held = true;
        if (includes(group, focus.thread)) {
            focus.has_moved = true;
            focus.event = event;
            focus.result = interp_listed_input(group, 0)[focus.thread % IR_WARP_SIZE];
        }
    } else if (focus.way == FREE && event.kind != IR_MARK_LEAVE &&
               mirror_has_breakpoint(event.site)) {
        uint32_t lanes = lanes_to_visit(group, event.site);
        block->pending[warp->first_thread / IR_WARP_SIZE] = lanes;
        warp->is_held = true;
    }
}

/* ---- Holding warps ---- */

static void release(Block *block, uint32_t warp)
{
    block->machine->warps[warp].is_held = false;
    block->pending[warp] = 0;
}

static void release_all(Block *block)
{
    for (uint32_t i = 0; i < block->machine->warp_count; i++)
        release(block, i);
    block->rounds = 0;
}

static bool any_can_run(const Block *block)
{
    const InterpMachine *machine = block->machine;
    for (uint32_t i = 0; i < machine->warp_count; i++)
        if (interp_runnable(&machine->warps[i]) && !machine->warps[i].is_held)
            return true;
    return false;
}

static bool polls(const Block *block)
{
    return block->machine->spins || block->machine->polling_trips > PATIENT_TRIPS;
}

static bool are_catching_up(Block *block)
{
    return any_can_run(block) && block->rounds++ < CATCH_UP_ROUNDS;
}

/* Lets a thread go on: with its warp alone, unless it waits for the others. */
static void urge(Block *block, uint32_t thread)
{
    if (interp_runnable(&block->machine->warps[thread / IR_WARP_SIZE]) && !polls(block))
        release(block, thread / IR_WARP_SIZE);
    else if (!any_can_run(block) || polls(block))
        release_all(block);
}

/* ---- Moving the puppet ---- */

static const Thread *take_focus(Block *block, uint32_t thread)
{
    focus.block = block;
    focus.thread = thread;
    focus.has_moved = false;
    blocks_describe(block, thread);
    return &block->threads[thread];
}

/* After the puppet has stood somewhere, and gdb has let it go. */
static void choose_way(void)
{
    const Thread *thread = focus.block ? &focus.block->threads[focus.thread] : NULL;
    bool is_awaited = thread && thread->depth && puppet_is_awaited(thread->frames, thread->depth);
    focus.way = is_awaited && !board->is_wanted ? FOLLOWING : FREE;
    if (focus.way == FOLLOWING)
        release_all(focus.block);
}

static void answer(BoardAnswer outcome)
{
    board->answer = outcome;
    board->is_wanted = false;
    const Thread *thread = focus.block ? take_focus(focus.block, focus.thread) : &(Thread){0};
    puppet_answer(thread->frames, thread->depth);
    choose_way();
}

static void answer_with(Block *block)
{
    uint32_t thread = (uint32_t)board->wanted_thread;
    block->pending[thread / IR_WARP_SIZE] = 0;
    take_focus(block, thread);
    answer(BOARD_FOUND);
}

static void start_seeking(const Block *running)
{
    Block *block = blocks_find(board->grid_id, board->wanted_block);
    uint32_t thread = (uint32_t)board->wanted_thread;
    if (!block && running->grid_id == board->grid_id && board->wanted_block < running->started) {
        answer(BOARD_BLOCK_ENDED);
    } else if (block && !blocks_thread_lives(block, thread)) {
        answer(BOARD_THREAD_EXITED);
    } else if (block && block->threads[thread].depth) {
        answer_with(block);
    } else {
        const Thread *last = focus.block ? &focus.block->threads[focus.thread] : &(Thread){0};
        focus.goal = last->depth ? last->frames[last->depth - 1].site : NULL;
        focus.grid_id = board->grid_id;
        focus.has_moved = focus.is_stalled = false;
        focus.way = SEEKING;
    }
}

/* ---- The three ways ---- */

typedef enum { RUN, WAIT, AGAIN } Verdict;

static Verdict make_room(Block *block, bool has_room)
{
    /* The blocks of a kernel that launches others cannot be set aside at will. */
    if (has_room && !focus.is_stalled && !block->machine->program->kernel->calls_runtime)
        return WAIT;
    release_all(block);
    return RUN;
}

static Verdict seek(Block *block)
{
    focus.is_stalled |= polls(block);
    if (!board->is_wanted) {
        focus.way = FREE;
        return AGAIN;
    }
    if (!is_sought(block)) {
        uint32_t earlier = 0;
        for (const Block *other = block->next; other; other = other->next)
            earlier++;
        return make_room(block, earlier < MOST_WAITING_BLOCKS ||
                                    blocks_find(focus.grid_id, board->wanted_block));
    }
    if (!blocks_thread_lives(block, (uint32_t)board->wanted_thread))
        answer(BOARD_THREAD_EXITED);
    else if (focus.has_moved && !are_catching_up(block))
        answer_with(block);
    else if (!focus.has_moved)
        urge(block, (uint32_t)board->wanted_thread);
    return focus.way == SEEKING ? RUN : AGAIN;
}

static Verdict follow(Block *block)
{
    if (block != focus.block) {
        focus.is_stalled = polls(focus.block);
        return make_room(block, true);
    }
    if (!focus.has_moved) {
        urge(block, focus.thread);
        return RUN;
    }
    if (are_catching_up(block))
        return RUN;
    const Thread *thread = take_focus(block, focus.thread);
    if (focus.event.kind == IR_MARK_LEAVE)
        puppet_return(focus.event.site, focus.result);
    else
        puppet_advance(thread->frames, thread->depth);
    choose_way();
    return AGAIN;
}

static Verdict run_freely(Block *block)
{
    uint32_t count = block->machine->warp_count, warp = 0;
    while (warp < count && !block->machine->warps[warp].is_held)
        warp++;
    if (warp < count && are_catching_up(block))
        return RUN;
    while (warp < count && !block->pending[warp])
        warp++;
    if (warp == count) {
        release_all(block);
        return RUN;
    }
    uint32_t number = (warp * IR_WARP_SIZE) + interp_first_lane(block->pending[warp]);
    block->pending[warp] &= block->pending[warp] - 1;
    const Thread *thread = &block->threads[number];
    if (mirror_has_breakpoint(thread->frames[thread->depth - 1].site)) {
        take_focus(block, number);
        puppet_become(thread->frames, thread->depth, MIRROR_LINE);
        choose_way();
    }
    return AGAIN;
}

bool focus_steer(Block *block)
{
    if (!board->kernel || (!focus.block && focus.way == FREE))
        blocks_describe_launch(block);
    Verdict verdict = AGAIN;
    while (verdict == AGAIN) {
        if (board->is_wanted && focus.way != SEEKING)
            start_seeking(block);
        else
            verdict = (focus.way == FREE      ? run_freely
                       : focus.way == SEEKING ? seek
                                              : follow)(block);
    }
    return verdict == RUN;
}

void focus_forget(const Block *block)
{
    if (focus.way == SEEKING && is_sought(block)) {
        focus.block = focus.block == block ? NULL : focus.block;
        answer(BOARD_THREAD_EXITED);
    }
    if (focus.block != block)
        return;
    focus.block = NULL;
    if (focus.way == FOLLOWING)
        focus.way = FREE;
}

void focus_show_fault(Block *block, uint32_t thread)
{
    const Thread *culprit = take_focus(block, thread);
    board->is_wanted = false;
    puppet_become(culprit->frames, culprit->depth, MIRROR_TRAP);
    while (board->is_wanted) {
        Block *other = blocks_find(block->grid_id, board->wanted_block);
        if (other && other->threads[board->wanted_thread].depth)
            answer_with(other);
        else
            answer(BOARD_KERNEL_FAILED);
    }
    focus.way = FREE;
}

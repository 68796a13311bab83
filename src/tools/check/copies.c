/*
 * cp.async. The bytes move at once, but to the checker they are in flight until their thread waits,
 * and count as written by it then. So a reader needs that wait and, if it is another thread, a
 * barrier after it.
 */
#include "tools/check/grid.h"

#include "ir/marks.h"

enum { WORD = 4, THREAD_BITS = 10, THREAD_MASK = (1 << THREAD_BITS) - 1 };

static void set_in_flight(Block *block, const Copy *copy, uint32_t who)
{
    for (uint32_t at = copy->offset; at < copy->offset + copy->size; at += WORD)
        block->in_flight[at / WORD] = who;
}

static void land(Block *block, const Copy *copy)
{
    set_in_flight(block, copy, 0);
    block->copy_count--;
}

static void report(const Access *access, uint32_t lane, uint32_t who)
{
    const Grid *grid = access->block->grid;
    const InterpStep *step = access->group->step,
                     *copy = grid->sites.items[who >> THREAD_BITS].step;
    RecordFinding *finding =
        grid_report(grid, KIND_RACE, MAP_KEY(grid_step_key(step), grid_step_key(copy)), 1);
    if (!finding)
        return;
    char text[2 * OBJECT_TEXT];
    int64_t offset = (int64_t)(access->places[lane] - access->target.start);
    findings_say(finding, "a thread %s %s while an asynchronous copy may still be writing it.",
                 step->op == IR_LOAD ? "reads" : "writes",
                 grid_describe_bytes(grid, access->target.tag, offset, access->size, text));
    grid_add_lane(finding, step->op == IR_LOAD ? "Read" : "Written", access->group, lane);
    grid_add_thread(finding, "Copy started", grid, copy, access->block->number, who & THREAD_MASK);
    grid_add_declaration(finding, grid, grid_narrow(grid, access->target.tag, &offset));
    grid_publish(finding, "__syncthreads() does not wait for asynchronous copies: commit them and "
                          "wait (__pipeline_wait_prior), and call __syncthreads() after that.");
}

static void check_lane(const Access *access, uint32_t lane, bool is_copy)
{
    uint32_t offset = (uint32_t)(access->places[lane] - access->target.base);
    uint32_t thread = access->group->warp->first_thread + lane;
    for (uint32_t at = offset; at < offset + access->size; at += WORD) {
        uint32_t who = access->block->in_flight[at / WORD];
        if (who && (!is_copy || (who & THREAD_MASK) != thread)) {
            report(access, lane, who);
            return;
        }
    }
}

static void start(const Access *access, uint32_t lane)
{
    Block *block = access->block;
    Warp *warp = warp_of(block, access->group->warp);
    if (!block->in_flight)
        block->in_flight = map_allocate(block->machine->shared_limit / WORD, sizeof(uint32_t));
    Copy copy = {(uint32_t)(access->places[lane] - access->target.base), access->size,
                 site_of(block->grid, access->group->step),
                 access->group->warp->first_thread + lane, warp->commits[lane]};
    set_in_flight(block, &copy, copy.site << THREAD_BITS | copy.thread);
    MAP_PUSH(warp->copies, copy);
    block->copy_count++;
}

/* Those tied to an mbarrier land when a thread first waits at it. Its clock orders the rest. */
static void land_at_barrier(Block *block, uint32_t barrier)
{
    CopyList *copies = &block->at_barriers;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < copies->count; i++)
        if (copies->items[i].group == barrier)
            land(block, &copies->items[i]);
        else
            copies->items[kept++] = copies->items[i];
    copies->count = kept;
}

void copies_access(const Access *access)
{
    Block *block = access->block;
    const InterpStep *step = access->group->step;
    uint32_t copying = warp_of(block, access->group->warp)->copying & access->lanes;
    EACH_LANE (lane, block->copy_count ? access->lanes : 0) {
        if (step->op == IR_LOAD && step->value->access.order == IR_ORDER_ACQUIRE)
            land_at_barrier(block, (uint32_t)(access->places[lane] - access->target.base));
        check_lane(access, lane, copying >> lane & 1);
    }
    EACH_LANE (lane, copying)
        start(access, lane);
}

static void complete(const InterpGroup *group, IrMark mark, uint32_t allowed)
{
    Block *block = block_of(group->machine);
    Warp *warp = warp_of(block, group->warp);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < warp->copies.count; i++) {
        Copy copy = warp->copies.items[i];
        uint32_t lane = copy.thread % IR_WARP_SIZE;
        if (!(group->lanes >> lane & 1) ||
            (mark == IR_MARK_COPY_WAIT && warp->commits[lane] - copy.group <= allowed)) {
            warp->copies.items[kept++] = copy;
            continue;
        }
        races_rewrite(block, &copy);
        copy.group = (uint32_t)(interp_input(group, 0)[lane] - (uintptr_t)group->machine->shared);
        if (mark == IR_MARK_COPY_WAIT)
            land(block, &copy);
        else
            MAP_PUSH(block->at_barriers, copy);
    }
    warp->copies.count = kept;
}

void copies_mark(const InterpGroup *group, unsigned mark, uint32_t size)
{
    Warp *warp = warp_of(block_of(group->machine), group->warp);
    if (mark == IR_MARK_COPY_START) {
        warp->copying |= group->lanes;
    } else if (mark == IR_MARK_COPY_END) {
        warp->copying &= ~group->lanes;
    } else if (mark == IR_MARK_COPY_COMMIT) {
        EACH_LANE (lane, group->lanes)
            warp->commits[lane]++;
    } else {
        complete(group, (IrMark)mark, size);
    }
    EACH_LANE (lane, mark == IR_MARK_COPY_ARRIVE ? group->lanes : 0)
        sync_release_at(group, lane, interp_input(group, 0)[lane]);
}

/*
 * Where the threads that part at a branch meet again.
 *
 * Each side gets a label, which flows forward through the blocks in their order. A block that two
 * labels reach is a join, and sends on a label of its own. The walk ends when one block holds all
 * threads. If some go round a loop while others wait outside it, they leave on different trips,
 * and every exit of that loop is a join.
 */
#include "simd/unit.h"

typedef struct {
    const Divergence *divergence;
    uint32_t waiting; /* blocks that have a label */
} Walk;

static void mark(const Walk *walk, uint8_t *marks, const IrBlock *block)
{
    if (marks)
        marks[block->index] |= walk->divergence->mark;
}

static void send(Walk *walk, const IrBlock *to, const IrBlock *label)
{
    const Divergence *divergence = walk->divergence;
    const IrBlock **held = &divergence->labels[to->index];
    if (divergence->counts && !divergence->counts[to->index])
        return;
    if (*held && *held != label) {
        mark(walk, divergence->joins, to);
        label = to;
    }
    walk->waiting += !*held;
    *held = label;
}

static void leave_on_different_trips(Walk *walk, const IrLoop *loop)
{
    const Divergence *divergence = walk->divergence;
    for (uint32_t i = loop->header->index; i < loop->end; i++) {
        const IrBlock *block = divergence->function->blocks.items[i];
        mark(walk, divergence->apart, block);
        for (unsigned s = 0; s < ir_successor_count(block); s++) {
            const IrBlock *exit = block->last->targets[s];
            if (!ir_loop_contains(loop, exit)) {
                mark(walk, divergence->joins, exit);
                send(walk, exit, exit);
            }
        }
    }
}

void simd_diverge(const Divergence *divergence, const IrBlock *block)
{
    Walk walk = {divergence, 0};
    /* The branch's own block serves as a label that no join will use. */
    send(&walk, block->last->targets[0], block);
    send(&walk, block->last->targets[1], block->last->targets[1]);
    bool some_stay_behind = false; /* in a block that counts, with no way on that does */
    for (uint32_t i = block->index + 1; walk.waiting; i++) {
        const IrBlock *here = divergence->function->blocks.items[i], *label = divergence->labels[i];
        if (!label)
            continue;
        divergence->labels[i] = NULL;
        if (--walk.waiting == 0 && !some_stay_behind)
            break;
        mark(&walk, divergence->apart, here);
        bool goes_on = !divergence->counts;
        for (unsigned s = 0; s < ir_successor_count(here); s++) {
            const IrBlock *next = here->last->targets[s];
            goes_on = goes_on || divergence->counts[next->index];
            if (next->index > i)
                send(&walk, next, label);
            else if (ir_loop_contains(next->loop, block))
                leave_on_different_trips(&walk, next->loop);
        }
        some_stay_behind |= !goes_on;
    }
}

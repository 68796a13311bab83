/* Where each thread of the resident blocks stands in the user's source. */
#ifndef HEDDLE_TOOLS_DEBUG_BLOCKS_H
#define HEDDLE_TOOLS_DEBUG_BLOCKS_H

#include "interp/machine.h"
#include "ir/marks.h"
#include "tools/debug/puppet.h"

typedef struct {
    Frame *frames;
    uint32_t depth, capacity;
} Thread;

typedef struct Block {
    struct Block *next;
    InterpMachine *machine;
    const void *context;
    uint64_t grid_id, number;
    uint64_t started; /* how many of its grid have, which they do in order */
    uint32_t thread_count, unit_id;
    const MirrorUnit *unit;             /* that of the latest mark */
    uint32_t pending[INTERP_MAX_WARPS]; /* lanes at a breakpoint that gdb has yet to see */
    uint32_t rounds;                    /* of turns, since a warp was first held */
    Thread threads[];
} Block;

/* What a group of lanes has just done. */
typedef struct {
    IrMark kind;
    const char *site; /* for IR_MARK_LEAVE, where the mirror returns */
} Event;

Block *blocks_start(InterpMachine *machine); /* fails the launch when there is no memory */
void blocks_end(Block *block);
Block *blocks_first(void);
Block *blocks_find(uint64_t grid_id, uint64_t number); /* NULL unless it is resident */
bool blocks_thread_lives(const Block *block, uint32_t thread);

/* Moves the group's threads, if its step is a mark of a mirror. */
bool blocks_follow(Block *block, const InterpGroup *group, Event *event);

/* Tells the board and the mirrors of this thread. */
void blocks_describe(const Block *block, uint32_t thread);
/* Tells the board of the launch alone. */
void blocks_describe_launch(const Block *block);

#endif

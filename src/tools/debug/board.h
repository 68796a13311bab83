/* What the driver and cuda.py, gdb's script, tell each other. That reads it as a row of words. */
#ifndef HEDDLE_TOOLS_DEBUG_BOARD_H
#define HEDDLE_TOOLS_DEBUG_BOARD_H

#include <stdint.h>

enum { BOARD_BREAKPOINTS = 256 };
enum { BOARD_NOT_STARTED, BOARD_EXITED }; /* in place of a thread's address */
typedef enum {
    BOARD_FOUND,
    BOARD_BLOCK_ENDED,
    BOARD_THREAD_EXITED,
    BOARD_KERNEL_FAILED
} BoardAnswer;

/* What the script knows of a breakpoint. It only saves visits that gdb would not stop at. */
typedef struct {
    uint64_t address;
    uint64_t once_for_warp; /* it has no condition */
    uint64_t indices[6];    /* the threadIdx and blockIdx that its condition needs; ~0: any */
} BoardBreakpoint;

typedef struct {
    /* The driver's. */
    uint64_t kernel; /* the address of its name; 0 if none runs */
    uint64_t grid_id, grid_size[3], block_size[3];
    uint64_t block, thread; /* the focus, by number */
    uint64_t places;        /* the address of a word for each thread of that block: its site */
    uint64_t answer, rest;  /* to a request; where the puppet goes from heddle_debug_answered() */

    /* The script's. */
    uint64_t is_wanted, wanted_block, wanted_thread;
    uint64_t breakpoint_count;
    BoardBreakpoint breakpoints[BOARD_BREAKPOINTS];
} Board;

__attribute__((visibility("default"))) extern volatile Board heddle_debug_board;

/* The script stops here. */
__attribute__((visibility("default"))) void heddle_debug_answered(void);

#endif

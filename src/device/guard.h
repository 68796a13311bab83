/* Runs kernel code so that a fault in it, or an order to stop, ends the call and nothing more. */
#ifndef HEDDLE_DEVICE_GUARD_H
#define HEDDLE_DEVICE_GUARD_H

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Starts as zeros; mapped on first use. One thread uses it at a time. */
typedef struct {
    char *bottom;
} GuardStack;

typedef struct {
    CUresult code;
    char cause[512];
} GuardFault;

/*
 * Puts Heddle's signal handlers in front of the program's, which still get every signal that does
 * not come from a kernel. Costs a system call when they are there already.
 */
void guard_install(void);

/*
 * Calls `body` on `stack` in the default floating-point mode. Returns false with `fault` filled if
 * it did not end by itself. While `*cancel` is not zero, guard_interrupt() may end it.
 */
bool guard_run(GuardStack *stack, const atomic_int *cancel, void (*body)(void *), void *argument,
               GuardFault *fault);

/* Ends the calling thread's guard_run(). `detail` may be NULL. */
_Noreturn void guard_fail(CUresult code, const char *cause, const char *detail);

/* Between these two a body is not interrupted and has stack to spare, so it may take locks.
 * They nest, and do nothing outside a run. */
void guard_hold(void);
void guard_release(void);

/* Signals the threads whose run is cancelled. One may be at a bad place: repeat while true. */
bool guard_interrupt(void);

#endif

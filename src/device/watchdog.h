/* A thread, started only when needed, that stops kernels: out of time, or in a failed context. */
#ifndef HEDDLE_DEVICE_WATCHDOG_H
#define HEDDLE_DEVICE_WATCHDOG_H

#include "device/context.h"

/* Starts as zeros. */
typedef struct Watch {
    atomic_bool started;
    Context *context;
    const char *kernel;
    uint64_t deadline;
    LIST_ENTRY(Watch) link;
} Watch;

/* Gives a kernel the time that the settings allow, from the first call on. */
void watchdog_watch(Watch *watch, Context *context, const char *kernel);
void watchdog_forget(Watch *watch);

/* Call after a context has failed. */
void watchdog_stop_cancelled(void);

#endif

/* Runs cases in a child process, so that a crash or a hang is only a verdict. */
#ifndef HEDDLE_FUZZ_WORKER_H
#define HEDDLE_FUZZ_WORKER_H

#include "case.h"

#include <sys/types.h>

typedef enum {
    VERDICT_AGREES,
    VERDICT_DECLINED,
    VERDICT_DIFFERS,
    VERDICT_FAULTS,
    VERDICT_CRASHES,
    VERDICT_HANGS,
    VERDICT_NO_REFERENCE, /* the reader or the interpreter failed */
} Verdict;

/* In memory that both processes share. */
typedef struct {
    FuzzCase test;
    bool has_reference, compiled;
    Verdict verdict;
    Diagnostic why;
} FuzzDesk;

typedef struct {
    const char *driver; /* a libcuda to compare with; NULL: the vector engine */
    bool unoptimised;   /* whether that driver is told not to optimise */
    unsigned timeout;   /* seconds for one case */
    FuzzDesk *desk;
    pid_t child;
    int channel;
    unsigned served;
} FuzzWorker;

/* Zeroed memory that later children share. Exits when there is none. */
void *fuzz_shared_memory(size_t size);

/* Judges the case on the desk; the desk's `why` then explains any verdict but agreement. */
Verdict fuzz_judge(FuzzWorker *worker);
void fuzz_worker_stop(FuzzWorker *worker);

/* driver.c. Leaves the kernel's memory in `out`. */
Verdict fuzz_run_on_driver(const FuzzWorker *worker, const FuzzCase *test, const uint8_t *in,
                           uint8_t *out, Diagnostic *why);

#endif

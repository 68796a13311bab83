/*
 * What the libraries share on the CPU. A library defines NVIDIA's functions in plain C, checks
 * their arguments, and submits the work as tasks (heddle/tasks.h). It may make cu* calls; it has no
 * runtime. See mk/libs.mk for how it is built, and for the calls that it lacks.
 */
#ifndef HEDDLE_LIBS_COMMON_LIBRARY_H
#define HEDDLE_LIBS_COMMON_LIBRARY_H

#include <heddle/tasks.h>

#define LIBRARY_EXPORT __attribute__((visibility("default")))

/* Starts the driver and, as the runtime does, gives a thread with no context the primary one. */
CUresult library_start(void);

/* Both start with library_start(). The second then waits, as for a result on the host. */
CUresult library_submit(CUstream stream, const HeddleTask *task);
CUresult library_submit_and_wait(CUstream stream, const HeddleTask *task);

/* Holds data that tasks use, such as a plan, with one reference: see HeddleTask.keeps. */
CUresult library_share(CUuserObject *shared, void *data, void (*destroy)(void *data));

/* Says "CALL: WHY" and tells `heddle check` that the call fails. Returns `status`. */
int library_refuse(const char *call, int status, const char *status_name, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#endif

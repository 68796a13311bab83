/* Runs the tasks of heddle/tasks.h, after checking that their memory is the device's. */
#ifndef HEDDLE_DEVICE_TASK_H
#define HEDDLE_DEVICE_TASK_H

#include "device/stream.h"

#include <heddle/tasks.h>

typedef struct Task Task;

Task *task_create(const HeddleTask *given); /* with one reference; NULL when there is no memory */
Task *task_retain(Task *task);
void task_release(Task *task);

/* Takes a reference of its own. */
CUresult task_submit(Stream *stream, Task *task);

/* The host function of a graph's node that holds a task. Graphs submit the task instead. */
void task_stand_in(void *task);

#endif

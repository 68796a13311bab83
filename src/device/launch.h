/* Runs a kernel in a stream. */
#ifndef HEDDLE_DEVICE_LAUNCH_H
#define HEDDLE_DEVICE_LAUNCH_H

#include "device/module.h"
#include "device/stream.h"

typedef struct {
    Function *function;
    uint32_t grid[3], block[3];
    uint32_t dynamic_shared_size;
    void *const *arguments; /* a pointer to each; or, if this is NULL, all of them laid out: */
    const void *packed;
    size_t packed_size;
    bool is_cooperative;
} LaunchRequest;

/* The request is within the device's limits. Compiles the kernel if need be, saying why if it
 * cannot. */
CUresult launch_kernel(Stream *stream, const LaunchRequest *request);

/* How many of its blocks the device holds at once. */
uint32_t launch_most_resident(const LaunchRequest *request);

/* The calling thread has waited, and so is not in a run of launches where each system call counts.
 */
void launch_note_pause(void);

#endif

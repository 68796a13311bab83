/* printf in kernels. As on a GPU, the text appears when the host next waits for the device. */
#ifndef HEDDLE_DEVICE_PRINT_H
#define HEDDLE_DEVICE_PRINT_H

#include <stddef.h>

/*
 * Only inside guard_run(). `arguments` holds each at its natural alignment. Text beyond `limit`
 * bytes is written early. Returns the number of arguments, or -1 for a null format, as CUDA does.
 */
int print_format(const char *format, const void *arguments, size_t limit);

void print_flush(void);

#endif

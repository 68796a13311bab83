/* Transforms along one axis of an array, on the calling thread: all that we ask of pocketfft. */
#ifndef HEDDLE_LIBS_CUFFT_LINES_H
#define HEDDLE_LIBS_CUFFT_LINES_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The batch, then three dimensions. Those that a plan lacks have length 1. */
enum { AXES = 4, LAST_AXIS = AXES - 1 };

typedef enum { COMPLEX_TO_COMPLEX, REAL_TO_COMPLEX, COMPLEX_TO_REAL } Kind;

typedef struct {
    char *start;
    ptrdiff_t strides[AXES]; /* in bytes */
} View;

typedef struct {
    Kind kind;
    bool is_double, is_forward;
    size_t axis;
    size_t shape[AXES]; /* of the real side, if there is one */
    View from, to;
} Lines;

/* False means that there was no memory. */
__attribute__((visibility("default"))) bool heddle_transform_lines(const Lines *lines);

#ifdef __cplusplus
}
#endif

#endif

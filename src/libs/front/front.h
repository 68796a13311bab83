/*
 * The front of a library is what programs load. It exports every call as a trampoline, which leads
 * to NVIDIA's library on a GPU and to ours on the CPU. mk/libs.mk writes the file that uses these.
 */
#ifndef HEDDLE_LIBS_FRONT_H
#define HEDDLE_LIBS_FRONT_H

#include "support/trampoline.h"

typedef struct {
    const char *name;            /* "cublas" */
    const char *versions;        /* of NVIDIA's sonames, with spaces between them */
    int unsupported, no_library; /* statuses */
} Front;

extern const Front front;

/* The function that a call goes to. If there is none it says so, and gives one that fails. */
void *front_find(const char *name);

#endif

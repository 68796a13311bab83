/* The runtime tests' assertions. A failure names its line and ends the program. */
#ifndef HEDDLE_TESTS_RUNTIME_CHECK_H
#define HEDDLE_TESTS_RUNTIME_CHECK_H

#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define EQUAL(value, wanted) check_equal(value, wanted, #value, __FILE__, __LINE__)
#define OK(call) check_equal(call, cudaSuccess, #call, __FILE__, __LINE__)

static inline void check_equal(long long value, long long wanted, const char *text,
                               const char *file, int line)
{
    if (value == wanted)
        return;
    fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, value, wanted);
    _Exit(1);
}

#endif

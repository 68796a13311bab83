/* The driver's tests. Each runs in its own process, since settings are read once and faults stick.
 */
#ifndef HEDDLE_TESTS_DRIVER_CHECK_H
#define HEDDLE_TESTS_DRIVER_CHECK_H

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct Test {
    const char *name;
    void (*run)(void);
    const char *environment; /* NAME=VALUE, separated by spaces */
    const char *output;      /* a pattern for all it writes to both streams; NULL for nothing */
    int signal;              /* that must end it */
    bool bare;               /* it starts without a context or the kernels */
    struct Test *next;
} Test;

void check_register(Test *test);

#define TEST(...) TEST_WITH(__VA_ARGS__, .next = NULL)
#define TEST_WITH(function, ...)                                              \
    static void function(void);                                               \
    __attribute__((constructor)) static void register_##function(void)        \
    {                                                                         \
        static Test test = {.name = #function, .run = function, __VA_ARGS__}; \
        check_register(&test);                                                \
    }                                                                         \
    static void function(void)

void check_equal(long long found, long long wanted, const char *text, const char *file, int line);

#define EQUAL(found, wanted) \
    check_equal((long long)(found), (long long)(wanted), #found, __FILE__, __LINE__)
#define CHECK(condition) EQUAL((condition) != 0, 1)
#define OK(call) EQUAL(call, CUDA_SUCCESS)

/* The primary context of device 0, with kernels.ptx in it. */
extern CUcontext context;
extern CUmodule module;
void check_open(void);
const char *check_ptx(void);

CUfunction kernel(const char *name);

/* Each of the kernels takes two 64-bit arguments. */
CUresult launch(const char *name, unsigned blocks, unsigned threads, CUstream stream,
                uint64_t first, uint64_t second);

CUdeviceptr zeroed(size_t size);
void *pinned(size_t size); /* zeroed too */
uint32_t fetch(CUdeviceptr address);
CUstream new_stream(unsigned flags);
CUevent new_event(unsigned flags);

/* Holds a stream until `*open` is set. */
void close_gate(CUstream stream, atomic_bool *open);

#endif

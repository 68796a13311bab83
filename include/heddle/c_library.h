/* The standard headers that nvcc includes in every file, and their functions for device code. */
#ifndef HEDDLE_C_LIBRARY_H
#define HEDDLE_C_LIBRARY_H
#pragma clang system_header

#include "math_overloads.h"

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

/*
 * The device provides these; clang turns printf into a call of vprintf. They come first because
 * clang's wrapper of <new>, which any C++ header may include, builds new and delete on them.
 */
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size) __attribute__((nothrow, malloc));
__device__ void free(void *memory) __attribute__((nothrow));
__device__ void __assertfail(const char *condition, const char *file, unsigned int line,
                             const char *function, size_t character_size);
}

#ifndef __CUDACC_RTC__
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

/*
 * Not noreturn, and neither is __assertfail: the compiler would take a failure as the end of the
 * thread's path and lose the point at which the warp joins again.
 */
__HEDDLE_DEVICE void __assert_fail(const char *condition, const char *file, unsigned int line,
                                   const char *function)
{
    __assertfail(condition, file, line, function, sizeof(char));
}

__HEDDLE_DEVICE void __trap()
{
    __asm__ volatile("trap;" ::: "memory");
}
__HEDDLE_DEVICE void __brkpt()
{
    __asm__ volatile("brkpt;" ::: "memory");
}

/* The tables of abstract classes name it. */
extern "C" inline __device__ __attribute__((nodebug)) void __cxa_pure_virtual()
{
    __trap();
}

__HEDDLE_DEVICE void *memcpy(void *to, const void *from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}
__HEDDLE_DEVICE void *memset(void *to, int byte, size_t size)
{
    return __builtin_memset(to, byte, size);
}

/* The most negative value is its own magnitude, as on a GPU. */
__HEDDLE_DEVICE int abs(int x)
{
    return __builtin_elementwise_abs(x);
}
__HEDDLE_DEVICE long abs(long x)
{
    return __builtin_elementwise_abs(x);
}
__HEDDLE_DEVICE long long abs(long long x)
{
    return __builtin_elementwise_abs(x);
}
__HEDDLE_DEVICE long labs(long x)
{
    return __builtin_elementwise_abs(x);
}
__HEDDLE_DEVICE long long llabs(long long x)
{
    return __builtin_elementwise_abs(x);
}

__HEDDLE_DEVICE clock_t clock()
{
    return __nvvm_read_ptx_sreg_clock();
}
__HEDDLE_DEVICE long long clock64()
{
    return __nvvm_read_ptx_sreg_clock64();
}
__HEDDLE_DEVICE void __nanosleep(unsigned int nanoseconds)
{
    __nvvm_nanosleep(nanoseconds);
}

__HEDDLE_DEVICE void __assume(bool fact)
{
    __builtin_assume(fact);
}

namespace std
{
using ::abs;
using ::clock;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

#ifndef __CUDACC_RTC__
#include <limits>
#include <new>
#include <type_traits>
#include <utility>
#endif

#endif

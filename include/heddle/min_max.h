/* The global min and max, which CUDA gives to host code as well. */
#ifndef HEDDLE_MIN_MAX_H
#define HEDDLE_MIN_MAX_H
#pragma clang system_header

#include "intrinsic.h"

/* One function for each side, so that a program's own host version leaves the device's in use. */
#define __HEDDLE_EACH_SIDE(...) \
    __HEDDLE_YIELDING __HEDDLE_DEVICE __VA_ARGS__ __HEDDLE_YIELDING __HEDDLE_INLINE __VA_ARGS__

#define __HEDDLE_MIN_MAX(prefix, T, X, Y)                                                         \
    __HEDDLE_EACH_SIDE(T prefix##min(X x, Y y) { return __builtin_elementwise_min((T)x, (T)y); }) \
    __HEDDLE_EACH_SIDE(T prefix##max(X x, Y y) { return __builtin_elementwise_max((T)x, (T)y); })

/* With mixed arguments, the result has the type that arithmetic on them would have. */
#define __HEDDLE_MIN_MAX_PAIR(Lesser, Greater)    \
    __HEDDLE_MIN_MAX(, Lesser, Lesser, Lesser)    \
    __HEDDLE_MIN_MAX(, Greater, Greater, Greater) \
    __HEDDLE_MIN_MAX(, Greater, Lesser, Greater)  \
    __HEDDLE_MIN_MAX(, Greater, Greater, Lesser)
__HEDDLE_MIN_MAX_PAIR(int, unsigned)
__HEDDLE_MIN_MAX_PAIR(long, unsigned long)
__HEDDLE_MIN_MAX_PAIR(long long, unsigned long long)
__HEDDLE_MIN_MAX_PAIR(float, double)

__HEDDLE_MIN_MAX(u, unsigned, unsigned, unsigned)
__HEDDLE_MIN_MAX(ll, long long, long long, long long)
__HEDDLE_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)

#endif

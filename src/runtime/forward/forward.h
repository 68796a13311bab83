/* The forwarder: cu* functions in a static library, which find the driver as the runtime does, so
 * that a program linked with -lcuda starts where there is no libcuda.so.1. calls.awk writes one
 * FORWARD for each function of cuda.h. */
#ifndef HEDDLE_RUNTIME_FORWARD_H
#define HEDDLE_RUNTIME_FORWARD_H

#include <cuda.h>

/* Finds the driver's function and keeps it in *slot. */
CUresult forward_find(_Atomic(void *) *slot, const char *symbol);

/* Tells a tool, which finds the call's name on the stack. */
void forward_failure(CUresult result);

/* Hidden, or a program that exports its symbols would capture the driver's calls to itself. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own */
#define FORWARD(name, parameters, arguments)                                        \
    __asm__(".hidden " #name);                                                      \
    __attribute__((visibility("default"))) CUresult name parameters                 \
    {                                                                               \
        static _Atomic(void *) slot;                                                \
        CUresult failure = slot ? CUDA_SUCCESS : forward_find(&slot, #name);        \
        CUresult result_ = failure ? failure : ((__typeof__(name) *)slot)arguments; \
        if (result_ && !failure)                                                    \
            forward_failure(result_);                                               \
        return result_;                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif

/* How NVTX's inline calls reach the runtime, if that is linked. */
#ifndef HEDDLE_NVTX_HOOK_H
#define HEDDLE_NVTX_HOOK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    __HEDDLE_NVTX_PUSH,
    __HEDDLE_NVTX_POP,
    __HEDDLE_NVTX_START,
    __HEDDLE_NVTX_END,
    __HEDDLE_NVTX_MARK
};
__attribute__((weak, visibility("default"))) void
__cudaTraceRange(int what, uint64_t number, const char *text, const wchar_t *wide);

#ifdef __cplusplus
}
#endif

#endif

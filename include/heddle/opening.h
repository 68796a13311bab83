/* What NVRTC precompiles after freestanding.h: its options, and the source's first #include lines.
 */
#ifdef __HEDDLE_DEFAULT_DEVICE__
#pragma clang force_cuda_host_device begin
#endif

#ifdef __HEDDLE_OPENING_0
#include __HEDDLE_OPENING_0
#endif
#ifdef __HEDDLE_OPENING_1
#include __HEDDLE_OPENING_1
#endif
#ifdef __HEDDLE_OPENING_2
#include __HEDDLE_OPENING_2
#endif
#ifdef __HEDDLE_OPENING_3
#include __HEDDLE_OPENING_3
#endif
#ifdef __HEDDLE_OPENING_4
#include __HEDDLE_OPENING_4
#endif
#ifdef __HEDDLE_OPENING_5
#include __HEDDLE_OPENING_5
#endif

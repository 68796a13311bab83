/*
 * Stands in front of a header of CCCL. For NVRTC, that one asserts a member's offset through a null
 * pointer, which to clang is no constant.
 */
#pragma clang system_header

#pragma push_macro("static_assert")
#ifdef __CUDACC_RTC__
#undef static_assert
#define static_assert(...) static_assert(true, "")
#endif
#include_next <cuda/__barrier/barrier_block_scope.h>
#pragma pop_macro("static_assert")

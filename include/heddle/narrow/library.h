/*
 * The types and functions of a 16-bit format. It is read once for each, so it has no guard. Given:
 *
 *   __HEDDLE_NAME(a, b)   a, the format's word, and b, joined: __HEDDLE_NAME(__float2, _rn)
 *   __HEDDLE_TYPE(b)      the scalar type's name and b, joined
 *   __HEDDLE_PTX          the format's name in PTX
 *   __HEDDLE_ADDS_FROM    the first architecture that adds it atomically
 *   __HEDDLE_CONVERTS, __HEDDLE_OPERATORS, __HEDDLE_PAIR_OPERATORS   unless the program declines
 * them
 */
#pragma GCC system_header

#include "operations.h"

#define __HEDDLE_ONE __HEDDLE_TYPE()
#define __HEDDLE_TWO __HEDDLE_TYPE(2)
#define __HEDDLE_FORMAT __heddle::__HEDDLE_NAME(, _format)

#include "types.h"

#include "arithmetic.h"
#include "conversions.h"
#ifdef __CUDA__
#include "device.h"
#endif

#undef __HEDDLE_FORMAT
#undef __HEDDLE_TWO
#undef __HEDDLE_ONE
#undef __HEDDLE_PAIR_OPERATORS
#undef __HEDDLE_OPERATORS
#undef __HEDDLE_CONVERTS
#undef __HEDDLE_ADDS_FROM
#undef __HEDDLE_PTX
#undef __HEDDLE_TYPE
#undef __HEDDLE_NAME

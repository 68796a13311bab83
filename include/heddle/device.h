/*
 * All that device code sees without an #include. cuda_runtime.h brings this in, in CUDA mode.
 *
 * The math functions must precede <cmath>: clang makes a constexpr function, such as
 * std::exp(float), a device function too, unless a device overload has been declared already.
 */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

#include "atomics.h"
#include "built_in_variables.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "math_overloads.h"
#include "memory_access.h"
#include "min_max.h"
#include "ordered_atomics.h"
#include "packed_integers.h"
#include "synchronisation.h"
#include "texture_functions.h"

#include "c_library.h"
#include "cxx_library.h"

#endif

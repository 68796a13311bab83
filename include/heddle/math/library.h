/*
 * The math library: the __nv_ functions behind the public names. docs/math.md has their errors.
 *
 * On a CPU these run as vector code, where a branch costs both its arms and a table costs a gather.
 * So the common functions select instead of branching, and keep rare work in functions of its own.
 */
#ifndef HEDDLE_MATH_LIBRARY_H
#define HEDDLE_MATH_LIBRARY_H
#pragma clang system_header

#include "bessel.h"
#include "error_functions.h"
#include "exact.h"
#include "exponential.h"
#include "gamma.h"
#include "hyperbolic.h"
#include "inverse_trigonometric.h"
#include "logarithm.h"
#include "power.h"
#include "roots.h"
#include "trigonometric.h"

#endif

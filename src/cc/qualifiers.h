/* Remedies that edit the __host__ and __device__ qualifiers of functions. */
#ifndef HEDDLE_CC_QUALIFIERS_H
#define HEDDLE_CC_QUALIFIERS_H

#include "cc/remedies.h"

/* nvcc joins the qualifiers of a function's declarations; clang wants them the same on each. */
void qualifiers_join(Arena *arena, const Complaint *complaint);

/* A member that is __device__ in its class, and not where it is defined. */
void qualifiers_repeat(Arena *arena, const Complaint *complaint);

/*
 * nvcc lets a __host__ __device__ function call what only one side has, until the other side uses
 * it. clang is as patient with one that is inline, so on that other side it is made so.
 */
void qualifiers_defer(Arena *arena, const Complaint *complaint);

/* Declared for the host and again for the device: one function to nvcc, and two to clang. */
void qualifiers_join_overloads(Arena *arena, const Complaint *complaint);

/* A specialization with other qualifiers than its template; the complaint is at the template. */
void qualifiers_join_template(Arena *arena, const Complaint *complaint);

/* nvcc ignores the qualifiers of a function that is `= default`. */
void qualifiers_widen_default(Arena *arena, const Complaint *complaint);

/* A deduction guide for one side. */
void qualifiers_widen_guide(Arena *arena, const Complaint *complaint);

/* A device function that host code names inside sizeof or decltype. */
void qualifiers_widen_unevaluated(Arena *arena, const Complaint *complaint);

#endif

/* Those who compute a part of a call: see Routine. */
#ifndef HEDDLE_LIBS_CUBLAS_COMPUTE_H
#define HEDDLE_LIBS_CUBLAS_COMPUTE_H

#include "libs/cublas/types.h"

/* ---- openblas.c ---- */

enum { OPENBLAS_MOST_ARGUMENTS = 13 };

/* The part's own routine, with the arguments that its row lists. */
bool openblas_call(const Call *part);

/* A routine for the part's type. Fortran takes everything by its address. */
#define OPENBLAS(routine, part, ...) \
    openblas_invoke(routine, part, (const void *[OPENBLAS_MOST_ARGUMENTS]){__VA_ARGS__})
#define BY_ADDRESS(integer) (&(int){(int)(integer)})
void openblas_invoke(const Routine *routine, const Call *part, const void *const *arguments);

/* OpenBLAS frees its buffers at exit, so work stands between these. False: it is too late. */
bool openblas_enter(void);
void openblas_leave(void);

/* ---- reduce.c ---- */

enum { REDUCE_PART = 1 << 16 };

typedef struct Partial {
    double complex value;
    int64_t index; /* from 1 */
} Partial;

bool reduce_find(const Call *part);
bool reduce_measure(const Call *part);
bool reduce_dot(const Call *part);

/* The task that follows a reduction in several parts. */
bool reduce_finish(const void *arguments, size_t first, size_t count);

/* ---- compute.c ---- */

/* A scalar of the part's type, in storage that the caller gives. */
Operand compute_scalar(const Call *part, double complex *storage, double complex value);

bool compute_rotg(const Call *part);
bool compute_trmm(const Call *part);
bool compute_rank_k(const Call *part);
bool compute_packing(const Call *part);

/* ---- loops.c ---- */

bool loops_geam(const Call *part);
bool loops_dgmm(const Call *part);
bool loops_scal(const Call *part);
bool loops_gemm(const Call *part);

/* ---- lt_matmul.c ---- */

bool compute_matmul(const Call *part);

/* ---- solve.c ---- */

enum { SOLVE_MOST_INVERTED = 32 };

bool solve_getrf(const Call *part);
bool solve_getri(const Call *part);
bool solve_matinv(const Call *part);
bool solve_getrs(const Call *part);
bool solve_geqrf(const Call *part);
bool solve_gels(const Call *part);

#endif

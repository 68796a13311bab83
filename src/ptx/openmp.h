/* OpenMP kernels from GCC, without the part of libgomp that vector code cannot run. */
#ifndef HEDDLE_PTX_OPENMP_H
#define HEDDLE_PTX_OPENMP_H

#include "ptx/ptx.h"

/* The function by which each such kernel enters libgomp. */
#define PTX_OPENMP_ENTRY "gomp_nvptx_main"

/* For some of libgomp's functions, this source defines heddle$NAME. */
extern const PtxSource ptx_openmp_stand_ins;

/* Makes the kernels that need no more of libgomp's teams than those use them. */
void ptx_simplify_openmp(IrModule *module, Arena *scratch);

#endif

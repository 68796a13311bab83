/* PTX text and fat binaries to IR. */
#ifndef HEDDLE_PTX_PTX_H
#define HEDDLE_PTX_PTX_H

#include "ir/ir.h"

typedef struct {
    const char *name; /* for messages */
    const char *text;
    size_t length;
} PtxSource;

/*
 * Reads and links the sources into one module in `arena`, which keeps no pointer into them.
 * Returns NULL for malformed text. A function with an instruction that is well formed but not
 * supported, or with a call that nothing defines, is kept with `unsupported` set.
 */
IrModule *ptx_read(Arena *arena, const PtxSource *sources, size_t count, Diagnostic *why);

/* The same for a tool to watch; see ir/marks.h. */
typedef enum { PTX_NO_MARKS, PTX_MARKS_OF_MEMORY, PTX_MARKS_OF_ROUNDING } PtxMarks;
IrModule *ptx_read_with_marks(Arena *arena, const PtxSource *sources, size_t count, PtxMarks marks,
                              Diagnostic *why);

/*
 * Finds the PTX in what cuModuleLoadData takes: text that ends in a zero byte, a fat binary, or
 * the wrapper of one. `size` may be SIZE_MAX when only the image itself tells. Of several
 * targets it takes the newest not above `target`, or else the oldest.
 */
bool ptx_from_image(Arena *arena, const void *image, size_t size, uint32_t target, PtxSource *out,
                    Diagnostic *why);

#endif

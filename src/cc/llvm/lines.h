/* Prepares device code for `heddle debug`, and says what its mirror must hold. */
#ifndef HEDDLE_CC_LLVM_LINES_H
#define HEDDLE_CC_LLVM_LINES_H

#include "support/arena.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* A variable lies `offset` bytes into the frame, or where a pointer there leads. */
typedef struct {
    LLVMMetadataRef variable, expression, location;
    LLVMValueRef address; /* until the frame is made */
    uint64_t offset;
    bool is_indirect;
} LinesLocal;

typedef struct {
    const char *name;
    LLVMMetadataRef subprogram;
    LIST(LinesLocal) locals;
    LIST(LLVMMetadataRef) sites; /* their locations */
    bool hides_result;           /* a mark cannot carry it */
} LinesFunction;

typedef struct {
    const char *name;
    LLVMMetadataRef
        description; /* NULL for an extern __shared__ array, to which clang gives none */
    LLVMTypeRef type;
} LinesGlobal;

typedef struct {
    Arena *arena;
    uint32_t id;
    LIST(LinesFunction) functions;
    LIST(LinesGlobal) globals;
} Lines;

/* Marks the module's lines; see ir/marks.h. The rest of `lines` starts as zeros. */
bool lines_mark(Lines *lines, LLVMModuleRef module);

#endif

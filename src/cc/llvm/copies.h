/* Copies of small structures in device code. */
#ifndef HEDDLE_CC_LLVM_COPIES_H
#define HEDDLE_CC_LLVM_COPIES_H

#include <llvm-c/Types.h>

/* Makes each load all of its source, as widely as its alignment allows, before it stores. */
void copies_widen(LLVMModuleRef module);

#endif

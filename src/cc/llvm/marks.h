/* Turns device code, as it leaves clang's front end, into a build for checking. */
#ifndef HEDDLE_CC_LLVM_MARKS_H
#define HEDDLE_CC_LLVM_MARKS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

bool marks_add(LLVMModuleRef module);

#endif

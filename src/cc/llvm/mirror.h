/* Makes the mirror of a module; see support/mirror.h. */
#ifndef HEDDLE_CC_LLVM_MIRROR_H
#define HEDDLE_CC_LLVM_MIRROR_H

#include "cc/llvm/lines.h"

/* It takes over the debug information of `device`, and changes it: write that module first. */
LLVMModuleRef mirror_create(const Lines *lines, LLVMModuleRef device);

#endif

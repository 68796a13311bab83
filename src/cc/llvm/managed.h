/* __managed__ variables, which the headers mark by putting them in a section of their own. */
#ifndef HEDDLE_CC_LLVM_MANAGED_H
#define HEDDLE_CC_LLVM_MANAGED_H

#include <llvm-c/Types.h>
#include <stdbool.h>

bool managed_is_variable(LLVMValueRef value);

/* Rewrites a host module, before it is optimized, to reach them where the driver puts them. */
void managed_redirect(LLVMModuleRef module);

#endif

/* Which multiplications may fuse with the additions that use them. */
#ifndef HEDDLE_CC_LLVM_FUSION_H
#define HEDDLE_CC_LLVM_FUSION_H

#include <llvm-c/Types.h>

/* Takes that freedom, in optimized device code, from those that nvcc would leave alone. */
void fusion_restrict(LLVMModuleRef module);

#endif

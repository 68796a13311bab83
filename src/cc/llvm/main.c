/*
 * The compiler driver's helper for LLVM bitcode. It is a program of its own so that only sources
 * that need it pay for loading LLVM, and is built once for each version of LLVM that is installed.
 *
 *     heddle-llvm-N list DEVICE.bc NAMES.txt     the managed variables, one to a line
 *     heddle-llvm-N redirect HOST.bc NEW.bc      see managed.c
 */
#include "cc/llvm/managed.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>
#include <string.h>

static bool list(LLVMModuleRef module, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        size_t length;
        if (managed_is_variable(global))
            fprintf(file, "%s\n", LLVMGetValueName2(global, &length));
    }
    return fclose(file) == 0;
}

static bool redirect(LLVMModuleRef module, const char *path)
{
    managed_redirect(module);
    return !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL) &&
           LLVMWriteBitcodeToFile(module, path) == 0;
}

int main(int count, char **arguments)
{
    if (count != 4) {
        fputs("usage: heddle-llvm list|redirect INPUT OUTPUT\n", stderr);
        return 2;
    }
    LLVMContextRef context = LLVMContextCreate();
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *message;
    bool done = !LLVMCreateMemoryBufferWithContentsOfFile(arguments[2], &buffer, &message) &&
                !LLVMParseBitcodeInContext2(context, buffer, &module) &&
                (strcmp(arguments[1], "list") == 0 ? list : redirect)(module, arguments[3]);
    if (!done)
        fprintf(stderr, "heddle: cannot %s the managed variables of %s\n", arguments[1],
                arguments[2]);
    return done ? 0 : 1;
}

/* The table of call stacks and names that a build for checking carries; see ir/marks.h. */
#ifndef HEDDLE_CC_LLVM_PLACES_H
#define HEDDLE_CC_LLVM_PLACES_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    LLVMModuleRef module;
    FILE *table;
    char *bytes;
    size_t size;
    void *known; /* a search tree of the entries */
    unsigned count;
} Places;

bool places_open(Places *places, LLVMModuleRef module);

/* Both take a debug location, which may be NULL. Entry 0 stands for none. */
bool places_is_users(LLVMMetadataRef location);
unsigned places_entry(Places *places, const char *name, size_t length, LLVMMetadataRef location);

/* Makes the column of each instruction its entry, and adds the table to the module. */
bool places_close(Places *places);

#endif

/*
 * Helpers: scalar C functions for what is too rare or too long to be a core operation.
 *
 * IR_HELPER takes up to twelve operands of any width, which arrive zero-extended; its result is
 * cut to the value's type. Both engines call the same function, lane by lane in lane order.
 */
#ifndef HEDDLE_IR_HELPERS_H
#define HEDDLE_IR_HELPERS_H

#include "ir/kernel.h"

enum { IR_HELPER_OPERANDS = 12 };

typedef enum {
#define HELPER(name, function, pure) IR_HELPER_##name,
#include "ir/helpers.def"
#undef HELPER
    IR_HELPER_COUNT
} IrHelper;

typedef enum {
#define CALL(name, symbol, result, parameters) IR_RUNTIME_##name,
#include "ir/runtime_calls.def"
#undef CALL
} IrRuntimeCall;

/* The result of IR_HELPER_RUNTIME is the call's value, and above these bits its cudaError_t. */
enum { IR_RUNTIME_VALUE_BITS = 48 };

/* Who calls. */
typedef struct IrCaller {
    const IrLaunch *launch;
    uint32_t block[3];
    uint32_t thread; /* linear */
} IrCaller;

typedef struct {
    const char *text;
    uint64_t (*call)(const IrCaller *caller, const uint64_t operands[IR_HELPER_OPERANDS]);
    bool pure; /* depends on its operands alone, and ignores the caller */
} IrHelperInfo;

extern const IrHelperInfo ir_helper_info[IR_HELPER_COUNT];

#endif

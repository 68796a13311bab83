/*
 * Helpers: scalar C functions for what is too rare or too long to be a core operation.
 *
 * IR_HELPER takes up to four operands of any width, which arrive zero-extended; its result is cut
 * to the value's type. Both engines call the same function, lane by lane in lane order.
 */
#ifndef HEDDLE_IR_HELPERS_H
#define HEDDLE_IR_HELPERS_H

#include "ir/kernel.h"

enum { IR_HELPER_OPERANDS = 4 };

typedef enum {
#define HELPER(name, function, pure) IR_HELPER_##name,
#include "ir/helpers.def"
#undef HELPER
    IR_HELPER_COUNT
} IrHelper;

/* Who calls. */
typedef struct {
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

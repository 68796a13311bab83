/* Printing LLVM assembly: what the files that print operations share. */
#ifndef HEDDLE_JIT_LLVM_H
#define HEDDLE_JIT_LLVM_H

#include "ir/ir.h"

typedef struct {
    FILE *out;
    Arena *arena;
    bool has_mask_registers, flushes;
    const char **names;  /* by value id, of the function being printed */
    const char **floats; /* likewise: its name as a float, if it was made as one */
    uint32_t next;       /* the number of the next temporary */
    LIST(const char *) declarations;
} Llvm;

/* An LLVM value: its type and its name, or a constant. */
typedef struct {
    const char *type, *name;
    IrType shape;
    bool is_float;
} Term;

Term llvm_term(Llvm *llvm, IrType shape, bool is_float, const char *name);
Term llvm_operand(Llvm *llvm, const IrValue *value);
Term llvm_integer(Llvm *llvm, IrType shape, uint64_t bits);
Term llvm_number(Llvm *llvm, IrType shape, double number);

/* Prints an instruction and returns its name. In `format`, %T is a typed Term, %N its name alone,
 * %Y its type alone, %s a string and %d a long. */
const char *llvm_line(Llvm *llvm, bool has_result, const char *format, ...);

Term llvm_as_float(Llvm *llvm, Term term);
Term llvm_as_integer(Llvm *llvm, Term term);
Term llvm_cast(Llvm *llvm, const char *how, Term term, unsigned bits, bool is_float);
const char *llvm_suffix(Llvm *llvm, Term term); /* as in an intrinsic's name: v8f32 */

/* Declares and calls llvm.NAME. A NULL type in `result` means void. */
Term llvm_intrinsic(Llvm *llvm, Term result, const char *name, unsigned count,
                    const Term *arguments);

/* arithmetic.c: an OP_LANEWISE operation, with no undefined case. */
Term llvm_lanewise(Llvm *llvm, const IrValue *value);

#endif

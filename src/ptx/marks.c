/* Marks for tools; see ir/marks.h. They are left out of a module that no tool will watch. */
#include "ptx/instruction.h"

IrValue *ptx_mark(PtxInstruction *in, IrValue *value, IrMark kind, uint64_t size, uint64_t entry)
{
    IrBuilder *builder = in->builder;
    value = value ? value : ir_constant(builder, IR_I64, 0);
    if (!in->reader->keeps_marks)
        return value;
    IrValue *operands[] = {value, ptx_word(builder, kind), ptx_word(builder, size),
                           ptx_word(builder, entry)};
    return ptx_helper(builder, IR_HELPER_MARK, IR_I64, PTX_COUNT(operands), operands);
}

void ptx_expand_mark(PtxInstruction *in)
{
    uint64_t numbers[3];
    ptx_must_choose(in, "mark");
    for (uint32_t i = 0; i < PTX_COUNT(numbers); i++) {
        if (in->operands[2 + i]->kind != PTX_OPERAND_NUMBER)
            ptx_reject(in, "needs a kind, a size and an entry, all numbers");
        numbers[i] = in->operands[2 + i]->number.bits;
    }
    ptx_result(in, ptx_mark(in, ptx_source(in, 1), (IrMark)numbers[0], numbers[1], numbers[2]));
}

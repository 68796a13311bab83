/* The parameters of device functions and calls, which live in words rather than in memory. */
#include "ptx/instruction.h"

static void check_inside(const PtxInstruction *in, const PtxSymbol *symbol, int64_t offset,
                         unsigned bits)
{
    uint64_t size = symbol->count ? (uint64_t)symbol->count * symbol->registers->bits / 8 : 0;
    if (offset < 0 || (uint64_t)offset + bits / 8 > size)
        ptx_reject(in, "reaches outside %.*s", PTX_SHOW(symbol->name));
}

static bool straddles(const PtxSymbol *symbol, int64_t offset, unsigned bits)
{
    return (uint64_t)offset * 8 % symbol->registers->bits + bits > symbol->registers->bits;
}

IrValue *ptx_parameter_read(PtxInstruction *in, PtxSymbol *symbol, int64_t offset, unsigned bits)
{
    check_inside(in, symbol, offset, bits);
    if (straddles(symbol, offset, bits)) {
        IrValue *low = ptx_parameter_read(in, symbol, offset, bits / 2);
        IrValue *high = ptx_parameter_read(in, symbol, offset + bits / 16, bits / 2);
        return ptx_join(in->builder, (IrValue *[]){low, high}, 2);
    }
    unsigned width = symbol->registers->bits, position = (unsigned)offset * 8;
    IrValue *word = ptx_register_read(in->reader, &symbol->registers[position / width]);
    return ptx_extract(in->builder, word, position % width, bits);
}

void ptx_parameter_write(PtxInstruction *in, PtxSymbol *symbol, int64_t offset, IrValue *value)
{
    IrBuilder *builder = in->builder;
    unsigned bits = value->type.bits;
    check_inside(in, symbol, offset, bits);
    if (straddles(symbol, offset, bits)) {
        ptx_parameter_write(in, symbol, offset, ptx_extract(builder, value, 0, bits / 2));
        ptx_parameter_write(in, symbol, offset + bits / 16,
                            ptx_extract(builder, value, bits / 2, bits / 2));
        return;
    }
    unsigned width = symbol->registers->bits, position = (unsigned)offset * 8;
    PtxRegister *word = &symbol->registers[position / width];
    if (bits < width) {
        IrValue *kept = ir_binary_imm(builder, IR_AND, ptx_register_read(in->reader, word),
                                      ~(ir_ones(bits) << position % width));
        value = ir_resize(builder, value, width, false);
        value = ir_binary(builder, IR_OR, kept,
                          ir_binary_imm(builder, IR_SHL, value, position % width));
    }
    ptx_register_write(in->reader, word, value);
}

/* The copy is made where the function starts, since the address may be taken on any path. */
static void copy_to_frame(PtxInstruction *in, PtxSymbol *symbol)
{
    uint32_t bytes = symbol->registers->bits / 8U, align = symbol->declaration->align;
    symbol->index = ptx_reserve_frame(in->reader, (uint64_t)symbol->count * bytes,
                                      align > bytes ? align : bytes);
    symbol->is_in_frame = true;
    const IrValue *last = symbol->incoming[symbol->count - 1];
    IrBuilder entry = {in->builder->function, last->block, last->next, last->location};
    IrValue *frame = ir_leaf(&entry, IR_FRAME, IR_I32, 0);
    for (uint32_t i = 0; i < symbol->count; i++)
        ir_store(&entry, (IrAccess){.space = IR_SPACE_LOCAL, .count = 1}, frame,
                 symbol->index + (int64_t)i * bytes, &symbol->incoming[i]);
}

IrValue *ptx_parameter_address(PtxInstruction *in, PtxSymbol *symbol)
{
    if (!symbol->incoming || !symbol->count)
        ptx_unsupported(in->reader,
                        "the address of %.*s, a result or an argument, is not supported",
                        PTX_SHOW(symbol->name));
    if (!symbol->is_in_frame)
        copy_to_frame(in, symbol);
    return ir_binary_imm(in->builder, IR_ADD, ir_leaf(in->builder, IR_FRAME, IR_I32, 0),
                         symbol->index);
}

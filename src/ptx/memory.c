/* Moves, loads, stores, copies and fences, and the addresses that they take. */
#include "ir/texture.h"
#include "ptx/instruction.h"

IrSpace ptx_take_space(PtxInstruction *in)
{
    static const IrSpace spaces[] = {IR_SPACE_GLOBAL, IR_SPACE_PARAM,    IR_SPACE_SHARED,
                                     IR_SPACE_LOCAL,  IR_SPACE_CONSTANT, IR_SPACE_SHARED,
                                     IR_SPACE_SHARED, IR_SPACE_PARAM,    IR_SPACE_PARAM};
    int index = ptx_choose(
        in, "global param shared local const shared::cta shared::cluster param::entry param::func");
    return index < 0 ? IR_SPACE_GENERIC : spaces[index];
}

uint32_t ptx_take_ordering(PtxInstruction *in, IrAccess *access)
{
    static const IrScope scopes[] = {IR_SCOPE_BLOCK, IR_SCOPE_BLOCK, IR_SCOPE_DEVICE,
                                     IR_SCOPE_DEVICE, IR_SCOPE_SYSTEM};
    int order = ptx_choose(in, "weak volatile relaxed acquire release acq_rel sc");
    int scope = ptx_choose(in, "cta cluster gpu gl sys");
    access->order = order < 0 ? access->order : (uint8_t)order;
    access->scope = scope < 0 ? IR_SCOPE_DEVICE : scopes[scope];
    if (ptx_take(in, "cv") && access->order == IR_ORDER_PLAIN)
        access->order = IR_ORDER_VOLATILE;
    access->uncached = ptx_take(in, "cg");
    ptx_ignore(in, "ca cs lu wb wt mmio L1::evict_normal L1::evict_unchanged L1::evict_first "
                   "L1::evict_last L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last "
                   "L2::64B L2::128B L2::256B");
    return ptx_take(in, "L2::cache_hint");
}

IrValue *ptx_symbol_address(PtxInstruction *in, PtxSymbol *symbol, IrSpace *space)
{
    IrBuilder *builder = in->builder;
    if (!symbol->is_defined && symbol->kind <= PTX_SYMBOL_VARIABLE)
        ptx_unsupported(in->reader, "nothing defines %.*s; link the file that does",
                        PTX_SHOW(symbol->name));
    switch (symbol->kind) {
    case PTX_SYMBOL_FUNCTION:
        symbol->function->address_taken |= !symbol->function->is_kernel;
        return ir_constant(builder, IR_I64, ir_function_pointer(symbol->function));
    case PTX_SYMBOL_VARIABLE:
        *space = symbol->space;
        if (in->reader->module->variables.items[symbol->index].is_reference)
            return ir_texture_field(builder, ir_leaf(builder, IR_SYMBOL, IR_I64, symbol->index), 0,
                                    sizeof(uint64_t));
        return ir_leaf(builder, IR_SYMBOL, *space == IR_SPACE_SHARED ? IR_I32 : IR_I64,
                       symbol->index);
    case PTX_SYMBOL_LOCAL:
        *space = IR_SPACE_LOCAL;
        return ir_binary_imm(builder, IR_ADD, ir_leaf(builder, IR_FRAME, IR_I32, 0), symbol->index);
    case PTX_SYMBOL_ARGUMENT: *space = IR_SPACE_PARAM; return ptx_word(builder, symbol->index);
    case PTX_SYMBOL_PARAMETER: *space = IR_SPACE_LOCAL; return ptx_parameter_address(in, symbol);
    default: ptx_reject(in, "cannot take the address of the label %.*s", PTX_SHOW(symbol->name));
    }
}

PtxAddress ptx_address(PtxInstruction *in, const PtxOperand *operand, IrAccess access)
{
    PtxAddress address = {access, NULL, operand->offset};
    if (!operand->is_address && operand->kind != PTX_OPERAND_SYMBOL)
        ptx_reject(in, "needs an address in brackets, found %.*s", PTX_SHOW(operand->name));
    if (operand->kind == PTX_OPERAND_SYMBOL) {
        IrSpace home = IR_SPACE_GENERIC;
        address.base = ptx_symbol_address(in, operand->symbol, &home);
        if (access.space != IR_SPACE_GENERIC && access.space != home)
            ptx_reject(in, "names %.*s, which is in another space", PTX_SHOW(operand->name));
        address.access.space = (uint8_t)home;
    } else if (operand->kind == PTX_OPERAND_NUMBER) {
        address.base = ir_constant(in->builder, IR_I64, operand->number.bits);
    } else if (operand->kind == PTX_OPERAND_REGISTER && operand->place->bits >= 16) {
        address.base = ptx_register_read(in->reader, operand->place);
    } else {
        ptx_reject(in, "cannot use %.*s as an address", PTX_SHOW(operand->name));
    }
    bool is_read_only =
        address.access.space == IR_SPACE_CONSTANT || address.access.space == IR_SPACE_PARAM;
    if (is_read_only && !ptx_text_is((PtxText){in->text.start, 2}, "ld"))
        ptx_reject(in, "cannot write to constant memory or to a kernel's parameters");
    address.access.invariant |= is_read_only;
    return address;
}

/* How many elements an access has, and of what type; 128 bits are two of 64. */
static uint32_t take_shape(PtxInstruction *in, const PtxType **element)
{
    int vector = ptx_choose(in, "v2 v4 v8");
    bool is_wide = in->type->bits == 128;
    if (is_wide && vector >= 0)
        ptx_decline(in);
    *element = is_wide ? ptx_plain_type(64) : in->type;
    return vector < 0 ? 1U + is_wide : 2U << vector;
}

static void pack(PtxInstruction *in)
{
    const PtxOperand *members[4];
    IrValue *parts[4];
    uint32_t count = in->operands[1]->count == 4 && in->type->bits >= 32 ? 4 : 2;
    ptx_members(in, in->operands[1], count, members);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ptx_value(in, members[i], ptx_plain_type(in->type->bits / count));
    if (in->type->bits < 128) {
        ptx_result(in, ptx_join(in->builder, parts, count));
        return;
    }
    IrValue *halves[2];
    for (size_t i = 0; i < 2; i++)
        halves[i] = ptx_join(in->builder, parts + i * count / 2, count / 2);
    count = in->operands[0]->count == 4 ? 4 : 2;
    ptx_members(in, in->operands[0], count, members);
    for (uint32_t i = 0, bits = 128 / count; i < count; i++)
        ptx_write(in, members[i],
                  ptx_extract(in->builder, halves[i * bits / 64], i * bits % 64, bits), false);
}

static void unpack(PtxInstruction *in)
{
    const PtxOperand *members[4];
    uint32_t count = in->operands[0]->count == 4 && in->type->bits >= 32 ? 4 : 2;
    ptx_members(in, in->operands[0], count, members);
    IrValue *whole = ptx_source(in, 1);
    for (uint32_t i = 0, bits = in->type->bits / count; i < count; i++)
        ptx_write(in, members[i], ptx_extract(in->builder, whole, i * bits, bits), false);
}

void ptx_expand_move(PtxInstruction *in)
{
    const PtxType *type = NULL;
    uint32_t count = take_shape(in, &type);
    if (count == 1 || in->type->bits == 128) {
        if (in->type->bits == 128 || (in->operands[1]->count > 1 && type->bits >= 16)) {
            pack(in);
            return;
        }
        if (in->operands[0]->count > 1 && type->bits >= 16) {
            unpack(in);
            return;
        }
    }
    const PtxOperand *sources[PTX_MAX_LIST], *targets[PTX_MAX_LIST];
    IrValue *values[PTX_MAX_LIST];
    ptx_members(in, in->operands[0], count, targets);
    ptx_members(in, in->operands[1], count, sources);
    for (uint32_t i = 0; i < count; i++)
        values[i] = ptx_value(in, sources[i], type);
    for (uint32_t i = 0; i < count; i++)
        ptx_write(in, targets[i], values[i], type->is_signed);
}

/* The parameter that an access names, if it lives in words. */
static PtxSymbol *parameter_named(const PtxOperand *operand, IrSpace space)
{
    bool is_symbol = space == IR_SPACE_PARAM && operand->kind == PTX_OPERAND_SYMBOL;
    return is_symbol && operand->symbol->kind == PTX_SYMBOL_PARAMETER ? operand->symbol : NULL;
}

/* In a device function, a parameter's address is that of its copy in the frame. */
static IrSpace space_in_function(const PtxInstruction *in, IrSpace space)
{
    return space == IR_SPACE_PARAM && !in->builder->function->is_kernel ? IR_SPACE_LOCAL : space;
}

static int64_t element_offset(const PtxOperand *operand, uint32_t index, const PtxType *type)
{
    return (int64_t)((uint64_t)operand->offset + (uint64_t)index * type->bits / 8);
}

void ptx_expand_load(PtxInstruction *in)
{
    const PtxType *type = NULL;
    const PtxOperand *targets[PTX_MAX_LIST];
    IrSpace space = ptx_take_space(in);
    IrAccess access = {.space = space_in_function(in, space), .count = take_shape(in, &type)};
    access.invariant = ptx_take(in, "nc");
    ptx_need_operands(in, 2, 2 + ptx_take_ordering(in, &access));
    ptx_members(in, in->operands[0], access.count, targets);
    PtxSymbol *parameter = parameter_named(in->operands[1], space);
    IrValue *load = NULL;
    if (!parameter) {
        PtxAddress address = ptx_address(in, in->operands[1], access);
        load = ir_load(in->builder, (IrType){type->bits, 0}, address.access, address.base,
                       address.offset);
    }
    for (uint32_t i = 0; i < access.count; i++) {
        IrValue *value = load;
        if (parameter)
            value = ptx_parameter_read(in, parameter, element_offset(in->operands[1], i, type),
                                       type->bits);
        else if (access.count > 1)
            value = ir_part(in->builder, load, load->type, i);
        ptx_write(in, targets[i], value, type->is_signed);
    }
}

void ptx_expand_store(PtxInstruction *in)
{
    const PtxType *type = NULL;
    const PtxOperand *sources[PTX_MAX_LIST];
    IrValue *values[PTX_MAX_LIST];
    IrSpace space = ptx_take_space(in);
    IrAccess access = {.space = space_in_function(in, space), .count = take_shape(in, &type)};
    if (ptx_take(in, "async") || ptx_take(in, "bulk"))
        ptx_decline(in);
    ptx_need_operands(in, 2, 2 + ptx_take_ordering(in, &access));
    ptx_members(in, in->operands[1], access.count, sources);
    for (uint32_t i = 0; i < access.count; i++)
        values[i] = ptx_value(in, sources[i], type);
    PtxSymbol *parameter = parameter_named(in->operands[0], space);
    if (!parameter) {
        PtxAddress address = ptx_address(in, in->operands[0], access);
        ir_store(in->builder, address.access, address.base, address.offset, values);
        return;
    }
    for (uint32_t i = 0; i < access.count; i++)
        ptx_parameter_write(in, parameter, element_offset(in->operands[0], i, type), values[i]);
}

static IrValue *space_base(IrBuilder *builder, IrSpace space)
{
    static const IrSpecial bases[] = {[IR_SPACE_SHARED] = IR_SHARED_BASE,
                                      [IR_SPACE_LOCAL] = IR_LOCAL_BASE,
                                      [IR_SPACE_PARAM] = IR_PARAM_BASE};
    return ir_special(builder, bases[space]);
}

IrValue *ptx_from_generic(IrBuilder *builder, IrValue *generic, IrSpace space)
{
    return ir_binary(builder, IR_SUB, generic, space_base(builder, space));
}

void ptx_expand_convert_address(PtxInstruction *in)
{
    IrBuilder *builder = in->builder;
    IrSpace space = space_in_function(in, ptx_take_space(in));
    bool is_inward = ptx_take(in, "to");
    if (in->type->bits != 64)
        ptx_decline(in);
    IrValue *address = ptx_source(in, 1);
    if (ir_space_is_offset(space) && is_inward) {
        address = ptx_from_generic(builder, address, space);
    } else if (ir_space_is_offset(space)) {
        IrValue *offset = ir_resize(builder, ir_resize(builder, address, 32, false), 64, false);
        address = ir_binary(builder, IR_ADD, space_base(builder, space), offset);
    }
    ptx_result(in, address);
}

static IrValue *is_within(IrBuilder *builder, IrValue *generic, IrSpace space, IrValue *size)
{
    return ir_binary(builder, IR_LT_U, ptx_from_generic(builder, generic, space),
                     ir_resize(builder, size, 64, false));
}

IrValue *ptx_is_shared(IrBuilder *builder, IrValue *generic)
{
    return is_within(builder, generic, IR_SPACE_SHARED, ir_special(builder, IR_SHARED_SIZE));
}

static IrValue *is_constant(PtxInstruction *in, IrValue *generic)
{
    IrBuilder *builder = in->builder;
    const IrModule *module = in->reader->module;
    IrValue *answer = ir_constant(builder, IR_I1, 0);
    for (uint32_t i = 0; i < module->variables.count; i++) {
        if (module->variables.items[i].space != IR_SPACE_CONSTANT)
            continue;
        IrValue *offset =
            ir_binary(builder, IR_SUB, generic, ir_leaf(builder, IR_SYMBOL, IR_I64, i));
        answer =
            ir_binary(builder, IR_OR, answer,
                      ir_binary_imm(builder, IR_LT_U, offset, module->variables.items[i].size));
    }
    return answer;
}

static IrValue *is_in_space(PtxInstruction *in, IrValue *generic, IrSpace space)
{
    IrBuilder *builder = in->builder;
    switch (space) {
    case IR_SPACE_SHARED: return ptx_is_shared(builder, generic);
    case IR_SPACE_CONSTANT: return is_constant(in, generic);
    case IR_SPACE_LOCAL:
        return is_within(builder, generic, space, ir_special(builder, IR_LOCAL_SIZE));
    case IR_SPACE_PARAM:
        if (!builder->function->is_kernel)
            ptx_decline(in);
        return is_within(builder, generic, space,
                         ptx_word(builder, builder->function->parameter_size));
    case IR_SPACE_GLOBAL: {
        IrValue *other = is_constant(in, generic);
        other = ir_binary(builder, IR_OR, other, is_in_space(in, generic, IR_SPACE_SHARED));
        other = ir_binary(builder, IR_OR, other, is_in_space(in, generic, IR_SPACE_LOCAL));
        return ir_not(builder, other);
    }
    default: ptx_reject(in, "needs a state space");
    }
}

void ptx_expand_test_space(PtxInstruction *in)
{
    IrSpace space = ptx_take_space(in);
    ptx_result(in, is_in_space(in, ptx_source_bits(in, 1, 64), space));
}

void ptx_expand_fence(PtxInstruction *in)
{
    IrAccess access = {.order = in->variant ? IR_ORDER_ACQUIRE_RELEASE : IR_ORDER_SEQUENTIAL};
    ptx_take_ordering(in, &access);
    ptx_ignore(in, "proxy alias async global shared::cta shared::cluster mbarrier_init");
    ir_emit(in->builder, IR_FENCE, IR_VOID, 0, NULL)->access = access;
}

/* What only tunes a GPU's caches or scheduling. A loop that sleeps also polls, and yields there. */
void ptx_expand_hint(PtxInstruction *in)
{
    in->modifier_count = 0;
}

void ptx_expand_cache_policy(PtxInstruction *in)
{
    ptx_need_operands(in, 1, 4);
    ptx_expand_hint(in);
    ptx_result(in, ir_constant(in->builder, IR_I64, 0));
}

/* The operands of instructions: parsing, reading and writing them. */
#include "ptx/instruction.h"

static PtxOperand *new_operand(PtxInstruction *in)
{
    PtxReader *reader = in->reader;
    if (!reader->operands)
        reader->operands = ARENA_NEW(reader->scratch, PtxOperand, PTX_MAX_OPERANDS);
    if (in->pooled == PTX_MAX_OPERANDS)
        ptx_reject(in, "exceeds the limit of %d operands", PTX_MAX_OPERANDS);
    PtxOperand *operand = &reader->operands[in->pooled++];
    *operand = (PtxOperand){0};
    return operand;
}

static void name_register(PtxInstruction *in, PtxOperand *operand, PtxSymbol *symbol)
{
    PtxLexer *lexer = &in->reader->lexer;
    operand->kind = PTX_OPERAND_REGISTER;
    operand->place = symbol->registers;
    if (lexer->token.kind == PTX_DOTTED) {
        int component = ptx_text_find(ptx_advance(lexer).text, ".x .y .z .w .r .g .b .a");
        if (component < 0)
            ptx_decline(in); /* the selectors of video instructions */
        if ((uint32_t)component % 4 >= symbol->declaration->lanes)
            ptx_reject(in, "names a component that %.*s lacks", PTX_SHOW(operand->name));
        operand->place += component % 4;
    } else if (symbol->count > 1) {
        operand->kind = PTX_OPERAND_LIST;
        operand->first = NULL;
        for (; operand->count < symbol->count; operand->count++) {
            PtxOperand *member = new_operand(in);
            *member = (PtxOperand){.name = operand->name, .next = operand->first};
            member->place = &symbol->registers[symbol->count - 1 - operand->count];
            operand->first = member;
        }
    }
}

/* `name[index]` counts in elements. */
static void parse_index(PtxInstruction *in, PtxOperand *operand)
{
    PtxLexer *lexer = &in->reader->lexer;
    const PtxDeclaration *declaration = operand->symbol->declaration;
    if (!declaration || !ptx_accept(lexer, "["))
        return;
    if (lexer->token.kind == PTX_NAME)
        ptx_decline(in);
    uint64_t element = (uint64_t)declaration->type->bits / 8 * declaration->lanes;
    operand->offset = (int64_t)(ptx_parse_integer(lexer) * element);
    ptx_expect(lexer, "]");
}

static void parse_name(PtxInstruction *in, PtxOperand *operand)
{
    operand->name = ptx_expect_name(&in->reader->lexer);
    PtxSymbol *symbol = ptx_find(in->reader, operand->name);
    if (symbol && symbol->kind == PTX_SYMBOL_REGISTER) {
        name_register(in, operand, symbol);
    } else if (symbol) {
        operand->kind = PTX_OPERAND_SYMBOL;
        operand->symbol = symbol;
        parse_index(in, operand);
    } else if (ptx_text_is(operand->name, "_")) {
        operand->kind = PTX_OPERAND_SINK;
    } else {
        operand->kind = PTX_OPERAND_VALUE;
        operand->value = ptx_special_register(in, operand->name);
        if (!operand->value)
            ptx_reject(in, "uses %.*s, which is not declared", PTX_SHOW(operand->name));
    }
}

static PtxOperand *parse_scalar(PtxInstruction *in)
{
    PtxLexer *lexer = &in->reader->lexer;
    PtxOperand *operand = new_operand(in);
    operand->is_negated = ptx_accept(lexer, "!");
    if (lexer->token.kind != PTX_NAME || ptx_at(lexer, "WARP_SZ")) {
        operand->kind = PTX_OPERAND_NUMBER;
        operand->name = lexer->token.text;
        operand->number = ptx_parse_expression(lexer);
        return operand;
    }
    parse_name(in, operand);
    if (ptx_at(lexer, "+") || ptx_at(lexer, "-"))
        operand->offset = (int64_t)((uint64_t)operand->offset + ptx_parse_integer(lexer));
    return operand;
}

static PtxOperand *parse_list(PtxInstruction *in, const char *closer)
{
    PtxLexer *lexer = &in->reader->lexer;
    PtxOperand *list = new_operand(in), **tail = &list->first;
    list->kind = PTX_OPERAND_LIST;
    list->name = (PtxText){"a list", 6};
    list->first = NULL;
    while (!ptx_accept(lexer, closer)) {
        if (list->count++)
            ptx_expect(lexer, ",");
        *tail = parse_scalar(in);
        tail = &(*tail)->next;
    }
    return list;
}

static bool takes_coordinates(const PtxInstruction *in)
{
    return ptx_text_find((PtxText){in->text.start, 3}, "tex tld sul sus sur") >= 0;
}

static PtxOperand *parse_operand(PtxInstruction *in)
{
    PtxLexer *lexer = &in->reader->lexer;
    if (ptx_accept(lexer, "{")) {
        PtxOperand *list = parse_list(in, "}");
        list->second = takes_coordinates(in) && ptx_accept(lexer, "|") ? parse_scalar(in) : NULL;
        return list;
    }
    bool is_call = !memcmp(in->text.start, "ca", 2);
    if (is_call && ptx_accept(lexer, "("))
        return parse_list(in, ")");
    bool is_address = ptx_accept(lexer, "[");
    PtxOperand *operand = parse_scalar(in);
    operand->is_address = is_address;
    if (is_address && takes_coordinates(in) && ptx_accept(lexer, ","))
        operand->second = ptx_accept(lexer, "{") ? parse_list(in, "}") : parse_scalar(in);
    if (is_address && ptx_at(lexer, ","))
        ptx_decline(in); /* a tensor's coordinates, or a sampler */
    if (is_address)
        ptx_expect(lexer, "]");
    else if (ptx_accept(lexer, "|"))
        operand->second = parse_scalar(in);
    return operand;
}

void ptx_parse_operands(PtxInstruction *in)
{
    PtxLexer *lexer = &in->reader->lexer;
    if (ptx_accept(lexer, ";"))
        return;
    do {
        if (in->count == PTX_MAX_LIST)
            ptx_decline(in);
        in->operands[in->count++] = parse_operand(in);
    } while (ptx_accept(lexer, ","));
    if (!ptx_accept(lexer, ";"))
        ptx_reject(in, "lacks a ',' or ';' after its operand %u", in->count);
}

IrValue *ptx_parse_guard(PtxReader *reader)
{
    bool is_negated = ptx_accept(&reader->lexer, "!");
    PtxText name = ptx_expect_name(&reader->lexer);
    PtxSymbol *symbol = ptx_find(reader, name);
    if (!symbol || symbol->kind != PTX_SYMBOL_REGISTER || symbol->registers->bits != 1)
        ptx_fail(&reader->lexer, "%.*s is not declared as a predicate", PTX_SHOW(name));
    IrValue *value = ptx_register_read(reader, symbol->registers);
    return is_negated ? ir_not(&reader->body.builder, value) : value;
}

const PtxType *ptx_plain_type(unsigned bits)
{
    static const PtxType types[] = {
        {.name = "pred", .family = PTX_PRED, .bits = 1, .elements = 1},
        {.name = "b8", .family = PTX_I8, .bits = 8, .elements = 1},
        {.name = "b16", .family = PTX_I16, .bits = 16, .elements = 1},
        {.name = "b32", .family = PTX_I32, .bits = 32, .elements = 1},
        {.name = "b64", .family = PTX_I64, .bits = 64, .elements = 1},
    };
    return &types[bits < 8 ? 0 : __builtin_ctz(bits) - 2];
}

/* A register may be wider than the value, but a predicate is only a predicate. */
static void check_fits(const PtxInstruction *in, const PtxOperand *operand, unsigned has,
                       unsigned needs)
{
    if (needs == 1 && has != 1)
        ptx_reject(in, "needs a predicate, found %.*s", PTX_SHOW(operand->name));
    if (has < needs)
        ptx_reject(in, "needs %u bits, and %.*s has %u", needs, PTX_SHOW(operand->name), has);
}

static IrValue *plain_value(PtxInstruction *in, const PtxOperand *operand, const PtxType *type)
{
    IrSpace space = IR_SPACE_GENERIC;
    switch (operand->kind) {
    case PTX_OPERAND_REGISTER:
        check_fits(in, operand, operand->place->bits, type->bits);
        return ptx_register_read(in->reader, operand->place);
    case PTX_OPERAND_NUMBER:
        return ir_constant(in->builder, (IrType){type->bits, 0},
                           ptx_number_bits(operand->number, type));
    case PTX_OPERAND_VALUE:
        check_fits(in, operand, operand->value->type.bits, type->bits == 1 ? 1 : 8);
        return operand->value;
    case PTX_OPERAND_SYMBOL:
        check_fits(in, operand, 64, type->bits);
        return ptx_symbol_address(in, operand->symbol, &space);
    default: ptx_reject(in, "needs a value, found %.*s", PTX_SHOW(operand->name));
    }
}

IrValue *ptx_value(PtxInstruction *in, const PtxOperand *operand, const PtxType *type)
{
    if (operand->is_address || operand->second)
        ptx_reject(in, "needs a plain value at %.*s", PTX_SHOW(operand->name));
    if (operand->is_negated ? type->bits != 1 : operand->offset && type->bits == 1)
        ptx_reject(in, "cannot apply that operator to %.*s", PTX_SHOW(operand->name));
    IrValue *value = ir_resize(in->builder, plain_value(in, operand, type), type->bits, false);
    if (operand->is_negated)
        return ir_not(in->builder, value);
    return operand->offset ? ir_binary_imm(in->builder, IR_ADD, value, (uint64_t)operand->offset)
                           : value;
}

void ptx_write_register(PtxInstruction *in, PtxRegister *place, IrValue *value)
{
    if (in->guard)
        value = ir_select(in->builder, in->guard, value, ptx_register_read(in->reader, place));
    ptx_register_write(in->reader, place, value);
}

void ptx_write(PtxInstruction *in, const PtxOperand *operand, IrValue *value, bool is_signed)
{
    if (operand->kind == PTX_OPERAND_SINK)
        return;
    if (operand->kind != PTX_OPERAND_REGISTER || operand->is_address || operand->is_negated ||
        operand->offset)
        ptx_reject(in, "needs a register to write, found %.*s", PTX_SHOW(operand->name));
    check_fits(in, operand, operand->place->bits, value->type.bits);
    ptx_write_register(in, operand->place,
                       ir_resize(in->builder, value, operand->place->bits, is_signed));
}

void ptx_members(const PtxInstruction *in, const PtxOperand *operand, uint32_t count,
                 const PtxOperand **members)
{
    bool is_list = operand->kind == PTX_OPERAND_LIST;
    if ((is_list ? operand->count : 1) != count)
        ptx_reject(in, "needs a list of %u, found %u", count, is_list ? operand->count : 1);
    const PtxOperand *member = is_list ? operand->first : operand;
    for (uint32_t i = 0; i < count; i++, member = member->next)
        members[i] = member;
}

IrValue *ptx_extract(IrBuilder *builder, IrValue *whole, unsigned position, unsigned bits)
{
    IrValue *shifted = position ? ir_binary_imm(builder, IR_SHR_U, whole, position) : whole;
    return ir_resize(builder, shifted, bits, false);
}

IrValue *ptx_join(IrBuilder *builder, IrValue *const *parts, unsigned count)
{
    unsigned bits = parts[0]->type.bits;
    IrValue *whole = ir_resize(builder, parts[0], bits * count, false);
    for (unsigned i = 1; i < count; i++) {
        IrValue *part = ir_resize(builder, parts[i], bits * count, false);
        whole = ir_binary(builder, IR_OR, whole,
                          ir_binary_imm(builder, IR_SHL, part, (uint64_t)i * bits));
    }
    return whole;
}

void ptx_map(PtxInstruction *in, uint32_t count,
             IrValue *(*element)(PtxInstruction *, IrValue **, const void *), const void *context)
{
    unsigned bits = ptx_element_bits(in->type), elements = in->type->elements > 1 ? 2 : 1;
    IrValue *results[2];
    for (unsigned half = 0; half < elements; half++) {
        IrValue *sources[3] = {0};
        for (uint32_t i = 0; i < count; i++)
            sources[i] = ptx_extract(in->builder, ptx_source(in, 1 + i), half * bits, bits);
        results[half] = element(in, sources, context);
    }
    ptx_result(in, ptx_join(in->builder, results, elements));
}

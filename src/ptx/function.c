/*
 * The body of a function: its scopes, declarations and labels.
 *
 * Registers become IR variables. Until paths join, a register's last value is also remembered, so
 * that constants reach the instructions that use them and fold there.
 */
#include "ptx/reader.h"

#include "ir/passes.h"

#include <stdarg.h>

void ptx_unsupported(PtxReader *reader, const char *format, ...)
{
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const IrModule *module = reader->module;
    IrLocation location = reader->body.builder.location;
    const char *origin = location.line
                             ? arena_format(reader->scratch, " (from %s:%u)",
                                            module->files.items[location.file], location.line)
                             : "";
    reader->body.builder.function->unsupported =
        arena_format(module->arena, "%s:%u: %s%s", reader->lexer.source->name,
                     reader->lexer.last_line, cause, origin);
    longjmp(reader->body.unsupported, 1);
}

static uint32_t variable_of(PtxReader *reader, PtxRegister *place)
{
    if (!place->variable)
        place->variable =
            1 + ir_variable_create(reader->body.builder.function, (IrType){place->bits, 0});
    return place->variable - 1;
}

IrValue *ptx_register_read(PtxReader *reader, PtxRegister *place)
{
    if (place->epoch != reader->body.epoch) {
        place->value = ir_get(&reader->body.builder, variable_of(reader, place));
        place->epoch = reader->body.epoch;
    }
    return place->value;
}

void ptx_register_write(PtxReader *reader, PtxRegister *place, IrValue *value)
{
    ir_set(&reader->body.builder, variable_of(reader, place), value);
    place->value = value;
    place->epoch = reader->body.epoch;
}

IrBlock *ptx_label_block(PtxReader *reader, PtxSymbol *label)
{
    if (!label->block)
        label->block = ir_block_create(reader->body.builder.function);
    return label->block;
}

void ptx_enter_block(PtxReader *reader, IrBlock *block)
{
    reader->body.builder.block = block;
    reader->body.epoch++;
}

uint32_t ptx_reserve_frame(PtxReader *reader, uint64_t size, uint32_t align)
{
    IrFunction *function = reader->body.builder.function;
    uint32_t offset = (function->frame_size + align - 1) & -align;
    if (offset + size > PTX_MAX_FRAME)
        ptx_fail(&reader->lexer, "the local variables exceed the limit of %d MiB",
                 PTX_MAX_FRAME >> 20);
    function->frame_size = (uint32_t)(offset + size);
    function->frame_align = align > function->frame_align ? align : function->frame_align;
    return offset;
}

/* Declares the labels, which may be used before they stand, and notes those that are. */
void ptx_skim_body(PtxReader *reader)
{
    PtxLexer *lexer = &reader->lexer;
    bool in_branch = false;
    for (ptx_open_scope(reader); reader->depth;) {
        if (lexer->token.kind == PTX_END)
            ptx_fail_expected(lexer, "'}'");
        if (ptx_at(lexer, "{")) {
            ptx_open_scope(reader);
            continue;
        }
        PtxToken token = ptx_advance(lexer);
        if (ptx_text_is(token.text, "}"))
            reader->depth--;
        else if (ptx_text_is(token.text, ";"))
            in_branch = false;
        else if (token.kind == PTX_NAME && ptx_at(lexer, ":"))
            ptx_declare(reader, token.text, PTX_SYMBOL_LABEL);
        else if (token.kind == PTX_NAME && in_branch)
            ptx_intern(reader, reader->scopes[0] | PTX_MARK_TARGETS, token.text);
        else if (ptx_text_is(token.text, "bra") || ptx_text_is(token.text, ".branchtargets"))
            in_branch = true;
    }
}

static IrTypeList word_types(Arena *arena, const PtxDeclarationList *list)
{
    IrTypeList types = {0};
    for (uint32_t i = 0; i < list->count; i++)
        for (uint32_t word = 0; word < ptx_word_count(&list->items[i]); word++)
            LIST_PUSH(arena, types, (IrType){(uint16_t)ptx_word_bits(&list->items[i]), 0});
    return types;
}

void ptx_set_signature(PtxReader *reader, const PtxSymbol *symbol)
{
    const PtxHeader *header = symbol->header;
    IrFunction *function = symbol->function;
    Arena *arena = reader->module->arena;
    if (!header->is_kernel) {
        function->arguments = word_types(arena, &header->parameters);
        function->results = word_types(arena, &header->results);
        return;
    }
    function->is_kernel = true;
    function->max_threads = header->max_threads;
    function->least_blocks = header->least_blocks;
    function->max_registers = header->max_registers;
    memcpy(function->required_block, header->required_block, sizeof header->required_block);
    for (uint32_t i = 0; i < header->parameters.count; i++) {
        const PtxDeclaration *parameter = &header->parameters.items[i];
        uint32_t offset = (function->parameter_size + parameter->align - 1) & -parameter->align;
        LIST_PUSH(arena, function->parameters, (IrParameter){offset, (uint32_t)parameter->size});
        function->parameter_size = offset + (uint32_t)parameter->size;
    }
}

/* A parameter starts as zeros, so that a store of part of a word depends on nothing earlier. */
static PtxSymbol *declare_words(PtxReader *reader, const PtxDeclaration *declaration)
{
    if (declaration->size > PTX_MAX_PARAMETERS)
        ptx_fail(&reader->lexer, "%.*s exceeds the limit of %d bytes", PTX_SHOW(declaration->name),
                 PTX_MAX_PARAMETERS);
    if (declaration->is_unsized)
        ptx_unsupported(reader, "a variable number of arguments is not supported");
    PtxSymbol *symbol = ptx_declare(reader, declaration->name, PTX_SYMBOL_PARAMETER);
    ptx_give_registers(reader, symbol, declaration);
    for (uint32_t i = 0; i < symbol->count && !declaration->is_register; i++) {
        IrType type = {symbol->registers[i].bits, 0};
        ptx_register_write(reader, &symbol->registers[i],
                           ir_constant(&reader->body.builder, type, 0));
    }
    return symbol;
}

static void declare_parameters(PtxReader *reader)
{
    const PtxHeader *header = reader->body.header;
    IrBuilder *builder = &reader->body.builder;
    for (uint32_t i = 0, argument = 0; i < header->parameters.count; i++) {
        const PtxDeclaration *parameter = &header->parameters.items[i];
        if (header->is_kernel) {
            PtxSymbol *symbol = ptx_declare(reader, parameter->name, PTX_SYMBOL_ARGUMENT);
            symbol->index = builder->function->parameters.items[i].offset;
            continue;
        }
        PtxSymbol *symbol = declare_words(reader, parameter);
        symbol->incoming = ARENA_NEW(reader->scratch, IrValue *, symbol->count);
        for (uint32_t word = 0; word < symbol->count; word++) {
            IrType type = {symbol->registers[word].bits, 0};
            symbol->incoming[word] = ir_leaf(builder, IR_ARGUMENT, type, argument++);
            ptx_register_write(reader, &symbol->registers[word], symbol->incoming[word]);
        }
    }
    for (uint32_t i = 0; i < header->results.count; i++)
        declare_words(reader, &header->results.items[i]);
}

void ptx_return(PtxReader *reader)
{
    const PtxDeclarationList *results = &reader->body.header->results;
    IrValueList values = {0};
    for (uint32_t i = 0; i < results->count; i++) {
        PtxSymbol *result = ptx_find_in(reader, reader->scopes[0], results->items[i].name);
        for (uint32_t word = 0; word < result->count; word++)
            LIST_PUSH(reader->scratch, values, ptx_register_read(reader, &result->registers[word]));
    }
    ir_emit(&reader->body.builder, IR_RETURN, IR_VOID, values.count, values.items);
}

static void declare_range(PtxReader *reader, const PtxDeclaration *declaration)
{
    uint64_t scope = reader->scopes[reader->depth - 1] | PTX_MARK_RANGES;
    PtxSymbol *range = ptx_intern(reader, scope, declaration->name);
    if (range->declaration)
        ptx_fail(&reader->lexer, "%.*s<> is declared twice", PTX_SHOW(declaration->name));
    range->declaration = declaration;
}

static void declare_memory(PtxReader *reader, const PtxDeclaration *declaration, IrSpace space)
{
    bool is_local = space == IR_SPACE_LOCAL;
    PtxSymbol *symbol =
        ptx_declare(reader, declaration->name, is_local ? PTX_SYMBOL_LOCAL : PTX_SYMBOL_VARIABLE);
    symbol->declaration = declaration;
    symbol->space = space;
    if (is_local) {
        symbol->index = ptx_reserve_frame(reader, declaration->size, declaration->align);
    } else {
        symbol->index = ptx_create_variable(reader, declaration->name);
        ptx_define_variable(reader, symbol);
    }
}

static void parse_declarations(PtxReader *reader)
{
    static const IrSpace spaces[] = {IR_SPACE_GENERIC, IR_SPACE_PARAM,  IR_SPACE_LOCAL,
                                     IR_SPACE_SHARED,  IR_SPACE_GLOBAL, IR_SPACE_CONSTANT};
    PtxLexer *lexer = &reader->lexer;
    int index = ptx_text_find(lexer->token.text, ".reg .param .local .shared .global .const");
    if (index < 0)
        ptx_fail_expected(lexer, "an instruction or a declaration");
    ptx_advance(lexer);
    PtxDeclaration attributes = ptx_parse_attributes(lexer, index == 0);
    attributes.is_for_call = spaces[index] == IR_SPACE_PARAM;
    do {
        const PtxDeclaration *declaration = ptx_parse_declarator(reader, &attributes);
        if (declaration->is_range)
            declare_range(reader, declaration);
        else if (declaration->is_register || declaration->is_for_call)
            declare_words(reader, declaration);
        else
            declare_memory(reader, declaration, spaces[index]);
    } while (ptx_accept(lexer, ","));
    ptx_expect(lexer, ";");
}

static void parse_branch_targets(PtxReader *reader, PtxSymbol *table)
{
    do {
        PtxText name = ptx_expect_name(&reader->lexer);
        PtxSymbol *label = ptx_find(reader, name);
        if (!label || label->kind != PTX_SYMBOL_LABEL)
            ptx_fail(&reader->lexer, "%.*s is not a label", PTX_SHOW(name));
        LIST_PUSH(reader->scratch, table->targets, ptx_label_block(reader, label));
    } while (ptx_accept(&reader->lexer, ","));
    ptx_expect(&reader->lexer, ";");
}

static void parse_label(PtxReader *reader, PtxText name)
{
    PtxLexer *lexer = &reader->lexer;
    PtxSymbol *label = ptx_find_in(reader, reader->scopes[reader->depth - 1], name);
    if (!label || label->kind != PTX_SYMBOL_LABEL)
        ptx_fail(lexer, "the braces before %.*s do not match", PTX_SHOW(name));
    if (ptx_find_in(reader, reader->scopes[0] | PTX_MARK_TARGETS, name)) {
        ir_jump(&reader->body.builder, ptx_label_block(reader, label));
        ptx_enter_block(reader, label->block);
    }
    if (ptx_accept(lexer, ".branchtargets")) {
        parse_branch_targets(reader, label);
    } else if (ptx_accept(lexer, ".callprototype")) {
        /* The call's own parameters say the same. */
        ptx_parse_header(reader, false);
        ptx_expect(lexer, ";");
    } else if (ptx_accept(lexer, ".calltargets")) {
        do {
            const PtxSymbol *target = ptx_find(reader, ptx_expect_name(lexer));
            if (!target || target->kind != PTX_SYMBOL_FUNCTION)
                ptx_fail(lexer, ".calltargets takes functions");
        } while (ptx_accept(lexer, ","));
        ptx_expect(lexer, ";");
    }
}

static void parse_statement(PtxReader *reader)
{
    PtxLexer *lexer = &reader->lexer;
    reader->body.builder.location.ptx_line = lexer->token.line;
    if (lexer->token.kind == PTX_NAME) {
        PtxToken name = ptx_advance(lexer);
        if (ptx_accept(lexer, ":"))
            parse_label(reader, name.text);
        else
            ptx_read_instruction(reader, &name, NULL);
    } else if (ptx_accept(lexer, "@")) {
        IrValue *guard = ptx_parse_guard(reader);
        PtxToken name = lexer->token;
        ptx_expect_name(lexer);
        ptx_read_instruction(reader, &name, guard);
    } else if (ptx_at(lexer, "{")) {
        ptx_open_scope(reader);
    } else if (ptx_accept(lexer, "}")) {
        reader->depth--;
    } else if (ptx_accept(lexer, ".loc")) {
        ptx_parse_location(reader);
    } else if (ptx_accept(lexer, ".file")) {
        ptx_parse_file(reader);
    } else if (ptx_accept(lexer, ".pragma")) {
        ptx_skip_pragma(lexer);
    } else if (!ptx_accept(lexer, ";")) {
        parse_declarations(reader);
    }
}

static void parse_body(PtxReader *reader)
{
    IrFunction *function = reader->body.builder.function;
    ptx_enter_block(reader, ir_block_create(function));
    ptx_open_scope(reader);
    if (reader->body.header->needs_cluster)
        ptx_unsupported(reader, "clusters of blocks are not supported");
    declare_parameters(reader);
    while (reader->depth) {
        parse_statement(reader);
        if (reader->values + function->value_count > PTX_MAX_VALUES)
            ptx_fail(&reader->lexer, "the module exceeds the limit of %d operations; split it",
                     PTX_MAX_VALUES);
    }
    ptx_return(reader);
    IR_EACH_BLOCK (block, function)
        if (!block->last)
            ptx_fail(&reader->lexer, "a branch names a label that marks no statement");
    ir_finish_function(function);
}

void ptx_read_body(PtxReader *reader, const PtxSymbol *symbol)
{
    reader->body =
        (PtxBody){.header = symbol->header, .builder.function = symbol->function, .carry.bits = 1};
    reader->body.builder.location.ptx_line = reader->lexer.token.line;
    if (setjmp(reader->body.unsupported)) {
        symbol->function->blocks.count = 0;
        reader->depth = 0;
    } else {
        parse_body(reader);
    }
    reader->values += symbol->function->value_count;
}

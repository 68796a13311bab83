/* Variables of the module and their initial values. */
#include "ptx/reader.h"

typedef struct {
    PtxReader *reader;
    const PtxDeclaration *declaration;
    IrVariable *variable;
    LIST(uint8_t) bytes;
} Initializer;

uint32_t ptx_create_variable(PtxReader *reader, PtxText name)
{
    IrModule *module = reader->module;
    LIST_PUSH(module->arena, module->variables,
              (IrVariable){.name = arena_string(module->arena, name.start, name.length)});
    return module->variables.count - 1;
}

static void put_bytes(Initializer *into, uint64_t offset, uint64_t bits, unsigned size)
{
    PtxReader *reader = into->reader;
    if (reader->initial_bytes + offset + size > PTX_MAX_INITIAL)
        ptx_fail(&reader->lexer, "the initial values exceed the limit of %d MiB",
                 PTX_MAX_INITIAL >> 20);
    while (into->bytes.capacity < offset + size)
        into->bytes.items =
            arena_grow(reader->scratch, into->bytes.items, &into->bytes.capacity, 1);
    for (unsigned i = 0; i < size && i < 8; i++)
        into->bytes.items[offset + i] = (uint8_t)(bits >> 8 * i);
    into->bytes.count = (uint32_t)(offset + size);
}

/* `name` or `generic(name)`, plus a constant. Sets `variable` if the address is not known yet. */
static uint64_t parse_address(PtxReader *reader, const PtxSymbol **variable)
{
    PtxLexer *lexer = &reader->lexer;
    PtxText name = ptx_expect_name(lexer);
    if (ptx_text_is(name, "generic") && ptx_accept(lexer, "(")) {
        name = ptx_expect_name(lexer);
        ptx_expect(lexer, ")");
    }
    uint64_t addend = ptx_at(lexer, "+") || ptx_at(lexer, "-") ? ptx_parse_integer(lexer) : 0;
    const PtxSymbol *symbol = ptx_find(reader, name);
    if (symbol && symbol->kind == PTX_SYMBOL_FUNCTION) {
        /* Virtual tables name __cxa_pure_virtual, which nothing defines. Calling it faults. */
        if (!symbol->is_defined)
            return 0;
        symbol->function->address_taken |= !symbol->header->is_kernel;
        return ir_function_pointer(symbol->function) + addend;
    }
    if (!symbol || symbol->kind != PTX_SYMBOL_VARIABLE || symbol->space == IR_SPACE_SHARED)
        ptx_fail(lexer, "%.*s is not a function, or a global or constant variable", PTX_SHOW(name));
    if (!symbol->is_defined)
        ptx_fail(lexer, "nothing defines %.*s; link the file that does", PTX_SHOW(name));
    *variable = symbol;
    return addend;
}

static bool at_address(const PtxLexer *lexer)
{
    return lexer->token.kind == PTX_NAME && !ptx_at(lexer, "WARP_SZ");
}

/* A packed structure spells a pointer as eight bytes: 0xFF(name), 0xFF00(name) and so on. */
static void parse_element(Initializer *into, uint64_t offset)
{
    PtxLexer *lexer = &into->reader->lexer;
    const PtxType *type = into->declaration->type;
    const PtxSymbol *target = NULL;
    uint64_t bits = 0;
    unsigned shift = 0;
    if (at_address(lexer)) {
        bits = parse_address(into->reader, &target);
        if (type->bits != 64)
            ptx_fail(lexer, "an address needs 64 bits");
    } else {
        bits = ptx_number_bits(ptx_parse_expression(lexer), type);
        if (ptx_accept(lexer, "(")) {
            shift = bits ? (unsigned)__builtin_ctzll(bits) : 0;
            if (bits >> shift != 0xff || shift % 8 || type->bits != 8)
                ptx_fail(lexer, "a mask must pick one byte");
            bits =
                at_address(lexer) ? parse_address(into->reader, &target) : ptx_parse_integer(lexer);
            ptx_expect(lexer, ")");
        }
    }
    if (target && !shift)
        LIST_PUSH(into->reader->module->arena, into->variable->relocations,
                  (IrRelocation){offset, target->index, (int64_t)bits});
    put_bytes(into, offset, target ? 0 : bits >> shift, type->bits / 8);
}

/* Fills at most `size` bytes from `offset`, and returns how many. Inner braces may be left out. */
static uint64_t parse_value(Initializer *into, uint32_t level, uint64_t offset, uint64_t size)
{
    PtxLexer *lexer = &into->reader->lexer;
    const PtxDeclaration *declaration = into->declaration;
    uint64_t element = declaration->type->bits / 8;
    if (size < element)
        ptx_fail(lexer, "%.*s has too many initial values", PTX_SHOW(declaration->name));
    if (level > declaration->rank || !ptx_accept(lexer, "{")) {
        parse_element(into, offset);
        return element;
    }
    uint64_t stride = level < declaration->rank ? element * declaration->lanes : element, used = 0;
    for (uint32_t i = level + 1; i < declaration->rank; i++)
        stride *= declaration->dimensions[i];
    while (!ptx_accept(lexer, "}")) {
        bool is_nested = ptx_at(lexer, "{");
        uint64_t room = is_nested && stride < size - used ? stride : size - used;
        parse_value(into, level + 1, offset + used, room);
        used += is_nested ? room : element;
        if (!ptx_at(lexer, "}"))
            ptx_expect(lexer, ",");
    }
    return used;
}

static void parse_initial_value(PtxReader *reader, const PtxDeclaration *declaration,
                                IrVariable *variable)
{
    Initializer into = {reader, declaration, variable, {0}};
    bool is_open = declaration->is_unsized && declaration->size;
    uint64_t used = parse_value(&into, 0, 0, is_open ? PTX_MAX_INITIAL : declaration->size);
    if (is_open)
        variable->size = (used + declaration->size - 1) / declaration->size * declaration->size;
    for (uint32_t i = 0; i < variable->relocations.count; i++)
        if (variable->relocations.items[i].offset + 8 > variable->size)
            ptx_fail(&reader->lexer, "an address needs 64 bits");
    variable->initial = arena_copy(reader->module->arena, into.bytes.items, into.bytes.count);
    variable->initial_size = into.bytes.count;
    reader->initial_bytes += into.bytes.count;
}

void ptx_define_variable(PtxReader *reader, const PtxSymbol *symbol)
{
    const PtxDeclaration *declaration = symbol->declaration;
    IrVariable *variable = &reader->module->variables.items[symbol->index];
    bool is_shared = symbol->space == IR_SPACE_SHARED;
    variable->space = symbol->space;
    variable->align = declaration->align;
    variable->is_managed = declaration->is_managed;
    variable->is_reference = declaration->type->family == PTX_HANDLE;
    variable->is_dynamic = is_shared && declaration->is_unsized;
    variable->size = declaration->is_unsized ? 0 : declaration->size;
    if (is_shared && variable->size > PTX_MAX_FRAME)
        ptx_fail(&reader->lexer, "%.*s is too large for shared memory", PTX_SHOW(symbol->name));
    if (!ptx_accept(&reader->lexer, "="))
        return;
    if (is_shared)
        ptx_fail(&reader->lexer, "a shared variable cannot have an initial value");
    parse_initial_value(reader, declaration, variable);
}

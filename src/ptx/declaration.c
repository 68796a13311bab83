/* Declarations of variables, registers and parameters, and the headers of functions. */
#include "ptx/reader.h"

enum { MAX_ALIGN = 1 << 24, MAX_BLOCK_EXTENT = 1 << 20 };
static const uint64_t max_size = (uint64_t)1 << 40;

static uint32_t parse_align(PtxLexer *lexer)
{
    uint32_t align = (uint32_t)ptx_expect_count(lexer, MAX_ALIGN, "an alignment");
    if (!align || align & (align - 1))
        ptx_fail(lexer, "an alignment must be a power of two");
    return align;
}

/* Returns whether .managed is in the list. */
static bool parse_attribute_list(PtxLexer *lexer)
{
    bool is_managed = false;
    ptx_expect(lexer, "(");
    for (size_t depth = 1; depth; ptx_advance(lexer)) {
        if (lexer->token.kind == PTX_END)
            ptx_fail_expected(lexer, "')'");
        is_managed |= ptx_at(lexer, ".managed");
        depth = depth + ptx_at(lexer, "(") - ptx_at(lexer, ")");
    }
    return is_managed;
}

/* What follows .ptr describes the memory pointed to, not the parameter. */
static void skip_pointee(PtxLexer *lexer)
{
    if (ptx_text_find(lexer->token.text, ".global .shared .const .local") >= 0)
        ptx_advance(lexer);
    if (ptx_accept(lexer, ".align"))
        parse_align(lexer);
}

PtxDeclaration ptx_parse_attributes(PtxLexer *lexer, bool is_register)
{
    PtxDeclaration result = {.is_register = is_register, .lanes = 1};
    while (lexer->token.kind == PTX_DOTTED) {
        PtxText word = ptx_advance(lexer).text;
        int vector = ptx_text_find(word, ".v2 .v4 .v8");
        if (vector >= 0)
            result.lanes = 2U << vector;
        else if (ptx_text_is(word, ".align"))
            result.align = parse_align(lexer);
        else if (ptx_text_is(word, ".attribute"))
            result.is_managed |= parse_attribute_list(lexer);
        else if (ptx_text_is(word, ".ptr"))
            skip_pointee(lexer);
        else if (!result.type && ptx_type_find(word))
            result.type = ptx_type_find(word);
        else
            ptx_fail(lexer, "unexpected %.*s in a declaration", PTX_SHOW(word));
    }
    if (!result.type)
        ptx_fail_expected(lexer, "a type");
    if (result.type->bits < 8 && !(is_register && result.type->family == PTX_PRED))
        ptx_fail(lexer, "this cannot have the type .%s", result.type->name);
    result.size = (uint64_t)(result.type->bits + 7) / 8 * result.lanes;
    result.align = result.align > result.size ? result.align : (uint32_t)result.size;
    return result;
}

static void parse_dimensions(PtxReader *reader, PtxDeclaration *result)
{
    PtxLexer *lexer = &reader->lexer;
    uint64_t dimensions[PTX_MAX_DIMENSIONS];
    while (ptx_accept(lexer, "[")) {
        if (result->rank == PTX_MAX_DIMENSIONS)
            ptx_fail(lexer, "an array may have at most %d dimensions", PTX_MAX_DIMENSIONS);
        bool is_open = !result->rank && ptx_at(lexer, "]");
        uint64_t count = is_open ? 1 : ptx_parse_integer(lexer);
        if (__builtin_mul_overflow(result->size, count, &result->size) || result->size > max_size)
            ptx_fail(lexer, "%.*s is larger than the limit of 1 TiB", PTX_SHOW(result->name));
        result->is_unsized |= is_open;
        dimensions[result->rank++] = count;
        ptx_expect(lexer, "]");
    }
    result->dimensions = arena_copy(reader->scratch, dimensions, result->rank * sizeof(uint64_t));
}

PtxDeclaration *ptx_parse_declarator(PtxReader *reader, const PtxDeclaration *attributes)
{
    PtxLexer *lexer = &reader->lexer;
    PtxDeclaration *result = arena_copy(reader->scratch, attributes, sizeof *attributes);
    result->name = ptx_expect_name(lexer);
    if ((result->is_register || result->is_for_call) && ptx_accept(lexer, "<")) {
        result->is_range = true;
        result->range = (uint32_t)ptx_expect_count(lexer, PTX_MAX_REGISTERS, "a register count");
        ptx_expect(lexer, ">");
    } else if (!result->is_register) {
        parse_dimensions(reader, result);
    }
    return result;
}

unsigned ptx_word_bits(const PtxDeclaration *declaration)
{
    if (declaration->is_register)
        return declaration->type->bits > 64 ? 64 : declaration->type->bits;
    return (declaration->rank ? declaration->align : declaration->size) >= 8 ? 64 : 32;
}

uint32_t ptx_word_count(const PtxDeclaration *declaration)
{
    uint32_t bytes = (ptx_word_bits(declaration) + 7) / 8;
    return (uint32_t)((declaration->size + bytes - 1) / bytes);
}

static PtxDeclarationList parse_parameters(PtxReader *reader, bool is_kernel)
{
    PtxLexer *lexer = &reader->lexer;
    PtxDeclarationList list = {0};
    if (!ptx_accept(lexer, "(") || ptx_accept(lexer, ")"))
        return list;
    uint64_t end = 0;
    do {
        bool is_register = !is_kernel && ptx_accept(lexer, ".reg");
        if (!is_register)
            ptx_expect(lexer, ".param");
        PtxDeclaration attributes = ptx_parse_attributes(lexer, is_register);
        const PtxDeclaration *parameter = ptx_parse_declarator(reader, &attributes);
        end = ((end + parameter->align - 1) & -(uint64_t)parameter->align) + parameter->size;
        if (end > PTX_MAX_PARAMETERS)
            ptx_fail(lexer, "the parameters exceed the limit of %d bytes", PTX_MAX_PARAMETERS);
        LIST_PUSH(reader->scratch, list, *parameter);
    } while (ptx_accept(lexer, ","));
    ptx_expect(lexer, ")");
    return list;
}

/* Returns their product. */
static uint32_t parse_extents(PtxLexer *lexer, uint32_t extents[3])
{
    uint64_t product = 1;
    for (int i = 0; i < 3; i++) {
        bool is_given = i == 0 || ptx_accept(lexer, ",");
        extents[i] = is_given ? (uint32_t)ptx_expect_count(lexer, MAX_BLOCK_EXTENT, "a count") : 1;
        product *= extents[i];
    }
    return product > UINT32_MAX ? UINT32_MAX : (uint32_t)product;
}

void ptx_skip_pragma(PtxLexer *lexer)
{
    do {
        if (lexer->token.kind != PTX_STRING)
            ptx_fail_expected(lexer, "a string");
        ptx_advance(lexer);
    } while (ptx_accept(lexer, ","));
    ptx_expect(lexer, ";");
}

static void parse_tuning(PtxLexer *lexer, PtxHeader *header)
{
    static const char counted_hints[] = ".maxnctapersm .maxclusterrank "
                                        ".abi_preserve .abi_preserve_control";
    for (uint32_t extents[3];;) {
        if (ptx_accept(lexer, ".maxntid")) {
            header->max_threads = parse_extents(lexer, extents);
        } else if (ptx_accept(lexer, ".reqntid")) {
            parse_extents(lexer, header->required_block);
        } else if (ptx_accept(lexer, ".minnctapersm")) {
            header->least_blocks = (uint32_t)ptx_expect_count(lexer, UINT32_MAX, "a count");
        } else if (ptx_accept(lexer, ".maxnreg")) {
            header->max_registers = (uint32_t)ptx_expect_count(lexer, UINT32_MAX, "a count");
        } else if (ptx_accept(lexer, ".reqnctapercluster")) {
            header->needs_cluster = parse_extents(lexer, extents) > 1;
        } else if (ptx_accept(lexer, ".pragma")) {
            ptx_skip_pragma(lexer);
        } else if (ptx_text_find(lexer->token.text, counted_hints) >= 0) {
            ptx_advance(lexer);
            ptx_expect_count(lexer, UINT32_MAX, "a count");
        } else if (!ptx_accept(lexer, ".noreturn") && !ptx_accept(lexer, ".explicitcluster")) {
            return;
        }
    }
}

PtxHeader *ptx_parse_header(PtxReader *reader, bool is_kernel)
{
    PtxHeader *header = ARENA_NEW(reader->scratch, PtxHeader, 1);
    header->is_kernel = is_kernel;
    if (ptx_accept(&reader->lexer, ".attribute"))
        parse_attribute_list(&reader->lexer);
    if (!is_kernel)
        header->results = parse_parameters(reader, false);
    header->name = ptx_expect_name(&reader->lexer);
    header->parameters = parse_parameters(reader, is_kernel);
    parse_tuning(&reader->lexer, header);
    return header;
}

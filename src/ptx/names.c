/* The table of names, and the scopes that they are looked up through. */
#include "ptx/reader.h"

#include <xxhash.h>

uint64_t ptx_file_scope(const PtxReader *reader)
{
    return (uint64_t)(reader->lexer.source - reader->sources + 1) << 32;
}

void ptx_open_scope(PtxReader *reader)
{
    PtxLexer *lexer = &reader->lexer;
    uint64_t offset = (uint64_t)(lexer->token.text.start - lexer->source->text);
    ptx_expect(lexer, "{");
    if (reader->depth == PTX_MAX_NESTING)
        ptx_fail(lexer, "braces are nested deeper than the limit of %d", PTX_MAX_NESTING);
    reader->scopes[reader->depth++] = ptx_file_scope(reader) + offset;
}

static PtxSymbol **find_slot(const PtxNames *names, uint64_t scope, PtxText name)
{
    for (uint64_t hash = XXH3_64bits_withSeed(name.start, name.length, scope);; hash++) {
        PtxSymbol **slot = &names->slots[hash & (names->capacity - 1)];
        if (!*slot || ((*slot)->scope == scope && (*slot)->name.length == name.length &&
                       !memcmp((*slot)->name.start, name.start, name.length)))
            return slot;
    }
}

static void grow(PtxReader *reader)
{
    PtxNames old = reader->names, *names = &reader->names;
    names->capacity = old.capacity ? 4 * old.capacity : 1024;
    names->slots = ARENA_NEW(reader->scratch, PtxSymbol *, names->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *find_slot(names, old.slots[i]->scope, old.slots[i]->name) = old.slots[i];
}

PtxSymbol *ptx_find_in(const PtxReader *reader, uint64_t scope, PtxText name)
{
    return *find_slot(&reader->names, scope, name);
}

PtxSymbol *ptx_intern(PtxReader *reader, uint64_t scope, PtxText name)
{
    if (reader->names.count >= reader->names.capacity / 2)
        grow(reader);
    PtxSymbol **slot = find_slot(&reader->names, scope, name);
    if (!*slot) {
        *slot = ARENA_NEW(reader->scratch, PtxSymbol, 1);
        (*slot)->name = name;
        (*slot)->scope = scope;
        reader->names.count++;
    }
    return *slot;
}

PtxSymbol *ptx_declare(PtxReader *reader, PtxText name, PtxSymbolKind kind)
{
    PtxSymbol *symbol = ptx_intern(reader, reader->scopes[reader->depth - 1], name);
    if (symbol->kind != PTX_SYMBOL_NEW)
        ptx_fail(&reader->lexer, "%.*s is declared twice", PTX_SHOW(name));
    symbol->kind = kind;
    symbol->is_defined = true;
    return symbol;
}

void ptx_give_registers(PtxReader *reader, PtxSymbol *symbol, const PtxDeclaration *declaration)
{
    symbol->kind = declaration->is_register ? PTX_SYMBOL_REGISTER : PTX_SYMBOL_PARAMETER;
    symbol->declaration = declaration;
    symbol->count = ptx_word_count(declaration);
    symbol->registers = ARENA_NEW(reader->scratch, PtxRegister, symbol->count);
    for (uint32_t i = 0; i < symbol->count; i++)
        symbol->registers[i].bits = (uint16_t)ptx_word_bits(declaration);
}

/* A register of name<count> comes to exist when it is first named. The stem may end in digits. */
static PtxSymbol *find_in_range(PtxReader *reader, uint64_t scope, PtxText name)
{
    uint32_t number = 0, unit = 1;
    for (PtxText stem = name; stem.length > 1 && unit <= PTX_MAX_REGISTERS; unit *= 10) {
        char digit = stem.start[--stem.length];
        if (digit < '0' || digit > '9')
            break;
        number += unit * (uint32_t)(digit - '0');
        const PtxSymbol *range = ptx_find_in(reader, scope | PTX_MARK_RANGES, stem);
        if (range && number < range->declaration->range && (digit != '0' || unit == 1)) {
            PtxSymbol *symbol = ptx_intern(reader, scope, name);
            ptx_give_registers(reader, symbol, range->declaration);
            return symbol;
        }
    }
    return NULL;
}

PtxSymbol *ptx_find(PtxReader *reader, PtxText name)
{
    PtxSymbol *symbol = NULL;
    for (uint32_t i = reader->depth; i-- > 0 && !symbol;) {
        symbol = ptx_find_in(reader, reader->scopes[i], name);
        symbol = symbol ? symbol : find_in_range(reader, reader->scopes[i], name);
    }
    symbol = symbol ? symbol : ptx_find_in(reader, ptx_file_scope(reader), name);
    while (symbol && symbol->link)
        symbol = symbol->link;
    return symbol;
}

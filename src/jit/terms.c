/* LLVM's types, constants and instructions as text. */
#include "ir/eval.h"
#include "jit/llvm.h"

#include <inttypes.h>
#include <stdarg.h>

static const char *element_type(unsigned bits, bool is_float)
{
    switch (bits) {
    case 1: return "i1";
    case 8: return "i8";
    case 16: return is_float ? "half" : "i16";
    case 32: return is_float ? "float" : "i32";
    case 64: return is_float ? "double" : "i64";
    default: return bits == 128 ? "i128" : "void";
    }
}

Term llvm_term(Llvm *llvm, IrType shape, bool is_float, const char *name)
{
    const char *type = element_type(shape.bits, is_float);
    if (shape.lanes)
        type = arena_format(llvm->arena, "<%u x %s>", shape.lanes, type);
    return (Term){type, name, shape, is_float};
}

static Term splat(Llvm *llvm, IrType shape, bool is_float, const char *element)
{
    if (shape.lanes)
        element =
            arena_format(llvm->arena, "splat (%s %s)", element_type(shape.bits, is_float), element);
    return llvm_term(llvm, shape, is_float, element);
}

Term llvm_integer(Llvm *llvm, IrType shape, uint64_t bits)
{
    int64_t number = shape.bits < 64 ? ir_signed(bits, shape.bits) : (int64_t)bits;
    return splat(llvm, shape, false, arena_format(llvm->arena, "%" PRId64, number));
}

Term llvm_number(Llvm *llvm, IrType shape, double number)
{
    return splat(llvm, shape, true,
                 arena_format(llvm->arena, "0x%016" PRIX64, ir_double_bits(number)));
}

Term llvm_operand(Llvm *llvm, const IrValue *value)
{
    if (value->op == IR_UNDEFINED)
        return llvm_term(llvm, value->type, false, "undef");
    if (value->op != IR_CONST)
        return llvm_term(llvm, value->type, false, llvm->names[value->id]);
    if (!value->elements)
        return llvm_integer(llvm, value->type, value->imm);
    size_t room = 32 * (size_t)value->type.lanes, used = 0;
    char *text = ARENA_NEW(llvm->arena, char, room + 2);
    for (unsigned lane = 0; lane < value->type.lanes; lane++)
        used +=
            (size_t)snprintf(text + used, room - used, "%si%u %" PRId64, lane ? ", " : "<",
                             value->type.bits, ir_signed(value->elements[lane], value->type.bits));
    text[used] = '>';
    return llvm_term(llvm, value->type, false, text);
}

const char *llvm_line(Llvm *llvm, bool has_result, const char *format, ...)
{
    const char *name = has_result ? arena_format(llvm->arena, "%%t%u", llvm->next++) : NULL;
    fprintf(llvm->out, name ? "  %s = " : "  ", name);
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            fputc_unlocked(*at, llvm->out);
        } else if (*++at == 's') {
            fputs(va_arg(arguments, const char *), llvm->out);
        } else if (*at == 'd') {
            fprintf(llvm->out, "%ld", va_arg(arguments, long));
        } else {
            Term term = va_arg(arguments, Term);
            fprintf(llvm->out, *at == 'T' ? "%s %s" : "%s", *at == 'N' ? term.name : term.type,
                    term.name);
        }
    }
    va_end(arguments);
    fputc('\n', llvm->out);
    return name;
}

Term llvm_cast(Llvm *llvm, const char *how, Term term, unsigned bits, bool is_float)
{
    Term result = llvm_term(llvm, (IrType){(uint16_t)bits, term.shape.lanes}, is_float, NULL);
    result.name = llvm_line(llvm, true, "%s %T to %Y", how, term, result);
    return result;
}

Term llvm_as_float(Llvm *llvm, Term term)
{
    return llvm_cast(llvm, "bitcast", term, term.shape.bits, true);
}

Term llvm_as_integer(Llvm *llvm, Term term)
{
    return term.is_float ? llvm_cast(llvm, "bitcast", term, term.shape.bits, false) : term;
}

const char *llvm_suffix(Llvm *llvm, Term term)
{
    char kind = term.is_float ? 'f' : 'i';
    return term.shape.lanes
               ? arena_format(llvm->arena, "v%u%c%u", term.shape.lanes, kind, term.shape.bits)
               : arena_format(llvm->arena, "%c%u", kind, term.shape.bits);
}

Term llvm_intrinsic(Llvm *llvm, Term result, const char *name, unsigned count,
                    const Term *arguments)
{
    const char *types = "", *values = "", *returned = result.type ? result.type : "void";
    for (unsigned i = 0; i < count; i++) {
        types = arena_format(llvm->arena, "%s%s%s", types, i ? ", " : "", arguments[i].type);
        values = arena_format(llvm->arena, "%s%s%s %s", values, i ? ", " : "", arguments[i].type,
                              arguments[i].name);
    }
    const char *declaration = arena_format(llvm->arena, "%s @llvm.%s(%s)", returned, name, types);
    uint32_t known = 0;
    while (known < llvm->declarations.count &&
           strcmp(llvm->declarations.items[known], declaration) != 0)
        known++;
    if (known == llvm->declarations.count)
        LIST_PUSH(llvm->arena, llvm->declarations, declaration);
    result.name =
        llvm_line(llvm, result.type != NULL, "call %s @llvm.%s(%s)", returned, name, values);
    return result;
}

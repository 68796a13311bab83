/*
 * Arithmetic in LLVM assembly, with the meaning of ir/eval.h. LLVM leaves wide shifts, division by
 * zero and conversions out of range undefined, and a lane that is off may hold any operand.
 */
#include "ir/builder.h"
#include "ir/eval.h"
#include "jit/llvm.h"
#include "simd/simd.h"

/* What LLVM has as it is: an instruction, or an intrinsic with "@" before its name. */
static const char *const direct[IR_OP_COUNT] = {
    [IR_ADD] = "add",         [IR_SUB] = "sub",
    [IR_MUL] = "mul",         [IR_AND] = "and",
    [IR_OR] = "or",           [IR_XOR] = "xor",
    [IR_MIN_S] = "@smin",     [IR_MIN_U] = "@umin",
    [IR_MAX_S] = "@smax",     [IR_MAX_U] = "@umax",
    [IR_POPCOUNT] = "@ctpop", [IR_CLZ] = "@ctlz",
    [IR_CTZ] = "@cttz",       [IR_REVERSE] = "@bitreverse",
    [IR_FADD] = "fadd",       [IR_FSUB] = "fsub",
    [IR_FMUL] = "fmul",       [IR_FDIV] = "fdiv",
    [IR_FMA] = "@fma",        [IR_FSQRT] = "@sqrt",
    [IR_FMIN] = "@minnum",    [IR_FMAX] = "@maxnum",
    [IR_FNEG] = "fneg",       [IR_FABS] = "@fabs",
    [IR_FFLOOR] = "@floor",   [IR_FCEIL] = "@ceil",
    [IR_FTRUNC] = "@trunc",   [IR_FRINT] = "@rint",
    [IR_EQ] = "icmp eq",      [IR_NE] = "icmp ne",
    [IR_LT_S] = "icmp slt",   [IR_LE_S] = "icmp sle",
    [IR_LT_U] = "icmp ult",   [IR_LE_U] = "icmp ule",
    [IR_FEQ] = "fcmp oeq",    [IR_FLT] = "fcmp olt",
    [IR_FLE] = "fcmp ole",    [IR_FUNORDERED] = "fcmp uno",
};

static Term binary(Llvm *llvm, const char *how, Term a, Term b)
{
    const char *name = llvm_line(llvm, true, "%s %T, %N", how, a, b);
    if (strstr(how, "cmp "))
        return llvm_term(llvm, (IrType){1, a.shape.lanes}, false, name);
    a.name = name;
    return a;
}

static Term with_integer(Llvm *llvm, const char *how, Term a, uint64_t b)
{
    return binary(llvm, how, a, llvm_integer(llvm, a.shape, b));
}

static Term choose(Llvm *llvm, Term condition, Term a, Term b)
{
    a.name = llvm_line(llvm, true, "select %T, %T, %T", condition, a, b);
    return a;
}

static Term choose_integer(Llvm *llvm, Term condition, uint64_t a, Term b)
{
    return choose(llvm, condition, llvm_integer(llvm, b.shape, a), b);
}

static Term apply(Llvm *llvm, IrOp op, unsigned count, Term *in)
{
    const char *how = direct[op];
    if (how[0] != '@' && count == 2)
        return binary(llvm, how, in[0], in[1]);
    if (how[0] != '@')
        return llvm_term(llvm, in[0].shape, true, llvm_line(llvm, true, "%s %T", how, in[0]));
    if (op == IR_CLZ || op == IR_CTZ)
        in[count++] = llvm_integer(llvm, IR_I1, 0);
    return llvm_intrinsic(llvm, in[0],
                          arena_format(llvm->arena, "%s.%s", how + 1, llvm_suffix(llvm, in[0])),
                          count, in);
}

static Term shift(Llvm *llvm, IrOp op, Term a, Term count)
{
    unsigned bits = a.shape.bits;
    if (op == IR_SHR_S) {
        Term limits[3] = {count, llvm_integer(llvm, a.shape, bits - 1)};
        return binary(llvm, "ashr", a, apply(llvm, IR_MIN_U, 2, limits));
    }
    Term shifted = binary(llvm, op == IR_SHL ? "shl" : "lshr", a, count);
    return choose_integer(llvm, with_integer(llvm, "icmp uge", count, bits), 0, shifted);
}

static Term multiply_high(Llvm *llvm, bool is_signed, Term a, Term b)
{
    unsigned bits = a.shape.bits;
    a = llvm_cast(llvm, is_signed ? "sext" : "zext", a, 2 * bits, false);
    b = llvm_cast(llvm, is_signed ? "sext" : "zext", b, 2 * bits, false);
    Term high = with_integer(llvm, "lshr", binary(llvm, "mul", a, b), bits);
    return llvm_cast(llvm, "trunc", high, bits, false);
}

/* No CPU divides integers in vectors, but the next wider float does it exactly. */
static Term divide_as_floats(Llvm *llvm, bool is_signed, Term a, Term b)
{
    unsigned bits = a.shape.bits, wide = bits == 32 ? 64 : 32;
    a = llvm_cast(llvm, is_signed ? "sitofp" : "uitofp", a, wide, true);
    b = llvm_cast(llvm, is_signed ? "sitofp" : "uitofp", b, wide, true);
    return llvm_cast(llvm, is_signed ? "fptosi" : "fptoui", binary(llvm, "fdiv", a, b), bits,
                     false);
}

static Term divide(Llvm *llvm, const IrValue *value, Term a, Term b)
{
    bool is_signed = value->op == IR_DIV_S || value->op == IR_REM_S;
    a.name = llvm_line(llvm, true, "freeze %T", a);
    b.name = llvm_line(llvm, true, "freeze %T", b);
    Term by_zero = with_integer(llvm, "icmp eq", b, 0), harmful = by_zero;
    if (is_signed) {
        Term least = with_integer(llvm, "icmp eq", a, ir_ones(a.shape.bits - 1U) + 1);
        Term wraps = binary(llvm, "and", least, with_integer(llvm, "icmp eq", b, UINT64_MAX));
        harmful = binary(llvm, "or", by_zero, wraps);
    }
    b = choose_integer(llvm, harmful, 1, b);
    Term result = a.shape.lanes > 2 && a.shape.bits <= 32 && value->operands[1]->op != IR_CONST
                      ? divide_as_floats(llvm, is_signed, a, b)
                      : binary(llvm, is_signed ? "sdiv" : "udiv", a, b);
    if (value->op == IR_REM_S || value->op == IR_REM_U)
        result = binary(llvm, "sub", a, binary(llvm, "mul", result, b));
    return choose_integer(llvm, by_zero, UINT64_MAX, result);
}

/* One instruction on x86. The holder stays if the two are equal or the rival is NaN. */
static Term contest(Llvm *llvm, bool is_max, Term rival, Term holder)
{
    return choose(llvm, binary(llvm, is_max ? "fcmp ogt" : "fcmp olt", rival, holder), rival,
                  holder);
}

static Term extreme(Llvm *llvm, const IrValue *value, Term *in)
{
    bool is_max = value->op == IR_FMAX;
    Term a = in[0], b = in[1];
    for (int i = 0; i < 2; i++) {
        const IrValue *limit = value->operands[i];
        uint64_t losing_zero = is_max ? ir_ones(a.shape.bits - 1U) + 1 : 0;
        if (ir_is_constant(limit) && limit->imm != losing_zero &&
            !isnan(ir_number(limit->imm, a.shape.bits)))
            return contest(llvm, is_max, in[!i], in[i]);
    }
    Term best = value->imm & SIMD_FIRST_IS_NUMBER    ? contest(llvm, is_max, b, a)
                : value->imm & SIMD_SECOND_IS_NUMBER ? contest(llvm, is_max, a, b)
                                                     : apply(llvm, value->op, 2, in);
    if (value->imm & SIMD_NO_NEGATIVE)
        return best;
    best = llvm_as_integer(llvm, best);
    /* Equal numbers may be zeros of different signs. */
    Term tie = binary(llvm, is_max ? "fcmp une" : "fcmp oeq", a, b);
    Term both =
        binary(llvm, is_max ? "and" : "or", llvm_as_integer(llvm, a), llvm_as_integer(llvm, b));
    return is_max ? choose(llvm, tie, best, both) : choose(llvm, tie, both, best);
}

/* LLVM's saturating conversion would be done one lane at a time. */
static Term to_integer(Llvm *llvm, bool is_signed, unsigned bits, Term number)
{
    uint64_t most = ir_ones(bits - is_signed);
    double limit = ldexp(1, (int)(bits - is_signed));
    Term floor = llvm_number(llvm, number.shape, is_signed ? -limit : 0);
    Term too_large = binary(llvm, "fcmp oge", number, llvm_number(llvm, number.shape, limit));
    Term raised = choose(llvm, binary(llvm, "fcmp ogt", number, floor), number, floor);
    Term result = llvm_cast(llvm, is_signed ? "fptosi" : "fptoui", raised, bits, false);
    result = choose_integer(llvm, too_large, most, result);
    return is_signed ? choose_integer(llvm, binary(llvm, "fcmp uno", number, number), 0, result)
                     : result;
}

static Term convert(Llvm *llvm, const IrValue *value, Term a)
{
    unsigned bits = value->type.bits;
    switch (value->op) {
    case IR_ZEXT: return llvm_cast(llvm, "zext", a, bits, false);
    case IR_SEXT: return llvm_cast(llvm, "sext", a, bits, false);
    case IR_TRUNC: return llvm_cast(llvm, "trunc", a, bits, false);
    case IR_S_TO_F: return llvm_cast(llvm, "sitofp", a, bits, true);
    case IR_U_TO_F: return llvm_cast(llvm, "uitofp", a, bits, true);
    case IR_FCONVERT:
        return llvm_cast(llvm, bits > a.shape.bits ? "fpext" : "fptrunc", llvm_as_float(llvm, a),
                         bits, true);
    default: return to_integer(llvm, value->op == IR_F_TO_S, bits, llvm_as_float(llvm, a));
    }
}

static Term compute(Llvm *llvm, const IrValue *value, Term *in)
{
    switch (value->op) {
    case IR_SELECT: return choose(llvm, in[0], in[1], in[2]);
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S:
        if (!ir_is_constant(value->operands[1]) || value->operands[1]->imm >= value->type.bits)
            return shift(llvm, value->op, in[0], in[1]);
        return binary(llvm,
                      value->op == IR_SHL     ? "shl"
                      : value->op == IR_SHR_U ? "lshr"
                                              : "ashr",
                      in[0], in[1]);
    case IR_MULHI_S:
    case IR_MULHI_U: return multiply_high(llvm, value->op == IR_MULHI_S, in[0], in[1]);
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return divide(llvm, value, in[0], in[1]);
    case IR_FMIN:
    case IR_FMAX: return extreme(llvm, value, in);
    default:
        return ir_op_is(value->op, OP_CONVERTS) ? convert(llvm, value, in[0])
                                                : apply(llvm, value->op, value->count, in);
    }
}

static Term float_operand(Llvm *llvm, const IrValue *operand)
{
    if (llvm->floats[operand->id])
        return llvm_term(llvm, operand->type, true, llvm->floats[operand->id]);
    return llvm_as_float(llvm, llvm_operand(llvm, operand));
}

/* Seeing a 1 or a 0, LLVM would leave an operation out, and with it the flushing of an operand. */
static void hide_operands(Llvm *llvm, const IrValue *value, Term *in)
{
    if (value->type.bits != 32 || value->op < IR_FADD || value->op > IR_FMA)
        return;
    const char *fence = arena_format(llvm->arena, "arithmetic.fence.%s", llvm_suffix(llvm, in[0]));
    for (uint32_t i = 0; i < value->count; i++)
        in[i] = llvm_intrinsic(llvm, in[i], fence, 1, &in[i]);
}

Term llvm_lanewise(Llvm *llvm, const IrValue *value)
{
    Term in[3] = {{0}};
    for (uint32_t i = 0; i < value->count; i++)
        in[i] = ir_op_is(value->op, OP_FLOAT) ? float_operand(llvm, value->operands[i])
                                              : llvm_operand(llvm, value->operands[i]);
    if (llvm->flushes)
        hide_operands(llvm, value, in);
    Term result = compute(llvm, value, in);
    llvm->floats[value->id] = result.is_float ? result.name : NULL;
    return llvm_as_integer(llvm, result);
}

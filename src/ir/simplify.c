/*
 * Local rules of arithmetic. LLVM knows these too, but the vectoriser runs first and must see
 * through what PTX obscures: addresses widened to 64 bits and cut again, doubles in two halves,
 * predicates kept in integers. Floating point is only ever folded, never rearranged.
 */
#include "ir/builder.h"
#include "ir/eval.h"

static IrValue *fold(IrBuilder *builder, IrOp op, IrType type, IrValue *const *operands)
{
    int count = ir_op_info[op].operands;
    bool by_lane = false;
    for (int i = 0; i < count; i++) {
        if (operands[i]->op != IR_CONST)
            return NULL;
        by_lane |= operands[i]->elements != NULL;
    }
    IrValue *result = ir_constant(builder, type, 0);
    uint64_t *out = by_lane ? ARENA_NEW(builder->function->arena, uint64_t, type.lanes) : NULL;
    bool all_same = true;
    for (unsigned lane = 0; lane < (by_lane ? type.lanes : 1); lane++) {
        uint64_t in[3] = {0};
        for (int i = 0; i < count; i++)
            in[i] = operands[i]->elements ? operands[i]->elements[lane] : operands[i]->imm;
        result->imm = ir_eval(op, type.bits, operands[count - 1]->type.bits, in[0], in[1], in[2]);
        if (out) {
            out[lane] = result->imm;
            all_same &= out[lane] == out[0];
        }
    }
    result->elements = all_same ? NULL : out;
    return result;
}

static bool has_constant(const IrValue *value, IrOp op)
{
    return value->op == op && ir_is_constant(value->operands[1]);
}

static bool is_extension(const IrValue *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT;
}

/* Whether `value` is or(zext(low), shl(zext(high), half its width)). */
static bool is_pair(const IrValue *value, IrValue **low, IrValue **high)
{
    unsigned half = value->type.bits / 2;
    for (int i = 0; i < 2 && value->op == IR_OR; i++) {
        const IrValue *a = value->operands[i], *b = value->operands[1 - i];
        if (a->op != IR_ZEXT || b->op != IR_SHL || !ir_equals(b->operands[1], half) ||
            b->operands[0]->op != IR_ZEXT)
            continue;
        *low = a->operands[0];
        *high = b->operands[0]->operands[0];
        return (*low)->type.bits == half && (*high)->type.bits == half;
    }
    return false;
}

/* The value whose two halves these are; or NULL. */
static IrValue *whole_of(const IrValue *low, const IrValue *high)
{
    if (low->op != IR_TRUNC || high->op != IR_TRUNC)
        return NULL;
    IrValue *whole = low->operands[0];
    const IrValue *shifted = high->operands[0];
    bool halves = whole->type.bits == 2 * low->type.bits && shifted->op == IR_SHR_U &&
                  shifted->operands[0] == whole && ir_equals(shifted->operands[1], low->type.bits);
    return halves ? whole : NULL;
}

static bool keeps_low_bits(const IrValue *value)
{
    switch (value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR: return true;
    default: return has_constant(value, IR_SHL) && value->operands[1]->imm < value->type.bits;
    }
}

/* Whether cutting the operands in place of the result would undo an extension. */
static bool narrows(const IrValue *value, unsigned bits, int depth)
{
    if (is_extension(value))
        return value->operands[0]->type.bits <= bits;
    return depth && keeps_low_bits(value) &&
           (narrows(value->operands[0], bits, depth - 1) ||
            narrows(value->operands[1], bits, depth - 1));
}

static IrValue *simplify_truncation(IrBuilder *builder, unsigned bits, IrValue *a)
{
    IrValue *low, *high;
    if (is_extension(a) || a->op == IR_TRUNC)
        return ir_resize(builder, a->operands[0], bits, a->op == IR_SEXT);
    if (bits <= a->type.bits / 2 && is_pair(a, &low, &high))
        return ir_resize(builder, low, bits, false);
    if (bits > 1 && narrows(a, bits, 4)) {
        IrValue *left = ir_resize(builder, a->operands[0], bits, false);
        return ir_binary(builder, a->op, left, ir_resize(builder, a->operands[1], bits, false));
    }
    return NULL;
}

static IrValue *negate_comparison(IrBuilder *builder, const IrValue *test)
{
    static const IrOp opposite[IR_OP_COUNT] = {[IR_EQ] = IR_NE,     [IR_NE] = IR_EQ,
                                               [IR_LT_S] = IR_LE_S, [IR_LE_S] = IR_LT_S,
                                               [IR_LT_U] = IR_LE_U, [IR_LE_U] = IR_LT_U};
    if (!ir_op_is(test->op, OP_COMPARES) || ir_op_is(test->op, OP_FLOAT))
        return NULL;
    return ir_binary(builder, opposite[test->op], test->operands[1], test->operands[0]);
}

static IrValue *simplify_equality(IrBuilder *builder, IrOp op, IrValue *a, uint64_t k)
{
    if (a->type.bits == 1)
        return (op == IR_EQ) == (k == 1) ? a : ir_not(builder, a);
    if (a->op == IR_ZEXT && k <= ir_ones(a->operands[0]->type.bits))
        return ir_binary_imm(builder, op, a->operands[0], k);
    if (a->op == IR_SELECT && ir_is_constant(a->operands[1]) && ir_is_constant(a->operands[2])) {
        IrValue *if_true = ir_binary_imm(builder, op, a->operands[1], k);
        return ir_select(builder, a->operands[0], if_true,
                         ir_binary_imm(builder, op, a->operands[2], k));
    }
    return NULL;
}

static IrValue *simplify_with_constant(IrBuilder *builder, IrOp op, IrValue *a, IrValue *b)
{
    uint64_t k = b->imm, ones = ir_ones(a->type.bits);
    bool power_of_two = k && !(k & (k - 1));
    IrValue *low, *high;
    bool associates = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (associates && has_constant(a, op))
        return ir_binary(builder, op, a->operands[0], ir_binary(builder, op, a->operands[1], b));
    switch (op) {
    case IR_SUB: return ir_binary_imm(builder, IR_ADD, a, -k);
    case IR_MUL:
        if (power_of_two)
            return ir_binary_imm(builder, IR_SHL, a, (uint64_t)__builtin_ctzll(k));
        return k == 0 ? b : NULL;
    case IR_DIV_U:
        return power_of_two ? ir_binary_imm(builder, IR_SHR_U, a, (uint64_t)__builtin_ctzll(k))
                            : NULL;
    case IR_REM_U: return power_of_two ? ir_binary_imm(builder, IR_AND, a, k - 1) : NULL;
    case IR_AND:
        if (a->op == IR_ZEXT && !(~k & ir_ones(a->operands[0]->type.bits)))
            return a;
        return k == 0 ? b : k == ones ? a : NULL;
    case IR_OR: return k == 0 ? a : k == ones ? b : NULL;
    case IR_XOR: return k == 0 ? a : a->type.bits == 1 ? negate_comparison(builder, a) : NULL;
    case IR_SHR_U:
        if (k == a->type.bits / 2 && is_pair(a, &low, &high))
            return ir_resize(builder, high, a->type.bits, false);
        /* fall through */
    case IR_SHL: return k >= a->type.bits ? ir_constant(builder, a->type, 0) : k == 0 ? a : NULL;
    case IR_ADD:
    case IR_SHR_S: return k == 0 ? a : NULL;
    case IR_EQ:
    case IR_NE: return simplify_equality(builder, op, a, k);
    default: return NULL;
    }
}

static IrValue *simplify_binary(IrBuilder *builder, IrOp op, IrType type, IrValue *a, IrValue *b)
{
    if (ir_op_is(op, OP_FLOAT))
        return NULL;
    if (a->op == IR_CONST && ir_op_is(op, OP_COMMUTES))
        return ir_binary(builder, op, b, a);
    if (ir_is_constant(b))
        return simplify_with_constant(builder, op, a, b);
    if (a == b && (op == IR_AND || op == IR_OR))
        return a;
    if (a == b && (op == IR_SUB || op == IR_XOR || ir_op_is(op, OP_COMPARES)))
        return ir_constant(builder, type, ir_eval(op, type.bits, a->type.bits, 0, 0, 0));
    if (op == IR_SUB && a->op == IR_ADD && (a->operands[0] == b || a->operands[1] == b))
        return a->operands[a->operands[0] == b];
    IrValue *low, *high, pair = {.op = op, .type = type, .operands = (IrValue *[]){a, b}};
    return is_pair(&pair, &low, &high) ? whole_of(low, high) : NULL;
}

static IrValue *simplify_select(IrBuilder *builder, IrValue *condition, IrValue *a, IrValue *b)
{
    if (ir_is_constant(condition))
        return condition->imm ? a : b;
    if (a == b || (ir_is_constant(a) && ir_equals(b, a->imm)))
        return a;
    if (condition->type.lanes != a->type.lanes)
        return NULL;
    if (a->type.bits == 1) {
        IrValue *yes = ir_binary(builder, IR_AND, condition, a);
        return ir_binary(builder, IR_OR, yes,
                         ir_binary(builder, IR_AND, ir_not(builder, condition), b));
    }
    if (ir_equals(a, 1) && ir_equals(b, 0))
        return ir_resize(builder, condition, a->type.bits, false);
    return NULL;
}

IrValue *ir_simplify(IrBuilder *builder, IrOp op, IrType type, IrValue *const *operands)
{
    IrValue *a = operands[0], *folded = fold(builder, op, type, operands);
    if (folded)
        return folded;
    switch (op) {
    case IR_SELECT: return simplify_select(builder, a, operands[1], operands[2]);
    case IR_TRUNC:
        return type.bits == a->type.bits ? a : simplify_truncation(builder, type.bits, a);
    case IR_ZEXT:
    case IR_SEXT:
        if (type.bits == a->type.bits)
            return a;
        return a->op == op || a->op == IR_ZEXT
                   ? ir_convert(builder, a->op, type.bits, a->operands[0])
                   : NULL;
    default:
        return ir_op_info[op].operands == 2 ? simplify_binary(builder, op, type, a, operands[1])
                                            : NULL;
    }
}

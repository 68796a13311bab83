/* The scalar tests under which a guarded value has its pattern. patterns.c chose the rule. */
#include "simd/emit.h"

/* One run of one operand. */
typedef struct {
    IrValue *base;
    int64_t least, most;
    Bits bits;
} Span;

static Span span_of(Emitter *emitter, const IrValue *operand, unsigned run, unsigned first)
{
    View view;
    simd_view(emitter->unit, operand, run, &view);
    Span span = {emit_lane(emitter, operand, first), 0, 0, view.bits};
    for (unsigned lane = first; lane < first + run; lane++) {
        int64_t step = ir_signed(view.pattern[lane], operand->type.bits);
        span.least = step < span.least ? step : span.least;
        span.most = step > span.most ? step : span.most;
    }
    return span;
}

static IrValue *both(IrBuilder *to, IrValue *a, IrValue *b)
{
    return ir_binary(to, IR_AND, a, b);
}

static IrValue *at(IrBuilder *to, Span span, int64_t step)
{
    return ir_binary_imm(to, IR_ADD, span.base, (uint64_t)step);
}

static IrValue *does_not_wrap(IrBuilder *to, Span span, bool is_signed)
{
    /* With its sign bit flipped, a signed number orders as an unsigned one. */
    uint64_t ones = ir_ones(span.base->type.bits), flip = is_signed ? ones / 2 + 1 : 0;
    uint64_t lowest = (span.bits.ones & ~flip) | (span.bits.zeros & flip);
    uint64_t highest = (~span.bits.zeros & ~flip) | (~span.bits.ones & flip);
    uint64_t floor = (uint64_t)-span.least, ceiling = ones - (uint64_t)span.most;
    IrOp at_most = is_signed ? IR_LE_S : IR_LE_U;
    IrValue *holds = ir_constant(to, IR_I1, 1);
    if (lowest < floor)
        holds = ir_binary(to, at_most, ir_constant(to, span.base->type, floor ^ flip), span.base);
    if (highest > ceiling)
        holds = both(to, holds, ir_binary_imm(to, at_most, span.base, ceiling ^ flip));
    return holds;
}

static bool is_signed(IrOp op)
{
    return op == IR_SEXT || op == IR_SHR_S || op == IR_LT_S || op == IR_LE_S || op == IR_MIN_S ||
           op == IR_MAX_S || op == IR_DIV_S || op == IR_REM_S;
}

static IrValue *all_compare_alike(IrBuilder *to, IrOp op, Span a, Span b)
{
    if (op == IR_EQ || op == IR_NE) {
        IrValue *gap = ir_binary(to, IR_SUB, at(to, a, a.most - b.least), b.base);
        uint64_t spread = (uint64_t)(a.most - a.least + b.most - b.least);
        return ir_binary(to, IR_LT_U, ir_constant(to, gap->type, spread), gap);
    }
    IrValue *all = ir_binary(to, op, at(to, a, a.most), at(to, b, b.least));
    IrValue *any = ir_binary(to, op, at(to, a, a.least), at(to, b, b.most));
    IrValue *ordered = does_not_wrap(to, a, is_signed(op));
    ordered = both(to, ordered, does_not_wrap(to, b, is_signed(op)));
    return both(to, ordered, ir_binary(to, IR_OR, all, ir_not(to, any)));
}

static IrValue *all_pick(IrBuilder *to, IrOp op, bool first, Span a, Span b)
{
    if (op == IR_SELECT)
        return first ? a.base : ir_not(to, a.base);
    bool a_is_lower = first == (op == IR_MIN_S || op == IR_MIN_U);
    Span low = a_is_lower ? a : b, high = a_is_lower ? b : a;
    IrValue *top = at(to, low, low.most), *bottom = at(to, high, high.least);
    IrValue *holds = ir_binary(to, is_signed(op) ? IR_LE_S : IR_LE_U, top, bottom);
    holds = both(to, holds, does_not_wrap(to, a, is_signed(op)));
    return both(to, holds, does_not_wrap(to, b, is_signed(op)));
}

/* The run fits between its base's remainder and the largest remainder. */
static IrValue *same_quotient(IrBuilder *to, IrOp op, Span a, Span b)
{
    if (b.most)
        return same_quotient(to, op, b, a); /* a mask that comes first */
    IrValue *largest, *rest, *holds = ir_constant(to, IR_I1, 1);
    IrValue *zero = ir_constant(to, a.base->type, 0);
    if (op == IR_AND || op == IR_SHR_U || op == IR_SHR_S) {
        largest =
            op == IR_AND ? b.base : ir_constant(to, zero->type, ir_ones((unsigned)b.bits.ones));
        rest = both(to, a.base, largest);
        IrValue *holes = both(to, largest, ir_binary_imm(to, IR_ADD, largest, 1));
        holds = ir_binary(to, IR_EQ, holes, zero);
    } else {
        largest = ir_binary_imm(to, IR_SUB, b.base, 1);
        rest = ir_binary(to, is_signed(op) ? IR_REM_S : IR_REM_U, a.base, b.base);
        if (is_signed(op))
            holds = ir_binary(to, IR_LE_S, zero, a.base);
        holds = both(to, holds, ir_binary(to, is_signed(op) ? IR_LT_S : IR_LT_U, zero, b.base));
        holds = both(to, holds, does_not_wrap(to, a, is_signed(op)));
    }
    IrValue *room = ir_binary(to, IR_SUB, largest, rest);
    return both(to, holds,
                ir_binary(to, IR_LE_U, ir_constant(to, zero->type, (uint64_t)a.most), room));
}

/* The flat one has no bit as low as the highest that changes along the run. */
static IrValue *has_other_bits(IrBuilder *to, Span a, Span b)
{
    if (b.most)
        return has_other_bits(to, b, a);
    IrValue *changing = ir_binary(to, IR_XOR, a.base, at(to, a, a.most));
    IrValue *low = ir_binary(to, IR_SHR_U, ir_constant(to, changing->type, UINT64_MAX),
                             ir_unary(to, IR_CLZ, changing));
    return ir_binary_imm(to, IR_EQ, both(to, low, b.base), 0);
}

IrValue *emit_own_guard(Emitter *emitter, const IrValue *value)
{
    IrBuilder *to = emitter->to;
    Shape shape = simd_shape(emitter->unit, value);
    IrValue *holds = ir_constant(to, IR_I1, 1);
    for (unsigned first = 0; first < emitter->width && shape.rule != GUARD_NONE;
         first += shape.run) {
        Span a = span_of(emitter, value->operands[0], shape.run, first);
        Span b = span_of(emitter, value->operands[value->count > 1], shape.run, first);
        IrValue *test;
        switch (shape.rule) {
        case GUARD_NO_WRAP: test = does_not_wrap(to, a, is_signed(value->op)); break;
        case GUARD_COMPARE: test = all_compare_alike(to, value->op, a, b); break;
        case GUARD_SAME_QUOTIENT: test = same_quotient(to, value->op, a, b); break;
        case GUARD_OTHER_BITS: test = has_other_bits(to, a, b); break;
        default: test = all_pick(to, value->op, shape.rule == GUARD_PICK_FIRST, a, b);
        }
        holds = both(to, holds, test);
    }
    return holds;
}

/* A wrap below zero stays tested, so that it faults as on a GPU. */
static bool may_skip_wrap(const Unit *unit, const IrValue *extension)
{
    View view;
    simd_view(unit, extension->operands[0], simd_shape(unit, extension).run, &view);
    return extension->operands[0]->type.bits == 32 && (extension->op == IR_SEXT || view.least >= 0);
}

static IrValue *guard_of_term(Emitter *emitter, const IrValue *term, unsigned run, unsigned depth)
{
    enum { DEEPEST = 10 };
    Shape shape = simd_shape(emitter->unit, term);
    if (!shape.guarded || shape.run != run || depth == DEEPEST)
        return emit_guard(emitter, term);
    const IrValue *a = term->operands[0], *b = term->operands[term->count - 1];
    if ((term->op == IR_SEXT || term->op == IR_ZEXT) && may_skip_wrap(emitter->unit, term))
        return emit_guard(emitter, a);
    if ((term->op == IR_MUL || term->op == IR_SHL) && ir_is_constant(b))
        return guard_of_term(emitter, a, run, depth + 1);
    if (term->op != IR_ADD && term->op != IR_SUB)
        return emit_guard(emitter, term);
    IrValue *first = guard_of_term(emitter, a, run, depth + 1);
    return both(emitter->to, first, guard_of_term(emitter, b, run, depth + 1));
}

/*
 * An index that wrapped would put neighbouring lanes a multiple of 4 GiB apart. If they are all on
 * and no allocation is that large, the program is wrong, and the first lane is far out of bounds.
 */
IrValue *emit_address_guard(Emitter *emitter, const IrValue *access)
{
    const IrValue *address = access->operands[0];
    if (emitter->vectoriser->options.trust != SIMD_TRUSTING || !emit_is_whole(emitter) ||
        address->type.bits != 64)
        return emit_guard(emitter, address);
    return guard_of_term(emitter, address, simd_shape(emitter->unit, address).run, 0);
}

/*
 * The shape of an arithmetic result, from the shapes of its operands.
 *
 * Sums and constant multiples carry a pattern always. Shifts, masks and extensions carry it when
 * it changes only bits that are known in the base. Failing that the runs are halved, which turns
 * tid.y * n into one base for each row. Last come the rules that need a guard: PTX has lost C's
 * promise that an index does not overflow, and `i < n` is the same in all lanes of most gangs.
 */
#include "simd/unit.h"

enum {
    MAX_GUARDED_DEPTH = 24,
    MAX_GUARDED_SPAN = 1 << 20,
    MIN_PERIODS = 4, /* a guard that fails more often than one gang in so many does not pay */
};

typedef struct {
    const IrValue *value;
    unsigned width, run, bits, from;
    View in[3];
    uint64_t pattern[IR_WARP_SIZE];
} Rule;

unsigned simd_shortest_run(const Unit *unit)
{
    unsigned width = unit->vectoriser->width, shortest = width / SIMD_MAX_RUNS;
    return shortest >= 4 ? shortest : width < 4 ? width : 4;
}

void simd_view(const Unit *unit, const IrValue *value, unsigned run, View *view)
{
    Shape shape = simd_shape(unit, value);
    unsigned bits = value->type.bits;
    *view = (View){.bits = shape.bits};
    for (unsigned lane = 0; shape.pattern && lane < unit->vectoriser->width; lane++) {
        uint64_t first = shape.pattern[lane - lane % run];
        if (lane % run == 0)
            view->bits =
                bits_meet(view->bits, bits_add(shape.bits, bits_constant(first, bits), bits));
        view->pattern[lane] = (shape.pattern[lane] - first) & ir_ones(bits);
        int64_t step = ir_signed(view->pattern[lane], bits);
        view->least = step < view->least ? step : view->least;
        view->most = step > view->most ? step : view->most;
    }
}

/* Of every lane, whether or not a guard holds. */
Bits simd_lane_bits(const Unit *unit, const IrValue *value)
{
    Shape shape = simd_shape(unit, value);
    if (!shape.run)
        return shape.bits;
    View view;
    simd_view(unit, value, 1, &view);
    if (!shape.guarded)
        return view.bits;
    uint64_t low = ir_ones(shape.low_zeros);
    return (Bits){bits_unknown(value->type.bits).zeros | low, 0};
}

const uint64_t *simd_keep_pattern(const Unit *unit, const uint64_t *pattern)
{
    unsigned width = unit->vectoriser->width;
    for (unsigned lane = 0; lane < width; lane++)
        if (pattern[lane])
            return arena_copy(unit->vectoriser->arena, pattern, width * sizeof *pattern);
    return NULL;
}

static bool is_flat(const View *view)
{
    return !view->least && !view->most;
}

static bool is_constant(const View *view)
{
    return is_flat(view) && !~bits_known(view->bits);
}

/* The bits in which the lanes of a run differ, if the base's unknown bits were zeros. */
static uint64_t changing_bits(const Rule *rule, const View *view)
{
    uint64_t changing = 0;
    for (unsigned lane = 0; lane < rule->width; lane++)
        changing |= (view->bits.ones + view->pattern[lane]) ^ view->bits.ones;
    return changing & ir_ones(rule->from);
}

/* Finds the pattern by trying the operation on bases whose unknown bits are zeros. */
static bool sample(Rule *rule)
{
    uint64_t first = 0;
    for (unsigned lane = 0; lane < rule->width; lane++) {
        uint64_t in[3] = {0};
        for (uint32_t i = 0; i < rule->value->count; i++)
            in[i] = (rule->in[i].bits.ones + rule->in[i].pattern[lane]) &
                    ir_ones(rule->value->operands[i]->type.bits);
        uint64_t result = ir_eval(rule->value->op, rule->bits, rule->from, in[0], in[1], in[2]);
        first = lane % rule->run ? first : result;
        rule->pattern[lane] = (result - first) & ir_ones(rule->bits);
    }
    return true;
}

static bool copy_pattern(Rule *rule, const View *view)
{
    for (unsigned lane = 0; lane < rule->width; lane++)
        rule->pattern[lane] =
            view ? (uint64_t)ir_signed(view->pattern[lane], rule->from) & ir_ones(rule->bits) : 0;
    return true;
}

static bool same_pattern(const View *a, const View *b)
{
    return memcmp(a->pattern, b->pattern, sizeof a->pattern) == 0;
}

/* An order test whose limit lies on a boundary that no run crosses, as in tid < 32. */
static bool splits_no_run(const Rule *rule, uint64_t changing)
{
    const View *a = &rule->in[0], *b = &rule->in[1], *limit = is_flat(a) ? a : b;
    uint64_t low = UINT64_MAX >> __builtin_clzll(changing);
    bool strict = rule->value->op == IR_LT_S || rule->value->op == IR_LT_U;
    uint64_t needed = strict == (limit == b) ? limit->bits.zeros : limit->bits.ones;
    return is_flat(limit) && low < ir_ones(rule->from) && !(low & ~needed);
}

static bool exact_rule(Rule *rule)
{
    const View *a = &rule->in[0], *b = &rule->in[1], *c = &rule->in[2];
    bool all_known = true;
    for (uint32_t i = 0; i < rule->value->count; i++)
        all_known &= !~bits_known(rule->in[i].bits);
    if (all_known || (is_flat(a) && is_flat(b) && is_flat(c)))
        return sample(rule);
    uint64_t in_a = changing_bits(rule, a), in_b = changing_bits(rule, b), changing = in_a | in_b;
    bool apart = !(in_a & ~bits_known(a->bits)) && !(in_b & ~bits_known(b->bits));
    switch (rule->value->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_TRUNC: return sample(rule);
    case IR_MUL: return (is_constant(a) || is_constant(b)) && sample(rule);
    case IR_SHL: return is_constant(b) && sample(rule);
    case IR_SHR_U:
    case IR_SHR_S: return is_constant(b) && apart && sample(rule);
    case IR_ZEXT:
    case IR_SEXT: return apart && sample(rule);
    case IR_AND:
        if (is_constant(b) && b->bits.ones <= ir_ones(bits_trailing(bits_known(a->bits))))
            return sample(rule);
        /* fall through */
    case IR_OR:
    case IR_XOR: return !(changing & ~(bits_known(a->bits) & bits_known(b->bits))) && sample(rule);
    case IR_DIV_U:
    case IR_REM_U:
        return is_constant(b) && b->bits.ones && apart &&
               changing <= ir_ones(bits_trailing(b->bits.zeros)) && sample(rule);
    case IR_EQ:
    case IR_NE: return same_pattern(a, b) && copy_pattern(rule, NULL);
    case IR_LT_S:
    case IR_LE_S:
    case IR_LT_U:
    case IR_LE_U: return apart && splits_no_run(rule, changing) && copy_pattern(rule, NULL);
    case IR_SELECT: return is_flat(a) && same_pattern(b, c) && copy_pattern(rule, b);
    default: return false;
    }
}

static bool is_narrow(const Rule *rule, const View *view)
{
    int64_t limit = rule->from < 32 ? (int64_t)(ir_ones(rule->from) / 4) : MAX_GUARDED_SPAN;
    return view->least >= -limit && view->most <= limit;
}

/* Division by what the lanes share: most runs lie between two multiples of it. */
static GuardRule quotient_rule(Rule *rule)
{
    IrOp op = rule->value->op;
    bool swapped = op == IR_AND && is_flat(&rule->in[0]);
    const View *a = &rule->in[swapped], *b = &rule->in[!swapped];
    bool shifts = op == IR_SHR_U || op == IR_SHR_S;
    uint64_t k = b->bits.ones;
    if (!is_flat(b) || a->least < 0 || (shifts && (!is_constant(b) || k >= rule->bits)))
        return GUARD_NONE;
    uint64_t largest = shifts ? ir_ones((unsigned)k) : ~b->bits.zeros;
    if (largest < MIN_PERIODS * (uint64_t)a->most ||
        (op == IR_AND && is_constant(b) && k & (k + 1)))
        return GUARD_NONE;
    copy_pattern(rule, op == IR_REM_S || op == IR_REM_U || op == IR_AND ? a : NULL);
    return GUARD_SAME_QUOTIENT;
}

/* A row above a column, or the partner of a butterfly: what the lanes share has other bits. */
static GuardRule other_bits_rule(Rule *rule)
{
    bool swapped = is_flat(&rule->in[0]);
    const View *a = &rule->in[swapped], *b = &rule->in[!swapped];
    if (!is_flat(b) || a->least < 0 || !a->most ||
        b->bits.ones & UINT64_MAX >> __builtin_clzll((uint64_t)a->most))
        return GUARD_NONE;
    copy_pattern(rule, a);
    return GUARD_OTHER_BITS;
}

static GuardRule shift_rule(Rule *rule)
{
    const View *a = &rule->in[0], *b = &rule->in[1];
    if (!is_constant(b) || b->bits.ones >= 32 || b->bits.ones > bits_trailing(bits_known(a->bits)))
        return quotient_rule(rule);
    int64_t low = (int64_t)(a->bits.ones & ir_ones((unsigned)b->bits.ones));
    for (unsigned lane = 0; lane < rule->width; lane++)
        rule->pattern[lane] =
            (uint64_t)((low + ir_signed(a->pattern[lane], rule->bits)) >> b->bits.ones) &
            ir_ones(rule->bits);
    return GUARD_NO_WRAP;
}

static GuardRule pick_rule(Rule *rule, const View *first, const View *second)
{
    copy_pattern(rule, is_flat(first) ? second : first);
    return is_flat(first) ? GUARD_PICK_SECOND : GUARD_PICK_FIRST;
}

static GuardRule guarded_rule(Rule *rule)
{
    IrOp op = rule->value->op;
    const View *a = &rule->in[0], *b = &rule->in[1];
    if (rule->from == 1 || ir_op_is(op, OP_FLOAT) || !is_narrow(rule, a) || !is_narrow(rule, b))
        return GUARD_NONE;
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT: copy_pattern(rule, a); return GUARD_NO_WRAP;
    case IR_SHR_U:
    case IR_SHR_S: return shift_rule(rule);
    case IR_AND:
    case IR_DIV_S:
    case IR_DIV_U:
    case IR_REM_S:
    case IR_REM_U: return quotient_rule(rule);
    case IR_OR:
    case IR_XOR: return other_bits_rule(rule);
    case IR_MIN_S:
    case IR_MIN_U:
    case IR_MAX_S:
    case IR_MAX_U: return pick_rule(rule, a, b);
    case IR_SELECT: return is_flat(a) ? pick_rule(rule, b, &rule->in[2]) : GUARD_NONE;
    default:
        copy_pattern(rule, NULL);
        return ir_op_is(op, OP_COMPARES) ? GUARD_COMPARE : GUARD_NONE;
    }
}

static bool is_lazy(const Unit *unit, const IrValue *value)
{
    const IrValue *a = value->operands[0], *b = value->operands[value->count - 1];
    if (value->type.bits != 64)
        return false;
    switch (value->op) {
    case IR_ZEXT:
    case IR_SEXT: return a->type.bits == 32;
    case IR_SHL:
    case IR_MUL: return simd_shape(unit, a).lazy && ir_is_constant(b);
    case IR_ADD:
        return (simd_shape(unit, a).lazy && simd_is_uniform(unit, b)) ||
               (simd_shape(unit, b).lazy && simd_is_uniform(unit, a));
    default: return false;
    }
}

static bool try_rules(const Unit *unit, const IrValue *value, bool with_guard, Shape *shape)
{
    Rule rule = {.value = value,
                 .width = unit->vectoriser->width,
                 .bits = value->type.bits,
                 .from = value->operands[value->count - 1]->type.bits};
    for (rule.run = shape->run; rule.run && rule.run >= simd_shortest_run(unit); rule.run /= 2) {
        Bits bits[3] = {{0, 0}, {0, 0}, {0, 0}};
        for (uint32_t i = 0; i < value->count; i++) {
            simd_view(unit, value->operands[i], rule.run, &rule.in[i]);
            bits[i] = rule.in[i].bits;
        }
        GuardRule guard = with_guard ? guarded_rule(&rule) : GUARD_NONE;
        if (with_guard ? guard == GUARD_NONE : !exact_rule(&rule))
            continue;
        shape->run = (uint8_t)rule.run;
        shape->rule = (uint8_t)guard;
        shape->guarded |= with_guard;
        shape->shaky |= guard > GUARD_NO_WRAP;
        shape->bits = bits_of(value, bits);
        shape->pattern = simd_keep_pattern(unit, rule.pattern);
        return true;
    }
    return false;
}

Shape simd_lanewise_shape(const Unit *unit, const IrValue *value)
{
    Shape shape = {.run = (uint8_t)unit->vectoriser->width, .per_block = true};
    Bits lanes[3] = {{0, 0}, {0, 0}, {0, 0}};
    uint8_t chain = 1; /* of the values whose vectors are made anew where this one's is */
    for (uint32_t i = 0; i < value->count; i++) {
        Shape operand = simd_shape(unit, value->operands[i]);
        lanes[i] = simd_lane_bits(unit, value->operands[i]);
        shape.run = operand.run < shape.run ? operand.run : shape.run;
        shape.depth = operand.depth > shape.depth ? operand.depth : shape.depth;
        if ((operand.guarded || operand.lazy) && operand.depth >= chain)
            chain = operand.depth + 1;
        shape.guarded |= operand.guarded;
        shape.shaky |= operand.shaky;
        shape.per_block &= operand.per_block;
    }
    shape.depth += shape.depth < UINT8_MAX;
    Bits bits = bits_of(value, lanes);
    if (!~bits_known(bits))
        return (Shape){.run = (uint8_t)unit->vectoriser->width, .per_block = true, .bits = bits};

    shape.low_zeros = (uint8_t)bits_trailing(bits.zeros);
    bool may_guard = chain < MAX_GUARDED_DEPTH && !ir_op_is(value->op, OP_FLOAT) &&
                     !(value->op >= IR_FCONVERT && value->op <= IR_F_TO_U);
    if ((may_guard || !shape.guarded) && (try_rules(unit, value, false, &shape) ||
                                          (may_guard && try_rules(unit, value, true, &shape)))) {
        shape.depth = shape.guarded ? chain : shape.depth;
        return shape;
    }
    bool lazy = may_guard && is_lazy(unit, value);
    return (Shape){.bits = bits, .lazy = lazy, .depth = lazy ? chain : 0};
}

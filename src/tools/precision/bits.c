/*
 * Steps that treat numbers as bits: they pack, split and select them, or change their signs. Each
 * sample goes through the same step, and the layout follows the bytes that stay whole.
 */
#include "tools/precision/launch.h"

/* Of what is left under a mask, which may take the sign away. */
static uint64_t masked_layout(uint64_t layout, uint64_t mask)
{
    return layout & ~samples_bytes(~mask & 0x7f7f7f7f7f7f7f7f);
}

static uint64_t layout_of(const InterpStep *step, Word a, Word b)
{
    uint64_t x = a.samples->layout, y = b.samples->layout;
    switch (step->op) {
    case IR_FNEG:
    case IR_FABS: return samples_formats[samples_format_of(step->bits)].layout;
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC: return x & ir_ones(step->bits);
    case IR_AND: return x ? masked_layout(x, b.bits) : masked_layout(y, a.bits);
    case IR_ADD: /* to the exponent */
        return x && !(b.bits & 0xfffff) ? x : !(a.bits & 0xfffff) ? y : 0;
    case IR_OR:
    case IR_XOR: return x & y ? 0 : x | y;
    case IR_SHL:
    case IR_SHR_U:
    case IR_SHR_S:
        return b.bits % 8 ? 0
                          : ir_eval(step->op == IR_SHL ? IR_SHL : IR_SHR_U, step->bits, step->bits,
                                    x, b.bits, 0);
    case IR_MIN_S:
    case IR_MIN_U:
    case IR_MAX_S:
    case IR_MAX_U: return x ? x : y;
    default: return 0;
    }
}

/* The name of a step that reads the sign of its first operand; or NULL. */
static const char *use_of_sign(const Site *site, uint64_t other)
{
    const InterpStep *step = site->step;
    uint64_t top = step->from - 1U;
    if (step->op == IR_FABS) /* a test of the size, against a tolerance, is judged as a branch */
        return site->is_computed_on ? "fabs" : NULL;
    bool reads = (step->op == IR_LT_S && other == 0) || (step->op == IR_SHR_U && other == top) ||
                 (step->op == IR_LE_S && other == ir_ones(step->from)) ||
                 (step->op == IR_AND && other == (uint64_t)1 << top);
    return reads ? "A use of the sign" : NULL;
}

static void check_sign(const InterpGroup *group, Site *site, uint32_t lane, Word a, Word b)
{
    IrFormat format = samples_format_of(group->step->from);
    const char *name = use_of_sign(site, b.bits);
    if (!name || site->is_quiet || a.samples->layout != samples_formats[format].layout)
        return;
    Numbers numbers = samples_numbers(a, format);
    Estimate estimate = incidents_estimate(&numbers, format);
    if (estimate.least < 0 && estimate.most > 0)
        incidents_raise(group, lane,
                        (Incident){.site = site,
                                   .kind = KIND_INTRINSIC,
                                   .name = name,
                                   .estimates = {estimate},
                                   .causes = a.samples->causes});
}

static void compute_changes(const InterpStep *step, Word a, Word b, Samples *result)
{
    uint64_t bits = ir_eval(step->op, step->bits, step->from, a.bits, b.bits, 0);
    for (unsigned i = 0; i < SAMPLES; i++)
        result->changes[i] =
            bits ^ ir_eval(step->op, step->bits, step->from, a.bits ^ a.samples->changes[i],
                           b.bits ^ b.samples->changes[i], 0);
}

void bits_step(const InterpGroup *group, Site *site)
{
    const InterpStep *step = group->step;
    Input first = input_of(group, step->operands[0]), second = input_of(group, step->operands[1]);
    Row *row = result_of(group);
    uint32_t lanes = group->lanes & (first.row->lanes | second.row->lanes);
    bool has_samples = step->bits > 1 && (!ir_op_is(step->op, OP_FLOAT) || step->op == IR_FNEG ||
                                          step->op == IR_FABS);
    row->lanes &= ~group->lanes;
    EACH_LANE (lane, lanes) {
        Word a = word_of(first, lane), b = word_of(second, lane);
        if (samples_spread(a.samples) >> (step->from - 1))
            check_sign(group, site, lane, a, b);
        if (!has_samples)
            continue;
        Samples result = *a.samples;
        if (step->op != IR_FNEG)
            compute_changes(step, a, b, &result);
        result.layout = layout_of(step, a, b);
        result.causes |= b.samples->causes;
        row_set(row, lane, &result);
    }
}

/* The ordinary result may have become zero or another NaN, but the samples stay what they were. */
static void pass_on(const InterpGroup *group, uint32_t lanes)
{
    Input kept = input_of(group, group->step->operands[2]);
    Row *row = result_of(group);
    row_copy(lanes, row, kept.row);
    EACH_LANE (lane, lanes & row->lanes) {
        uint64_t *changes = row->samples[lane].changes;
        for (unsigned i = 0; i < SAMPLES; i++)
            changes[i] ^= changes[i] ? kept.bits[lane] ^ interp_input(group, 1)[lane] : 0;
    }
}

void bits_select(const InterpGroup *group, const Site *site)
{
    const Row *first = row_of(group, group->step->operands[1]);
    const Row *second = row_of(group, group->step->operands[2]);
    const uint64_t *conditions = interp_input(group, 0);
    Row *row = result_of(group);
    uint32_t lanes = group->lanes & (first->lanes | second->lanes), chosen = 0;
    EACH_LANE (lane, lanes)
        chosen |= (uint32_t)(conditions[lane] & 1) << lane;
    row_copy(group->lanes & ~chosen, row, second);
    if (site->role == ROLE_PASSING)
        pass_on(group, chosen);
    else
        row_copy(chosen, row, first);
}

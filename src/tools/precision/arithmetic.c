/* Floating-point steps: the samples of their results, and the instabilities in them. */
#include "tools/precision/launch.h"

#include "ir/marks.h"

enum { CANCELLED_DIGITS = 4 };

/* One operation in one lane. */
typedef struct {
    const InterpGroup *group;
    Site *site;
    uint32_t lane;
    Word operands[3];
    uint64_t bits;
    Samples *result;
} Case;

static void raise_in(const Case *in, Kind kind, const char *name, Incident incident)
{
    incident.site = in->site;
    incident.kind = kind;
    incident.name = name;
    incidents_raise(in->group, in->lane, incident);
}

/* Raises an instability if `count` operands from `first` on are all noise. */
static void check_noise(const Case *in, Kind kind, const char *name, unsigned first, unsigned count)
{
    Estimate estimates[2];
    uint64_t causes = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!incidents_is_noise(in->operands[first + i], in->site->operation.from, &estimates[i]))
            return;
        causes |= in->operands[first + i].samples->causes;
    }
    raise_in(in, kind, name,
             (Incident){.estimates = {estimates[0], estimates[count - 1]}, .causes = causes});
}

/* The terms of a fused multiply-add are the exact product and the last operand. */
static void check_cancellation(const Case *in)
{
    const Operation *operation = &in->site->operation;
    IrFormat format = operation->from;
    Word last = in->operands[operation->count - 1], sum = {in->result, in->bits};
    /* To lose four digits, the sum must be thousands of times smaller than its terms. */
    if (!(fabs(samples_number(sum.bits, format)) * 1024 <
          fabs(samples_number(last.bits, format))) ||
        !samples_spread(sum.samples))
        return;
    Numbers terms[] = {samples_numbers(in->operands[0], format), samples_numbers(last, format),
                       samples_numbers(sum, format)};
    Numbers factor = samples_numbers(in->operands[1], format);
    for (unsigned i = 0; i <= ORDINARY; i++) {
        terms[0].of[i] *= operation->op == IR_FMA ? factor.of[i] : 1;
        terms[1].of[i] *= operation->op == IR_FSUB ? -1 : 1;
    }
    Incident incident = {0};
    Estimate *estimates = incident.estimates;
    for (unsigned i = 0; i < 3; i++)
        estimates[i] = incidents_estimate(&terms[i], format);
    if (fmin(estimates[0].digits, estimates[1].digits) - estimates[2].digits < CANCELLED_DIGITS)
        return;
    in->result->causes |= verdicts_cause(block_of(in->group->machine)->launch, in->site);
    raise_in(in, KIND_CANCELLATION, NULL, incident);
}

static void raise_split(const Case *in, const char *name, IrFormat format)
{
    Numbers numbers = samples_numbers(in->operands[0], format);
    raise_in(in, KIND_INTRINSIC, name,
             (Incident){.estimates = {incidents_estimate(&numbers, format)},
                        .causes = in->operands[0].samples->causes});
}

/* -0 and 0 are one integer. */
static void check_whole(const Case *in)
{
    Numbers wholes = samples_numbers((Word){in->result, in->bits}, in->site->operation.to);
    for (unsigned i = 0; i < SAMPLES; i++)
        if (islessgreater(wholes.of[i], wholes.of[ORDINARY])) {
            raise_split(in, "Rounding to an integer", in->site->operation.from);
            return;
        }
}

static void check(const Case *in)
{
    static const char *const approximations[] = {"rsqrt",  "__exp2f", "__log2f",
                                                 "__sinf", "__cosf",  "__tanhf"};
    uint32_t op = in->site->operation.op;
    if (op == IR_FMUL || op == IR_FMA)
        check_noise(in, KIND_MULTIPLICATION, NULL, 0, 2);
    if (op == IR_FADD || op == IR_FSUB || op == IR_FMA)
        check_cancellation(in);
    else if (op == IR_FDIV || op == IR_MARKED_RECIPROCAL)
        check_noise(in, KIND_DIVISION, NULL, op == IR_FDIV, 1);
    else if (op == IR_FSQRT)
        check_noise(in, KIND_FUNCTION, "sqrt", 0, 1);
    else if (op >= IR_MARKED_RSQRT &&
             !incidents_is_unharmed((Word){in->result, in->bits}, in->site->operation.to))
        check_noise(in, KIND_FUNCTION, approximations[op - IR_MARKED_RSQRT], 0, 1);
    else if (op >= IR_FFLOOR && op <= IR_FRINT)
        check_whole(in);
}

/* A result with nearly all its digits owes nothing to the cancellations before it. */
static void inherit_causes(const Case *in)
{
    enum { UNCERTAIN_BITS = 6 };
    uint64_t causes = 0;
    for (unsigned i = 0; i < in->site->operation.count; i++)
        causes |= in->operands[i].samples->causes;
    in->result->causes = causes && samples_spread(in->result) >> UNCERTAIN_BITS ? causes : 0;
}

/* Among many equal numbers each sample finds the same extreme, but that does not make it exact. */
static void keep_doubt(const Case *in)
{
    for (unsigned i = 0; i < 2; i++)
        if (in->operands[i].bits == in->bits && !samples_spread(in->result))
            memcpy(in->result->changes, in->operands[i].samples->changes,
                   sizeof in->result->changes);
}

static void apply(const Case *in)
{
    samples_compute(&in->site->operation, in->operands, in->bits,
                    samples_draw(&block_of(in->group->machine)->random), in->result);
    if (in->site->operation.op == IR_FMIN || in->site->operation.op == IR_FMAX)
        keep_doubt(in);
    inherit_causes(in);
    if (!in->site->is_quiet)
        check(in);
}

void arithmetic_apply(const InterpGroup *group, uint32_t lane, const Word operands[2],
                      uint64_t bits, Samples *result)
{
    apply(&(Case){group, site_of(group), lane, {operands[0], operands[1]}, bits, result});
}

void arithmetic_step(const InterpGroup *group, Site *site)
{
    const InterpStep *step = group->step;
    Block *block = block_of(group->machine);
    Input inputs[3];
    InterpRow computed;
    const uint64_t *bits = step->lanewise ? computed : interp_input(group, 0);
    for (unsigned i = 0; i < 3; i++)
        inputs[i] = step->lanewise
                        ? input_of(group, step->operands[i])
                        : (Input){&block->launch->operands[i], block->launch->operand_bits[i]};
    if (step->lanewise)
        step->lanewise(step, group->lanes, computed, inputs[0].bits, inputs[1].bits,
                       inputs[2].bits);
    Row *row = result_of(group);
    Case in = {.group = group, .site = site};
    EACH_LANE (lane, group->lanes) {
        in.lane = lane;
        in.bits = bits[lane];
        in.result = &row->samples[lane];
        for (unsigned i = 0; i < site->operation.count; i++)
            in.operands[i] = word_of(inputs[i], lane);
        apply(&in);
    }
    row->lanes |= group->lanes;
}

/* Whether two numbers differ by far more than samples_are_close() lets either stray. */
static bool are_far_apart(const Word *sides, IrFormat format)
{
    double x = samples_number(sides[0].bits, format), y = samples_number(sides[1].bits, format);
    return !isfinite(x - y) ||
           (fabs(x - y) * 32 > fabs(x) + fabs(y) && samples_are_close(sides[0].samples, format) &&
            samples_are_close(sides[1].samples, format));
}

void arithmetic_compare(const InterpGroup *group, Site *site)
{
    IrFormat format = samples_format_of(group->step->from);
    Input left = input_of(group, group->step->operands[0]);
    Input right = input_of(group, group->step->operands[1]);
    result_of(group)->lanes &= ~group->lanes;
    EACH_LANE (lane, site->is_quiet ? 0 : group->lanes & (left.row->lanes | right.row->lanes)) {
        Word sides[] = {word_of(left, lane), word_of(right, lane)};
        if (are_far_apart(sides, format))
            continue;
        Numbers x = samples_numbers(sides[0], format), y = samples_numbers(sides[1], format), gap;
        for (unsigned i = 0; i <= ORDINARY; i++)
            gap.of[i] = x.of[i] - y.of[i];
        if (samples_digits(&gap, format) == 0)
            raise_in(&(Case){.group = group, .site = site, .lane = lane}, KIND_BRANCH, NULL,
                     (Incident){.estimates = {incidents_estimate(&x, format),
                                              incidents_estimate(&y, format),
                                              incidents_estimate(&gap, format)},
                                .causes = sides[0].samples->causes | sides[1].samples->causes});
    }
}

/* The integer is the ordinary one, since it may become an address. */
void arithmetic_to_integer(const InterpGroup *group, Site *site)
{
    const InterpStep *step = group->step;
    Input input = input_of(group, step->operands[0]);
    result_of(group)->lanes &= ~group->lanes;
    EACH_LANE (lane, site->is_quiet ? 0 : group->lanes & input.row->lanes) {
        Case in = {.group = group, .site = site, .lane = lane, .operands = {word_of(input, lane)}};
        const uint64_t *changes = in.operands[0].samples->changes;
        uint64_t whole = ir_eval_convert(step->op, step->bits, step->from, input.bits[lane]);
        bool is_split = false;
        for (unsigned i = 0; i < SAMPLES; i++)
            is_split |= changes[i] && whole != ir_eval_convert(step->op, step->bits, step->from,
                                                               input.bits[lane] ^ changes[i]);
        if (is_split)
            raise_split(&in, "The conversion to an integer", samples_format_of(step->from));
    }
}

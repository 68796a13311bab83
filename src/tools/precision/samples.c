/*
 * Each sample is computed as the nearest double, with a rest whose sign says on which side of that
 * the exact result lies. That is enough to round up or down in any format, and to leave an exact
 * result alone. The loops are written to be vectorised.
 */
#include "tools/precision/samples.h"

#include "ir/marks.h"
#include "support/machine.h"

#include <float.h>

#define EACH_SAMPLE(i) for (unsigned(i) = 0; (i) < SAMPLES; (i)++)

enum { TF32_PADDING = 13 };

const Format samples_formats[] = {
    [IR_FORMAT_F16] = {"half", 2, 10, 3, 0x1110},
    [IR_FORMAT_BF16] = {"bfloat16", 2, 7, 2, 0x2120},
    [IR_FORMAT_TF32] = {"tf32", 4, 23, 3, 0x33323130},
    [IR_FORMAT_F32] = {"float", 4, 23, 7, 0x43424140},
    [IR_FORMAT_F64] = {"double", 8, 52, 15, 0x5756555453525150},
    [IR_FORMAT_E4M3] = {"fp8-e4m3", 1, 3, 1, 0x60},
    [IR_FORMAT_E5M2] = {"fp8-e5m2", 1, 2, 1, 0x70},
};

const Samples samples_none;

double samples_number(uint64_t bits, IrFormat format)
{
    switch (format) {
    case IR_FORMAT_F64: return ir_as_double(bits);
    case IR_FORMAT_F32:
    case IR_FORMAT_TF32: return ir_as_float(bits);
    case IR_FORMAT_BF16: return ir_as_float(bits << 16);
    case IR_FORMAT_F16: return ir_as_float(ir_eval_convert(IR_FCONVERT, 32, 16, bits));
    default:
        return ir_as_double(
            ir_soft_convert((IrFloatMode){.from = format, .to = IR_FORMAT_F64}, bits));
    }
}

IR_INLINE void decode(Word word, IrFormat format, double *restrict numbers)
{
    const uint64_t *changes = word.samples->changes;
    if (format == IR_FORMAT_F64) {
        EACH_SAMPLE (i)
            numbers[i] = ir_as_double(word.bits ^ changes[i]);
    } else if (format == IR_FORMAT_F32) {
        EACH_SAMPLE (i)
            numbers[i] = ir_as_float(word.bits ^ changes[i]);
    } else {
        EACH_SAMPLE (i)
            numbers[i] = samples_number(word.bits ^ changes[i], format);
    }
}

Numbers samples_numbers(Word word, IrFormat format)
{
    Numbers numbers;
    decode(word, format, numbers.of);
    numbers.of[ORDINARY] = samples_number(word.bits, format);
    return numbers;
}

uint32_t samples_draw(uint64_t *random)
{
    enum { FIRSTS = 0111, SECONDS = 0222 };
    uint64_t mixed = *random += 0x9e3779b97f4a7c15; /* SplitMix64 */
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    uint32_t bits = (uint32_t)((mixed ^ mixed >> 27) * 0x94d049bb133111eb >> 40);
    return (bits & (FIRSTS | SECONDS)) | (~bits & SECONDS) << 1;
}

/* ---- Rounding ---- */

/* What takes the bits of `nearest` to its neighbour, if the exact result is on the chosen side. */
IR_INLINE uint64_t step_from(double nearest, double side, uint64_t is_up, double most)
{
    uint64_t moves = ((is_up & (side > 0)) | (~is_up & (side < 0))) & (fabs(nearest) < most);
    return -moves & (-(is_up ^ (nearest > 0)) | 1);
}

/*
 * Underflow is left out: a tail that fades to zero is no fault. So is a sample that strays out of
 * a function's domain, which would turn all that follows into NaN.
 */
IR_INLINE uint64_t change_of(uint64_t sample, uint64_t bits, double number, double ordinary,
                             double least)
{
    uint64_t is_kept = (number == number) & ((fabs(number) >= least) | !(fabs(ordinary) < least));
    return (sample ^ bits) & -is_kept;
}

static uint64_t round_narrow(double nearest, double rest, IrFormat format, bool is_up)
{
    IrFloatMode mode = {.from = IR_FORMAT_F64, .to = format, .finite = format >= IR_FORMAT_E4M3};
    unsigned padding = format == IR_FORMAT_TF32 ? TF32_PADDING : 0;
    uint64_t bits = ir_soft_convert(mode, ir_double_bits(nearest)) << padding;
    double rounded = samples_number(bits, format);
    if (rounded == 0 || !isfinite(rounded))
        return bits;
    if (rest < 0 || rest > 0)
        nearest = nextafter(nearest, copysign(INFINITY, rest));
    mode.rounding = is_up ? IR_ROUND_UP : IR_ROUND_DOWN;
    mode.finite = true;
    return ir_soft_convert(mode, ir_double_bits(nearest)) << padding;
}

IR_INLINE void round_all(const double *nearest, const double *rests, IrFormat format, uint64_t bits,
                         uint64_t ups, Samples *restrict result)
{
    uint64_t *changes = result->changes;
    if (format == IR_FORMAT_F64) {
        for (uint64_t i = 0; i < SAMPLES; i++) {
            double x = nearest[i];
            uint64_t sample = ir_double_bits(x) + step_from(x, rests[i], ups >> i & 1, DBL_MAX);
            changes[i] = change_of(sample, bits, x, ir_as_double(bits), DBL_MIN);
        }
    } else if (format == IR_FORMAT_F32) {
        for (uint64_t i = 0; i < SAMPLES; i++) {
            float x = (float)nearest[i];
            double gap = nearest[i] - x, side = gap == 0 ? rests[i] : gap;
            uint64_t sample = ir_float_bits(x) + step_from(x, side, ups >> i & 1, FLT_MAX);
            changes[i] = change_of(sample & UINT32_MAX, bits, x, ir_as_float(bits), FLT_MIN);
        }
    } else {
        EACH_SAMPLE (i)
            changes[i] = isnan(nearest[i])
                             ? 0
                             : round_narrow(nearest[i], rests[i], format, ups >> i & 1) ^ bits;
    }
    result->layout = samples_formats[format].layout;
}

void samples_round(const Numbers *nearest, const Numbers *rests, IrFormat format, uint64_t bits,
                   uint32_t ups, Samples *result)
{
    round_all(nearest->of, rests->of, format, bits, ups, result);
}

/* ---- Operations ---- */

/* Knuth's two-sum. */
IR_INLINE double rest_of_sum(double x, double y, double sum)
{
    double share = sum - x;
    return (x - (sum - share)) + (y - share);
}

/* After Boldo and Muller, "Exact and approximated error of the FMA". */
IR_INLINE double rest_of_fma(double x, double y, double z, double result)
{
    double product = x * y, low = fma(x, y, -product), small = z + low, large = product + small;
    return ((large - result) + rest_of_sum(product, small, large)) + rest_of_sum(z, low, small);
}

/* What the special function units approximate. Their own error shows in the ordinary result. */
static double approximated(uint32_t op, double x, double *rest)
{
    static double (*const functions[])(double) = {exp2, log2, sin, cos, tanh};
    if (op == IR_MARKED_RSQRT) {
        double result = 1 / sqrt(x);
        *rest = fma(-result * result, x, 1);
        return result;
    }
    double result = functions[op - IR_MARKED_EX2](x);
    *rest = fabs(result) == 1 && x != 0 && op != IR_MARKED_LG2 ? -result : 0;
    return result;
}

static double seldom(const Operation *operation, double x, double y, double *rest)
{
    *rest = 0;
    switch (operation->op) {
    case IR_FCONVERT: return x;
    case IR_MARKED_RECIPROCAL: *rest = fma(-1 / x, x, 1) * copysign(1, x); return 1 / x;
    default:
        if (operation->op >= IR_OP_COUNT)
            return approximated(operation->op, x, rest);
        return ir_as_double(
            ir_eval_float(operation->op, 64, ir_double_bits(x), ir_double_bits(y), 0));
    }
}

static void from_integer(const Operation *operation, Word word, double *nearest, double *rests)
{
    EACH_SAMPLE (i) {
        uint64_t bits = word.bits ^ word.samples->changes[i];
        long double exact = operation->op == IR_S_TO_F
                                ? (long double)ir_signed(bits, operation->integer_bits)
                                : (long double)bits;
        nearest[i] = (double)exact;
        rests[i] = (double)(exact - nearest[i]);
    }
}

IR_INLINE void evaluate(const Operation *operation, const Word *operands, double *restrict nearest,
                        double *restrict rests)
{
    double x[SAMPLES], y[SAMPLES], z[SAMPLES], sign = operation->op == IR_FSUB ? -1 : 1;
    decode(operands[0], operation->from, x);
    decode(operands[operation->count > 1], operation->from, y);
    switch (operation->op) {
    case IR_FADD:
    case IR_FSUB:
        EACH_SAMPLE (i) {
            nearest[i] = x[i] + sign * y[i];
            rests[i] = rest_of_sum(x[i], sign * y[i], nearest[i]);
        }
        break;
    case IR_FMUL:
        EACH_SAMPLE (i) {
            nearest[i] = x[i] * y[i];
            rests[i] = fma(x[i], y[i], -nearest[i]);
        }
        break;
    case IR_FMA:
        decode(operands[2], operation->from, z);
        EACH_SAMPLE (i) {
            nearest[i] = fma(x[i], y[i], z[i]);
            rests[i] = rest_of_fma(x[i], y[i], z[i], nearest[i]);
        }
        break;
    case IR_FDIV:
        EACH_SAMPLE (i) {
            nearest[i] = x[i] / y[i];
            rests[i] = fma(-nearest[i], y[i], x[i]) * copysign(1, y[i]);
        }
        break;
    case IR_FSQRT:
        EACH_SAMPLE (i) {
            nearest[i] = sqrt(x[i]);
            rests[i] = fma(-nearest[i], nearest[i], x[i]);
        }
        break;
    default: EACH_SAMPLE (i) nearest[i] = seldom(operation, x[i], y[i], &rests[i]);
    }
}

static void clamp(uint32_t clamps, double *nearest, double *rests)
{
    EACH_SAMPLE (i) {
        if (nearest[i] > 0 && (nearest[i] < 1 || !(clamps & IR_MARKED_NOT_ABOVE_1)))
            continue;
        nearest[i] = nearest[i] > 0;
        rests[i] = 0;
    }
}

MACHINE_CLONED static void compute(const Operation *operation, const Word *operands, uint64_t bits,
                                   uint32_t ups, Samples *result)
{
    double nearest[SAMPLES], rests[SAMPLES];
    if (operation->integer_bits)
        from_integer(operation, operands[0], nearest, rests);
    else
        evaluate(operation, operands, nearest, rests);
    if (operation->clamps)
        clamp(operation->clamps, nearest, rests);
    for (unsigned i = 0; operation->rounding && i < SAMPLES; i++) {
        nearest[i] = operation->to == IR_FORMAT_F32 ? (float)nearest[i] : nearest[i];
        if (operation->rounding == ROUND_TO_ORDINARY)
            nearest[i] = samples_number(bits, operation->to);
        rests[i] = 0;
    }
    round_all(nearest, rests, operation->to, bits, ups, result);
}

void samples_compute(const Operation *operation, const Word *operands, uint64_t bits, uint32_t ups,
                     Samples *result)
{
    compute(operation, operands, bits, ups, result);
}

/* ---- Digits ---- */

/*
 * The half-width of the 95% interval of the mean, relative to it; or the ordinary result's distance
 * from the mean if that is larger, since random rounding hides the bias of rounding to nearest.
 */
static double error_of(const double x[3], double ordinary)
{
    const double student = 4.303;
    double second = x[1] - x[0], third = x[2] - x[0], shift = (second + third) / 3;
    double mean = x[0] + shift;
    if (x[0] == ordinary && x[1] == ordinary && x[2] == ordinary)
        return 0;
    double a = shift / mean, b = (second - shift) / mean, c = (third - shift) / mean;
    double spread = student * sqrt((a * a + b * b + c * c) / 2 / 3);
    double bias = fabs(((ordinary - x[0]) - shift) / mean);
    return isnan(spread + bias) ? 1 : spread > bias ? spread : bias;
}

double samples_digits(const Numbers *numbers, IrFormat format)
{
    double error = 0, most = samples_formats[format].digits;
    for (const double *triple = numbers->of; triple < numbers->of + SAMPLES; triple += 3) {
        double own = error_of(triple, numbers->of[ORDINARY]);
        error = own > error ? own : error;
    }
    return error >= 1 ? 0 : error == 0 ? most : fmin(-log10(error), most);
}

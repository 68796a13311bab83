/*
 * Soft floating point. Each operation finds its result to at least 60 bits, sets the lowest bit if
 * anything was lost, and leaves all rounding to pack().
 */
#include "ir/softfloat.h"

#include <math.h>

typedef unsigned __int128 Wide;

typedef struct {
    int exponent_bits, fraction_bits;
} Layout;

static const Layout layouts[] = {
    [IR_FORMAT_F16] = {5, 10}, [IR_FORMAT_BF16] = {8, 7},  [IR_FORMAT_TF32] = {8, 10},
    [IR_FORMAT_F32] = {8, 23}, [IR_FORMAT_F64] = {11, 52}, [IR_FORMAT_E4M3] = {4, 3},
    [IR_FORMAT_E5M2] = {5, 2},
};

/* significand * 2^exponent, unless it is one of the two special kinds. */
typedef struct {
    bool negative, infinite, nan;
    int exponent;
    Wide significand;
} Number;

static const Number not_a_number = {.nan = true};

static bool is_zero(Number x)
{
    return !x.significand && !x.infinite && !x.nan;
}

static Wide shift_sticky(Wide value, int count)
{
    if (count >= 128)
        return value != 0;
    return value >> count | (value >> count << count != value);
}

/* Moves the leading bit up to position `top`. */
static Number normalise(Number x, int top)
{
    if (!x.significand)
        return x;
    uint64_t high = (uint64_t)(x.significand >> 64);
    int leading =
        high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)x.significand);
    x.significand <<= top - leading;
    x.exponent -= top - leading;
    return x;
}

static Number unpack(IrFormat format, uint64_t bits)
{
    if (format >= IR_FORMAT_S64) {
        bool negative = format == IR_FORMAT_S64 && bits >> 63;
        return (Number){.negative = negative, .significand = negative ? -bits : bits};
    }
    Layout layout = layouts[format];
    uint64_t unit = (uint64_t)1 << layout.fraction_bits, fraction = bits & (unit - 1);
    int top = (1 << layout.exponent_bits) - 1, field = (int)(bits >> layout.fraction_bits & top);
    Number x = {.negative = bits >> (layout.exponent_bits + layout.fraction_bits) & 1};
    if (field == top && (format != IR_FORMAT_E4M3 || fraction == unit - 1)) {
        x.nan = fraction != 0;
        x.infinite = !x.nan;
        return x;
    }
    x.significand = field ? unit | fraction : fraction;
    x.exponent = (field ? field : 1) - top / 2 - layout.fraction_bits;
    return x;
}

static bool rounds_outward(IrRounding rounding, bool negative)
{
    return rounding == (negative ? IR_ROUND_DOWN : IR_ROUND_UP);
}

static uint64_t round_off(Number x, int count, IrRounding rounding)
{
    uint64_t guarded = (uint64_t)shift_sticky(x.significand, count - 2);
    if (rounding == IR_ROUND_NEAREST)
        return (guarded + 1 + (guarded >> 2 & 1)) >> 2;
    return (guarded + (rounds_outward(rounding, x.negative) ? 3 : 0)) >> 2;
}

static uint64_t pack(IrFloatMode mode, Number x)
{
    Layout layout = layouts[mode.to];
    int top = (1 << layout.exponent_bits) - 1, spare = 127 - layout.fraction_bits;
    uint64_t sign_bit = (uint64_t)1 << (layout.exponent_bits + layout.fraction_bits);
    uint64_t sign = x.negative ? sign_bit : 0;
    uint64_t beyond =
        mode.to == IR_FORMAT_E4M3 ? sign_bit - 1 : (uint64_t)top << layout.fraction_bits;
    if (x.nan)
        return sign_bit - 1;
    if (x.infinite)
        return sign | (beyond - mode.finite);
    if (!x.significand)
        return sign;

    x = normalise(x, 127);
    int field = x.exponent + 127 + top / 2;
    uint64_t rounded = round_off(x, spare, mode.rounding);
    if (field < 1) {
        bool tiny = field < 0 || !(rounded >> (layout.fraction_bits + 1));
        return mode.flush && tiny ? sign : sign | round_off(x, spare + 1 - field, mode.rounding);
    }
    uint64_t magnitude = ((uint64_t)(field - 1) << layout.fraction_bits) + rounded;
    if (field <= top && magnitude < beyond)
        return sign | magnitude;
    bool outward = mode.rounding == IR_ROUND_NEAREST || rounds_outward(mode.rounding, x.negative);
    return sign | (beyond - (mode.finite || !outward));
}

static Number add(Number x, Number y, IrRounding rounding)
{
    bool opposed = x.negative != y.negative;
    if (x.nan || y.nan || (x.infinite && y.infinite && opposed))
        return not_a_number;
    if (x.infinite || y.infinite)
        return x.infinite ? x : y;
    if (is_zero(x) != is_zero(y))
        return is_zero(x) ? y : x;

    x = normalise(x, 126);
    y = normalise(y, 126);
    bool ordered =
        x.exponent != y.exponent ? x.exponent > y.exponent : x.significand >= y.significand;
    Number sum = ordered ? x : y, lesser = ordered ? y : x;
    Wide aligned = shift_sticky(lesser.significand, sum.exponent - lesser.exponent);
    sum.significand = opposed ? sum.significand - aligned : sum.significand + aligned;
    if (!sum.significand && opposed)
        sum.negative = rounding == IR_ROUND_DOWN;
    return sum;
}

uint64_t ir_soft_fma(IrFloatMode mode, uint64_t a, uint64_t b, uint64_t c)
{
    Number x = unpack(mode.from, a), y = unpack(mode.from, b);
    Number product = {
        .negative = x.negative != y.negative,
        .infinite = x.infinite || y.infinite,
        .nan = x.nan || y.nan || (x.infinite && is_zero(y)) || (y.infinite && is_zero(x)),
        .exponent = x.exponent + y.exponent,
        .significand = x.significand * y.significand,
    };
    return pack(mode, add(product, unpack(mode.from, c), mode.rounding));
}

uint64_t ir_soft_divide(IrFloatMode mode, uint64_t a, uint64_t b)
{
    Number x = normalise(unpack(mode.from, a), 127), y = normalise(unpack(mode.from, b), 63);
    if (x.nan || y.nan || (x.infinite && y.infinite) || (is_zero(x) && is_zero(y)))
        return pack(mode, not_a_number);
    Number quotient = {.negative = x.negative != y.negative,
                       .infinite = x.infinite || is_zero(y),
                       .exponent = x.exponent - y.exponent};
    if (y.significand)
        quotient.significand = x.significand / y.significand | (x.significand % y.significand != 0);
    return pack(mode, quotient);
}

uint64_t ir_soft_sqrt(IrFloatMode mode, uint64_t a)
{
    Number x = normalise(unpack(mode.from, a), 124);
    if (x.negative && !is_zero(x))
        return pack(mode, not_a_number);
    if (!x.significand)
        return pack(mode, x);
    int odd = x.exponent & 1;
    Wide square = x.significand << odd;
    /* One Newton step from 52 good bits gives the floor of the root, or one more. */
    Wide root = (Wide)sqrt((double)square);
    root = (root + square / root) / 2;
    root -= root * root > square;
    x.significand = root | (root * root != square);
    x.exponent = (x.exponent - odd) / 2;
    return pack(mode, x);
}

uint64_t ir_soft_convert(IrFloatMode mode, uint64_t a)
{
    return pack(mode, unpack(mode.from, a));
}

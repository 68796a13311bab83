/*
 * Measures each math function against MPFR, at edge cases and at seeded random points.
 *
 *   accuracy [RANDOM_POINTS [FUNCTION]]
 *
 * Prints each function's largest errors, and a digest of its results by which to compare devices.
 */
#include "evaluate.h"
#include "reference.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* CUDA bounds the error in ulps, but for the absolute error where noted. */
typedef enum {
    ULPS,
    LGAMMA,  /* absolute among the zeros on the negative axis */
    BESSEL,  /* absolute from 8 up */
    ABSOLUTE /* everywhere; relative to a result above 1 */
} Judgement;

/* The absolute bounds. They are far below CUDA's, which are 2.2e-6 and 5e-12. */
static const double absolute_bound[PRECISIONS] = {1e-7, 2e-14};

typedef struct {
    const char *name;
    int argument_count;
    void (*reference)(mpfr_t r, mpfr_t *arguments, const Point *point, int precision);
    int bound[PRECISIONS];
    double low, high;
    Judgement judgement;
} Function;

#define FROM_C(name, a, b)                                                            \
    (precision == FLOAT ? name##f(mpfr_get_flt(a, NEAREST), mpfr_get_flt(b, NEAREST)) \
                        : name(mpfr_get_d(a, NEAREST), mpfr_get_d(b, NEAREST)))
#define FUNCTION(name, count, call, reference, ...)                                          \
    static void exact_##name(mpfr_t r, mpfr_t *arguments, const Point *point, int precision) \
    {                                                                                        \
        mpfr_ptr x = arguments[0], y = arguments[1], z = arguments[2], w = arguments[3];     \
        int n = point->n, order = point->order;                                              \
        (void)y, (void)z, (void)w, (void)n, (void)order, (void)precision;                    \
        reference;                                                                           \
    }
#include "functions.def"
#undef FUNCTION

static const Function functions[] = {
#define FUNCTION(name, count, call, reference, for_float, for_double, low, high, judgement) \
    {#name, count, exact_##name, {for_float, for_double}, low, high, judgement},
#include "functions.def"
};

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The first FEW are tried in all pairs, with both signs. */
enum { FEW = 16 };
static const double edges[] = {
    0, 1, 2, 3, 0.5, 2.5, INFINITY, NAN, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, DBL_TRUE_MIN, DBL_MIN,
    DBL_MAX, 0x1p24 - 1, 0x1p53 - 1,
    /* Where methods change. */
    0.625, M_SQRT1_2, M_SQRT2, 4, 8, 10, 25, 0x1p17, 0x1p23, 0x1p36, 0x1p52, 1e18, 1e100, 1e300,
    /* Where results overflow or underflow. */
    88.72283, 89.41598, 87.33654, 103.97208, 128, 150, 1024, 1075, 709.782712893384,
    710.4758600739439, 745.1332191019411, 171.6243769563027, 713.9869085439682,
    /* Near multiples of pi / 2, with the nearest that any float and any double comes. */
    M_PI_4, M_PI_2, M_PI, 0x1.f9cbe2p7, 0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849,
    /* The zeros of j0, j1, y0 and y1. */
    2.404825557695773, 5.520078110286311, 3.8317059702075125, 7.015586669815619, 0.8935769662791675,
    3.957678419314858, 7.086051060301773, 2.197141326031017, 5.429681040794135};

static uint64_t random_bits(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state ^ *state >> 32) * 0xd6e8feb86659fd93u;
}

static double random_unit(uint64_t *state)
{
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

static double in_precision(double value, int precision)
{
    return precision == FLOAT ? (float)value : value;
}

/* Anywhere in the function's interval; in a part of it; at any magnitude; or close to an edge. */
static double random_argument(const Function *function, int precision, uint64_t *state)
{
    double unit = random_unit(state), other = random_unit(state);
    double sign = random_bits(state) >> 63 ? -1 : 1;
    double inside = function->low + (function->high - function->low) * unit;
    switch (random_bits(state) >> 61) {
    case 0:
    case 1: return inside;
    case 2:
    case 3: return inside * exp2(-12 * other);
    case 4: return sign * 4 * unit * exp2(other);
    case 5:
        return sign * ldexp(1 + unit, (int)((precision == FLOAT ? 278 : 2098) * other) -
                                          (precision == FLOAT ? 150 : 1075));
    case 6: return 1 + sign * exp2((precision == FLOAT ? -24 : -53) * unit);
    default:
        return sign * edges[(int)(other * COUNT(edges))] *
               (1 + (unit - 0.5) * exp2(-56 * random_unit(state)));
    }
}

/* Edge `index` is an entry of edges[] with either sign. */
static double edge(int index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static int edge_count(const Function *function)
{
    return function->argument_count == 1 ? 3 * 2 * COUNT(edges) : 4 * FEW * FEW;
}

static void set_edge(const Function *function, int index, int precision, double *arguments)
{
    if (function->argument_count > 1) {
        for (int i = 0; i < function->argument_count; i++)
            arguments[i] = edge((i % 2 ? index : index / (2 * FEW) + i) % (2 * FEW));
        return;
    }
    double value = edge(index / 3), toward = index % 3 == 1 ? INFINITY : -INFINITY;
    arguments[0] = index % 3 == 0       ? value
                   : precision == FLOAT ? nextafterf((float)value, (float)toward)
                                        : nextafter(value, toward);
}

static void set_point(const Function *function, int index, uint64_t *state, Point *point)
{
    *point = (Point){.order = (int)(random_unit(state) * ORDERS)};
    point->n = (int)((2 * random_unit(state) - 1) * (index % 2 ? 2200 : 300));
    for (int precision = 0; precision < PRECISIONS; precision++) {
        double *arguments = point->arguments[precision];
        for (int i = 0; i < function->argument_count; i++)
            arguments[i] = random_argument(function, precision, state);
        if (index < edge_count(function))
            set_edge(function, index, precision, arguments);
        /* A power's error is greatest where the result nearly overflows or underflows. */
        else if (function->reference == exact_pow && index % 2)
            arguments[1] =
                (2 * random_unit(state) - 1) * (precision == FLOAT ? 104 : 745) / log(arguments[0]);
        for (int i = 0; i < function->argument_count; i++)
            arguments[i] = in_precision(arguments[i], precision);
    }
}

/* Consecutive numbers of a precision have consecutive ranks. */
static int64_t rank(double value, int precision)
{
    union {
        float number;
        int32_t bits;
    } narrow = {(float)fabs(value)};
    union {
        double number;
        int64_t bits;
    } wide = {fabs(value)};
    int64_t size = precision == FLOAT ? narrow.bits : wide.bits;
    return signbit(value) ? -size : size;
}

static bool is_absolute(const Function *function, double x)
{
    return function->judgement == ABSOLUTE || (function->judgement == BESSEL && fabs(x) >= 8) ||
           (function->judgement == LGAMMA && x > -23.0001 && x < -2.2637);
}

/* Whether the result is right. Raises *worst to its distance in ulps from the exact value. */
static bool judge(const Function *function, const Point *point, int precision, double *worst)
{
    mpfr_t exact, arguments[MOST_ARGUMENTS];
    mpfr_init2(exact, REFERENCE_BITS);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        mpfr_init_set_d(arguments[i], point->arguments[precision][i], NEAREST);
    function->reference(exact, arguments, point, precision);

    double result = point->result[precision];
    /* An integer result is not narrowed. */
    bool narrow = precision == FLOAT && in_precision(result, FLOAT) == result;
    double wanted = narrow ? mpfr_get_flt(exact, NEAREST) : mpfr_get_d(exact, NEAREST);
    /* Zero, and the values at zero and infinity, must be exact. */
    bool is_special =
        mpfr_zero_p(exact) || (function->argument_count == 1 && !mpfr_regular_p(arguments[0]));
    long double error = fabsl(result - mpfr_get_ld(exact, NEAREST));
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        mpfr_clear(arguments[i]);
    mpfr_clear(exact);

    if (!isfinite(wanted) || !isfinite(result))
        return result == wanted || (isnan(result) && isnan(wanted));
    if (is_absolute(function, point->arguments[precision][0]))
        return error <= absolute_bound[precision] * fmax(1, fabs(wanted));
    if (signbit(result) != signbit(wanted) || (is_special && result != wanted))
        return false;
    double smallest = precision == FLOAT ? FLT_MIN : DBL_MIN;
    int ulp = ilogb(fmax(fabs(wanted), smallest)) - (precision == FLOAT ? 23 : 52);
    *worst = fmax(*worst, (double)ldexpl(error, -ulp));
    return llabs(rank(result, precision) - rank(wanted, precision)) <= function->bound[precision];
}

static bool test_function(int row, int random_count)
{
    const Function *function = &functions[row];
    int count = edge_count(function) + random_count, failures = 0;
    Point *points = calloc(count, sizeof *points);
    if (!points)
        return false;
    uint64_t state = row, digest = 0;
    for (int i = 0; i < count; i++)
        set_point(function, i, &state, &points[i]);
    evaluate(row, points, count);

    double worst[PRECISIONS] = {0};
    for (const Point *point = points; point < points + count; point++)
        for (int precision = 0; precision < PRECISIONS; precision++) {
            double result = point->result[precision];
            const double *arguments = point->arguments[precision];
            digest += isnan(result) ? 1 : rank(result, DOUBLE);
            digest = random_bits(&digest);
            if (!judge(function, point, precision, &worst[precision]) && failures++ < 4)
                printf("FAIL %s in %s: x %.17g, y %.17g, n %d, order %d gave %.17g\n",
                       function->name, precision == FLOAT ? "float" : "double", arguments[0],
                       arguments[1], point->n, point->order, result);
        }
    printf("%-16s float %.2f (%d)  double %.2f (%d)  %016llx\n", function->name, worst[FLOAT],
           function->bound[FLOAT], worst[DOUBLE], function->bound[DOUBLE],
           (unsigned long long)digest);
    free(points);
    return failures == 0;
}

int main(int argc, char **argv)
{
    int random_count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 500, passed = 0, failed = 0;
    for (int row = 0; row < COUNT(functions); row++)
        if (argc < 3 || strcmp(argv[2], functions[row].name) == 0)
            *(test_function(row, random_count) ? &passed : &failed) += 1;
    printf("%d passed, %d failed\n", passed, failed);
    return failed || !passed;
}
